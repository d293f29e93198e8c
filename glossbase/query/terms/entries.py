"""Showing a lexicon's entries."""

from itertools import groupby

from glossbase.errors import NotFound
from glossbase.lang.text import fold, lemmatize
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object

_ENTRY = "source, target, rank, score, status, source_frequency, target_frequency"
_ORDER = 'ORDER BY source_key COLLATE "C", rank, target_key COLLATE "C"'


def find_term(store: Store, lexicon: Object, side: str, text: str) -> tuple[str, str]:
    """A term's key and spelling: those of the lexicon if it has the term, in any inflection, else as typed."""
    lang, text = lexicon.settings["langs"][side == "target"], " ".join(text.split())
    keys = [fold(text), " ".join(fold(lemmatize(word, lang)) for word in text.split())]
    rows = store.rows(
        "SELECT key, text FROM lexicon_term WHERE lexicon_id = %s AND side = %s AND (key = ANY (%s) OR fold(text) = %s)"
        " ORDER BY key <> %s, fold(text) <> %s, id LIMIT 1",
        [lexicon.id, side, keys, keys[0], keys[0], keys[0]],
    )
    return (rows[0]["key"], rows[0]["text"]) if rows else (keys[0], text)


def show_lexicon(
    store: Store, name: str, word: str | None = None, *, top: int | None = None, limit: int = 0, offset: int = 0
) -> list[Row]:
    """Every entry; or one term's, with the shared context words and an example from each corpus."""
    with store.transaction():
        lexicon = objects.find(store, "lexicon", name)
        where = "lexicon = %(name)s AND (rank <= coalesce(%(top)s::int, rank) OR status <> 'proposed')"
        if word is None:
            return store.rows(
                f"SELECT {_ENTRY} FROM lexicon_entry WHERE {where} {_ORDER} LIMIT %(limit)s OFFSET %(offset)s",
                {"name": name, "top": top, "limit": limit or None, "offset": offset},
            )
        source, target = (objects.find(store, "corpus", lexicon.settings[side]).id for side in ("source", "target"))
        rows = store.rows(
            f"SELECT {_ENTRY}, shared_contexts(%(id)s, source_id, target_id) AS shared_contexts,"
            " (SELECT term_example(%(source)s, %(key)s)) AS source_example, term_example(%(target)s,"
            " target_key) AS target_example"
            f" FROM lexicon_entry WHERE {where} AND source_key = %(key)s {_ORDER}",
            {
                "name": name,
                "top": top or 10,
                "id": lexicon.id,
                "source": source,
                "target": target,
                "key": find_term(store, lexicon, "source", word)[0],
            },
        )
    if not rows:
        raise NotFound(
            f"{lexicon} has no entry for {word!r}; its terms are nouns seen {lexicon.settings['min_count']} times"
        )
    return rows


def settled(rows: list[Row], top: int) -> list[Row]:
    """Decisions, and the first proposals of the terms that have no accepted translation."""
    kept = []
    for _, group in groupby(rows, lambda row: row["source"]):
        entries = list(group)
        decided = sorted((row for row in entries if row["status"] != "proposed"), key=lambda row: row["status"])
        done = any(row["status"] == "accepted" for row in decided)
        kept += decided + [row for row in entries if row["status"] == "proposed"][: 0 if done else top]
    return kept


def term_entries(store: Store, lexicon: Object, key: str) -> list[Row]:
    query = f"SELECT {_ENTRY} FROM lexicon_entry WHERE lexicon = %s AND source_key = %s {_ORDER}"
    return store.rows(query, [lexicon.name, key])
