"""Writing a dictionary's pairs, whether they were read from a file or learnt."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from glossbase.store import bulk
from glossbase.store.objects import Draft


class Pair(NamedTuple):
    source: str
    target: str
    pos: str | None
    weight: float  # of the target as the source's translation
    back_weight: float
    headword: bool = True


_COLUMNS = dict(zip(Pair._fields, ("text", "text", "text", "float8", "float8", "bool"), strict=True))

_BOTH_DIRECTIONS = """
WITH keyed AS (
    SELECT fold(source) AS source_key, fold(target) AS target_key, * FROM pair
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


def write_dictionary(
    draft: Draft, langs: tuple[str, str], pairs: Iterable[Pair], stop_words: Mapping[str, Iterable[str]]
) -> None:
    store = draft.store
    store.execute(f"CREATE TEMP TABLE pair ({', '.join(f'{name} {kind}' for name, kind in _COLUMNS.items())})")
    bulk.copy(store, "pair", _COLUMNS, pairs)
    table = draft.partition("translation")
    store.execute(_BOTH_DIRECTIONS.format(table=table), langs)
    store.execute("DROP TABLE pair")
    draft.summary["pairs"] = store.value(f"SELECT count(*) / 2 FROM {table}")
    stops = ((draft.id, lang, key) for lang, keys in stop_words.items() for key in keys)
    bulk.copy(store, "stop_word", {"dictionary_id": "int4", "lang": "text", "key": "text"}, stops)
