"""Drawing a domain corpus from a general one, by similarity to a small core corpus (article, 3.1)."""

from contextlib import closing
from dataclasses import asdict
from typing import Any

from glossbase.errors import BadInput
from glossbase.ingest.spool import Spool
from glossbase.ingest.stored import stored_records
from glossbase.ingest.tagging import Tagging
from glossbase.ingest.writing import write_corpus
from glossbase.store import creation, objects
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.workers import Workers


def draw_domain(
    store: Store,
    name: str,
    *,
    corpus: str,
    core: str,
    threshold: float = 0.1,
    top: int | None = None,
    replace: bool = False,
) -> Object:
    """Copy the documents whose similarity reaches the threshold; with `top`, at most so many of the best."""
    with store.transaction():
        general, small = (objects.find(store, "corpus", found) for found in (corpus, core))
        tagging = Tagging.of(general)
        settings: dict[str, Any] = asdict(tagging) | {
            "files": [],
            "from": corpus,
            "core": core,
            "threshold": threshold,
            "top": top,
        }
        with creation.creating(store, "corpus", name, settings, inputs=[general, small], replace=replace) as pending:
            ranked = store.rows(
                "SELECT * FROM document_similarity(%s, %s) ORDER BY 2 DESC, 1 LIMIT %s", [corpus, core, top]
            )
            chosen = [row["document_id"] for row in ranked if row["similarity"] >= threshold]
            if not chosen:
                best = ranked[0]["similarity"] if ranked else 0
                raise BadInput(
                    f"no document reaches a similarity of {threshold}; the best has {best:.3f}. Lower it", "threshold"
                )
            with Workers(1) as workers, closing(Spool(tagging.lang)) as spool:
                spool.fill(stored_records(store, general, chosen), workers)
                write_corpus(pending, spool, tagging, workers)
            pending.settings |= {"tags": general.settings["tags"], "word_breaks": general.has_words}
    return objects.find(store, "corpus", name)
