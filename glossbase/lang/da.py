"""Danish."""

from glossbase.lang import Language

LANGUAGE = Language(compounds=True, links=("s", "e", "-"), endings=(("", "e"), ("", "er")), dotted_ordinals=True)
