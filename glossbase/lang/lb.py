"""Luxembourgish."""

from glossbase.lang import Language

LANGUAGE = Language(compounds=True, links=("s", "en", "e", "-"), capital_nouns=True)
