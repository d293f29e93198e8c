"""Dutch."""

from glossbase.lang import Language

LANGUAGE = Language(
    conjunctions=("en", "of"),
    reflexive=("zich",),
    compounds=True,
    links=("s", "en", "e", "-"),
    endings=(("", "en"), ("", "s")),
    of_words=("van",),
)
