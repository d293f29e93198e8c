"""Ding, and dict.cc exports."""

import html
import re
from collections.abc import Iterator
from html.entities import html5
from itertools import starmap

from glossbase.formats.annotations import annotated_entry
from glossbase.formats.entries import Entry, Term
from glossbase.formats.sources import Lines, Source
from glossbase.lang.codes import language_pair, primary_language
from glossbase.lang.tags import word_class
from glossbase.progress import note

_ENTITY = re.compile(r"&#?\w+;")
_UMLAUTS = str.maketrans("äöü", "aou")


def _same_stem(form: str, word: str) -> bool:
    """Whether each word of a form is the headword's own, with another ending."""
    forms, words = (text.lower().translate(_UMLAUTS).split() for text in (form, word))
    return len(forms) == len(words) and all(
        abs(len(a) - len(b)) <= 4 and a.startswith(b[: max(len(b) - 3, 2)]) for a, b in zip(forms, words, strict=True)
    )


def _inflects(head: Entry, part: Entry, earlier: int) -> bool:
    """Whether a sub-entry holds the headword's forms: a plural, a participle or a degree. `earlier` ones did."""
    if not head.sources or not part.sources:
        return False
    first = part.sources[0]
    if head.pos == "VERB":
        return (earlier == 0 and first.text.endswith("nd")) or (
            earlier == 1 and part.pos is None and first.text.count(" ") <= head.sources[0].text.count(" ")
        )
    if head.pos in ("ADJ", "ADV"):
        return earlier < 2 and _same_stem(first.text.removeprefix("am "), head.sources[0].text) and part.pos is None
    return earlier == 0 and first.gender == "pl" and any(_same_stem(first.text, term.text) for term in head.sources)


def _with_forms(terms: tuple[Term, ...], forms: tuple[Term, ...]) -> tuple[Term, ...]:
    def added(number: int, term: Term) -> Term:
        own = [form for form in forms if _same_stem(form.text, term.text)]
        if len(forms) == len(terms) and (forms[number] in own or not own):
            own = [forms[number]]
        return term._replace(forms=(*term.forms, own[0].text)) if own and own[0].text not in term.forms else term

    return tuple(starmap(added, enumerate(terms)))


def parse_line(source: Source, number: int, line: str, langs: tuple[str, str]) -> list[Entry]:
    """A headword and its sub-entries, with the languages in the line's order."""
    sides = line.split("::")
    if len(sides) != 2:
        raise source.error(number, "a Ding entry has one :: between its two languages")
    parts = [side.split("|") for side in sides]
    if len(parts[0]) != len(parts[1]):
        raise source.error(number, f"has {len(parts[0])} parts between | on the left and {len(parts[1])} on the right")
    head, *rest = (annotated_entry(pair, langs) for pair in zip(*parts, strict=True))
    found, inflections = [], 0
    for index, part in enumerate(rest):
        inflected = index == inflections and _inflects(head, part, inflections)
        if inflected:
            inflections += 1
            head = head._replace(
                sources=_with_forms(head.sources, part.sources), targets=_with_forms(head.targets, part.targets)
            )
        found.append(part._replace(kind="inflection" if inflected else "phrase"))
    return [head, *found]


def read_ding(source: Source, lines: Lines, tags: tuple[str, str]) -> Iterator[Entry]:
    """German stands on the left of the German-English file; in other files, the source language does."""
    langs = language_pair(*tags)
    order = ("de", "en") if set(langs) == {"de", "en"} else langs
    note(f"{source}: Ding's format, with {order[0]} on the left and {order[1]} on the right.")
    for number, line in lines:
        if line.strip() and not line.startswith("#"):
            entries = parse_line(source, number, line, order)
            yield from entries if order == langs else map(Entry.reversed, entries)


def read_dictcc(source: Source, lines: Lines, tags: tuple[str, str]) -> Iterator[Entry]:
    order = langs = language_pair(*tags)
    for number, line in lines:
        if direction := re.match(r"# *([A-Za-z]{2})-([A-Za-z]{2}) vocabulary", line):
            order = primary_language(direction[1]), primary_language(direction[2])
            if set(order) != set(langs):
                raise source.error(number, f"holds {'-'.join(order)}, not {'-'.join(langs)}")
            note(f"{source}: a dict.cc export, from {order[0]} to {order[1]}.")
        if not line.strip() or line.startswith("#"):
            continue
        fields = [source.clean(number, _ENTITY.sub(_decoded, field)) for field in line.split("\t")]
        if len(fields) < 2:
            raise source.error(number, "expected a term, a tab and its translation")
        classes, subjects, *_ = [*fields[2:], "", ""]
        entry = annotated_entry(fields[:2], order, pos=next(filter(None, map(word_class, classes.split())), None))
        # dict.cc writes abbreviations as variants.
        sources, targets = (tuple(map(_with_abbreviations, side)) for side in (entry.sources, entry.targets))
        entry = entry._replace(
            sources=sources, targets=targets, labels=(*entry.labels, *re.findall(r"\[(.*?)\]", subjects))
        )
        if not (sources and targets):
            source.skip(number, "a side is empty")
        yield entry if order == langs else entry.reversed()


def _decoded(entity: re.Match[str]) -> str:
    return html.unescape(entity[0]) if entity[0][1] == "#" else html5.get(entity[0][1:], entity[0])


def _with_abbreviations(term: Term) -> Term:
    short = [alias for alias in term.aliases if alias.endswith(".") or sum(map(str.isupper, alias)) > 1]
    if not short:
        return term
    return term._replace(
        abbreviations=tuple(part for text in short for part in text.split(", ")),
        aliases=tuple(a for a in term.aliases if a not in short),
    )
