"""The SemEval word translation tasks: task XML, gold files and answer files."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from glossbase import limits
from glossbase.formats import xmlfile
from glossbase.formats.sources import Source
from glossbase.lang.codes import primary_language
from glossbase.lang.text import fold

_BARE_AMPERSAND = re.compile(rb"&(?!#?\w+;)")
_ITEM = re.compile(r"(.+?\.[a-z](?:\.[a-z])?)(?:\.([a-z]{2,3}))?")
_LINE = re.compile(r"\s*(\S[^\t:]{0,200}?)\s+(\S{1,100}?)\s*(:::?)(.*)")


@dataclass(frozen=True)
class Instance:
    item: str
    id: str
    lang: str
    context: str
    heads: tuple[int, ...]  # start, end, start, end, ...
    line: int


@dataclass(frozen=True)
class Line:
    """A line of a gold or an answer file: `bank.n.de 7 :: Bank;Ufer;`."""

    number: int
    item: str
    lang: str | None
    instance: str
    separator: str
    entries: tuple[str, ...]


def read_task(source: Source) -> Iterator[Instance]:
    data = source.read()
    try:
        try:
            root = etree.fromstring(data, etree.XMLParser(**xmlfile.SAFE))
        except etree.XMLSyntaxError:
            # The published trial data has a bare ampersand. A recovering parser would drop text.
            root = etree.fromstring(_BARE_AMPERSAND.sub(b"&amp;", data.lstrip()), etree.XMLParser(**xmlfile.SAFE))
    except etree.XMLSyntaxError as error:
        raise xmlfile.malformed(source, error) from None
    lang = primary_language(root.get("lang") or "en")
    instances: list[xmlfile.Element] = list(root.iter("instance"))
    if not instances:
        raise source.error(None, "holds no <instance>; expected a SemEval task")
    for instance in instances:
        parent = instance.getparent()
        item = _ITEM.fullmatch(fold("" if parent is None else parent.get("item", "").strip()))
        identifier, context = instance.get("id", "").strip(), instance.find("context")
        if not item or not re.fullmatch(r"\S{1,100}", identifier) or len(item[1]) > 200 or context is None:
            raise source.error(instance.sourceline, 'expected <lexelt item="bank.n"><instance id="1"><context>')
        text = source.clean(instance.sourceline, context.text or "")
        heads: list[int] = []
        for child in context:
            inner = source.clean(child.sourceline, "".join(child.itertext()))
            if child.tag == "head" and inner.strip():
                heads += [len(text), len(text) + len(inner)]
            text += inner + source.clean(child.sourceline, child.tail or "")
        if not heads:
            raise source.error(instance.sourceline, "the context has no <head>")
        yield Instance(item[1], identifier, lang, text, tuple(heads), instance.sourceline)


def read_lines(source: Source) -> Iterator[Line]:
    for number, text in source.lines():
        if not text.strip():
            continue
        match = _LINE.fullmatch(text)
        item = _ITEM.fullmatch(fold(match[1])) if match else None
        if not match or not item:
            raise source.error(number, "expected a line such as: bank.n.de 1 :: Bank;Ufer")
        entries = tuple(filter(None, (" ".join(entry.split()) for entry in match[4].split(";"))))
        if any(len(entry) > limits.TOKEN_CHARS for entry in entries):
            raise source.error(number, f"a translation is longer than {limits.TOKEN_CHARS} characters")
        yield Line(number, item[1], item[2], match[2], match[3], entries)


def votes(source: Source, line: Line) -> dict[str, tuple[str, int]]:
    """A gold line's translations and votes by key. A repeated translation keeps its last votes."""
    found = {}
    for entry in line.entries:
        translation, _, count = entry.rpartition(" ")
        if not translation or not re.fullmatch("[0-9]{1,6}", count):
            raise source.error(line.number, f"expected a translation and its votes, found {entry[:40]!r}")
        found[fold(translation)] = translation, int(count)
    return found
