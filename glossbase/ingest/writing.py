"""Writing a spool as a corpus's rows."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from psycopg.types.json import Jsonb

from glossbase.ingest.spool import Chunk, Spool
from glossbase.ingest.tagging import Tagging, analysed
from glossbase.ingest.vocabulary import LEMMA_COLUMNS, WORD_COLUMNS, Vocabulary
from glossbase.progress import progress
from glossbase.store import bulk, wire
from glossbase.store.connection import Store
from glossbase.store.creation import Pending
from glossbase.workers import Workers

_SENTENCE_COLUMNS = {
    "id": "int8",
    "document_id": "int8",
    **dict.fromkeys(("words", "lemmas", "glued"), "bytea"),
    "metadata": "jsonb",
    "tags": "text",
}


def write_corpus(pending: Pending, spool: Spool, tagging: Tagging, workers: Workers) -> None:
    with analysed(spool, tagging, workers) as text:
        vocabulary = Vocabulary()
        vocabulary.add(text.words, text.spool.counts(len(text.words)))
        pending.settings |= vocabulary.described() | {"tags": text.origin}
        pending.copy("word", WORD_COLUMNS, vocabulary.word_rows())
        pending.copy("lemma", LEMMA_COLUMNS, vocabulary.lemma_rows(tagging.lang))
        tables = {table: pending.partition(table) for table in ("sentence", "document")}
        pending.summary |= write_sentences(pending.store, tables, text.spool, vocabulary, 0, 0)


def write_sentences(
    store: Store,
    tables: Mapping[str, str],
    spool: Spool,
    vocabulary: Vocabulary,
    last_sentence: int,
    last_document: int,
) -> dict[str, int]:
    totals = {"sentences": 0, "tokens": sum(len(chunk.glued) for chunk in spool), "documents": 0}

    def documents() -> Iterator[tuple[int, Jsonb]]:
        written = 0
        for chunk in spool:
            for number in np.unique(chunk.documents[chunk.documents > written]).tolist():
                totals["documents"] += 1
                written = number
                yield last_document + number, Jsonb(chunk.document_metadata[number])

    def sentences() -> Iterator[tuple[Any, ...]]:
        with progress("Storing", totals["tokens"]) as advance:
            for chunk in spool:
                yield from _sentence_rows(chunk, vocabulary, last_sentence, last_document)
                totals["sentences"] += len(chunk.documents)
                advance(len(chunk.glued))

    bulk.copy(store, tables["document"], {"id": "int8", "metadata": "jsonb"}, documents())
    bulk.copy(store, tables["sentence"], _SENTENCE_COLUMNS, sentences())
    return totals


def _sentence_rows(chunk: Chunk, vocabulary: Vocabulary, last_sentence: int, last_document: int) -> Iterator[Any]:
    found = chunk.sentences
    words, bounds = vocabulary.word_of_type[found.tokens], wire.offsets(found.lengths)
    unspaced = np.flatnonzero(chunk.glued)
    positions = unspaced - bounds[found.rows[unspaced]] + 1
    described = chunk.sentence_metadata
    tags = vocabulary.class_of_type[found.tokens].astype("<u2").tobytes().decode("utf-16-le")
    return zip(
        (found.ids + last_sentence).tolist(),
        (chunk.documents + last_document).tolist(),
        wire.arrays(words, bounds),
        wire.arrays(vocabulary.lemma_of_type[found.tokens], bounds),
        wire.arrays(positions, np.searchsorted(unspaced, bounds), ">i2"),
        (Jsonb(described[number]) if number in described else None for number in found.ids.tolist()),
        (tags[start:end] for start, end in pairwise(bounds.tolist())),
        strict=True,
    )
