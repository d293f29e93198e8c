"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator
from itertools import chain

from glossbase.formats.records import (
    CorpusRecord,
    Document,
    Metadata,
    Tagged,
    TaggedRecords,
    check_sentence,
    check_token,
)
from glossbase.formats.sources import Lines, Source
from glossbase.lang.tags import UNKNOWN, Word, universal_pos

_NO_TOKEN = re.compile(r"\d+[-.](\d+)")  # a range such as 2-4, or an empty node such as 5.1
_DOCUMENT_PREFIX = re.compile(r"newdoc +|meta::")


def read_conllu(source: Source, lines: Lines) -> Iterator[CorpusRecord]:
    words: list[Word] = []
    glued: list[int] = []
    comments: list[tuple[str, str]] = []
    for number, line in chain(lines, [(0, "")]):
        fields = line.split("\t")
        # A sentence ends where the next begins, so stray or missing blank lines change nothing.
        if words and (number == 0 or line.startswith("#") or re.match(r"1(-\d+)?\t", line)):
            yield from _sentence(words, glued, comments)
            words, glued, comments = [], [], []
        if not line.strip():
            continue
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments.append((key.strip(), value.strip()))
            continue
        if len(fields) < 10 or any(field.strip() for field in fields[10:]):
            raise source.error(number, f"CoNLL-U has 10 columns, separated by tabs; found {len(fields)}")
        identifier, form, lemma, upos, tag = (field.strip() for field in fields[:5])
        unspaced = "SpaceAfter=No" in fields[9]
        if skipped := _NO_TOKEN.fullmatch(identifier):
            if unspaced and "-" in identifier:
                glued.append(int(skipped[1]) - 1)
            continue
        if identifier != str(len(words) + 1):
            raise source.error(number, f"expected word number {len(words) + 1}, found {identifier[:20]!r}")
        if not form:
            raise source.error(number, "the form is empty")
        check_token(source, number, form, lemma, tag)
        check_sentence(source, number, len(words) + 1)
        if unspaced:
            glued.append(len(words))
        pos = universal_pos(upos) or universal_pos(tag) or UNKNOWN
        words.append(Word(form, form if lemma in ("_", "") else lemma, pos if tag in ("_", "") else tag, pos))


def _sentence(words: list[Word], glued: list[int], comments: list[tuple[str, str]]) -> Iterator[CorpusRecord]:
    """Comments from `newdoc` up to the sentence's own describe the document, and so do `meta::` comments."""
    document: Metadata | None = None
    own: Metadata = {}
    own_started = False
    for key, value in comments:
        own_started |= key in ("sent_id", "text")
        if key.split()[:1] == ["newdoc"] and document is None:
            document = {}
        if key == "text" or key == "newdoc" or key.startswith("newpar") or not value:
            continue
        if document is not None and (_DOCUMENT_PREFIX.match(key) or not own_started):
            document[_DOCUMENT_PREFIX.sub("", key, count=1)] = value
        else:
            own[key] = value
    if document is not None:
        yield Document(document)
    yield Tagged(words, [position for position in glued if position < len(words)], own or None)


def _comments(metadata: Metadata | None, prefix: str = "") -> Iterator[str]:
    for key, value in (metadata or {}).items():
        yield " ".join(f"# {prefix}{key.replace('=', '_')} = {value}".split())


def conllu_lines(records: TaggedRecords) -> Iterator[str]:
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
