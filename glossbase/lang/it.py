"""Italian."""

from glossbase.lang import Language

LANGUAGE = Language(
    elides=True, head_last=False, of_words=("di", "del", "della", "a"), endings=(("o", "i"), ("a", "e"), ("e", "i"))
)
