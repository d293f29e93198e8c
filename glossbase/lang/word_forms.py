"""What a token may be a form of, whatever its context. Keys are those of `variant_key`."""

from functools import lru_cache

from glossbase.lang import language
from glossbase.lang.compounds import SHORTEST_PART, cuts, stems, variant_key
from glossbase.lang.morphology import is_word, lemmatize
from glossbase.lang.text import fold, term_key, tokenize

_CACHED = 200_000
_SURELY_WORDS = 6  # so many letters beside a term are taken for the rest of a compound, though no list has them


def word_key(word: str, lang: str) -> str:
    return variant_key(fold(word), lang) or fold(word)


@lru_cache(_CACHED)
def readings(token: str, lang: str) -> frozenset[str]:
    """The keys that a token may stand for: itself, its lemmas, and it without a regular ending."""
    return frozenset(word_key(word, lang) for word in (token, *_lemmas(token, lang), *_regular_bases(token, lang)))


def _lemmas(token: str, lang: str) -> list[str]:
    rules = language(lang)
    as_written, small, capital = (lemmatize(text, lang) for text in (token, token.lower(), token.capitalize()))
    if not rules.capital_nouns or token.islower():
        return [as_written, small, capital, rules.past_forms.get(fold(token), token)]
    if capital[0].isupper() and is_word(token, lang):  # a noun, unless its capital only begins a sentence
        return [capital, small] if token.istitle() else [capital]
    return [as_written, small, capital]


def _regular_bases(token: str, lang: str) -> list[str]:
    """A known word has no very short one: "as" is no form of "a"."""
    rules, key = language(lang), fold(token)
    endings = (*rules.endings, *(("", ending) for ending in rules.other_endings))
    bases = [key.removesuffix(ending) + base for base, ending in endings if key.endswith(ending)]
    shortest = 3 if rules.capital_nouns else 4
    return [base for base in bases if len(base) >= shortest or (len(base) > 1 and not is_word(token, lang))]


def has_regular_ending(word: str, lang: str) -> bool:
    return fold(word).endswith(tuple(ending for _, ending in language(lang).endings))


@lru_cache(_CACHED)
def term_words(term: str, lang: str) -> tuple[str, ...]:
    """Without a reflexive pronoun or an infinitive's marker."""
    key = term_key(term, lang)
    words = tokenize(term if key == fold(term) else term[-len(key) :], lang)
    return tuple(words[1:] if words[1:] and words[0] == language(lang).infinitive_marker else words)


def holds_part(token: str, keys: frozenset[str], lang: str) -> bool:
    """Whether one of the keys is a part of a compound: Ventil in Sicherheitsventile, Speicher in Speicher-ID."""
    if "-" in token.strip("-") or token.endswith("-"):
        pieces = token.split("-")
        for first in range(len(pieces)):
            for last in range(first, len(pieces)):
                run = "".join(pieces[first : last + 1])
                if run and (keys & {*readings(run, lang), *stems(fold(run), lang)} or holds_part(run, keys, lang)):
                    return True
    beginnings = [key[:SHORTEST_PART] for key in keys if len(key) >= SHORTEST_PART]
    texts = [text for text in readings(token, lang) if any(beginning in text for beginning in beginnings)]
    return any(_is_compound_with(text, keys, lang) for text in texts)


@lru_cache(_CACHED)
def _is_compound_with(text: str, keys: frozenset[str], lang: str) -> bool:
    def are_words(rest: str, spellings: list[str]) -> bool:
        return len(rest) >= _SURELY_WORDS or any(is_word(s, lang) or is_word(s.capitalize(), lang) for s in spellings)

    def is_key(modifier: str) -> bool:
        """A short word keeps its ending: Wel is no shape of Welle."""
        return any(stem in keys and (len(stem) <= len(modifier) or len(stem) > 5) for stem in stems(modifier, lang))

    def begins(rest: str) -> bool:
        return any(is_key(cut.modifier) and are_words(cut.head, [cut.head]) for cut in cuts(rest, lang))

    return begins(text) or any(
        (cut.head in keys or begins(cut.head)) and are_words(cut.modifier, stems(cut.modifier, lang))
        for cut in cuts(text, lang)
    )
