"""CoNLL-U, the format of Universal Dependencies."""

import re
from collections.abc import Iterator, Sequence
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
_ATTRIBUTES = ("feats", "head", "deprel")
_FURTHER = "Column:"
_DOCUMENT_PREFIX = re.compile(r"newdoc +|meta::")


def read_conllu(source: Source, lines: Lines) -> Iterator[CorpusRecord]:
    words: list[Word] = []
    glued: list[int] = []
    comments: list[tuple[str, str]] = []
    contraction = "", 0, 0
    for number, line in chain(lines, [(0, "")]):
        fields = line.split("\t")
        # A sentence ends where the next begins, so stray or missing blank lines change nothing.
        if words and (number == 0 or line.startswith("#") or re.match(r"1(-\d+)?\t", line)):
            yield from _sentence(words, glued, comments)
            words, glued, comments, contraction = [], [], [], ("", 0, 0)
        if not line.strip():
            continue
        if line.startswith("#"):
            key, _, value = line[1:].partition("=")
            comments.append((key.strip(), value.strip()))
            continue
        if len(fields) < 10 or any(field.strip() for field in fields[10:]):
            raise source.error(number, f"CoNLL-U has 10 columns, separated by tabs; found {len(fields)}")
        identifier, form, lemma, upos, tag = (field.strip() for field in fields[:5])
        unspaced = "SpaceAfter=No" in fields[9].strip().split("|")
        if skipped := _NO_TOKEN.fullmatch(identifier):
            if "-" in identifier:
                check_token(source, number, form)
                contraction = form, len(words), int(skipped[1])
                glued += [contraction[2] - 1] * unspaced
            continue
        if identifier != str(len(words) + 1):
            raise source.error(number, f"expected word number {len(words) + 1}, found {identifier[:20]!r}")
        if not form:
            raise source.error(number, "the form is empty")
        check_token(source, number, *fields[:8])
        check_sentence(source, number, len(words) + 1)
        if unspaced:
            glued.append(len(words))
        pos = universal_pos(upos) or universal_pos(tag) or UNKNOWN
        attributes = {
            name: text
            for name, field in zip(_ATTRIBUTES, fields[5:8], strict=True)
            if (text := field.strip()) not in ("_", "")
        }
        # MISC holds what has no column. Our own exports put a vertical file's further columns there.
        attributes |= {
            name.removeprefix(_FURTHER): value.replace("¦", "|")
            for name, _, value in (part.partition("=") for part in fields[9].strip().split("|"))
            if name.startswith(_FURTHER)
        }
        surface, start, end = contraction
        if start <= len(words) < end:
            # The first word has the surface and the number of words; each other, how far back the first is.
            first = len(words) == start
            attributes |= {
                "surface": surface if first else "",
                "span": str(end - start if first else start - len(words)),
            }
        lemma, tag = form if lemma in ("_", "") else lemma, pos if tag in ("_", "") else tag
        words.append(Word(form, lemma, tag, pos, tuple(sorted(attributes.items()))))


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


def conllu_lines(records: TaggedRecords, _attributes: Sequence[str] = ()) -> Iterator[str]:
    for record in records:
        if isinstance(record, Document):
            yield from (
                _comments({"id": record.metadata["id"]}, "newdoc ") if "id" in record.metadata else ["# newdoc"]
            )
            yield from _comments({key: value for key, value in record.metadata.items() if key != "id"}, "meta::")
            continue
        glued, lines, text = set(record.glued), [], ""
        for i, (form, lemma, tag, pos, further) in enumerate(record.words):
            own = dict(further)
            surface, span = own.pop("surface", form), int(own.pop("span", 0))
            unspaced = ["SpaceAfter=No"] * (i + max(span - 1, 0) in glued and span >= 0)
            text += surface + " " * (not unspaced and span >= 0)
            if span > 0:
                lines.append(f"{i + 1}-{i + span}\t{surface}" + "\t_" * 7 + "\t" + "".join(unspaced or "_"))
            columns = "\t".join([own.pop(name, "_") for name in _ATTRIBUTES])
            misc = "|".join(
                [
                    *unspaced * (not span),
                    *(f"{_FURTHER}{name}={value.replace('|', '¦')}" for name, value in own.items()),
                ]
            )
            lines.append(f"{i + 1}\t{form}\t{lemma}\t{pos}\t{tag}\t{columns}\t_\t{misc or '_'}")
        yield from (f"# text = {text.rstrip()}", *_comments(record.metadata), *lines, "")
