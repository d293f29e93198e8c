"""Icelandic."""

from glossbase.lang import Language

LANGUAGE = Language(compounds=True, links=("s", "a", "ar", "-"), dotted_ordinals=True)
