"""French."""

from glossbase.lang import Language

LANGUAGE = Language(
    elides=True, head_last=False, of_words=("de", "d'", "du", "des", "à"), endings=(("", "s"), ("", "x"), ("al", "aux"))
)
