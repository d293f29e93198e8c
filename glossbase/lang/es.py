"""Spanish."""

from glossbase.lang import Language

LANGUAGE = Language(head_last=False, of_words=("de", "del"), endings=(("", "s"), ("", "es"), ("ón", "ones")))
