"""Streaming XML safely: no DTD is fetched, no outside entity is expanded, and libxml2's limits stay on."""

from collections.abc import Iterator
from typing import Any

from lxml import etree

from glossbase.errors import GlossbaseError
from glossbase.formats.sources import Source
from glossbase.lang.codes import primary_language

Element = Any  # lxml's element class is private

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


def elements(source: Source, *names: str) -> Iterator[Element]:
    """Each element of these names, in any namespace. Its content is freed once the caller moves on."""
    with source.open() as stream:
        try:
            for _, element in etree.iterparse(stream, tag=[f"{{*}}{name}" for name in names], **SAFE):
                yield element
                element.clear()
                while (previous := element.getprevious()) is not None and previous.tag == element.tag:
                    element.getparent().remove(previous)
        except etree.XMLSyntaxError as error:
            raise malformed(source, error) from None


def local_name(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def language_of(element: Element) -> str:
    return primary_language(element.get("{http://www.w3.org/XML/1998/namespace}lang") or element.get("lang") or "")


def text_of(source: Source, element: Element | None, skip: tuple[str, ...] = ()) -> str:
    """An element's text, without that of the elements named in `skip`."""

    def parts(node: Element) -> Iterator[str]:
        yield node.text or ""
        for child in node:
            if local_name(child) not in skip:
                yield from parts(child)
            yield child.tail or ""

    return "" if element is None else source.clean(element.sourceline, " ".join("".join(parts(element)).split()))
