"""The first half of an ingest: input is read, checked and numbered into a temporary file.

The store is written only afterwards, when the whole text is known and has been tagged.
"""

import pickle
import tempfile
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count

import numpy as np

from glossbase.formats.records import CorpusRecord, Document, Metadata, Tagged, Text
from glossbase.ingest import segment
from glossbase.lang import taggers
from glossbase.lang.tags import Word
from glossbase.store.tokens import Sentences
from glossbase.store.wire import Array
from glossbase.workers import Workers

BATCH_CHARS = 2_000_000


@dataclass(frozen=True)
class Chunk:
    sentences: Sentences  # ids count from 1; tokens index Spool.types
    glued: Array
    documents: Array  # per sentence, from 1
    document_metadata: dict[int, Metadata]
    sentence_metadata: dict[int, Metadata]  # by sentence id

    def only(self, keep: Array) -> "Chunk":
        glued = self.glued[np.repeat(keep, self.sentences.lengths)]
        sentences = self.sentences.only_sentences(keep)
        return Chunk(sentences, glued, self.documents[keep], self.document_metadata, self.sentence_metadata)


class Spool:
    def __init__(self, lang: str, *, by_character: bool = False) -> None:
        self.lang, self.by_character = lang, by_character  # see Object.has_words
        self.types: defaultdict[Word | str, int] = defaultdict(count().__next__)
        self.sentences = 0
        self.keep: Array | None = None  # by sentence id - 1; None keeps all that are not empty
        self._file = tempfile.TemporaryFile()  # noqa: SIM115 - nameless, so it vanishes even on SIGKILL
        self._chunks = 0

    def close(self) -> None:
        self._file.close()

    def fill(self, records: Iterable[CorpusRecord], workers: Workers) -> None:
        context: deque[tuple[list[int], dict[int, Metadata], list[Metadata | None]]] = deque()
        abbreviations = taggers.abbreviations(self.lang)

        def jobs() -> Iterator[segment.Job]:
            for batch, documents, metadata in _batches(records, BATCH_CHARS):
                context.append((documents, metadata, [record.metadata for record in batch]))
                yield segment.Job(batch, self.lang, abbreviations, self.by_character)

        for batch in workers.map(segment.segment, jobs()):
            documents, metadata, own = context.popleft()
            ids = np.arange(1, len(batch.lengths) + 1) + self.sentences
            numbers = np.fromiter(map(self.types.__getitem__, batch.types), np.int32, len(batch.types))
            described = zip(ids.tolist(), batch.records.tolist(), strict=True) if any(own) else ()
            chunk = Chunk(
                Sentences(ids, numbers[batch.tokens], batch.lengths),
                batch.glued,
                np.array(documents)[batch.records],
                metadata,
                {sentence: found for sentence, record in described if (found := own[record])},
            )
            self.add(chunk)

    def add(self, chunk: Chunk) -> None:
        pickle.dump(chunk, self._file, pickle.HIGHEST_PROTOCOL)
        self.sentences += len(chunk.documents)
        self._chunks += 1

    def everything(self) -> Iterator[Chunk]:
        self._file.seek(0)
        for _ in range(self._chunks):
            yield pickle.load(self._file)

    def __iter__(self) -> Iterator[Chunk]:
        """The sentences that are to be stored."""
        for chunk in self.everything():
            keep = chunk.sentences.lengths > 0
            if self.keep is not None:
                keep &= self.keep[chunk.sentences.ids - 1]
            yield chunk if keep.all() else chunk.only(keep)

    def lengths(self) -> Array:
        return np.concatenate([np.zeros(0, np.int32), *(chunk.sentences.lengths for chunk in self.everything())])

    def counts(self, types: int = 0) -> Array:
        total = np.zeros(types or len(self.types), np.int64)
        for chunk in self:
            total += np.bincount(chunk.sentences.tokens, minlength=len(total))
        return total


def _batches(
    records: Iterable[CorpusRecord], limit: int
) -> Iterator[tuple[list[Text | Tagged], list[int], dict[int, Metadata]]]:
    """Records in batches, with each one's document number and those documents' metadata."""
    batch: list[Text | Tagged] = []
    documents: list[int] = []
    described: dict[int, Metadata] = {}
    document, size = 0, 0
    metadata: Metadata = {}
    starting = True  # a document gets its number with its first text, so blank lines make no empty ones
    for record in records:
        if isinstance(record, Document):
            metadata, starting = record.metadata, True
            continue
        document, starting = document + starting, False
        described[document] = metadata
        batch.append(record)
        documents.append(document)
        size += len(record.text) + 1 if isinstance(record, Text) else 20 * len(record.words)
        if size >= limit:
            yield batch, documents, described
            batch, documents, described, size = [], [], {}, 0
    if batch:
        yield batch, documents, described
