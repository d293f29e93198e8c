"""Hungarian."""

from glossbase.lang import Language

LANGUAGE = Language(compounds=True, links=("-",), endings=(("", "k"), ("", "ok"), ("", "ek")), dotted_ordinals=True)
