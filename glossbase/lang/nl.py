"""Dutch."""

from glossbase.lang import Language

LANGUAGE = Language(compounds=True, links=("s", "en", "e", "-"), endings=(("", "en"), ("", "s")), of_words=("van",))
