"""Swedish."""

from glossbase.lang import Language

LANGUAGE = Language(compounds=True, dropped=("a", "e"), endings=(("a", "or"), ("", "ar"), ("", "er")))
