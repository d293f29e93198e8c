"""Portuguese."""

from glossbase.lang import Language

LANGUAGE = Language(head_last=False, of_words=("de", "do", "da"), endings=(("", "s"), ("", "es"), ("ão", "ões")))
