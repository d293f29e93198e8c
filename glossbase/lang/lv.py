"""Latvian."""

from glossbase.lang import Language

LANGUAGE = Language(dotted_ordinals=True)
