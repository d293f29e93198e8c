"""Writing a dictionary's pairs, whether they were read from a file or learnt."""

from collections.abc import Iterable
from typing import NamedTuple

from glossbase.formats.entries import STANDING
from glossbase.lang.frequencies import per_million
from glossbase.lang.taggers import stop_words
from glossbase.lang.text import fold
from glossbase.store import bulk
from glossbase.store.connection import Store
from glossbase.store.creation import Pending
from glossbase.store.objects import Object


class Pair(NamedTuple):
    source: str
    target: str
    pos: str | None
    weight: float  # of the target as the source's translation; 0 if it is none
    back_weight: float
    headword: bool = True
    standing: int = 0  # the target's, see STANDING
    back_standing: int = 0
    sense: int | None = None  # dictionary_sense.id
    source_key: str | None = None  # if not fold(source)
    target_key: str | None = None


_TYPES = ("text", "text", "text", "float8", "float8", "bool", "int2", "int2", "int4", "text", "text")
_COLUMNS = dict(zip(Pair._fields, _TYPES, strict=True))
_BANNED = STANDING["forbidden"]

_BOTH_DIRECTIONS = f"""
WITH summed AS (
    -- Of several spellings, the heaviest; German nouns' capitals sort first among equals.
    SELECT source_key, target_key, pos, sum(weight) AS weight, sum(back_weight) AS back_weight,
           bool_or(headword) AS headword, max(standing) AS standing, max(back_standing) AS back_standing,
           array_agg(sense) FILTER (WHERE sense IS NOT NULL) AS senses,
           (array_agg(source ORDER BY back_weight DESC, source COLLATE "C"))[1] AS source,
           (array_agg(target ORDER BY weight DESC, target COLLATE "C"))[1] AS target
    FROM pair GROUP BY source_key, target_key, pos
), allowed AS (
    SELECT s.*, CASE WHEN f.there THEN 0 ELSE weight END AS there, CASE WHEN f.back THEN 0 ELSE back_weight END AS back,
           f.there IS NOT NULL AS restricted, a.frequency AS source_frequency, b.frequency AS target_frequency
    FROM summed s LEFT JOIN general a ON (a.lang, a.key) = (%s, source_key)
    LEFT JOIN general b ON (b.lang, b.key) = (%s, target_key) LEFT JOIN (
        SELECT source_key, target_key,
               bool_or(standing = {_BANNED}) AS there, bool_or(back_standing = {_BANNED}) AS back
        FROM pair WHERE {_BANNED} IN (standing, back_standing) GROUP BY 1, 2) f USING (source_key, target_key)
), shared AS MATERIALIZED (
    SELECT *, there / nullif(sum(there) OVER (PARTITION BY source_key), 0) AS probability,
           back / nullif(sum(back) OVER (PARTITION BY target_key), 0) AS back_probability
    FROM allowed
)
INSERT INTO {{table}} (weight, probability, back_weight, back_probability, headword, lang, source, key, target, pos,
                     standing, senses, restricted, source_frequency, target_frequency)
-- A pair that holds in one direction only has the same probability in both.
(SELECT there, probability, back, coalesce(nullif(back_probability, 0), probability), headword, %s,
        source_key, target_key, target, pos, standing, senses, restricted, source_frequency, target_frequency
 FROM shared WHERE there > 0 ORDER BY source_key)
UNION ALL
(SELECT back, back_probability, there, coalesce(nullif(probability, 0), back_probability), headword, %s,
        target_key, source_key, source, pos, back_standing, senses, restricted, target_frequency, source_frequency
 FROM shared WHERE back > 0 ORDER BY target_key)
"""
_FORBIDDEN = f"""
INSERT INTO forbidden_pair
SELECT %s, v.lang, v.source, v.key, v.target, sense FROM pair, LATERAL (VALUES
    (%s, source_key, target_key, target, standing, weight),
    (%s, target_key, source_key, source, back_standing, back_weight)) v (lang, source, key, target, standing, weight)
WHERE {_BANNED} IN (pair.standing, back_standing) AND v.standing = {_BANNED} AND v.weight > 0 ON CONFLICT DO NOTHING
"""
_REWEIGH = """
UPDATE {table} t SET
    probability = weight / (SELECT sum(weight) FROM {table} o WHERE (o.source, o.lang) = (t.source, t.lang)),
    back_probability = back_weight / (SELECT sum(weight) FROM {table} o WHERE o.source = t.key AND o.lang <> t.lang)
WHERE source = ANY (%(keys)s) OR key = ANY (%(keys)s)
"""


def _note_frequencies(store: Store, langs: tuple[str, str]) -> None:
    """General frequencies tell which of a word's translations are the usual ones."""
    store.execute("CREATE TEMP TABLE general (lang text, key text, frequency real)")
    for lang, side in zip(langs, ("source_key", "target_key"), strict=True):
        keys = store.column(f"SELECT DISTINCT {side} FROM pair WHERE {side} !~ '[^.] '")  # no phrases
        rows = [(lang, key, frequency) for key in keys if (frequency := per_million(key, lang))]
        bulk.copy(store, "general", {"lang": "text", "key": "text", "frequency": "float4"}, rows)


def _insert(store: Store, dictionary_id: int, langs: tuple[str, str], pairs: Iterable[Pair]) -> None:
    store.execute(f"CREATE TEMP TABLE pair ({', '.join(f'{name} {kind}' for name, kind in _COLUMNS.items())})")
    bulk.copy(
        store,
        "pair",
        _COLUMNS,
        ((*p[:-2], p.source_key or fold(p.source), p.target_key or fold(p.target)) for p in pairs),
    )
    _note_frequencies(store, langs)
    store.execute(_BOTH_DIRECTIONS.format(table=f"translation_{dictionary_id}"), langs * 2)
    store.execute(_FORBIDDEN, [dictionary_id, *langs])
    store.execute("DROP TABLE pair, general")


def write_dictionary(pending: Pending, langs: tuple[str, str], pairs: Iterable[Pair]) -> None:
    store, table = pending.store, pending.partition("translation")
    _insert(store, pending.id, langs, pairs)
    pending.summary["pairs"] = store.value(f"SELECT count(*) FROM {table} WHERE lang = %s", langs[:1])
    if forbidden := store.value(
        "SELECT count(*) FROM forbidden_pair WHERE dictionary_id = %s AND lang = %s", [pending.id, langs[0]]
    ):
        pending.summary["forbidden_pairs"] = forbidden
    write_stop_words(store, pending.id, langs)


def write_stop_words(store: Store, owner_id: int, langs: Iterable[str]) -> None:
    stops = ((owner_id, lang, key) for lang in langs for key in stop_words(lang))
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
