"""A dictionary's entries as rows of dictionary_sense, and back."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from glossbase.formats.entries import STANDING, Entry, Term, filled
from glossbase.store.connection import Store
from glossbase.store.objects import Object

_ENCODE = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False).encode


def sense_json(entry: Entry) -> str:
    sides = {"sources": [filled(term) for term in entry.sources], "targets": [filled(term) for term in entry.targets]}
    return _ENCODE(filled(entry) | sides)


def sense_entry(data: Mapping[str, Any]) -> Entry:
    def tupled(fields: Mapping[str, Any]) -> dict[str, Any]:
        return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}

    sides = {side: [Term(**tupled(term)) for term in data[side]] for side in ("sources", "targets")}
    return Entry(**tupled({**data, **sides}))


def stored_entries(store: Store, dictionary: Object) -> Iterator[Entry]:
    """Its senses; or, if it has pairs alone, a sense for each."""
    if store.value("SELECT EXISTS (SELECT FROM dictionary_sense WHERE dictionary_id = %s)", [dictionary.id]):
        query = "SELECT data FROM dictionary_sense WHERE dictionary_id = %s ORDER BY id"
        yield from (sense_entry(data) for (data,) in store.stream(query, [dictionary.id]))
        return
    statuses = {standing: status for status, standing in STANDING.items()}
    for source, target, pos, weight, headword, standing in store.stream(
        "SELECT coalesce((SELECT target FROM translation b WHERE b.dictionary_id = %(id)s AND b.source = t.key"
        "                 AND b.key = t.source AND b.lang <> t.lang LIMIT 1), source), target, pos,"
        "       greatest(weight * CASE WHEN headword THEN 1 ELSE 2 END, 1e-15)::numeric::float8, headword, standing"
        " FROM translation t WHERE dictionary_id = %(id)s AND lang = %(lang)s"
        " UNION ALL SELECT source, target, NULL, 1, true, %(banned)s FROM forbidden_pair"
        " WHERE dictionary_id = %(id)s AND lang = %(lang)s ORDER BY 1, 4 DESC, 2",
        {"id": dictionary.id, "lang": dictionary.settings["source"], "banned": STANDING["forbidden"]},
    ):
        yield Entry(
            (Term(source),), (Term(target, statuses[standing]),), pos, weight, "headword" if headword else "phrase"
        )
