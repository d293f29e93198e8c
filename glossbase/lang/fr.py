"""French."""

from glossbase.lang import Language, words

LANGUAGE = Language(
    abbreviations=words("MM Mme Mlle Dr cf env ex chap vol"),
    final_abbreviations=("etc",),
    starters=words("Le La Les Il Elle Ils Nous Je Ce Cette En Un Une Mais Pour Dans"),
    elides=True,
    reflexive=("se", "s'"),
    head_last=False,
    of_words=("de", "d'", "du", "des", "à"),
    endings=(("", "s"), ("", "x"), ("al", "aux")),
)
