"""Spotting a term in a sentence: inflected, inside a compound, or with its particle apart."""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from glossbase.lang import language
from glossbase.lang.compounds import variant_key
from glossbase.lang.text import fold, is_word, lemmatize, term_key, tokenize

Span = tuple[int, ...]  # the indexes of the tokens

_GAP = 2  # tokens that may stand between a translation's words
_PART = 3  # letters


@lru_cache(200_000)
def readings(token: str, lang: str) -> frozenset[str]:
    """The keys that a token may stand for: itself, its lemmas in either case, and it without a regular ending."""
    rules, key = language(lang), fold(token)
    found = {key, *(fold(lemmatize(text, lang)) for text in {token, token.lower(), token.capitalize()})}
    if not rules.capital_nouns or token.islower():
        found |= {rules.past_forms.get(key, key)}
    elif (noun := lemmatize(token.capitalize(), lang))[0].isupper() and is_word(token, lang):
        found = {key, fold(noun)} | ({fold(lemmatize(token.lower(), lang))} if token.istitle() else set())
    endings = (*rules.endings, *(("", end) for end in rules.other_endings))
    bases = {key.removesuffix(ending) + base for base, ending in endings if key.endswith(ending)}
    found |= {
        base for base in bases if len(base) > 3 - rules.capital_nouns or (len(base) > 1 and not is_word(token, lang))
    }
    return frozenset(variant_key(key, lang) or key for key in found)


@cache
def term_words(term: str, lang: str) -> tuple[str, ...]:
    """Without a reflexive pronoun or an infinitive's marker."""
    words = tokenize(term[-len(term_key(term, lang)) :] if term_key(term, lang) != fold(term) else term, lang)
    return tuple(words[1:] if words[1:] and words[0] == language(lang).infinitive_marker else words)


@cache
def term_readings(word: str, lang: str, alone: bool) -> frozenset[str]:
    """A term's word as listed. Inside a phrase it may be inflected itself: unerwünschtes Ereignis."""
    own = frozenset([variant_key(fold(word), lang) or fold(word)])
    if not alone:
        return readings(word, lang)
    lemma = lemmatize(word, lang)
    is_plural = lemma[0].isupper() == word[0].isupper() and fold(word).endswith(
        tuple(end for _, end in language(lang).endings)
    )
    return own | {variant_key(fold(lemma), lang)} if is_plural else own


def _is_part(text: str, lang: str, first: bool) -> bool:
    """Whether the rest of a compound is a word, or several."""
    stems = language(lang).stems(text) if first else [text]
    if any(len(stem) >= _PART - first and (is_word(stem, lang) or is_word(stem.capitalize(), lang)) for stem in stems):
        return True
    return len(text) >= 6


@lru_cache(200_000)
def _inside(word: str, token: str, lang: str) -> bool:
    """Whether a word is a part of a compound: Ventil in Sicherheitsventile, Speicher in Speicher-ID."""
    rules, keys = language(lang), term_readings(word, lang, True)
    if "-" in token.strip("-") or token.endswith("-"):
        pieces = token.split("-")
        runs = ("".join(pieces[a:b]) for a in range(len(pieces)) for b in range(a + 1, len(pieces) + 1))
        if any(
            run and (keys & readings(run, lang) or keys & set(rules.stems(fold(run))) or _inside(word, run, lang))
            for run in runs
        ):
            return True
    if not rules.compounds:
        return False
    shapes = keys | {key.removesuffix(ending) for key in keys for ending in rules.dropped if len(key) > 5}
    for text in readings(token, lang):
        for shape in (shape for shape in shapes if len(shape) >= _PART):
            for found in re.finditer(re.escape(shape), text):
                before, after = text[: found.start()], text[found.end() :]
                rests = {after.removeprefix(link) for link in ("", *rules.links)}
                ends = any(_is_part(rest, lang, False) for rest in rests) if after else shape in keys
                if ends and (not before or (len(before) >= _PART and _is_part(before, lang, True))):
                    return True
    return False


def spans(term: str, tokens: Sequence[str], lang: str) -> Iterator[Span]:
    """Where a translation stands, however it is inflected or joined."""
    rules, words = language(lang), term_words(term, lang)
    whole = term_readings("".join(words), lang, True)
    content = [word for word in words if fold(word) not in (*rules.of_words, *rules.articles)] or list(words)

    def fits(word: str, token: str) -> bool:
        return bool(term_readings(word, lang, len(words) == 1) & readings(token, lang)) or _inside(word, token, lang)

    for at, token in enumerate(tokens):
        later, begins = range(at + 1, len(tokens)), fold(term).startswith(fold(token))
        if whole & readings(token, lang) or _inside("".join(words), token, lang):
            yield (at,)
        elif words[1:] and fits(content[0], token):
            # A verb's words may stand anywhere: zur Verfügung stellen, stellt ... zur Verfügung.
            verbal = rules.joins_particles and words[-1].islower() and words[-1].endswith(rules.infinitive_ending)
            found = [at]
            for word in content[1:]:
                reach = (
                    range(len(tokens))
                    if verbal
                    else later[found[-1] - at :][: 1 + _GAP + 2 * (word in rules.prepositions or len(word) < 5)]
                )
                found += [place for place in reach if fits(word, tokens[place])][:1]
            if len(found) == len(content):
                yield tuple(sorted(found))
        elif begins and not words[1:] and later and whole & readings(token + tokens[at + 1], lang):
            yield at, at + 1  # written apart
        elif token.endswith("-") and any(key.startswith(fold(token[:-1])) for key in whole):  # Ein- und Ausgang
            rest = min(whole, key=len)[len(token) - 1 :]
            yield from (
                (at, p) for p in later[:5] if rest and any(key.endswith(rest) for key in readings(tokens[p], lang))
            )
        elif rules.joins_particles and not words[1:] and term[-1:].islower():
            verbs = [key for key in readings(token.lower(), lang) if any(own.endswith(key) for own in whole)]
            yield from ((at, p) for verb in verbs for p in later if fold(tokens[p]) + verb in whole)
