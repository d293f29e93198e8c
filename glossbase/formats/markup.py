"""HTML and Markdown."""

import re
from collections.abc import Iterator

from lxml import etree

from glossbase.formats.records import CorpusRecord, Document, Text
from glossbase.formats.sources import Lines, Source
from glossbase.formats.xmlfile import Element, text_of

_INLINE = frozenset(
    "a abbr b bdi bdo big cite code data dfn em font i ins kbd mark nobr q ruby s samp small span strike strong sub "
    "sup time tt u var wbr img".split()
)
_NO_TEXT = ("script", "style", "noscript", "template", "svg", "math", "iframe", "object", "del", "rt", "rp")
_DECLARED = re.compile(
    rb"\xff\xfe|\xfe\xff|.{0,2000}?<(meta[^>]+charset|\?xml[^>]+encoding)", re.IGNORECASE | re.DOTALL
)
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\r?\n\w+ ?[:=].*?\n\1\r?\n", re.DOTALL)


def _paragraphs(source: Source, data: bytes, encoding: str | None) -> Iterator[CorpusRecord]:
    parser = etree.HTMLParser(encoding=encoding, remove_comments=True, remove_pis=True, no_network=True)
    root: Element = etree.fromstring(data, parser) if data.strip() else None
    for error in parser.error_log.filter_from_fatals():  # the parser stops there, and the rest would be lost
        raise source.error(error.line, f"is not readable HTML: {error.message.split(', use XML')[0].strip()}")
    if root is None:
        return
    if title := text_of(source, root.find("head/title")):
        yield Document({"title": title})
    etree.strip_elements(root, "head", *_NO_TEXT, with_tail=False)
    pieces: list[str] = []
    walk = etree.iterwalk(root, events=("start", "end"))
    for event, element in walk:
        if element.tag == "br":
            pieces.append(" ")
        elif element.tag not in _INLINE:
            if text := " ".join("".join(pieces).split()):
                yield Text(source.clean(None, text), "paragraph")
            pieces = []
        if event == "start" and element.get("hidden") is not None:
            walk.skip_subtree()
        else:
            pieces.append((element.text if event == "start" else element.tail) or "")


def read_html(source: Source, _lines: Lines) -> Iterator[CorpusRecord]:
    """A page that declares no encoding is read like plain text."""
    data = source.read()
    if _DECLARED.match(data) and source.encoding == "utf-8":
        return _paragraphs(source, data, None)
    return _paragraphs(source, source.text(data).encode(), "utf-8")


def read_markdown(source: Source, _lines: Lines) -> Iterator[CorpusRecord]:
    """Without front matter and blocks of code."""
    from markdown_it import MarkdownIt

    parser = MarkdownIt().enable(["table", "strikethrough"])
    tokens = parser.parse(_FRONT_MATTER.sub("", source.text()))
    page = parser.renderer.render([token for token in tokens if token.type != "fence"], parser.options, {})
    return _paragraphs(source, page.encode(), "utf-8")
