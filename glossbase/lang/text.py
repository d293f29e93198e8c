"""The spellings by which words are compared."""

import unicodedata

from glossbase.lang import language

# What typesetting does to text, undone: apostrophes, hyphens, invisible characters and ligatures.
_PLAIN = str.maketrans(
    {"’": "'", "\u2010": "-", "\u2011": "-"}
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u2060", "")
    | {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆĳĲ"}
)
_KEY = _PLAIN | str.maketrans("İı", "ii")  # which I is whose capital depends on the language


def plain(text: str) -> str:
    """The twin of the SQL function plain."""
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_PLAIN)


def fold(text: str) -> str:
    """The twin of the SQL function fold. It lowers and does not casefold: Maße is not Masse."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFC", text).translate(_KEY).lower()


def term_key(text: str, lang: str) -> str:
    """A reflexive verb is found, and counted, by the verb alone."""
    key = fold(text)
    for pronoun in language(lang).reflexive:
        verb = key.removeprefix(pronoun if pronoun.endswith("'") else pronoun + " ")
        if verb != key and " " not in verb:
            return verb
    return key
