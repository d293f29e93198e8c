"""A table of an encoder's vectors for single words, in two languages. Using it needs no torch."""

import hashlib
from collections.abc import Mapping

import numpy as np

from glossbase.errors import BadInput
from glossbase.lang.encoder import embed, unit
from glossbase.lang.frequencies import lemma_frequencies
from glossbase.progress import progress
from glossbase.projects.resolver import the_one
from glossbase.schema.methods import ENCODER
from glossbase.store import bulk, creation, objects, wire
from glossbase.store.connection import Store
from glossbase.store.objects import Object

_MEAN_WORDS = 500
_BATCH = 2000
_FREQUENT = "SELECT key, text FROM lemma WHERE corpus_id = %s AND content ORDER BY count DESC, id LIMIT %s"


def begin_encoding(store: Store, model: str, corpus: Object, langs: tuple[str, str]) -> Object:
    """The table, which starts empty but for the mean that is taken from every vector."""
    name = "encoding-" + hashlib.sha256(repr((model, corpus.id, sorted(langs))).encode()).hexdigest()[:16]
    if not objects.lookup(store, "encoding", name):
        objects.claim(store, "encoding", name, wait=True)
    if not objects.lookup(store, "encoding", name):
        words = [row["text"] for row in store.rows(_FREQUENT, [corpus.id, 10 * _MEAN_WORDS])]
        mean = embed(model, words[:: max(len(words) // _MEAN_WORDS, 1)] or ["-"]).mean(axis=0)
        with creation.creating(
            store, "encoding", name, {"encoder": model, "source": langs[0]}, inputs=[corpus]
        ) as pending:
            pending.summary = {"mean": mean.tolist()}
    return objects.find(store, "encoding", name)


def add_words(store: Store, encoding: Object, lang: str, spellings: Mapping[str, str]) -> None:
    """Encode those of the words, given by key, that the table lacks."""
    query = "SELECT key FROM encoded_word WHERE encoding_id = %s AND lang = %s AND key = ANY (%s)"
    missing = sorted(spellings.keys() - set(store.column(query, [encoding.id, lang, list(spellings)])))
    columns = {"encoding_id": "int4", "lang": "text", "key": "text", "embedding": "bytea"}
    with progress(f"Encoding words in {lang}", len(missing)) as advance:
        for start in range(0, len(missing), _BATCH):
            keys = missing[start : start + _BATCH]
            vectors = embed(encoding.settings["encoder"], [spellings[key] for key in keys])
            packed = wire.vectors(unit(vectors - np.array(encoding.summary["mean"])), ">f2")
            bulk.copy(
                store, "encoded_word", columns, ((encoding.id, lang, *row) for row in zip(keys, packed, strict=True))
            )
            advance(len(keys))


def train_encoder(
    store: Store,
    *,
    corpus: str | None = None,
    dictionary: str | None = None,
    encoder: str = ENCODER,
    words: int = 30_000,
) -> Object:
    """Encode the commonest words of the corpus and of the dictionary's other language, for the default method."""
    with store.transaction():
        target = the_one(store, "corpus", corpus)
        seed = the_one(store, "dictionary", dictionary, target.langs)
        if not target.langs < seed.langs:
            raise BadInput(f"{seed} does not lead to the language of {target}")
        langs = min(seed.langs - target.langs), min(target.langs)
        encoding = begin_encoding(store, encoder, target, langs)
        listed = store.column(
            "SELECT DISTINCT source FROM translation WHERE dictionary_id = %s AND lang = %s AND "
            "strpos(source, ' ') = 0",
            [seed.id, langs[0]],
        )
        listed.sort(key=lambda key: -lemma_frequencies(langs[0])[key.casefold()])
        add_words(store, encoding, langs[0], {key: key for key in listed[: words * 2 // 3]})
        add_words(store, encoding, langs[1], dict(store.stream(_FREQUENT, [target.id, words])))
        store.execute("""UPDATE object SET summary = summary || '{"whole": true}' WHERE id = %s""", [encoding.id])
    return objects.find(store, "encoding", encoding.name)
