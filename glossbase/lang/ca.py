"""Catalan."""

from glossbase.lang import Language

LANGUAGE = Language(elides=True, head_last=False, of_words=("de", "d'", "del"), endings=(("", "s"), ("a", "es")))
