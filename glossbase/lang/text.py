"""Words without a model: keys, tokens and dictionary lemmas."""

import re
import unicodedata
from functools import cache

from glossbase import limits
from glossbase.lang import language

_KEY_TABLE = {0x2019: "'", 0xAD: None}


def fold(text: str) -> str:
    """The twin of the SQL function fold. It lowers and does not casefold: Maße is not Masse."""
    return text.lower() if text.isascii() else unicodedata.normalize("NFC", text).translate(_KEY_TABLE).lower()


# \w lacks combining marks, which many scripts write inside words, and the soft hyphen and joiners.
_LETTER = r"[\w\u00ad\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u200c\u200d]"
_RUN = limits.TOKEN_CHARS // 10


@cache
def token_pattern(lang: str) -> re.Pattern[str]:
    """Matches a token with the space after it, in text whose white space is single spaces.

    Every repeat is bounded, so an overlong string becomes several glued tokens and loses nothing.
    """
    word = rf"{_LETTER}{{1,{2 * _RUN}}}"
    inner = r"[-'’]"
    special = ""
    rules = language(lang)
    if rules.clitics:
        special = rf"|(?<=\w){rules.clitics}|{rules.before_clitic}".rstrip("|")
        inner = rf"(?!{rules.clitics})[-'’]"
    if rules.elides:
        special += r"|[^\W\d]{1,6}['’](?=\w)"
    return re.compile(
        rf"(?:https?://[^ ]{{1,{8 * _RUN}}}(?<![.,;:!?)\]\"'])"
        rf"|(?:[^\W\d]\.){{2,8}}|\d{{1,30}}(?:[.,:]\d{{1,30}}){{1,8}}{special}"
        rf"|{word}(?:{inner}{_LETTER}{{1,{_RUN}}}){{0,7}}|\.{{2,{_RUN}}}|[^ ]) ?"
    )


def tokenize(text: str, lang: str) -> list[str]:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return [token.rstrip(" ") for token in token_pattern(lang).findall(text)]


def lemmatize(form: str, lang: str) -> str:
    """The form's dictionary lemma; the form itself if simplemma lacks the word or the language."""
    import simplemma

    if not any(map(str.isalpha, form)):
        return form
    try:
        lemma = simplemma.lemmatize(form.translate(_KEY_TABLE), lang=lang)
    except ValueError:
        return form
    respell = language(lang).respell
    return respell(form, lemma) if respell else lemma
