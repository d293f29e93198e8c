"""What dictionary readers yield, and writers take."""

import math
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from glossbase.errors import choose
from glossbase.formats.sources import Source
from glossbase.lang.text import fold

# The statuses, by how far they lift a term.
STANDING = {"preferred": 2, "admitted": 1, "": 0, "unreviewed": -1, "forbidden": -2}

_STATUS_WORDS = {
    "preferred": "preferred recommended accepted standardized standardised legal regulated main "
    "bevorzugt vorzugsbenennung",
    "admitted": "admitted approved allowed permitted validated verified confirmed final finalized finalised reviewed "
    "valid ok zulässig erlaubt freigegeben zugelassen genehmigt",
    "unreviewed": "unreviewed unprocessed provisionallyprocessed provisional proposed draft new pending candidate "
    "suggested unverified unapproved inreview underreview entwurf vorschlag vorgeschlagen neu",
    "forbidden": "forbidden deprecated superseded obsolete rejected donotuse dontuse notrecommended notallowed "
    "prohibited banned blocked blacklisted avoid non outdated verboten abgelehnt veraltet gesperrt "
    "nichtverwenden unzulässig",
}
_STATUSES = {word: status for status, words in _STATUS_WORDS.items() for word in words.split()}
_GENDER_WORDS = {
    "m": "m masc masculine male maskulinum",
    "f": "f fem feminine female femininum",
    "n": "n nt neut neuter neutrum",
    "pl": "pl plural",
}
GENDERS = {word: gender for gender, words in _GENDER_WORDS.items() for word in words.split()}


class Term(NamedTuple):
    text: str
    status: str = ""  # a key of STANDING
    gender: str = ""
    usage: str = ""  # with what it governs: von etw. abhängen
    gloss: str = ""
    note: str = ""
    labels: tuple[str, ...] = ()
    forms: tuple[str, ...] = ()  # the plural, or irregular forms
    abbreviations: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()  # other ways to look it up: depend on, for depend
    case: str = ""  # "sensitive" where a text must have its capitals and small letters


TERM_LISTS = ("labels", "forms", "abbreviations", "aliases")


class Entry(NamedTuple):
    """One sense: synonyms in one language and their translations, in the file's order."""

    sources: tuple[Term, ...]
    targets: tuple[Term, ...]
    pos: str | None = None
    weight: float = 1.0
    kind: str = "headword"  # or an inflection or a phrase of the last headword
    labels: tuple[str, ...] = ()
    definition: str = ""
    note: str = ""

    def reversed(self) -> "Entry":
        return self._replace(sources=self.targets, targets=self.sources)


def filled(record: Term | Entry) -> dict[str, Any]:
    """The fields that differ from their defaults."""
    defaults = record._field_defaults
    return {name: value for name, value in zip(record._fields, record, strict=True) if value != defaults.get(name, ...)}


def _status_key(word: str) -> str:
    return re.sub(r"(term)?(admnsts)?$", "", re.sub(r"[\W_]", "", fold(word)), count=1)


def known_status(word: str) -> str | None:
    return _STATUSES.get(_status_key(word))


def status_of(source: Source, line: int | None, word: str) -> str:
    if not word.strip(" -"):
        return ""
    for theirs, ours in source.statuses.items():
        if _status_key(theirs) == _status_key(word):
            return choose("status", ours.lower(), {name or "none": name for name in STANDING})
    if status := known_status(word):
        return status
    raise source.error(
        line,
        f"the status {word[:40]!r} is unknown; say what it means: preferred, admitted, unreviewed, forbidden or none",
        f"status={word[:40]}=admitted",
    )


def strictest(statuses: Iterable[str]) -> str:
    """Of several things said about a term: forbidden beats all, and otherwise the highest counts."""
    said = set(statuses) - {""}
    return "forbidden" if "forbidden" in said else max(said, key=STANDING.__getitem__, default="")


def by_standing(terms: Iterable[Term]) -> list[Term]:
    return sorted(terms, key=lambda term: -STANDING[term.status])


def parse_number(text: str) -> float | None:
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def parse_weight(source: Source, line: int | None, text: str) -> float:
    weight = parse_number(text)
    if weight is None or not 1e-15 <= weight <= 1e15:
        raise source.error(line, f"the weight must be a positive number, not {text[:20]!r}")
    return weight
