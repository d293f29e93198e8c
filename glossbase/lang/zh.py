"""Chinese."""

from glossbase.lang import Language

LANGUAGE = Language(unspaced=True)
