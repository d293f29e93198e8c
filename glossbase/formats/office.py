"""Word, PowerPoint and OpenDocument text. All are ZIP files of XML."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial

from glossbase import limits
from glossbase.formats import xmlfile
from glossbase.formats.records import CorpusRecord, Document, Text
from glossbase.formats.sandbox import parse_apart
from glossbase.formats.sources import UNREADABLE, Lines, Source
from glossbase.formats.xmlfile import Element, local_name, text_of

_WORD_PARTS = re.compile(r"word/(?:(document\d*)|footnotes|endnotes|header\d*|footer\d*)\.xml")
# Deleted or moved text, properties, field codes, and the copy of a text box that is kept for old programs.
_NOT_SHOWN = frozenset("del moveFrom pPr rPr instrText Fallback rt".split())
_WORD_MARKS = {"tab": " ", "ptab": " ", "br": " ", "cr": " ", "noBreakHyphen": "\u2011", "softHyphen": "\u00ad"}
_ODF_NOT_SHOWN = frozenset(
    "tracked-changes annotation note-citation page-number page-count binary-data desc title".split()
)


def office_bytes(source: Source, kind: str) -> bytes:
    """An office file's bytes, once it is known to unpack to a size within the limit."""
    data = source.read()
    try:
        unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(data)).infolist())
    except UNREADABLE:
        raise source.error(None, f"is not a {kind} file, or has a password; open it and save it as one") from None
    if unpacked > limits.WHOLE_FILE_BYTES:
        raise source.error(None, f"unpacks to more than the limit of {limits.WHOLE_FILE_BYTES:,} bytes")
    return data


def _parts(source: Source, kind: str) -> dict[str, Source]:
    archive = zipfile.ZipFile(io.BytesIO(office_bytes(source, kind)))
    return {name: replace(source, member=partial(archive.open, name)) for name in archive.namelist()}


def _outermost(part: Source, *names: str) -> Iterator[Element]:
    """The elements of these names that lie in no other such, one at a time."""
    tags = [f"{{*}}{name}" for name in names]
    return xmlfile.elements(part, *names, keep=lambda element: next(element.iterancestors(*tags), None) is not None)


def _properties(part: Source | None, author: str) -> Document:
    names = {"title": "title", author: "author"}
    found = {names[local_name(e)]: text_of(part, e) for e in xmlfile.elements(part, *names)} if part else {}
    return Document({name: value for name, value in found.items() if value})


def _is_on(properties: Element | None, name: str) -> bool:
    flag = None if properties is None else properties.find(f"{{*}}{name}")
    return flag is not None and not {"0", "false", "off"} & {v for k, v in flag.items() if k.endswith("}val")}


def _word_text(node: Element, boxes: list[Element]) -> Iterator[str]:
    for child in node:
        name = local_name(child)
        if name == "p":
            boxes.append(child)
        elif name == "t":
            yield child.text or ""
        elif name in _WORD_MARKS:
            yield _WORD_MARKS[name]
        elif name not in _NOT_SHOWN and not (name == "r" and _is_on(child.find("{*}rPr"), "vanish")):
            yield from _word_text(child, boxes)


def _word_paragraphs(paragraphs: Iterable[Element]) -> Iterator[str]:
    text = ""
    for paragraph in paragraphs:
        boxes: list[Element] = []
        text += "".join(_word_text(paragraph, boxes))
        mark = paragraph.find("{*}pPr/{*}rPr")
        if not any(_is_on(mark, name) for name in ("del", "moveFrom")):  # a deleted mark joins two paragraphs
            yield text
            text = ""
        yield from _word_paragraphs(boxes)
    yield text


def read_docx(source: Source, _lines: Lines) -> Iterator[CorpusRecord]:
    """The body with its tables and text boxes, then notes, headers and footers. Tracked changes are accepted."""
    parts = _parts(source, ".docx")
    found = sorted((not match[1], name) for name in parts if (match := _WORD_PARTS.fullmatch(name)))
    if not found or found[0][0]:
        raise source.error(None, "is not a readable Word file: it has no word/document.xml")
    yield _properties(parts.get("docProps/core.xml"), "creator")
    seen = set()  # each section repeats its headers
    for _, name in found:
        for text in _word_paragraphs(_outermost(parts[name], "p")):
            if text.strip() and text not in seen:
                seen.update([text] if re.search("header|footer", name) else [])
                yield Text(source.clean(None, text), "paragraph")


def _odf_paragraphs(paragraph: Element) -> Iterator[str]:
    inner: list[Element] = []

    def pieces(node: Element) -> Iterator[str]:
        yield node.text or ""
        for child in node:
            name = local_name(child)
            if name in ("p", "h"):
                inner.append(child)
            elif name in ("s", "tab", "line-break"):
                yield " "
            elif name not in _ODF_NOT_SHOWN:
                yield from pieces(child)
            yield child.tail or ""

    yield "".join(pieces(paragraph))
    for child in inner:
        yield from _odf_paragraphs(child)


def read_odt(source: Source, _lines: Lines) -> Iterator[CorpusRecord]:
    """As for Word. styles.xml has the headers and footers."""
    parts = _parts(source, ".odt")
    if "content.xml" not in parts:
        raise source.error(None, "is not a readable OpenDocument file: it has no content.xml")
    yield _properties(parts.get("meta.xml"), "initial-creator")
    for part in filter(None, map(parts.get, ("content.xml", "styles.xml"))):
        for paragraph in _outermost(part, "p", "h"):
            if not any(local_name(node) in _ODF_NOT_SHOWN for node in paragraph.iterancestors()):
                texts = filter(str.strip, _odf_paragraphs(paragraph))
                yield from (Text(source.clean(None, text), "paragraph") for text in texts)


def _slides(data: bytes) -> list[str]:
    from pptx import Presentation

    found = []
    for slide in Presentation(io.BytesIO(data)).slides:
        for page in (slide, *([slide.notes_slide] if slide.has_notes_slide else [])):
            for paragraph in page.element.xpath(".//a:p[not(ancestor::*[local-name() = 'Fallback'])]"):
                found.append("".join(node.text or " " for node in paragraph.xpath("a:r/a:t | a:br")))
    return found


def read_pptx(source: Source, _lines: Lines) -> Iterator[CorpusRecord]:
    """Each slide's shapes and tables, then its speaker's notes."""
    texts = parse_apart(source, "presentation", _slides, office_bytes(source, ".pptx"))
    return (Text(source.clean(None, text), "paragraph") for text in texts if text.strip())
