"""TMX translation memories."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import IO

from lxml import etree
from lxml.builder import E

from glossbase import __version__
from glossbase.formats import xmlfile
from glossbase.formats.codes import as_xml, parsed
from glossbase.formats.inline import has_more, segment_text
from glossbase.formats.records import Unit
from glossbase.formats.sources import Source
from glossbase.formats.xmlfile import LANG, Element, language_of, local_name, text_of, writable, write_tree
from glossbase.lang.codes import primary_language


def _date(text: str) -> str:
    """20260131T120000Z as 2026-01-31T12:00:00Z, which sorts and reads alike."""
    return re.sub(r"^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)", r"\1-\2-\3T\4:\5:\6", text)


def read_tmx(source: Source) -> Iterator[Unit]:
    header = None
    for unit in xmlfile.elements(source, "header", "tu"):
        _as_version_14(unit)
        if unit.tag == "header":
            header = as_xml(unit)
            continue
        variants = unit.findall("{*}tuv")
        said = {key: value for node in (*variants, unit) for key, value in node.items()}
        properties: defaultdict[str, list[str]] = defaultdict(list)
        for node in unit.iter("{*}prop", "{*}note"):
            properties[node.get("type") or local_name(node)].append(text_of(source, node))
        metadata = {key: "; ".join(dict.fromkeys(values)) for key, values in properties.items()} | {
            key: value
            for key, value in {
                "id": said.get("tuid"),
                "date": _date(said.get("changedate") or said.get("creationdate") or ""),
                "author": said.get("changeid") or said.get("creationid"),
            }.items()
            if value
        }
        segs = [variant.find("seg") for variant in variants]
        texts = [(language_of(variant), segment_text(source, seg)) for variant, seg in zip(variants, segs, strict=True)]
        codes = [as_xml(seg) if has_more(seg, text) else None for seg, (_, text) in zip(segs, texts, strict=True)]
        filled = {key: value for key, value in metadata.items() if value}
        name = said.get("tuid"), None
        yield Unit(texts, unit.sourceline, filled, codes=codes, tmx=as_xml(unit), header=header, name=name)


def _as_version_14(element: Element) -> None:
    """Without a namespace, and with xml:lang."""
    if element.tag.startswith("{"):
        for node in element.iter():
            node.tag = local_name(node)
        etree.cleanup_namespaces(element)
    for variant in element.iterchildren("tuv"):
        if (lang := variant.attrib.pop("lang", None)) and not variant.get(LANG):
            variant.set(LANG, lang)


def _variant(unit: Element, tag: str) -> Element:
    variants = [tuv for tuv in unit.iterchildren("tuv") if primary_language(language_of(tuv)) == primary_language(tag)]
    return min(variants or unit.findall("tuv"), key=lambda tuv: (language_of(tuv) != tag, "-" in language_of(tuv)))


def tags_in(tu: str | None, tags: Sequence[str]) -> list[str]:
    """These language tags, as a unit writes them."""
    return [_variant(parsed(tu), tag).get(LANG, tag) if tu else tag for tag in tags]


def corrected_tu(tu: str, tags: Sequence[str], segs: Sequence[str], date: str) -> str:
    """With these segs for the languages, changed at this date by nobody in particular."""
    unit = parsed(tu)
    for tag, seg in zip(tags, segs, strict=True):
        variant = _variant(unit, tag)
        variant.replace(variant.find("seg"), parsed(seg))
    etree.strip_attributes(unit, "changeid")  # this change is not theirs
    unit.set("changedate", re.sub("[-:]", "", date))
    return as_xml(unit)


def write_tmx(out: IO[bytes], langs: Sequence[str], units: Iterable[Unit]) -> None:
    """A unit that came from TMX goes out as it came, and so does the first such file's header."""

    def tu(unit: Unit) -> str:
        rest = {writable(key): writable(value) for key, value in unit.metadata.items()}
        said = {name: rest.pop(key) for key, name in (("id", "tuid"), ("author", "changeid")) if key in rest}
        if re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", rest.get("date", "")):
            said["changedate"] = re.sub("[-:]", "", rest.pop("date"))
        variants = (
            E.tuv(parsed(seg) if (seg := unit.seg(side)) else E.seg(writable(text)), {LANG: lang})
            for side, (lang, text) in enumerate(unit.texts)
        )
        return as_xml(E.tu(said, *(E.prop(value, type=key) for key, value in rest.items()), *variants))

    units = iter(units)
    first = list(islice(units, 1))
    header = parsed(first[0].header) if first and first[0].header else E.header()
    usual = {
        "segtype": "sentence",
        "o-tmf": "Glossbase",
        "adminlang": "en",
        "srclang": langs[0],
        "datatype": "plaintext",
    }
    header.attrib.update(
        usual | dict(header.attrib) | {"creationtool": "Glossbase", "creationtoolversion": __version__}
    )
    root = E.tmx(header, E.body(), version="1.4")
    write_tree(out, root, "body", (unit.tmx or tu(unit) for unit in chain(first, units)))
