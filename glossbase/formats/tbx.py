"""Term bases: TBX in the 2008 and the 2019 standard, and MultiTerm's XML."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from lxml.builder import E

from glossbase.formats import xmlfile
from glossbase.formats.alternatives import alternatives, has_separator
from glossbase.formats.entries import (
    GENDERS,
    TERM_LISTS,
    Entry,
    Term,
    by_standing,
    filled,
    known_status,
    parse_weight,
    status_of,
    strictest,
)
from glossbase.formats.sources import Lines, Source
from glossbase.formats.variants import wanted_pair
from glossbase.formats.xmlfile import LANG, Element, language_of, local_name, text_of, writable, write_tree
from glossbase.lang.codes import language_tag
from glossbase.lang.tags import word_class
from glossbase.lang.text import fold

_STATUS_FIELDS = ("administrativestatus", "normativeauthorization", "status", "usagestatus", "termstatus", "usage")
_STATUS_VALUES = {
    "preferred": "preferredTerm-admn-sts",
    "admitted": "admittedTerm-admn-sts",
    "forbidden": "deprecatedTerm-admn-sts",
}
_CLASSES = {"NOUN": "noun", "VERB": "verb", "ADJ": "adjective", "ADV": "adverb"}
_GENDERS = {"m": "masculine", "f": "feminine", "n": "neuter"}
_OURS = "x-glossbase-"  # for what TBX has no name for
_SECTIONS = ("langSet", "langSec", "languageGrp")
_TERMS = ("tig", "ntig", "termSec", "termGrp")

Said = dict[str, list[str]]


def _said(source: Source, node: Element, inner: Sequence[str] = ()) -> Said:
    """An element's fields by their type in lower case, without those of its `inner` levels."""
    found: Said = defaultdict(list)
    for child in node:
        if local_name(child) not in inner:
            for leaf in child.iter(
                "{*}termNote", "{*}descrip", "{*}admin", "{*}note", "{*}partOfSpeech", "{*}definition", "{*}usageStatus"
            ):
                if text := text_of(source, leaf):
                    kind = leaf.get("type") or local_name(leaf)
                    found[kind if kind.startswith(_OURS) else re.sub(r"[\W_]", "", kind.lower())].append(text)
    return found


def _status(source: Source, line: int, said: Said) -> str:
    # A field called usage may be a status, or a remark.
    words = [word for name in _STATUS_FIELDS for word in said[name] if name != "usage" or known_status(word)]
    flags = [
        name for name in ("forbidden", "preferred") if any(fold(value) in ("true", "yes", "1") for value in said[name])
    ]
    unfinished = ["unreviewed" for word in said["processstatus"] if known_status(word) == "unreviewed"]
    return strictest([*(status_of(source, line, word) for word in words), *flags, *unfinished])


def _ours(said: Said) -> dict[str, Any]:
    fields = {name.removeprefix(_OURS): values for name, values in said.items() if name.startswith(_OURS)}
    return {name: tuple(values) if name in TERM_LISTS else values[0] for name, values in fields.items()}


def read_tbx(source: Source, _lines: Lines, tags: tuple[str, str]) -> Iterator[Entry]:
    """A concept's terms translate each other."""
    wanted = wanted_pair(source, tags)
    for concept in xmlfile.elements(source, "termEntry", "conceptEntry", "conceptGrp"):
        about = _said(source, concept, _SECTIONS)
        sides: tuple[list[Term], list[Term]] = [], []
        whole = set[str]()  # the terms that are known to be one, whatever commas they have
        for section in concept.iterchildren(*(f"{{*}}{name}" for name in _SECTIONS)):
            named = section.find("{*}language")
            tag = language_of(section) if named is None else language_tag(named.get("lang") or named.get("type", ""))
            for side in (side for side, want in zip(sides, wanted, strict=True) if want.fits(tag)):
                shared = _said(source, section, _TERMS)
                for group in section.iterchildren(*(f"{{*}}{name}" for name in _TERMS)):
                    said = _said(source, group)
                    for name in ("definition", "partofspeech", "subjectfield"):
                        about[name] += shared[name] + said[name]
                    term = Term(
                        text_of(source, group.find(".//{*}term")),
                        strictest(_status(source, group.sourceline, level) for level in (said, shared, about)),
                        "/".join(GENDERS.get(fold(word), word) for word in said["grammaticalgender"] + said["gender"]),
                        note="; ".join(said["note"] + said["usagenote"] + said["context"] + shared["note"]),
                        labels=tuple(said["register"] + said["geographicalusage"]),
                    )
                    if _OURS + "whole" in said:
                        whole.add(term.text)
                    if term.text:
                        side.append(term._replace(**{k: v for k, v in _ours(said).items() if k in Term._fields}))
        if not all(sides):
            source.skip(concept.sourceline, f"no term in {wanted[bool(sides[0])].tag}")
            continue
        own, langs = _ours(about), [want.lang for want in wanted]
        yield Entry(
            tuple(_apart(source, concept.sourceline, sides, langs, whole)),
            tuple(_apart(source, concept.sourceline, sides[::-1], langs[::-1], whole)),
            next(filter(None, map(word_class, about["partofspeech"])), None),
            parse_weight(source, concept.sourceline, own.get("weight", "1")),
            own.get("kind", "headword"),
            tuple(dict.fromkeys(about["subjectfield"] + about["domain"] + about["subject"])),
            "; ".join(dict.fromkeys(about["definition"])),
            "; ".join(about["note"]),
        )
    for want in wanted:
        want.check()


def _apart(
    source: Source, line: int, sides: Sequence[list[Term]], langs: Sequence[str], whole: set[str]
) -> Iterator[Term]:
    """The first side's terms. People type alternatives into one term here as well."""
    others = [term.text for term in sides[1]]
    for term in sides[0]:
        texts = [term.text] if term.text in whole else alternatives(source, line, term.text, others, langs)
        yield from (term._replace(text=text) for text in texts)


def _term_element(term: Term, pos: str | None) -> Element:
    notes = [("partOfSpeech", _CLASSES.get(pos, pos.lower()))] if pos else []
    notes += [("grammaticalGender", _GENDERS.get(gender, gender)) for gender in term.gender.split("/") if gender]
    if term.status:
        notes.append(
            ("administrativeStatus", _STATUS_VALUES[term.status])
            if term.status in _STATUS_VALUES
            else ("processStatus", "unprocessed")
        )
    for name, value in filled(term).items():
        if name not in ("text", "status", "gender", "note"):
            notes += [(_OURS + name, text) for text in (value if name in TERM_LISTS else [value])]
    notes += [(_OURS + "whole", "yes")] * has_separator(term.text)
    remarks = [E.note(writable(term.note))] if term.note else []
    return E.tig(
        E.term(writable(term.text)), *(E.termNote(writable(text), type=kind) for kind, text in notes), *remarks
    )


def write_tbx(out: IO[bytes], langs: Sequence[str], entries: Iterable[Entry]) -> None:
    """The 2008 form, which translation tools read most widely. Some take the first term, so the best comes first."""

    def concept(number: int, entry: Entry) -> Element:
        fields = [("subjectField", label) for label in entry.labels]
        fields += [("definition", entry.definition)] if entry.definition else []
        fields += [(_OURS + name, str(value)) for name, value in filled(entry).items() if name in ("weight", "kind")]
        sections = (
            E.langSet({LANG: lang}, *(_term_element(term, entry.pos) for term in by_standing(terms)))
            for lang, terms in zip(langs, (entry.sources, entry.targets), strict=True)
        )
        described = (E.descrip(writable(text), type=kind) for kind, text in fields)
        return E.termEntry(
            *described, *([E.note(writable(entry.note))] if entry.note else []), *sections, id=f"c{number}"
        )

    header = E.martifHeader(E.fileDesc(E.sourceDesc(E.p("Written by Glossbase"))))
    root = E.martif(header, E.text(E.body()), {LANG: langs[0]}, type="TBX")
    write_tree(out, root, "text/body", (concept(number, entry) for number, entry in enumerate(entries, 1)))
