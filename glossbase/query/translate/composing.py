"""Translating a compound or a phrase that has no entry, part by part."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

from glossbase.lang import language
from glossbase.lang.compounds import joinings, splits, usual_joining, words_head_last
from glossbase.lang.frequencies import form_frequencies
from glossbase.lang.morphology import lemmatize
from glossbase.lang.text import fold
from glossbase.query.translate.lookup import what_is_said
from glossbase.query.translate.marked_word import MarkedWord
from glossbase.query.translate.ranker import RESOURCES, Ranker
from glossbase.query.translate.suggestions import Offer

_MOST = 5
_ATTESTED = 30  # how much more a spelling counts if a text has it
_SEARCHED = 12  # the likeliest ones, where they are phrases and so take a search
_OPTIONS = f"SELECT * FROM part_options({RESOURCES}, %(part)s, %(written)s, %(has_verb)s, %(scores)s::jsonb)"
_ATTESTATIONS = f"SELECT * FROM attestations({RESOURCES}, %(keys)s::text[], %(phrases)s::text[])"


@dataclass(frozen=True)
class _Option:
    """A part's translation."""

    key: str
    text: str
    pos: str | None
    share: float


@dataclass(frozen=True)
class _Composition:
    parts: list[str]
    usual: str  # its spelling, if no text has it
    spellings: set[str]
    share: float


@dataclass(frozen=True)
class _Proposal:
    text: str
    parts: list[str]
    score: float
    is_guess: bool


def from_parts(ranker: Ranker, word: MarkedWord) -> list[Offer]:
    """Its parts' translations joined, and those of its head, which the other parts help to choose."""

    @cache
    def options(part: str) -> list[_Option]:
        return _options(ranker, word, part) or _options(ranker, word, fold(lemmatize(part, ranker.lang)))

    # Of the lemma and the form, one that ends in a noun: a "pitch bearing" is no "pitch bear".
    spellings = dict.fromkeys((word.word, word.head))
    cut = (splits(term, ranker.lang, lambda part: bool(options(part)))[:3] for term in spellings)
    ways = min(filter(None, cut), key=lambda own: options(own[0][-1])[0].pos != "NOUN", default=[])
    parts = ways[0] if ways else words_head_last(word.word, ranker.lang) if word.first < word.last else []
    if not parts or not options(head := parts[-1]):
        return []
    classes = word.pos or (["NOUN"] if options(head)[0].pos == "NOUN" else None)
    scores = _scores_in_context(ranker, word, parts, classes) if ranker.settings.how.fitted else None
    heads = _options(ranker, word, head, scores) or options(head)
    determiner = _determiner(word)
    joined = [way for way in ways if determiner not in way]
    proposals = _proposals(ranker, word, joined, lambda part: heads if part == head else options(part))
    offers = [
        Offer(
            one.text,
            "parts",
            {"parts": 1, "parts_share": math.log(one.score / proposals[0].score), "guess": int(one.is_guess)},
            evidence=one.parts,
        )
        for one in proposals
    ]
    # A head that leaves out an unknown word translates no more than itself.
    span = None if joined else head
    return offers + [
        Offer(one.text, "ending", {"parts_share": math.log(one.share / heads[0].share)}, span) for one in heads
    ]


def _determiner(word: MarkedWord) -> str | None:
    """That of "this valve". Capitals make a name of it: IT desk."""
    start = word.first - 1
    return word.forms[start] if word.tags[start] in ("DET", "PRON") and not word.written[start].isupper() else None


def _options(ranker: Ranker, word: MarkedWord, part: str, scores: str | None = None) -> list[_Option]:
    params = {"r": ranker.resources.literal, "part": part, "written": word.text.marked, "scores": scores}
    return ranker.store.records(_Option, _OPTIONS, params | {"has_verb": word.pos == ["VERB"]})


def _scores_in_context(ranker: Ranker, word: MarkedWord, parts: Sequence[str], classes: list[str] | None) -> str:
    """By key, in JSON: how the head's entries rank, with the other parts as its neighbours."""
    head_last, before = language(ranker.lang).head_last, word.first - 1
    own, place = (parts, before + len(parts)) if head_last else (parts[::-1], word.first)
    head = MarkedWord(
        forms=[*word.forms[:before], *own, *word.forms[word.last :]],
        lemmas=[*word.lemmas[:before], *own, *word.lemmas[word.last :]],
        tags=[*word.tags[:before], *[None] * len(own), *word.tags[word.last :]],
        written=[*word.written[:before], *own, *word.written[word.last :]],
        first=place,
        last=place,
        word=parts[-1],
        pos=classes,
        passage=word.passage,
        text=word.text,
        around=word.around,
    )
    ranked = ranker.ranked(ranker.store, head).suggestions
    return json.dumps({one.key: one.score + 1e-6 for one in ranked if one.origin == "dictionary"})


def _proposals(
    ranker: Ranker, word: MarkedWord, ways: Sequence[list[str]], options: Callable[[str], list[_Option]]
) -> list[_Proposal]:
    """The best first. One that a text has goes before one that is made up."""
    compositions = sorted(_compositions(ranker, word, ways, options), key=lambda one: -one.share)
    attested, by_key = _attested(ranker, compositions, word) if compositions else {}, dict[str, _Proposal]()
    for one in compositions:
        spellings = (attested[key] for key in sorted(one.spellings & attested.keys()))
        count, text = max(spellings, key=lambda spelling: spelling[0], default=(0, None))
        score = one.share * (_ATTESTED * math.log(2 + count) if count else 1)
        by_key.setdefault(fold(text or one.usual), _Proposal(text or one.usual, one.parts, score, not count))
    return sorted(by_key.values(), key=lambda one: (-one.score, one.text))[:_MOST]


def _attested(
    ranker: Ranker, compositions: list[_Composition], word: MarkedWord
) -> dict[str, tuple[float, str | None]]:
    """By key: its count and spelling in the corpora and memories. The draft or a frequency list counts once."""
    keys, target = {key for one in compositions for key in one.spellings}, ranker.resources.target
    drafted = word.draft.analysis["words"] if word.draft else []
    known = {key for one in drafted for key in one["keys"]}
    hyphenated = {fold(one["text"]).replace("-", ""): one["text"] for one in drafted if "-" in one["text"]}
    attested: dict[str, tuple[float, str | None]] = {
        key: (1, hyphenated.get(key) or _spelt_like(key, one.usual))
        for one in compositions
        for key in one.spellings
        if key in known or key.casefold() in form_frequencies(target)
    }
    phrases = {key for one in compositions[:_SEARCHED] for key in [fold(one.usual)] if " " in key}
    params = {"r": ranker.resources.literal, "keys": list(keys), "phrases": list(phrases)}
    return attested | {row["key"]: (row["count"], row["text"]) for row in ranker.store.rows(_ATTESTATIONS, params)}


def _spelt_like(key: str, usual: str) -> str:
    return usual if key == fold(usual) else key.capitalize() if usual.split()[-1][0].isupper() else key


def _joinable(heads: list[_Option], word: MarkedWord) -> list[_Option]:
    """The nouns, if the likeliest is one. A verb is the head of a verb only."""
    if heads[0].pos == "NOUN":
        return [one for one in heads if one.pos == "NOUN"]
    return [one for one in heads if one.pos != "VERB" or not word.pos or word.pos[0] == "VERB"]


def _compositions(
    ranker: Ranker, word: MarkedWord, ways: Sequence[list[str]], options: Callable[[str], list[_Option]]
) -> Iterator[_Composition]:
    target = ranker.resources.target
    for number, parts in enumerate(ways):
        said = what_is_said(ranker.store, ranker.word_lists, ranker.lang, parts[-1:])
        choices = [*map(options, parts[:-1]), _joinable(options(parts[-1]), word)]
        for chosen in product(*(own[: 6 if len(parts) == 2 else 2] for own in choices)):
            head = said.get(chosen[-1].text)
            usual = usual_joining(
                [(option.text, option.pos) for option in chosen], target, head.gender if head else None
            )
            share = math.prod(option.share for option in chosen) * 0.3 ** (len(parts) - 2 + number)
            yield _Composition(parts, usual, joinings([option.key for option in chosen], target) | {fold(usual)}, share)
