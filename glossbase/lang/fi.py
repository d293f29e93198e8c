"""Finnish."""

from glossbase.lang import Language

LANGUAGE = Language(compounds=True, links=("n", "-"), endings=(("", "t"), ("", "n")), dotted_ordinals=True)
