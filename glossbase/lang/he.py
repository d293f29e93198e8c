"""Hebrew, whose conjunctions, prepositions and article are written as part of the word."""

import re
from collections.abc import Iterator

from glossbase.lang.rules import Language, words

_VOWEL_SIGNS = "[\u0591-\u05bd\u05bf-\u05c7]"
_FIRST = [joining + text for joining in ("", "ו", "ש", "וש", "כש") for text in ("", *words("ה ב ל מ כ מה"))]


def _without_clitics(form: str) -> Iterator[str]:
    """The longest first."""
    form = re.sub(_VOWEL_SIGNS, "", form) or form
    return (form[len(first) :] for first in _FIRST if form.startswith(first) and (not first or form[len(first) + 2 :]))


LANGUAGE = Language(
    without_clitics=_without_clitics,
    respellings=((_VOWEL_SIGNS, ""), *zip("ךםןףץ", "כמנפצ", strict=True)),  # a word's last letter has its own shape
    endings=(("", "ים"), ("", "ות"), ("ה", "ות"), ("ת", "ות"), ("ה", "ת"), ("", "י")),
    head_last=False,
    dual="יים$",
)
