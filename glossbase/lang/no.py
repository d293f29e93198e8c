"""Norwegian."""

from glossbase.lang import nb

LANGUAGE = nb.LANGUAGE
