"""XLIFF 1.2 and 2, with the dialects of Trados, memoQ and Phrase."""

from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from lxml.builder import E

from glossbase.formats import xmlfile
from glossbase.formats.codes import as_xml, seg_from_xliff, xliff_side
from glossbase.formats.inline import has_more, segment_text
from glossbase.formats.records import Metadata, Unit
from glossbase.formats.sources import Source
from glossbase.formats.xmlfile import Element, local_name, text_of, writable, write_tree
from glossbase.lang.codes import language_tag

_UNTRANSLATED = ("new", "initial", "needs-translation")
# The tools' own names for a segment's date and author.
_SAID = {
    "date": ("modified_on", "lastchangedtimestamp", "created_on", "date"),
    "author": ("last_modified_by", "lastchanginguser", "created_by", "author"),
}


def _inherited(element: Element, *names: str) -> str | None:
    return next(
        (value for node in (element, *element.iterancestors()) for name in names if (value := node.get(name))), None
    )


def _name(unit: Element, mark: str | None) -> tuple[str | None, str | None]:
    return (unit.getparent().get("id"), unit.get("id")) if local_name(unit) == "segment" else (unit.get("id"), mark)


def _metadata(source: Source, unit: Element, mark: str | None) -> Metadata:
    said = {key.rpartition("}")[2]: value for key, value in unit.items()}
    for segment in unit.iterfind("{*}seg-defs/{*}seg"):
        if segment.get("id") == mark:
            said |= {value.get("key"): value.text or "" for value in segment.iterfind("{*}value")}
    owner = unit.getparent() if local_name(unit) == "segment" else unit
    found = {
        "id": "/".join(filter(None, _name(unit, mark))),
        "original": _inherited(unit, "original"),
        "note": "; ".join(text_of(source, note) for note in owner.iter("{*}note")),
        **{key: next(filter(None, map(said.get, names)), None) for key, names in _SAID.items()},
        **{
            node.get("context-type", "context").removeprefix("x-"): text_of(source, node)
            for node in unit.iterfind("{*}context-group/{*}context")
        },
    }
    return {key: value for key, value in found.items() if value}


def read_xliff(source: Source) -> Iterator[Unit]:
    """XLIFF 1.2's trans-unit, by its marked segments where it has them, and XLIFF 2's segment."""
    for unit in xmlfile.elements(source, "trans-unit", "segment"):
        if _inherited(unit, "translate") == "no":
            source.skip(unit.sourceline, "marked as not to be translated")
            continue
        langs = [
            (tag := _inherited(unit, *names)) and language_tag(tag)
            for names in (("source-language", "srcLang"), ("target-language", "trgLang"))
        ]
        target = unit.find("{*}target")
        state = unit.get("state") or (None if target is None else target.get("state"))
        segments, translated = (
            {mark.get("mid"): mark for mark in unit.iterfind(f"{{*}}{name}//{{*}}mrk[@mtype='seg']")}
            for name in ("seg-source", "target")
        )
        if not segments or (not translated and segment_text(source, target)):
            segments, translated = {None: unit.find("{*}source")}, {None: target}
        for mark, segment in segments.items():
            texts = segment_text(source, segment), segment_text(source, translated.get(mark))
            # Some tools leave a translated segment in the state new.
            pending = state == "needs-translation" or (state in _UNTRANSLATED and texts[0] == texts[1])
            codes = _codes(unit, (segment, translated.get(mark)), texts)
            about = unit.sourceline, _metadata(source, unit, mark)
            yield Unit(list(zip(langs, texts, strict=True)), *about, pending, codes, name=_name(unit, mark))


def _codes(unit: Element, sides: Sequence[Element], texts: Sequence[str]) -> list[str | None]:
    owner, numbers = unit.getparent() if local_name(unit) == "segment" else unit, dict[str, int]()
    data = {node.get("id"): node.text or "" for node in owner.iterfind("{*}originalData/{*}data")}
    return [
        seg_from_xliff(side, numbers, data) if has_more(side, text) else None
        for side, text in zip(sides, texts, strict=True)
    ]


def write_xliff(out: IO[bytes], langs: Sequence[str], units: Iterable[Unit]) -> None:
    """Version 1.2, which every tool reads. Units are numbered; their own ids are among their contexts."""

    def element(number: int, unit: Unit) -> str:
        left, right = (
            xliff_side(name, seg) if (seg := unit.seg(side)) else E(name, writable(unit.texts[side][1]))
            for side, name in enumerate(("source", "target"))
        )
        right.set("state", "translated")
        contexts = [
            E.context(writable(value), {"context-type": f"x-{writable(key)}"}) for key, value in unit.metadata.items()
        ]
        described = [E("context-group", *contexts, purpose="information")] if contexts else []
        return as_xml(E("trans-unit", left, right, *described, id=str(number)))

    about = {"original": "glossbase", "datatype": "plaintext", "source-language": langs[0], "target-language": langs[1]}
    root = E.xliff(E.file(about, E.body()), version="1.2", xmlns="urn:oasis:names:tc:xliff:document:1.2")
    write_tree(out, root, "file/body", (element(number, unit) for number, unit in enumerate(units, 1)))
