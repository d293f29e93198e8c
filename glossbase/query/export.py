"""Writing a corpus as CoNLL-U or vertical text, in a form that loads back the same."""

import re
from collections.abc import Iterable, Iterator, Sequence
from xml.sax.saxutils import escape

from glossbase.errors import choose
from glossbase.files import text_output
from glossbase.ingest.readers.records import Document, Metadata, Tagged, Word
from glossbase.ingest.sources import PathLike
from glossbase.query.explore import find_corpus
from glossbase.store.connection import Store
from glossbase.store.objects import Object

Records = Iterable[Document | Tagged]


def stored_records(store: Store, corpus: Object, documents: Sequence[int] | None = None) -> Iterator[Document | Tagged]:
    """A corpus, or some of its documents, as a reader would yield it."""
    query = "SELECT id, form, lemma, tag, pos FROM word WHERE corpus_id = %s"
    words = {number: Word(*fields) for number, *fields in store.stream(query, [corpus.id])}
    current = None
    for document, described, ids, glued, metadata in store.stream(
        "SELECT d.id, d.metadata, s.words, s.glued, s.metadata FROM sentence s"
        " JOIN document d ON d.corpus_id = s.corpus_id AND d.id = s.document_id"
        " WHERE s.corpus_id = %(id)s AND (%(documents)s::bigint[] IS NULL OR d.id = ANY"
        " (%(documents)s::bigint[])) ORDER BY s.id",
        {"id": corpus.id, "documents": documents and list(documents)},
    ):
        if document != current:
            current = document
            yield Document(described)
        yield Tagged([words[number] for number in ids], [position - 1 for position in glued], metadata)


def _comments(metadata: Metadata | None, prefix: str = "") -> Iterator[str]:
    for key, value in (metadata or {}).items():
        yield " ".join(f"# {prefix}{key.replace('=', '_')} = {value}".split())


def conllu_lines(records: Records) -> Iterator[str]:
    for record in records:
        if isinstance(record, Document):
            yield from (
                _comments({"id": record.metadata["id"]}, "newdoc ") if "id" in record.metadata else ["# newdoc"]
            )
            yield from _comments({key: value for key, value in record.metadata.items() if key != "id"}, "meta::")
            continue
        glued = set(record.glued)
        yield (
            "# text = "
            + "".join(word.form + ("" if i in glued else " ") for i, word in enumerate(record.words)).rstrip()
        )
        yield from _comments(record.metadata)
        for i, (form, lemma, tag, pos) in enumerate(record.words):
            yield f"{i + 1}\t{form}\t{lemma}\t{pos}\t{tag}\t_\t_\t_\t_\t{'SpaceAfter=No' if i in glued else '_'}"
        yield ""


def _tag(name: str, metadata: Metadata | None) -> str:
    entities = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
    names = (re.sub(r"[^\w.:-]", "_", key) or "_" for key in metadata or ())
    values = (escape(value, entities) for value in (metadata or {}).values())
    return f"<{name}" + "".join(f' {key}="{value}"' for key, value in zip(names, values, strict=True)) + ">"


def vertical_lines(records: Records) -> Iterator[str]:
    yield "<!-- #vrt positional-attributes: word tag lemma pos -->"
    for number, record in enumerate(records):
        if isinstance(record, Document):
            yield from ["</doc>"][:number]
            yield _tag("doc", record.metadata)
            continue
        yield _tag("s", record.metadata)
        glued = set(record.glued)
        for i, (form, lemma, tag, pos) in enumerate(record.words):
            yield f"{escape(form)}\t{escape(tag or '')}\t{escape(lemma or '', {'|': '&#124;'})}\t{pos}"
            if i in glued:
                yield "<g/>"
        yield "</s>"
    yield "</doc>"


def export_corpus(
    store: Store, corpus: str, file: PathLike, *, file_format: str | None = None, replace: bool = False
) -> None:
    guessed = "vertical" if re.search(r"\.(vrt|vert)\b", str(file)) else "conllu"
    lines = choose("format", file_format or guessed, {"conllu": conllu_lines, "vertical": vertical_lines})
    with store.transaction(), text_output(file, replace=replace) as out:
        out.writelines(line + "\n" for line in lines(stored_records(store, find_corpus(store, corpus))))
