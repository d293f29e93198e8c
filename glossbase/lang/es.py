"""Spanish."""

from glossbase.lang import Language, words

LANGUAGE = Language(
    abbreviations=words("Sr Sra Srta Sres Dr Dra Ud Uds pág núm art aprox"),
    final_abbreviations=("etc",),
    starters=words("El La Los Las En Un Una Por Es Se Pero No"),
    head_last=False,
    of_words=("de", "del"),
    endings=(("", "s"), ("", "es"), ("ón", "ones")),
)
