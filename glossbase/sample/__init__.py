"""A small English-German sample for the demo. All of it is made up, and its gold is model-labelled."""

from pathlib import Path

from glossbase.ingest.corpus import ingest_corpus
from glossbase.ingest.dictionary import ingest_dictionary
from glossbase.ingest.semeval import ingest_gold, ingest_task
from glossbase.store.connection import Store

FOLDER = Path(__file__).parent


def load_sample(store: Store, name: str, *, replace: bool = False) -> None:
    """Store the sample's corpus, dictionary, task and gold, all under one name."""
    ingest_corpus(store, name, FOLDER / "made-up.de.txt", lang="de", replace=replace)
    ingest_dictionary(store, name, FOLDER / "made-up.ding", source="en", target="de", replace=replace)
    ingest_task(store, name, FOLDER / "made-up.xml", replace=replace)
    ingest_gold(store, name, FOLDER / "made-up.gold", task=name, replace=replace)
