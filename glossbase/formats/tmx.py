"""TMX translation memories."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from lxml.builder import E

from glossbase import __version__
from glossbase.formats import xmlfile
from glossbase.formats.inline import segment_text
from glossbase.formats.records import Unit
from glossbase.formats.sources import Source
from glossbase.formats.xmlfile import LANG, Element, language_of, local_name, text_of, writable, write_tree


def _date(text: str) -> str:
    """20260131T120000Z as 2026-01-31T12:00:00Z, which sorts and reads alike."""
    return re.sub(r"^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)", r"\1-\2-\3T\4:\5:\6", text)


def read_tmx(source: Source) -> Iterator[Unit]:
    for unit in xmlfile.elements(source, "tu"):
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
        texts = [(language_of(variant), segment_text(source, variant.find("{*}seg"))) for variant in variants]
        yield Unit(texts, unit.sourceline, {key: value for key, value in metadata.items() if value})


def write_tmx(out: IO[bytes], langs: Sequence[str], units: Iterable[Unit]) -> None:
    def element(unit: Unit) -> Element:
        rest = {writable(key): writable(value) for key, value in unit.metadata.items()}
        said = {name: rest.pop(key) for key, name in (("id", "tuid"), ("author", "changeid")) if key in rest}
        if re.fullmatch(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ", rest.get("date", "")):
            said["changedate"] = re.sub("[-:]", "", rest.pop("date"))
        variants = (E.tuv(E.seg(writable(text)), {LANG: lang}) for lang, text in unit.texts)
        return E.tu(said, *(E.prop(value, type=key) for key, value in rest.items()), *variants)

    header = {
        "creationtool": "Glossbase",
        "creationtoolversion": __version__,
        "segtype": "sentence",
        "o-tmf": "Glossbase",
    }
    header |= {"adminlang": "en", "srclang": langs[0], "datatype": "plaintext"}
    write_tree(out, E.tmx(E.header(header), E.body(), version="1.4"), "body", map(element, units))
