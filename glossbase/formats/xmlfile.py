"""Streaming XML safely: no DTD is fetched, no outside entity is expanded, and libxml2's limits stay on."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import IO, Any

from lxml import etree

from glossbase.errors import GlossbaseError
from glossbase.formats.sources import Source
from glossbase.lang.codes import language_tag

Element = Any  # lxml's element class is private

LANG = "{http://www.w3.org/XML/1998/namespace}lang"
_CONTROL = re.compile(r"&#(?:x0*(1?[0-9a-f])|0*([12]?\d|3[01]));|[\x01-\x08\x0b\x0c\x0e-\x1f]", re.IGNORECASE)
_WORDS_OWN = {0x1E: "&#x2011;", 0x1F: "&#xAD;"}  # its non-breaking and its optional hyphen

SAFE: dict[str, Any] = {
    "resolve_entities": "internal",
    "load_dtd": False,
    "no_network": True,
    "huge_tree": False,
    "remove_comments": True,
    "remove_pis": True,
}


def malformed(source: Source, error: etree.XMLSyntaxError) -> GlossbaseError:
    cause = str(error.msg).split(", line ")[0].split(", use XML_PARSE")[0].split(", see xmlCtxt")[0]
    return source.error(error.lineno, f"is not acceptable XML: {cause}")


class _Mended:
    """A stream without the control characters that XML forbids and translation tools write all the same."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream, self.codec, self.rest = stream, "", b""

    def read(self, size: int) -> bytes:
        fresh = self.stream.read(max(size, 1024))
        data = self.rest + fresh
        # Latin-1 passes the bytes of any encoding that extends ASCII through unchanged.
        self.codec = self.codec or {b"\xff\xfe": "utf-16-le", b"<\0": "utf-16-le", b"\xfe\xff": "utf-16-be"}.get(
            data[:2], "latin-1"
        )
        text = data[: len(data) - len(data) % 2 * (self.codec != "latin-1")].decode(self.codec, "surrogatepass")
        cut = text.rfind("&", max(len(text) - 12, 1)) if fresh else -1  # a reference may go on in the next piece
        text, held = (text[:cut], text[cut:]) if cut > 0 else (text, "")
        self.rest = held.encode(self.codec, "surrogatepass")
        return _CONTROL.sub(self._replacement, text).encode(self.codec, "surrogatepass")

    def _replacement(self, match: re.Match[str]) -> str:
        code = int(match[1], 16) if match[1] else int(match[2]) if match[2] else ord(match[0])
        return match[0] if chr(code) in "\t\n\r" else _WORDS_OWN.get(code, " ")


def elements(source: Source, *names: str, keep: Callable[[Element], bool] | None = None) -> Iterator[Element]:
    """Each element of these names, in any namespace. Its content is freed once the caller moves on.

    Those that `keep` chooses are left in their place, and not yielded.
    """
    with source.open() as stream:
        try:
            for _, element in etree.iterparse(_Mended(stream), tag=[f"{{*}}{name}" for name in names], **SAFE):
                if keep and keep(element):
                    continue
                yield element
                element.clear()
                while (previous := element.getprevious()) is not None and previous.tag == element.tag:
                    element.getparent().remove(previous)
        except etree.XMLSyntaxError as error:
            raise malformed(source, error) from None


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def language_of(element: Element) -> str:
    return language_tag(element.get(LANG) or element.get("lang") or "")


def root_name(source: Source) -> str:
    with source.open() as stream:
        try:
            return local_name(next(etree.iterparse(_Mended(stream), events=["start"], **SAFE))[1])
        except etree.XMLSyntaxError as error:
            raise malformed(source, error) from None


def writable(text: str) -> str:
    """Without the characters that XML cannot hold."""
    return re.sub("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", " ", text)


def write_tree(out: IO[bytes], head: Element, path: str, children: Iterable[Element | str]) -> None:
    """A document whose element at `path` gets the children, which need not fit in memory. Text is XML already."""
    head.find(path).text = "CHILDREN"
    before, _, after = etree.tostring(head, encoding="UTF-8", xml_declaration=True).rpartition(b"CHILDREN")
    out.write(before + b"\n")
    for child in children:
        out.write(
            f"{child}\n".encode()
            if isinstance(child, str)
            else etree.tostring(child, encoding="UTF-8", pretty_print=True)
        )
    out.write(after + b"\n")


def text_of(source: Source, element: Element | None, skip: tuple[str, ...] = ()) -> str:
    """An element's text, without that of the elements named in `skip`."""

    def parts(node: Element) -> Iterator[str]:
        yield node.text or ""
        for child in node:
            if local_name(child) not in skip:
                yield from parts(child)
            yield child.tail or ""

    return "" if element is None else source.clean(element.sourceline, " ".join("".join(parts(element)).split()))
