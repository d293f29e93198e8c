"""Norwegian Bokmål."""

from glossbase.lang import Language

LANGUAGE = Language(
    lemmas_of="nb", compounds=True, links=("s", "e", "-"), endings=(("", "r"), ("", "er")), dotted_ordinals=True
)
