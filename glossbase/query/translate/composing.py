"""Translating a compound or a phrase that has no entry, part by part."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

from glossbase.lang.compounds import joinings, splits, usual_joining, words_head_last
from glossbase.lang.morphology import lemmatize
from glossbase.lang.text import fold
from glossbase.query.translate.lookup import what_is_said
from glossbase.query.translate.marked_word import MarkedWord
from glossbase.query.translate.ranker import RESOURCES, Ranker
from glossbase.query.translate.suggestions import Offer

_MOST = 5
_ATTESTED = 30  # how much more a spelling counts if the corpus has it
_LEAD = 9  # the feature `parts` is this plus the log of a composition's share, so that it goes before any guess
_OPTIONS = f"""
WITH r AS (SELECT {RESOURCES} AS r OFFSET 0), ruled AS (
    SELECT g.* FROM r, rulings((r).glossaries || (r).lexicons, (r).lang, ARRAY[%(part)s]) g
    WHERE (r).glossaries || (r).lexicons <> '{{}}'
), listed AS (
    SELECT key, target, pos, target_frequency,
           probability * sqrt(back_probability) * CASE WHEN headword THEN 1 ELSE 0.2 END AS weight
    FROM r, entries(r, %(part)s, (r).lang) WHERE NOT is_forbidden(r, ARRAY[%(part)s], key)
    UNION ALL SELECT key, translation, pos, NULL, 1000.0 / place ^ 2 FROM ruled
), weighed AS (
    SELECT e.key, (array_agg(target ORDER BY weight DESC))[1] AS text, mode() WITHIN GROUP (ORDER BY e.pos) AS pos,
           sum(weight * CASE WHEN e.pos IN ('VERB', 'ADV') THEN 0.2 ELSE 1 END
               * CASE WHEN e.key ~ ' ' THEN 0.3 ELSE 1 END
               * (1 + coalesce(l.count, 30 * target_frequency, 0)) ^ 0.4) AS weight
    FROM r CROSS JOIN listed e LEFT JOIN LATERAL lemma_by_key((r).corpus, e.key) l ON true
    WHERE e.key NOT IN (SELECT key FROM ruled WHERE forbidden) GROUP BY e.key ORDER BY weight DESC, e.key LIMIT 6
)
SELECT key, text, pos, (weight / sum(weight) OVER ())::float8 AS share FROM weighed ORDER BY weight DESC, key
"""
_ATTESTATIONS = "SELECT key, text, count FROM lemma WHERE corpus_id = %s AND key = ANY (%s) ORDER BY count DESC, key"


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


def from_parts(ranker: Ranker, word: MarkedWord) -> list[Offer]:
    """One that the corpus has goes before one that is made up. Failing both, a phrase gets its head's translations."""

    @cache
    def options(part: str) -> list[_Option]:
        listed = ranker.store.records(_Option, _OPTIONS, {"r": ranker.resources.literal, "part": part})
        lemma = fold(lemmatize(part, ranker.lang))
        return listed or ranker.store.records(_Option, _OPTIONS, {"r": ranker.resources.literal, "part": lemma})

    compositions = list(_compositions(ranker, word.word, options)) or list(_compositions(ranker, word.head, options))
    if not compositions:
        head = words_head_last(word.word, ranker.lang)[-1:] if word.first < word.last else []
        return [Offer(option.text, "ending", span=part) for part in head for option in options(part)]
    corpus, keys = ranker.resources.corpus, list({key for one in compositions for key in one.spellings})
    attested = ranker.store.rows(_ATTESTATIONS, [corpus.id, keys]) if corpus else []
    scored: dict[str, tuple[float, str, list[str]]] = {}
    for one in sorted(compositions, key=lambda one: -one.share):
        lemma = next((lemma for lemma in attested if lemma["key"] in one.spellings), None)
        text, factor = (lemma["text"], _ATTESTED * math.log(2 + lemma["count"])) if lemma else (one.usual, 1)
        scored.setdefault(fold(text), (one.share * factor, text, one.parts))
    best = sorted(scored.values(), reverse=True)[:_MOST]
    return [
        Offer(text, "parts", {"parts": _LEAD + math.log(score / best[0][0])}, evidence=parts)
        for score, text, parts in best
    ]


def _compositions(ranker: Ranker, term: str, options: Callable[[str], list[_Option]]) -> Iterator[_Composition]:
    target = ranker.resources.target
    for number, parts in enumerate(splits(term, ranker.lang, lambda part: bool(options(part)))[:3]):
        said = what_is_said(ranker.store, ranker.word_lists, ranker.lang, parts[-1:])
        for chosen in product(*(options(part)[: 6 if len(parts) == 2 else 2] for part in parts)):
            head = said.get(chosen[-1].text)
            usual = usual_joining(
                [(option.text, option.pos) for option in chosen], target, head.gender if head else None
            )
            share = math.prod(option.share for option in chosen) * 0.3 ** (len(parts) - 2 + number)
            yield _Composition(parts, usual, joinings([option.key for option in chosen], target) | {fold(usual)}, share)
