"""Afrikaans."""

from glossbase.lang import Language

LANGUAGE = Language(compounds=True, links=("s", "e", "-"), endings=(("", "e"), ("", "s")), of_words=("van",))
