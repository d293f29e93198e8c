"""Glossary terms whose translation is missing from a segment, or forbidden."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple

from threadpoolctl import threadpool_limits

from glossbase.lang import language
from glossbase.lang.passage import Passage, tagged
from glossbase.lang.term_matching import (
    ListedTerm,
    Rule,
    TermMatcher,
    has_case_of,
    has_inner_capital,
    longest_matches,
    with_names,
)
from glossbase.lang.text import fold
from glossbase.lang.translation_matching import Span, Translation
from glossbase.lang.word_forms import PIECES
from glossbase.lang.word_roles import may_be_command
from glossbase.query.check.branches import by_branch
from glossbase.query.check.findings import Finding, Pair
from glossbase.query.check.rewording import Rewording
from glossbase.workers import Workers, cores

_CLASSES = ("NOUN", "VERB", "ADJ")
_SHARE = 250_000  # characters of source that are worth starting a process for
_OWN_SHARE = 0.9  # this process's, to a helper's 1: it has the other checks to do as well


class _Use(NamedTuple):
    span: Span
    text: str  # the translation that stands there
    in_compound: bool = False


@dataclass(eq=False)
class _Demand:
    """A term of the source, and what the target has for it."""

    terms: list[ListedTerm]  # those that the same tokens may be, the nearest first
    spans: list[Span]
    expected: dict[str, ListedTerm] = field(default_factory=dict)  # each with the term that it translates
    uses: list[_Use] = field(default_factory=list)
    miscased: list[_Use] = field(default_factory=list)


@contextmanager
def helpers_for(pairs: Sequence[Pair]) -> Iterator[Workers | None]:
    """Further processes, if the job is worth them. They get ready while this one reads the glossaries."""
    size = sum(len(pair.source.text) for pair in pairs)
    count = min(cores() - 1, size // _SHARE, len(pairs) - 1) if size >= _SHARE else 0
    if count < 1:
        yield None
        return
    # Between the tagger's many small products, NumPy's threads would spin on the helpers' cores.
    with Workers(count) as workers, threadpool_limits(1):
        workers.start(_check_share, (pairs[:1], {}))
        yield workers


def check_terms(
    pairs: Sequence[Pair], rules: Mapping[ListedTerm, Rule], helpers: Workers | None = None
) -> Iterator[Finding]:
    """One for each term, however often a segment has it. The helpers begin at once, and this process on demand."""
    pairs, rules = list(by_branch(pairs)), with_names(rules, pairs[0].target.lang, whole=True)
    count = helpers.processes if helpers else 0
    share = max(int(len(pairs) / (count + _OWN_SHARE)), 1)
    jobs = ((pairs[number * share : (number + 1) * share], rules) for number in range(count))
    shares = [helpers.start(_check_share, job) for job in jobs] if helpers else []
    shares.insert(0, partial(_check_share, (pairs[count * share :], rules)))
    return (finding for results in shares for finding in results())


def _check_share(job: tuple[Sequence[Pair], Mapping[ListedTerm, Rule]]) -> list[Finding]:
    pairs, rules = job
    matcher = TermMatcher(rules, pairs[0].source.lang)
    sources = tagged([pair.source.tokens for pair in pairs], pairs[0].source.lang)
    checks = (_SegmentCheck(pair, source, matcher) for pair, source in zip(pairs, sources, strict=True))
    return [finding for check in checks for finding in check.findings()]


class _SegmentCheck:
    def __init__(self, pair: Pair, source: Passage, matcher: TermMatcher) -> None:
        self.pair, self.source, self.matcher = pair, source, matcher
        self._allowed = defaultdict[int, list[tuple[_Demand, _Use]]](list)  # what each token of the target is part of

    @cached_property
    def target(self) -> Translation:
        return Translation(self.pair.target.tokens, self.pair.target.lang)

    @cached_property
    def _rewording(self) -> Rewording:
        return Rewording(self.source, self.target.tokens, self.target.lang)

    def findings(self) -> Iterator[Finding]:
        demands: dict[ListedTerm, _Demand] = {}
        for span, terms in longest_matches(self.matcher.matches(self.source)).items():
            if demand := demands.get(terms[0]):
                demand.terms += [term for term in terms if term not in demand.terms]
                demand.spans.append(span)
            else:
                demands[terms[0]] = _Demand(list(terms), [span])
        has_bans = any(self.matcher.rules[term].forbidden for demand in demands.values() for term in demand.terms)
        for demand in demands.values():
            for term in demand.terms:
                for text in self.matcher.allowed(term, demand.terms[0]):
                    demand.expected.setdefault(text, term)
            self._look_for(demand, everywhere=has_bans)
        for demand in demands.values():
            if finding := (has_bans and self._forbidden(demand)) or self._missing(demand):
                yield finding

    def _look_for(self, demand: _Demand, *, everywhere: bool) -> None:
        """Unless `everywhere`, only until the target has enough of it."""
        taken, (own_class, loosely) = set[int](), self._class_of(demand)
        for in_compound in (False, True):
            for text, term in demand.expected.items():
                own = (use for use in demand.uses if not use.in_compound and not self._is_anothers(use, demand))
                if not everywhere and demand.uses and len(list(own)) >= len(demand.spans):
                    return
                pos = term.pos if term.pos in _CLASSES and not term.guessed else own_class
                spans = self.target.compounds(text) if in_compound else self.target.uses(text, pos, loosely=loosely)
                for span in spans:
                    if not self._has_right_case(term, text, span):
                        demand.miscased.append(_Use(span, text))
                    elif taken.isdisjoint(span):
                        taken.update(span)
                        demand.uses.append(use := _Use(span, text, in_compound))
                        for place in span:
                            self._allowed[place].append((demand, use))

    def _class_of(self, demand: _Demand) -> tuple[str | None, bool]:
        """A term's part of speech in the source, and whether its translation may have another, as a participle's."""
        source, span, rules = self.source, demand.spans[0], language(self.source.lang)
        head = span[0] if source.pos[span[0]] == "VERB" and len(span) == 2 else span[-1]
        pos = source.pos[head] if source.pos[head] in ("VERB", "ADJ") else None
        if pos != "VERB" and len(span) == 1 and not demand.terms[0].pos and may_be_command(source, head):
            pos = "VERB"
        return pos, source.tags[head] in (*rules.modifier_tags, *rules.past_tags) or "-" in source.tokens[head]

    def _has_right_case(self, term: ListedTerm, text: str, span: Span) -> bool:
        is_name = term.is_name and (text == term.text or text.isupper())
        if not (term.case_sensitive or is_name or (has_inner_capital(text) and " " not in text)):
            return True
        if self.pair.target.text.isupper() and self.pair.source.text.isupper():
            return True
        tokens = self.target.tokens
        starts = span[0] == 0 or not tokens[span[0] - 1][-1].isalnum()
        return has_case_of(text, [tokens[place] for place in span], starts=starts)

    def _forbidden(self, demand: _Demand) -> Finding | None:
        """A forbidden word may be, or be part of, an allowed translation of a term in the segment."""
        for term in demand.terms:
            for text in self.matcher.rules[term].forbidden:
                for span in (*self.target.uses(text), *self.target.compounds(text)):
                    covering = (use for _, use in self._allowed[span[0]] if {*span} <= {*use.span})
                    if not any(len(use.text) >= len(text) or self._is_written(use) for use in covering):
                        return self._finding(demand, "forbidden", f"{text} is forbidden", [_Use(span, text)], text)
        return None

    def _is_written(self, use: _Use) -> bool:
        return fold(self._written(use)) == fold(use.text)

    def _is_anothers(self, use: _Use, demand: _Demand) -> bool:
        """Whether it is there only as part of another term's longer translation: Ventil in Sicherheitsventil."""
        return any(
            other is not demand
            and len(longer.text) > len(use.text)
            and fold(use.text) in fold(longer.text)
            and len(other.uses) <= len(other.spans)
            and not longer.in_compound
            for other, longer in self._allowed[use.span[0]]
        )

    def _missing(self, demand: _Demand) -> Finding | None:
        if not demand.expected:
            return None
        spans, rewording = demand.spans, self._rewording
        if not demand.terms[0].is_cased and not PIECES.search(demand.terms[0].text):
            spans = [span for span in spans if not rewording.keeps_name(span)]
        free = [use for use in demand.uses if not self._is_anothers(use, demand)]
        doubtful = [use for use in free if use.in_compound and not rewording.has_compound(spans, use.span[0])]
        right = sorted(set(free).difference(doubtful))
        if len(right) >= len(spans):
            return None
        if demand.miscased:
            written = self._written(demand.miscased[0])
            return self._finding(demand, "missing", f"case counts: it is written {written}", demand.miscased, written)
        if (right or len(free) < len(demand.uses)) and len(right) >= len(spans) - rewording.unsaid(spans):
            return None
        if doubtful:
            if rewording.may_paraphrase_compound():
                return None
            written = self._written(doubtful[0])
            said = f"the compound {written} may be another concept: the source has no such compound"
            return self._finding(demand, "missing", said, doubtful, written)
        if right:
            said = f"the source has it {len(spans)} times, and the target {_times(len(right))}"
            return self._finding(demand, "missing", said, right)
        return self._finding(demand, "missing", "the target lacks its translation", [])

    def _written(self, use: _Use) -> str:
        return " ".join(self.pair.target.text[start:end] for start, end in self.pair.target.marks(use.span))

    def _finding(
        self, demand: _Demand, problem: str, note: str, uses: Sequence[_Use], found: str | None = None
    ) -> Finding:
        source_marks = self.pair.source.marks(place for span in demand.spans for place in span)
        target_marks = self.pair.target.marks(place for use in uses for place in use.span)
        about = problem, demand.terms[0].text, note, list(demand.expected), found
        return Finding(self.pair.index, *about, source_marks, target_marks)


def _times(count: int) -> str:
    return "once" if count == 1 else f"{count} times"
