"""Reading a stored corpus back as records, to copy or export it."""

import json
from collections.abc import Iterator, Sequence
from sys import intern

from glossbase.formats.records import Document, Tagged
from glossbase.lang.tags import Word
from glossbase.store.connection import Store
from glossbase.store.objects import Object


def stored_word(form: str, lemma: str, tag: str, pos: str, attributes: dict[str, str] | None) -> Word:
    return Word(form, lemma, intern(tag), intern(pos), tuple(sorted(attributes.items())) if attributes else ())


def stored_records(store: Store, corpus: Object, documents: Sequence[int] | None = None) -> Iterator[Document | Tagged]:
    """A corpus, or some of its documents, as a reader would yield it."""
    query = "SELECT id, form, lemma, tag, pos, attributes FROM word WHERE corpus_id = %s"
    words = {number: stored_word(*fields) for number, *fields in store.stream(query, [corpus.id])}
    current = None
    for document, described, ids, glued, metadata in store.stream(
        "SELECT d.id, d.metadata::text, s.words, s.glued, s.metadata FROM sentence s"
        " JOIN document d ON d.corpus_id = s.corpus_id AND d.id = s.document_id"
        " WHERE s.corpus_id = %(id)s AND (%(documents)s::bigint[] IS NULL OR d.id = ANY"
        " (%(documents)s::bigint[])) ORDER BY s.id",
        {"id": corpus.id, "documents": documents and list(documents)},
    ):
        if document != current:
            current = document
            yield Document(json.loads(described))
        yield Tagged(list(map(words.__getitem__, ids)), [position - 1 for position in glued], metadata)
