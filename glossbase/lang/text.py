"""Words without a model: keys and tokens."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby, pairwise

from glossbase import limits
from glossbase.lang import language
from glossbase.lang.rules import Language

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


# \w lacks combining marks, which many scripts write inside words, and the invisible characters.
_LETTER = r"[\w\u00ad\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff\u200b-\u200d\u2060]"
_IDEOGRAPH = r"[\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff]"
_RUN = limits.TOKEN_CHARS // 10


@cache
def token_pattern(lang: str) -> re.Pattern[str]:
    """Matches a token with the space after it, in text whose white space is single spaces.

    Every repeat is bounded, so an overlong string becomes several glued tokens and loses nothing.
    """
    rules = language(lang)
    letter = rf"(?:(?!{_IDEOGRAPH}){_LETTER})" if rules.unspaced else _LETTER  # each ideograph is a token
    inner, special = r"[-\u2010\u2011'’]", ""
    if rules.clitics:
        special = rf"|(?<=\w){rules.clitics}|{rules.before_clitic}".rstrip("|")
        inner = rf"(?!{rules.clitics}){inner}"
    if rules.elides:
        special += r"|[^\W\d]{1,6}['’](?=\w)"
    # An underscore at a word's edge marks italics.
    word = rf"(?!_){letter}{{1,{2 * _RUN}}}(?:{inner}{letter}{{1,{_RUN}}}){{0,5}}(?<!_)"
    return re.compile(
        rf"(?:(?:https?://|www\.)[^ ]{{1,{8 * _RUN}}}(?<![.,;:!?)\]\"'>”“»«])"
        rf"|(?:[^\W\d]\.){{2,8}}|\d{{1,30}}(?:[.,:]\d{{1,30}}){{1,8}}(?:{_ordinal_stop(rules, date=True)})?{special}"
        rf"|{word}(?:(?=[^ ])(?:{'|'.join(_tails(rules))}))?|\.{{2,{_RUN}}}|_{{2,{_RUN}}}|[^ ]) ?"
    )


def _goes_on(rules: Language) -> str:
    """After a full stop: neither the text's end, nor a word that mostly begins a sentence."""
    return rf"(?! ?$|\.| [„\"“»]?(?:{'|'.join(rules.starters) or '(?!)'})\b)"


def _ordinal_stop(rules: Language, *, date: bool = False) -> str:
    numbers = (
        [r"(?<=\b\d\.\d\.)", r"(?<=\b\d\d\.\d\.)", r"(?<=\b\d\.\d\d\.)", r"(?<=\b\d\d\.\d\d\.)"]
        if date
        else [rf"(?<=(?<![\w/,.–-]){digits}{{{size}}}\.)" for digits in (r"\d", "[IVX]") for size in (1, 2, 3)]
    )
    return rf"\.(?:{'|'.join(numbers)}){_goes_on(rules)}" if rules.dotted_ordinals else "(?!)"


def _tails(rules: Language) -> Iterator[str]:
    """What stays on a word: the rest of an e-mail address, an abbreviation's or an ordinal's stop, a hanging hyphen."""
    yield r"[\w.+-]{0,30}@[\w-]{1,40}(?:\.[\w-]{1,16}){1,4}"
    yield _ordinal_stop(rules)
    # An initial, or a part of "z. B.". A look-behind has one length, so the abbreviations go by theirs.
    yield rf"\.(?<=(?<![^ (\[„“\"/])[^\W\dI_]\.){_goes_on(rules)}|\.(?<=\b[^\W\d_]\. [^\W\d_]\.)(?!\.)"
    spellings = {
        spelt
        for text in (*rules.abbreviations, *rules.final_abbreviations)
        for spelt in (text, text[0].upper() + text[1:])
    }
    for _, alike in groupby(sorted(spellings, key=lambda text: (len(text), text)), len):
        yield rf"\.(?<=\b(?:{'|'.join(alike)})\.)(?!\.)"
    if rules.compounds and rules.conjunctions:
        yield rf"[-\u2010](?=,| (?:{'|'.join(rules.conjunctions)})\b)"
    if rules.word_tail:
        yield rules.word_tail


def tokenize(text: str, lang: str) -> list[str]:
    text = " ".join(unicodedata.normalize("NFC", text).split())
    return [token.rstrip(" ") for token in token_pattern(lang).findall(text)]


def marked_parts(text: str, tokens: Sequence[str], runs: Iterable[range]) -> list[str]:
    """A text as plain and marked parts in turn, where the runs of its tokens are marked."""
    ends = list(accumulate(tokens, lambda at, token: max(text.find(token, at), at) + len(token), initial=0))[1:]
    bounds = [
        bound
        for run in runs
        if run and run.stop <= len(tokens)
        for bound in (ends[run[0]] - len(tokens[run[0]]), ends[run[-1]])
    ]
    return [text[start:end] for start, end in pairwise([0, *bounds, len(text)])]


def term_key(text: str, lang: str) -> str:
    """A reflexive verb is found, and counted, by the verb alone."""
    key = fold(text)
    for pronoun in language(lang).reflexive:
        verb = key.removeprefix(pronoun if pronoun.endswith("'") else pronoun + " ")
        if verb != key and " " not in verb:
            return verb
    return key
