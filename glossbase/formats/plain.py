"""Untagged corpora: raw text, a sentence a line, Leipzig files, JSON Lines and Word files."""

import io
import json
import re
from collections.abc import Iterator
from itertools import groupby, islice
from typing import Literal

from glossbase import limits
from glossbase.formats.records import CorpusRecord, Document, Text, check_sentence, check_token
from glossbase.formats.sources import Lines, Source
from glossbase.lang.text import token_pattern
from glossbase.progress import note

_TEXT_FIELDS = ("text", "content", "body", "sentence")
_WHITE_SPACE = re.compile(r"[ \t\r\f\v]+")  # ASCII only, as KenLM and aligners split


def split_tokens(text: str) -> list[str]:
    """A no-break space stays inside its token. Control characters that Unicode counts as space do too."""
    return [token for token in _WHITE_SPACE.split(text) if token]


def sentence(source: Source, number: int | None, text: str, kind: Literal["sentence", "tokens"]) -> Text:
    if len(text) > limits.TOKEN_CHARS and kind == "tokens":
        tokens = _WHITE_SPACE.split(text.strip(), limits.SENTENCE_TOKENS)
        check_sentence(source, number, len(tokens))
        check_token(source, number, *tokens)
    elif len(text) > limits.SENTENCE_TOKENS:
        matches = token_pattern("en").finditer(" ".join(text.split(None, limits.SENTENCE_TOKENS)))
        check_sentence(source, number, sum(1 for _ in islice(matches, limits.SENTENCE_TOKENS + 1)))
    return Text(text, kind)


def read_text(source: Source, lines: Lines) -> Iterator[CorpusRecord]:
    """A paragraph a line, and a blank line between documents."""
    for _, line in lines:
        yield Text(line, "paragraph") if line.strip() else Document({})


def read_wrapped(source: Source, lines: Lines) -> Iterator[CorpusRecord]:
    """One document whose paragraphs run over several lines and end at a blank one."""
    for filled, group in groupby(lines, key=lambda line: bool(line[1].strip())):
        if filled:
            parts, size = [], 0
            for number, line in group:
                parts.append(line)
                if (size := size + len(line)) > limits.LINE_CHARS:
                    raise source.error(number, f"a paragraph is over {limits.LINE_CHARS:,} characters long")
            yield Text(" ".join(parts), "paragraph")


def read_sentences(
    source: Source, lines: Lines, kind: Literal["sentence", "tokens"] = "sentence"
) -> Iterator[CorpusRecord]:
    for number, line in lines:
        yield sentence(source, number, line, kind) if line.strip() else Document({})


def read_tokenized(source: Source, lines: Lines) -> Iterator[CorpusRecord]:
    return read_sentences(source, lines, "tokens")


def read_leipzig(source: Source, lines: Lines) -> Iterator[CorpusRecord]:
    started = False
    for number, line in lines:
        identifier, tab, text = line.partition("\t")
        if tab and identifier.strip().isdigit():
            started = True
            yield sentence(source, number, text, "sentence")
        elif line.strip() and (started or number > 5):
            raise source.error(number, "expected a number, a tab and a sentence")
        elif line.strip():
            note(f"{source}, line {number}: passed over as a heading.")


def read_jsonl(source: Source, lines: Lines) -> Iterator[CorpusRecord]:
    """A document a line. Its other fields become metadata."""
    for number, line in lines:
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise source.error(number, f"is not one JSON object ({error})") from None
        names = {name.lower(): name for name in fields} if isinstance(fields, dict) else {}
        name = next((names[field] for field in _TEXT_FIELDS if field in names), None)
        if name is None or not isinstance(text := fields.pop(name), str):
            raise source.error(number, 'expected an object with a string in its field "text"')
        yield Document(
            {
                source.clean(number, key): source.clean(
                    number, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
                )
                for key, value in fields.items()
                if value is not None
            }
        )
        for paragraph in source.clean(number, text).split("\n"):
            yield Text(paragraph, "paragraph")


def office_file(source: Source, kind: str) -> io.BytesIO:
    """A Word or Excel file's bytes, once it is known to unpack to a size within the limit."""
    import zipfile

    data = io.BytesIO(source.read())
    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(data).infolist())
    except zipfile.BadZipFile:
        raise source.error(None, f"is not a {kind} file; open it and save it as one") from None
    if unpacked > limits.WHOLE_FILE_BYTES:
        raise source.error(None, f"unpacks to more than the limit of {limits.WHOLE_FILE_BYTES:,} bytes")
    return data


def read_docx(source: Source, _lines: Lines) -> Iterator[CorpusRecord]:
    """The body's paragraphs in order, those in tables too, with tracked changes accepted."""
    import docx
    from docx.oxml.ns import qn

    data = office_file(source, ".docx")
    try:
        document = docx.Document(data)
    except (KeyError, ValueError, SyntaxError) as error:
        raise source.error(None, f"is not a readable Word file ({error})") from None
    properties = {"title": document.core_properties.title, "author": document.core_properties.author}
    yield Document({name: value for name, value in properties.items() if value})
    # A text box is stored twice, the second time as a fallback for old programs.
    for paragraph in document.element.body.xpath(".//w:p[not(ancestor::*[local-name() = 'Fallback'])]"):
        runs = (
            run.text
            for run in paragraph.iter(qn("w:r"))
            if next(run.iterancestors(qn("w:p"))) is paragraph and run.getparent().tag != qn("w:moveFrom")
        )
        yield Text(source.clean(None, "".join(runs)), "paragraph")
