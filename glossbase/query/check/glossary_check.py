"""Checking translated files against glossaries."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain

from glossbase.errors import BadInput, NotFound
from glossbase.formats.bitext import UNTRANSLATED, read_segments, source_language_of
from glossbase.formats.sources import PathLike, sources
from glossbase.lang.codes import language_code
from glossbase.lang.passage import Passage, passages
from glossbase.lang.term_matching import ListedTerm, Span, TermMatcher, has_case_of, longest_matches, translation_spans
from glossbase.lang.text import tokenize
from glossbase.progress import note
from glossbase.projects.resolver import remembered
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object

CHECK_COLUMNS = ("file", "segment", "problem", "term", "expected", "found", "source", "target")
_PAIRS = """
SELECT source, target, pos, false FROM translation WHERE dictionary_id = ANY (%(ids)s) AND lang = %(lang)s
UNION ALL SELECT source, target, NULL, true FROM forbidden_pair WHERE dictionary_id = ANY (%(ids)s) AND lang = %(lang)s
"""
_SPELLINGS = "SELECT key, target FROM translation WHERE dictionary_id = ANY (%(ids)s) AND lang <> %(lang)s"


@dataclass
class Rule:
    """What the glossaries say of a term."""

    allowed: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)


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
        allowed = [self._places(terms, "allowed", target) for _, terms in matches]
        for (span, terms), right in zip(matches, allowed, strict=True):
            expected = list(dict.fromkeys(text for term in terms for text in self.rules[term].allowed))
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
            for text in getattr(self.rules[term], kind)
            for span in translation_spans(text, target, self.lang)
            if kind == "forbidden"
            or not term.case_sensitive
            or has_case_of(text, [target[place] for place in span], starts=span[0] == 0)
        ]


def _rules(store: Store, glossaries: list[Object], lang: str) -> dict[ListedTerm, Rule]:
    params = {"ids": [found.id for found in glossaries], "lang": lang}
    spellings, rules = dict(store.stream(_SPELLINGS, params)), defaultdict[ListedTerm, Rule](Rule)
    for source, target, pos, forbidden in store.stream(_PAIRS, params):
        rule = rules[ListedTerm(spellings.get(source, source), pos)]
        (rule.forbidden if forbidden else rule.allowed).append(target)
    return rules


def _parts(text: str, tokens: Sequence[str], marked: Sequence[int]) -> list[str]:
    """Plain and marked text in turn."""
    parts, done, at = [], 0, 0
    for number, token in enumerate(tokens):
        at = max(text.find(token, at), at) + len(token)
        if number in marked:
            parts += [text[done : at - len(token)], text[at - len(token) : at]]
            done = at
    return [*parts, text[done:]]


def check(
    store: Store,
    files: Iterable[PathLike] | PathLike,
    *,
    glossaries: Sequence[str] = (),
    source: str | None = None,
    encoding: str = "utf-8",
) -> list[Row]:
    """A row for each term whose translation is `missing` from a segment, or `forbidden`."""
    inputs = sources(files, encoding, folders=True)
    with store.transaction():
        own = language_code(source) if source else source_language_of(inputs[0])
        chosen = [objects.find(store, "dictionary", name) for name in glossaries]
        chosen = chosen or [found for found in remembered(store, "glossary") if not own or own in found.langs]
        if not chosen:
            raise NotFound("name a glossary with --glossary, or remember one with `glossbase use --glossary`")
        if any(found.langs != chosen[0].langs for found in chosen) or (source and own not in chosen[0].langs):
            raise BadInput("the glossaries must be for one pair of languages, that of the files")
        settings = chosen[0].settings
        step = -1 if own == settings["target"] else 1
        first, second = (settings["source"], settings["target"])[::step]
        tags = tuple(settings.get("tags") or (settings["source"], settings["target"]))[::step]
        checker = Checker(_rules(store, chosen, first), first, second)
    numbers, segments, skipped = Counter[str](), [], 0
    for segment in read_segments(inputs, (tags[0], tags[1])):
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
                    "source_parts": _parts(segment.source, passage.tokens, finding.source_span),
                    "target_parts": _parts(segment.target, tokens, finding.target_span),
                }
            )
    note(f"Checked {len(segments):,} segments: {len(rows):,} findings. {skipped:,} are untranslated.")
    return rows
