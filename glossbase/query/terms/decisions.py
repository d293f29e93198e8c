"""Reviewing a lexicon, and saving it as a dictionary that follows later decisions."""

from collections.abc import Iterator, Sequence

from glossbase.errors import BadInput, choose
from glossbase.query.terms.entries import find_term, settled, show_lexicon, term_entries
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.dictionaries import Pair, rewrite_source, write_dictionary
from glossbase.store.objects import Object

STATUSES = ("accepted", "rejected", "proposed")


def review(store: Store, name: str, source: str, targets: Sequence[str], status: str) -> None:
    """Accept or reject translations, whether or not they were proposed; `proposed` takes a decision back."""
    choose("status", status, dict.fromkeys(STATUSES))
    if not all(0 < len(text.strip()) <= 200 for text in (source, *targets)):
        raise BadInput("a term has 1 to 200 characters")
    with store.transaction():
        lexicon = objects.find(store, "lexicon", name)
        source_key, source_text = find_term(store, lexicon, "source", source)
        for key, text in (find_term(store, lexicon, "target", target) for target in targets):
            if status == "proposed":
                store.execute(
                    "DELETE FROM verdict WHERE (lexicon_id, source, key) = (%s, %s, %s)", [lexicon.id, source_key, key]
                )
                continue
            store.execute(
                "INSERT INTO verdict (lexicon_id, source, key, source_text, target, status)"
                " VALUES (%s, %s, %s, %s, %s, %s)"
                " ON CONFLICT (lexicon_id, source, key) DO UPDATE SET status = excluded.status",
                [lexicon.id, source_key, key, source_text, text, status],
            )
        _update_saved(store, lexicon, source_key, source_text)


def _update_saved(store: Store, lexicon: Object, key: str, text: str) -> None:
    for saved in objects.dependents(store, lexicon):
        if saved.kind == "dictionary" and saved.settings.get("lexicon") == lexicon.name:
            objects.outdate(store, saved, f"{saved} has followed a decision")
            rows = settled(term_entries(store, lexicon, key), saved.settings["top"])
            rewrite_source(store, saved, text, _pairs(rows))


def _pairs(rows: list[Row]) -> Iterator[Pair]:
    for row in rows:
        weight = max(row["score"], 1e-6) if row["status"] == "proposed" else 1.0
        yield Pair(row["source"], row["target"], "NOUN", weight, weight, forbidden=row["status"] == "rejected")


def save_as_dictionary(store: Store, name: str, dictionary: str, *, top: int = 1, replace: bool = False) -> Object:
    """Accepted entries, and the `top` proposals of the other terms. It forbids the rejected ones."""
    with store.transaction():
        lexicon = objects.find(store, "lexicon", name)
        source, target = lexicon.settings["langs"]
        rows = settled(show_lexicon(store, name), top)
        if all(row["status"] == "rejected" for row in rows):
            raise BadInput(f"{lexicon} has no accepted entry; accept some, or raise --top")
        settings = {"source": source, "target": target, "lexicon": name, "top": top}
        with objects.creating(store, "dictionary", dictionary, settings, inputs=[lexicon], replace=replace) as draft:
            write_dictionary(draft, (source, target), _pairs(rows))
    return objects.find(store, "dictionary", dictionary)
