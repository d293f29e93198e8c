"""Translating a compound or a phrase that has no entry, part by part."""

import math
from functools import cache
from itertools import product

from glossbase.lang.compounds import joinings, splits, usual_joining
from glossbase.lang.text import fold, lemmatize
from glossbase.query.translate.lookup import what_is_said
from glossbase.query.translate.ranker import RESOURCES, Ranker
from glossbase.store.connection import Row

_MOST = 5
_ATTESTED = 30  # how much more a spelling counts if the corpus has it
_OPTIONS = f"""
SELECT e.key, min(e.target) AS target, mode() WITHIN GROUP (ORDER BY e.pos) AS pos,
       sum(e.probability * sqrt(e.back_probability) * CASE WHEN glossary THEN 1000 ELSE 1 END
           * CASE e.pos WHEN 'VERB' THEN 0.2 WHEN 'ADV' THEN 0.2 ELSE 1 END * CASE WHEN headword THEN 1 ELSE 0.2 END
           * CASE WHEN e.key LIKE '%% %%' THEN 0.3 ELSE 1 END
           * (1 + coalesce(l.count, 30 * e.target_frequency, 0)) ^ 0.4) AS weight
FROM entries({RESOURCES}, %(part)s, %(lang)s) e LEFT JOIN LATERAL lemma_by_key(({RESOURCES}).corpus, e.key) l ON true
WHERE NOT is_forbidden({RESOURCES}, ARRAY[%(part)s], e.key) GROUP BY e.key ORDER BY weight DESC, e.key LIMIT 6
"""
_ATTESTATIONS = f"""
SELECT term AS key, coalesce(l.text, term) AS text, coalesce(l.count, 0) AS count,
       is_forbidden({RESOURCES}, ARRAY[%(term)s], term) AS forbidden
FROM unnest(%(keys)s::text[]) term LEFT JOIN LATERAL lemma_by_key(({RESOURCES}).corpus, term) l ON true
"""


def composed(ranker: Ranker, term: str) -> list[Row]:
    """Rows like those of ranking, the likeliest first. One that the corpus has goes before one that is made up."""
    store, lang, target = ranker.store, ranker.lang, ranker.target_lang

    @cache
    def options(part: str) -> list[Row]:
        rows = store.rows(_OPTIONS, {"r": ranker.resources, "part": part, "lang": lang})
        total = sum(row["weight"] for row in rows)
        if not rows and (lemma := fold(lemmatize(part, lang))) != part:
            rows = store.rows(_OPTIONS, {"r": ranker.resources, "part": lemma, "lang": lang})
            total = sum(row["weight"] for row in rows)
        return [row | {"share": row["weight"] / total} for row in rows]

    ways: list[tuple[float, list[str], str, set[str]]] = []
    for number, parts in enumerate(splits(term, lang, lambda part: bool(options(part)))[:3]):
        genders = what_is_said(store, ranker.dictionaries, lang, parts[-1:])
        for chosen in product(*(options(part)[: 6 if len(parts) == 2 else 2] for part in parts)):
            gender = genders.get(chosen[-1]["target"], {}).get("gender")
            usual = usual_joining([(row["target"], row["pos"]) for row in chosen], target, gender)
            share = math.prod(row["share"] for row in chosen) * 0.3 ** (len(parts) - 2 + number)
            ways.append((share, parts, usual, joinings([row["key"] for row in chosen], target) | {fold(usual)}))
    keys = list({key for *_, spellings in ways for key in spellings})
    known = {row["key"]: row for row in store.rows(_ATTESTATIONS, {"r": ranker.resources, "term": term, "keys": keys})}
    found: dict[str, Row] = {}
    for share, parts, usual, spellings in sorted(ways, key=lambda way: -way[0]):
        best = max((known[key] for key in sorted(spellings)), key=lambda row: row["count"])
        text = best["text"] if best["count"] else usual
        score = share * (_ATTESTED * math.log(2 + best["count"]) if best["count"] else 1)
        if not known[fold(text)]["forbidden"]:
            row = {
                "translation": text,
                "score": score,
                "origin": "parts",
                "frequency": best["count"],
                "evidence": parts,
            }
            found.setdefault(fold(text), {"key": fold(text)} | row)
    rows = sorted(found.values(), key=lambda row: -row["score"])[:_MOST]
    total = sum(row["score"] for row in rows)
    return [row | {"score": row["score"] / total} for row in rows]
