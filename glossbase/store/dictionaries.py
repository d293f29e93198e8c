"""Writing a dictionary's pairs, whether they were read from a file or learnt."""

from collections.abc import Iterable
from typing import NamedTuple

from glossbase.lang.taggers import stop_words
from glossbase.lang.text import fold
from glossbase.store import bulk
from glossbase.store.connection import Store
from glossbase.store.objects import Draft, Object


class Pair(NamedTuple):
    source: str
    target: str
    pos: str | None
    weight: float  # of the target as the source's translation
    back_weight: float
    headword: bool = True
    forbidden: bool = False


_COLUMNS = dict(zip(Pair._fields, ("text", "text", "text", "float8", "float8", "bool", "bool"), strict=True))

_BOTH_DIRECTIONS = """
WITH keyed AS (
    SELECT fold(source) AS source_key, fold(target) AS target_key, * FROM pair
    WHERE (fold(source), fold(target)) NOT IN (SELECT fold(source), fold(target) FROM pair WHERE forbidden)
), summed AS (
    -- Of several spellings, the heaviest; German nouns' capitals sort first among equals.
    SELECT source_key, target_key, pos, sum(weight) AS weight, sum(back_weight) AS back_weight,
           bool_or(headword) AS headword,
           (array_agg(source ORDER BY back_weight DESC, source COLLATE "C"))[1] AS source,
           (array_agg(target ORDER BY weight DESC, target COLLATE "C"))[1] AS target
    FROM keyed GROUP BY source_key, target_key, pos
), shared AS MATERIALIZED (
    SELECT *, weight / sum(weight) OVER (PARTITION BY source_key) AS probability,
           back_weight / sum(back_weight) OVER (PARTITION BY target_key) AS back_probability
    FROM summed
)
INSERT INTO {table} (weight, probability, back_weight, back_probability, headword, lang, source, key, target, pos)
(SELECT weight, probability, back_weight, back_probability, headword, %s, source_key, target_key, target, pos
 FROM shared ORDER BY source_key)
UNION ALL
(SELECT back_weight, back_probability, weight, probability, headword, %s, target_key, source_key, source, pos
 FROM shared ORDER BY target_key)
"""


_FORBIDDEN = """
INSERT INTO forbidden_pair
SELECT %s, lang, fold(one), fold(other), other
FROM pair, LATERAL (VALUES (%s, source, target), (%s, target, source)) v (lang, one, other)
WHERE forbidden ON CONFLICT DO NOTHING
"""
_REWEIGH = """
UPDATE {table} t SET
    probability = weight / (SELECT sum(weight) FROM {table} o WHERE (o.source, o.lang) = (t.source, t.lang)),
    back_probability = back_weight / (SELECT sum(weight) FROM {table} o WHERE o.source = t.key AND o.lang <> t.lang)
WHERE source = ANY (%(keys)s) OR key = ANY (%(keys)s)
"""


def _insert(store: Store, dictionary_id: int, langs: tuple[str, str], pairs: Iterable[Pair]) -> None:
    store.execute(f"CREATE TEMP TABLE pair ({', '.join(f'{name} {kind}' for name, kind in _COLUMNS.items())})")
    bulk.copy(store, "pair", _COLUMNS, pairs)
    store.execute(_BOTH_DIRECTIONS.format(table=f"translation_{dictionary_id}"), langs)
    store.execute(_FORBIDDEN, [dictionary_id, *langs])
    store.execute("DROP TABLE pair")


def write_dictionary(draft: Draft, langs: tuple[str, str], pairs: Iterable[Pair]) -> None:
    store, table = draft.store, draft.partition("translation")
    _insert(store, draft.id, langs, pairs)
    draft.summary["pairs"] = store.value(f"SELECT count(*) / 2 FROM {table}")
    stops = ((draft.id, lang, key) for lang in langs for key in stop_words(lang))
    bulk.copy(store, "stop_word", {"dictionary_id": "int4", "lang": "text", "key": "text"}, stops)


def rewrite_source(store: Store, dictionary: Object, source: str, pairs: Iterable[Pair]) -> None:
    """Put these pairs in the place of all that a stored dictionary has for one source term."""
    langs, table = (dictionary.settings["source"], dictionary.settings["target"]), f"translation_{dictionary.id}"
    pairs, keys = list(pairs), [fold(source)]
    for name in ("translation", "forbidden_pair"):
        keys += store.column(
            f"DELETE FROM {name} WHERE dictionary_id = %s AND CASE lang WHEN %s THEN source ELSE key END = %s"
            " RETURNING key",
            [dictionary.id, langs[0], keys[0]],
        )
    _insert(store, dictionary.id, langs, pairs)
    store.execute(_REWEIGH.format(table=table), {"keys": keys + [fold(pair.target) for pair in pairs]})
    store.execute(
        f"UPDATE object SET summary = summary || jsonb_build_object('pairs', (SELECT count(*) / 2 FROM {table}))"
        " WHERE id = %s",
        [dictionary.id],
    )
