"""Translating a compound or a phrase that has no entry, part by part."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from itertools import product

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
_ATTESTATIONS = f"""
SELECT key, min(text) AS text, sum(count)::float8 AS count
FROM (SELECT DISTINCT unnest((r).corpus || (r).subject_corpora || (r).memory_targets) AS id
      FROM (SELECT {RESOURCES} AS r) r) c,
     LATERAL (SELECT key, text, count FROM lemma WHERE corpus_id = c.id AND key = ANY (%(keys)s)
              UNION ALL SELECT key, NULL, term_frequency(c.id, key) FROM unnest(%(phrases)s::text[]) key
              WHERE c.id IS NOT NULL) found
WHERE count > 0 GROUP BY key
"""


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
    """One that a text has goes before one that is made up. Failing both, a phrase gets its head's translations."""

    @cache
    def options(part: str) -> list[_Option]:
        listed = ranker.store.records(_Option, _OPTIONS, {"r": ranker.resources.literal, "part": part})
        lemma = fold(lemmatize(part, ranker.lang))
        return listed or ranker.store.records(_Option, _OPTIONS, {"r": ranker.resources.literal, "part": lemma})

    compositions = list(_compositions(ranker, word.word, options)) or list(_compositions(ranker, word.head, options))
    if not compositions:
        head = words_head_last(word.word, ranker.lang)[-1:] if word.first < word.last else []
        return [Offer(option.text, "ending", span=part) for part in head for option in options(part)]
    compositions.sort(key=lambda one: -one.share)
    attested, scored = _attested(ranker, compositions, word), dict[str, tuple[float, str, list[str], bool]]()
    for one in compositions:
        spellings = (attested[key] for key in sorted(one.spellings & attested.keys()))
        count, text = max(spellings, key=lambda spelling: spelling[0], default=(0, None))
        text = text or one.usual
        scored.setdefault(
            fold(text), (one.share * (_ATTESTED * math.log(2 + count) if count else 1), text, one.parts, not count)
        )
    best = sorted(scored.values(), reverse=True)[:_MOST]
    return [
        Offer(
            text,
            "parts",
            {"parts": 1, "parts_share": math.log(score / best[0][0]), "guess": int(is_guess)},
            evidence=parts,
        )
        for score, text, parts, is_guess in best
    ]


def _attested(
    ranker: Ranker, compositions: list[_Composition], word: MarkedWord
) -> dict[str, tuple[float, str | None]]:
    """By key: its count and spelling in the corpora and memories. The draft or a frequency list counts once."""
    keys, target = {key for one in compositions for key in one.spellings}, ranker.resources.target
    known = {key for draft in filter(None, [word.draft]) for one in draft.analysis["words"] for key in one["keys"]}
    attested: dict[str, tuple[float, str | None]] = {
        key: (1, _spelt_like(key, one.usual))
        for one in compositions
        for key in one.spellings
        if key in known or key.casefold() in form_frequencies(target)
    }
    phrases = {key for one in compositions[:_SEARCHED] for key in [fold(one.usual)] if " " in key}
    params = {"r": ranker.resources.literal, "keys": list(keys), "phrases": list(phrases)}
    return attested | {row["key"]: (row["count"], row["text"]) for row in ranker.store.rows(_ATTESTATIONS, params)}


def _spelt_like(key: str, usual: str) -> str:
    return usual if key == fold(usual) else key.capitalize() if usual.split()[-1][0].isupper() else key


def _compositions(ranker: Ranker, term: str, options: Callable[[str], list[_Option]]) -> Iterator[_Composition]:
    target = ranker.resources.target
    for number, parts in enumerate(splits(term, ranker.lang, lambda part: bool(options(part)))[:3]):
        said = what_is_said(ranker.store, ranker.word_lists, ranker.lang, parts[-1:])
        heads = [option for option in options(parts[-1]) if option.pos == "NOUN"]
        ways = [*map(options, parts[:-1]), heads if options(parts[-1])[0].pos == "NOUN" else options(parts[-1])]
        for chosen in product(*(own[: 6 if len(parts) == 2 else 2] for own in ways)):
            head = said.get(chosen[-1].text)
            usual = usual_joining(
                [(option.text, option.pos) for option in chosen], target, head.gender if head else None
            )
            share = math.prod(option.share for option in chosen) * 0.3 ** (len(parts) - 2 + number)
            yield _Composition(parts, usual, joinings([option.key for option in chosen], target) | {fold(usual)}, share)
