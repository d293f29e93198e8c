"""Showing a word's senses."""

from glossbase.errors import NotFound
from glossbase.lang.morphology import lemmatize
from glossbase.lang.text import fold
from glossbase.store import objects
from glossbase.store.connection import Row, Store


def show_senses(store: Store, name: str, word: str) -> list[Row]:
    senses = objects.find(store, "senses", name)
    query = (
        "SELECT word, pos, number AS sense, translations, count, features FROM sense"
        " WHERE senses = %s AND word = %s ORDER BY pos, number"
    )
    rows = store.rows(query, [name, fold(word)]) or store.rows(
        query, [name, fold(lemmatize(word, senses.settings["source"]))]
    )
    if not rows:
        raise NotFound(f"{senses} has no entry for {word!r}: no translation of it passed the filters")
    return rows
