"""Arabic, whose conjunctions, prepositions, article and pronouns are written as part of the word."""

import re
from collections.abc import Iterator

from glossbase.lang.rules import Language, words

_VOWEL_SIGNS = "[\u064b-\u065f\u0670\u0640]"
_FIRST = [joining + text for text in ("", "ال", "ب", "ل", "ك", "بال", "لل", "كال") for joining in ("", "و", "ف")]
_LAST = ("", *words("ه ها هم هن هما ك كم نا ي"))
# The regular plurals and the dual, and the accusative; each with what the word has in its place.
_ENDINGS = (
    ("ات", ""),
    ("ات", "ة"),
    ("ون", ""),
    ("ين", ""),
    ("ان", ""),
    ("تين", "ة"),
    ("تان", "ة"),
    ("ا", ""),
    ("و", ""),
)
_BROKEN_PLURAL = re.compile("[أا](..)ا(.)")  # the commonest pattern; the dictionary has many of the others


def _without_clitics(form: str) -> Iterator[str]:
    """The longest first."""
    form = re.sub(_VOWEL_SIGNS, "", form) or form
    for first in (first for first in _FIRST if form.startswith(first)):
        is_definite = first.endswith(("ال", "لل"))
        for last in (last for last in (_LAST[:1] if is_definite else _LAST) if form.endswith(last)):
            word = form[len(first) : len(form) - len(last)]
            if len(word) >= (2 if is_definite else 3) or word == form:
                yield word
                if last and word.endswith("ت"):  # ة before a pronoun
                    yield word[:-1] + "ة"
                if plural := _BROKEN_PLURAL.fullmatch(word):
                    yield "".join(plural.groups())
                if first.endswith("لل"):  # the article's ل is also the word's own: للغة
                    yield "ل" + word


def _root(word: str) -> str:
    """Roughly: the consonants that a verb's forms share with its verbal noun, in which glossaries list it."""
    word = re.sub("^(?:[سل]?[يتنأا]|م)?(?:ست(?=...)|ت(?=...))?", "", word, count=1)
    return re.sub("(?:ون|ين|ات|ت|ة)$|[اويىأإآءؤئ]", "", word)


LANGUAGE = Language(
    without_clitics=_without_clitics,
    verb_root=_root,
    feminine="ة",
    respellings=((_VOWEL_SIGNS, ""), ("[أإآ]", "ا"), ("ى", "ي")),
    endings=tuple((base, ending) for ending, base in _ENDINGS),
    articles=("ال",),
    marks_vary=True,
    head_last=False,
    dual="(?:ان|ين|تي|تا)$",
    number_words={1: words("أول أولى أحد إحدى"), 2: words("اثنان اثنين اثنتان اثنتين كلا")},
)
