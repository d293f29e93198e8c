"""Checking translated files against glossaries."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from glossbase.errors import BadInput, NotFound
from glossbase.formats.bitext import UNTRANSLATED, read_segments, source_language_of
from glossbase.formats.sources import PathLike, sources
from glossbase.lang import language
from glossbase.lang.codes import language_code
from glossbase.lang.compounds import variant_key
from glossbase.lang.passage import Passage
from glossbase.lang.term_matching import Span, readings, spans, term_readings, term_words
from glossbase.lang.text import fold, tokenize
from glossbase.progress import note
from glossbase.projects.resolver import remembered
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object

CHECK_COLUMNS = ("file", "segment", "problem", "term", "expected", "found", "source", "target")
_PIECES = re.compile(r"-|(?<=[a-z])(?=[A-Z])")
_PAIRS = """
SELECT source, target, pos, false FROM translation WHERE dictionary_id = ANY (%(ids)s) AND lang = %(lang)s
UNION ALL SELECT source, target, NULL, true FROM forbidden_pair WHERE dictionary_id = ANY (%(ids)s) AND lang = %(lang)s
"""
_SPELLINGS = "SELECT key, target FROM translation WHERE dictionary_id = ANY (%(ids)s) AND lang <> %(lang)s"


@dataclass
class Rule:
    term: str
    allowed: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)
    classes: set[str | None] = field(default_factory=set)


class Checker:
    def __init__(self, rules: Iterable[Rule], langs: tuple[str, str]) -> None:
        self.langs = langs
        self.starting: defaultdict[str, list[tuple[list[frozenset[str]], Rule]]] = defaultdict(list)
        for rule in rules:
            words = term_words(rule.term, langs[0])
            # As listed, written as one word, and with its hyphens as spaces.
            for spelling in dict.fromkeys([words, ("".join(words),), tuple(" ".join(words).replace("-", " ").split())]):
                keys = [term_readings(word, langs[0], len(spelling) == 1) for word in spelling]
                for key in keys[0] if keys else ():
                    self.starting[key].append((keys, rule))

    def _terms(self, sentence: Passage) -> list[tuple[Span, list[Rule]]]:
        """The longest terms win, and then those that are written as listed."""
        lang, tokens = self.langs[0], sentence.tokens
        keys = [readings(token, lang) | {lemma} for token, lemma in zip(tokens, sentence.lemmas, strict=True)]
        for place, token in enumerate(tokens):  # a term may be a piece of a word that is none: trigger-based
            if len(pieces := _PIECES.split(token)) > 1 and self.starting.keys().isdisjoint(keys[place]):
                keys[place] = keys[place].union(*(readings(piece, lang) for piece in pieces if piece))
        found: defaultdict[Span, list[Rule]] = defaultdict(list)
        for at, own in enumerate(keys):
            for words, rule in (start for key in own for start in self.starting.get(key, ())):
                span = tuple(range(at, at + len(words)))
                if span[-1] < len(keys) and all(word & keys[p] for word, p in zip(words, span, strict=True)):
                    found[span] += [rule] * self._is_meant(rule, sentence, span)
            if particle := sentence.particle(at):
                joined = variant_key(sentence.with_particle(at, particle), lang)
                found[at, particle] += [rule for words, rule in self.starting.get(joined, ()) if not words[1:]]
        taken: set[int] = set()
        chosen = []
        for span in sorted(found, key=lambda span: (-len(span), span)):
            if found[span] and taken.isdisjoint(span):
                taken |= set(span)
                exact = [rule for rule in found[span] if fold(rule.term) == fold(" ".join(tokens[p] for p in span))]
                chosen.append((span, list({id(rule): rule for rule in exact + found[span]}.values())))
        return sorted(chosen, key=lambda one: one[0])

    def _is_meant(self, rule: Rule, sentence: Passage, span: Span) -> bool:
        """Not "it" for IT, nor a verb where the glossary has a noun."""
        if span[1:]:
            return True
        token, pos = sentence.tokens[span[0]], sentence.pos[span[0]]
        if rule.term.isupper() and len(rule.term) < 5 and not token.startswith(rule.term):
            return False
        nouns = language(self.langs[1]).capital_nouns and all(text.split()[-1][0].isupper() for text in rule.allowed)
        is_noun = rule.classes == {"NOUN"} or (rule.classes == {None} and nouns and bool(rule.allowed))
        inflected = fold(token) != fold(rule.term) and not fold(token).endswith(
            tuple(e for _, e in language(self.langs[0]).endings)
        )
        if is_noun and pos == "VERB" and (inflected or sentence.classes(span[0]) == ["VERB"]):
            return not inflected and rule.classes == {None}
        return True

    def findings(self, sentence: Passage, target: Sequence[str]) -> Iterator[Row]:
        lang, terms = self.langs[1], self._terms(sentence)
        allowed = [
            [span for rule in rules for text in rule.allowed for span in spans(text, target, lang)]
            for _, rules in terms
        ]
        reported = set()
        for (span, rules), own in zip(terms, allowed, strict=True):
            rule = rules[0]
            wrong = [
                (text, where)
                for text in rule.forbidden
                for where in spans(text, target, lang)
                if not self._excused(text, where, target, terms)
            ]
            if id(rule) not in reported and (wrong or (rule.allowed and not own)):
                reported.add(id(rule))
                yield {
                    "problem": "forbidden" if wrong else "missing",
                    "term": rule.term,
                    "expected": rule.allowed,
                    "found": wrong[0][0] if wrong else None,
                    "source_tokens": list(span),
                    "target_tokens": list(wrong[0][1]) if wrong else [],
                }

    def _excused(self, text: str, where: Span, target: Sequence[str], terms: list[tuple[Span, list[Rule]]]) -> bool:
        """A forbidden word may be, or be part of, an allowed translation of a term in the segment."""
        return any(
            len(other) >= len(text) and set(where) <= set(span)
            for _, rules in terms
            for other in rules[0].allowed
            for span in spans(other, target, self.langs[1])
        )


def _rules(store: Store, glossaries: list[Object], lang: str) -> list[Rule]:
    params = {"ids": [found.id for found in glossaries], "lang": lang}
    spellings, rules = dict(store.stream(_SPELLINGS, params)), dict[str, Rule]()
    for source, target, pos, forbidden in store.stream(_PAIRS, params):
        rule = rules.setdefault(source, Rule(spellings.get(source, source)))
        (rule.forbidden if forbidden else rule.allowed).append(target)
        rule.classes |= set() if forbidden else {pos}
    for rule in rules.values():
        rule.allowed = [text for text in dict.fromkeys(rule.allowed) if fold(text) not in map(fold, rule.forbidden)]
    return list(rules.values())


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
        checker = Checker(_rules(store, chosen, first), (first, second))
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
    for (number, segment), sentence in zip(
        segments, Passage.all([tokenize(s.source, first) for _, s in segments], first), strict=True
    ):
        target = tokenize(segment.target, second)
        for row in checker.findings(sentence, target):
            row["source_parts"] = _parts(segment.source, sentence.tokens, row.pop("source_tokens"))
            row["target_parts"] = _parts(segment.target, target, row.pop("target_tokens"))
            rows.append(
                {
                    "file": segment.file.name,
                    "segment": number,
                    **row,
                    "source": segment.source,
                    "target": segment.target,
                }
            )
    note(f"Checked {len(segments):,} segments: {len(rows):,} findings. {skipped:,} are untranslated.")
    return rows
