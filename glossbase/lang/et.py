"""Estonian."""

from glossbase.lang import Language

LANGUAGE = Language(compounds=True, links=("-",), endings=(("", "d"),), dotted_ordinals=True)
