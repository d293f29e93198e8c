"""Croatian."""

from glossbase.lang import Language

LANGUAGE = Language(lemmas_of="hbs", dotted_ordinals=True)
