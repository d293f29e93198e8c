"""Checking translated files against glossaries."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

from glossbase.errors import BadInput
from glossbase.formats.bitext import UNTRANSLATED, languages_in, read_segments
from glossbase.formats.sources import PathLike, sources
from glossbase.lang.codes import language_code, language_pair
from glossbase.lang.passage import Passage, passages
from glossbase.lang.term_matching import (
    ListedTerm,
    Rule,
    Span,
    TermMatcher,
    has_case_of,
    longest_matches,
    translation_spans,
)
from glossbase.lang.text import marked_parts, tokenize
from glossbase.progress import note
from glossbase.projects.resolver import chosen, lacking
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object

CHECK_COLUMNS = ("file", "segment", "problem", "term", "expected", "found", "source", "target")
_RULINGS = "SELECT term, pos, case_sensitive, guessed, translation, forbidden FROM rulings(%s::int[], %s)"


@dataclass(frozen=True)
class Finding:
    problem: str
    term: str
    expected: list[str]
    found: str | None
    source_span: Span
    target_span: Span


class Checker:
    def __init__(self, rules: Mapping[ListedTerm, Rule], source: str, target: str) -> None:
        self.rules, self.matcher, self.lang = rules, TermMatcher(rules, source), target

    def findings(self, source: Passage, target: Sequence[str]) -> Iterator[Finding]:
        """One for each term, however often it stands in the segment."""
        matches, reported = longest_matches(self.matcher.matches(source)), set()
        allowed = [self._places(terms, "allowed", target) for terms in matches.values()]
        for (span, terms), right in zip(matches.items(), allowed, strict=True):
            expected = list(dict.fromkeys(text for term in terms for text in self.matcher.allowed(term, terms[0])))
            # A forbidden word may be, or be part of, an allowed translation of a term in the segment.
            wrong = [
                (text, place)
                for text, place in self._places(terms, "forbidden", target)
                if not any(len(other) >= len(text) and set(place) <= set(at) for other, at in chain(*allowed))
            ]
            if terms[0] not in reported and (wrong or (expected and not right)):
                reported.add(terms[0])
                text, place = wrong[0] if wrong else (None, ())
                yield Finding("forbidden" if wrong else "missing", terms[0].text, expected, text, span, place)

    def _places(self, terms: list[ListedTerm], kind: str, target: Sequence[str]) -> list[tuple[str, Span]]:
        """Where the terms' allowed, or forbidden, translations stand."""
        return [
            (text, span)
            for term in terms
            for text in (self.rules[term].forbidden if kind == "forbidden" else self.matcher.allowed(term, terms[0]))
            for span in translation_spans(text, target, self.lang)
            if kind == "forbidden"
            or not term.case_sensitive
            or has_case_of(text, [target[place] for place in span], starts=span[0] == 0)
        ]


def _rules(store: Store, glossaries: Sequence[Object], lang: str) -> dict[ListedTerm, Rule]:
    rules = defaultdict[ListedTerm, Rule](Rule)
    for *term, translation, forbidden in store.stream(_RULINGS, [[one.id for one in glossaries], lang]):
        rules[ListedTerm(*term)].add(translation, forbidden)
    return rules


def _glossaries(store: Store, names: Sequence[str], source: str | None, others: Sequence[str]) -> list[Object]:
    """Those for the files, which are from `source` into one of the `others`, as far as they say."""
    langs = [*filter(None, [source]), *(others if len(others) == 1 else ())]
    glossaries = chosen(store, "glossary", names, langs)
    if others and not names:
        glossaries = [one for one in glossaries if one.langs <= {source, *others}] or glossaries[
            : 0 if source else None
        ]
    if not glossaries:
        raise lacking(store, "glossary", langs)
    if any(one.langs != glossaries[0].langs for one in glossaries):
        listed = ", ".join(one.name for one in glossaries)
        raise BadInput(
            f"the glossaries {listed} are for different languages; name those of the files", "source", "target"
        )
    return glossaries


def _runs(span: Span) -> list[range]:
    return [range(place, place + 1) for place in dict.fromkeys(span)]


def check(
    store: Store,
    files: Iterable[PathLike] | PathLike,
    *,
    glossaries: Sequence[str] = (),
    source: str | None = None,
    target: str | None = None,
    encoding: str = "utf-8",
) -> list[Row]:
    """A row for each term whose translation is `missing` from a segment, or `forbidden`."""
    inputs = sources(files, encoding, folders=True)
    stated = languages_in(inputs)
    with store.transaction():
        own = language_code(source) if source else stated[0]
        others = [language_code(target)] if target else [lang for lang in stated if lang and lang != own]
        books = _glossaries(store, glossaries, own, others)
        settings = (objects.current_project(store) or books[0]).settings
        tags = settings.get("tags") or [settings["source"], settings["target"]]
        step = -1 if own == settings["target"] or others == [settings["source"]] else 1
        tags = source or tags[::step][0], target or tags[::step][1]
        first, second = language_pair(*tags)
        checker = Checker(_rules(store, books, first), first, second)
    numbers, segments, skipped = Counter[str](), [], 0
    for segment in read_segments(inputs, tags):
        numbers[segment.file.name] += 1
        if segment.unusable == UNTRANSLATED or not segment.target.strip():
            skipped += bool(segment.source.strip())
        else:
            segments.append((numbers[segment.file.name], segment))
    if not numbers:
        raise BadInput(f"the files hold no {first}-{second} segments")
    rows = []
    for (number, segment), passage in zip(segments, passages((s.source for _, s in segments), first), strict=True):
        tokens = tokenize(segment.target, second)
        for finding in checker.findings(passage, tokens):
            about = finding.problem, finding.term, finding.expected, finding.found, segment.source, segment.target
            rows.append(
                dict(zip(CHECK_COLUMNS, (segment.file.name, number, *about), strict=True))
                | {
                    "source_parts": marked_parts(segment.source, passage.tokens, _runs(finding.source_span)),
                    "target_parts": marked_parts(segment.target, tokens, _runs(finding.target_span)),
                }
            )
    note(f"Checked {len(segments):,} segments: {len(rows):,} findings. {skipped:,} are untranslated.")
    return rows
