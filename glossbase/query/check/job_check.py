"""Checking translated files: which segments and resources, which checks, and the findings as rows."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from glossbase.errors import BadInput, NotFound, choose
from glossbase.formats.bitext import UNTRANSLATED, languages_in, read_segments
from glossbase.formats.codes import with_codes
from glossbase.formats.records import Unit
from glossbase.formats.sources import PathLike, Source, sources
from glossbase.lang import language
from glossbase.lang.codes import are_one_language, language_code, language_pair, language_tag
from glossbase.lang.taggers import usual_model
from glossbase.lang.term_matching import ListedTerm, Rule
from glossbase.progress import note, progress
from glossbase.projects.accepted_findings import accept_findings, accepted_ids
from glossbase.projects.resolver import chosen, lacking
from glossbase.query.check.consistency_check import check_consistency, exact_matches
from glossbase.query.check.finding_rows import finding_rows
from glossbase.query.check.findings import Finding, Pair, Side
from glossbase.query.check.number_check import check_numbers
from glossbase.query.check.placeholder_check import check_placeholders
from glossbase.query.check.term_check import check_terms, helpers_for
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object
from glossbase.workers import Workers

_RULINGS = "SELECT term, pos, case_sensitive, guessed, translation, forbidden FROM rulings(%s::int[], %s)"
_TERMS = ("missing", "forbidden")


@dataclass(frozen=True)
class _Job:
    store: Store
    pairs: list[Pair]
    glossaries: list[Object]
    memories: list[Object]
    helpers: Workers | None
    findings: list[Finding]  # so far


def _terms(job: _Job) -> Iterable[Finding]:
    rules, ids = defaultdict[ListedTerm, Rule](Rule), [one.id for one in job.glossaries]
    for *term, translation, forbidden in job.store.stream(_RULINGS, [ids, job.pairs[0].source.lang]) if ids else ():
        rules[ListedTerm(*term)].add(translation, forbidden)
    lang = job.pairs[0].source.lang
    if not usual_model(lang) and any(term.pos and not term.guessed for term in rules):
        said = f"There is no tagger for '{lang}', so the entries' parts of speech do not count."
        note(said, command=f"language add {lang}" if language(lang).model else "")
    return check_terms(job.pairs, rules, job.helpers) if rules else ()


def _consistency(job: _Job) -> Iterable[Finding]:
    remembered = exact_matches(job.store, job.memories, job.pairs)
    yield from check_consistency(job.pairs, remembered, {finding.pair for finding in job.findings})


# Each check, by the problems that it finds. All are begun, and then their findings are drawn in this order.
CHECKS: dict[tuple[str, ...], Callable[[_Job], Iterable[Finding]]] = {
    ("number",): lambda job: check_numbers(job.pairs),
    ("placeholder",): lambda job: check_placeholders(job.pairs),
    _TERMS: _terms,
    ("inconsistent",): _consistency,
}
PROBLEMS = tuple(problem for problems in CHECKS for problem in problems)


def check(
    store: Store,
    files: Iterable[PathLike] | PathLike,
    *,
    glossaries: Sequence[str] = (),
    memories: Sequence[str] = (),
    source: str | None = None,
    target: str | None = None,
    only: Sequence[str] = (),
    accept: Sequence[str] = (),
    encoding: str = "utf-8",
) -> list[Row]:
    """A row for each finding, in the files' order; `only` names the problems to look for.

    Findings that have been accepted as fine are left out. `accept` has the ids of more.
    """
    wanted = [choose("problem", name.lower(), {one: one for one in PROBLEMS}) for name in only] or PROBLEMS
    wants_terms, fine = not set(_TERMS).isdisjoint(wanted), set(map(str.lower, accept))
    inputs = sources(files, encoding, folders=True)
    with store.transaction():
        books, tags = _glossaries_and_languages(store, inputs, glossaries, source, target)
        langs = language_pair(*tags)
        if not books and set(wanted) <= set(_TERMS):
            raise lacking(store, "glossary", langs)
        pairs, untranslated = _pairs(inputs, tags)
        has_terms = books and wants_terms
        with helpers_for(pairs if has_terms else []) as helpers, progress("Checking", len(CHECKS)) as advance:
            job = _Job(store, pairs, books, chosen(store, "memory", memories, langs), helpers, [])
            begun = [find(job) if pairs and {*problems} & {*wanted} else () for problems, find in CHECKS.items()]
            for findings in begun:
                job.findings.extend([finding for finding in findings if finding.problem in wanted])
                advance(1)
        rows = finding_rows(pairs, sorted(job.findings, key=lambda finding: finding.problem not in _TERMS))
        if unknown := fine.difference(row["id"] for row in rows):
            raise NotFound(f"the files have no finding with the id {min(unknown)!r}; nothing was accepted", "accept")
        accept_findings(store, [row for row in rows if row["id"] in fine])
        quiet = accepted_ids(store)
    shown = [row for row in rows if row["id"] not in quiet]
    note(
        f"Checked {len(pairs):,} segments: {len(shown):,} findings. {untranslated:,} are untranslated."
        + f" Accepted as fine: {len(rows) - len(shown):,}." * (len(shown) < len(rows))
    )
    if wants_terms and not books:
        lacks = f"project {store.project!r} lists" if store.project else "there is"
        note(f"Terms were not checked: {lacks} no glossary to use for {'-'.join(langs)}.", "glossary")
    return shown


def _glossaries_and_languages(
    store: Store, inputs: Sequence[Source], names: Sequence[str], source: str | None, target: str | None
) -> tuple[list[Object], tuple[str, str]]:
    """The languages are those that are named; or else the project's or the glossaries', turned as the files say."""
    project = objects.current_project(store)
    usual = project or next(iter(chosen(store, "glossary", names)), None)

    def as_usual(lang: str | None) -> str | None:
        """A file may say nb where the glossary says no."""
        return next((own for own in (usual.langs if usual else ()) if lang and are_one_language(own, lang)), lang)

    stated = list(map(as_usual, languages_in(inputs)))
    own = language_code(source) if source else stated[0]
    others = [language_code(target)] if target else [lang for lang in stated if lang and lang != own]
    books = _glossaries(store, names, own, others)
    if not (usual := project or next(iter(books), None)):
        return books, _stated_languages(source or own, target, others)
    settings = usual.settings
    tags = settings.get("tags") or [settings["source"], settings["target"]]
    step = -1 if own == settings["target"] or others == [settings["source"]] else 1
    return books, (language_tag(source or tags[::step][0]), language_tag(target or tags[::step][1]))


def _stated_languages(source: str | None, target: str | None, others: Sequence[str]) -> tuple[str, str]:
    if len(others) != 1:
        raise BadInput("the files do not say which two languages to check; name them", "source", "target")
    if not source and others[0] == "en":
        raise BadInput("the files do not say what language their source is in; name it", "source")
    if not source:
        note("The files do not name their source language; taking it for English, as gettext does.", "source")
    return language_tag(source or "en"), language_tag(target or others[0])


def _glossaries(store: Store, names: Sequence[str], source: str | None, others: Sequence[str]) -> list[Object]:
    """Those for the files, which are from `source` into one of the `others`, as far as they say."""
    langs = [*filter(None, [source]), *(others if len(others) == 1 else ())]
    glossaries = chosen(store, "glossary", names, langs)
    if others and not names:
        fitting = [one for one in glossaries if one.langs <= {source, *others}]
        glossaries = fitting if fitting or source else glossaries
    if any(one.langs != glossaries[0].langs for one in glossaries):
        listed = ", ".join(one.name for one in glossaries)
        raise BadInput(
            f"the glossaries {listed} are for different languages; name those of the files", "source", "target"
        )
    return glossaries


def _pairs(inputs: Sequence[Source], tags: tuple[str, str]) -> tuple[list[Pair], int]:
    """The translated segments, and the number of the others."""
    numbers, pairs, untranslated = Counter[str](), list[Pair](), 0
    for segment in read_segments(inputs, tags):
        numbers[segment.file.name] += 1
        if segment.unusable == UNTRANSLATED or not segment.target.strip():
            untranslated += bool(segment.source.strip())
        else:
            sides = zip((segment.source, segment.target), tags, segment.codes, strict=True)
            source, target = (Side(text, tag, with_codes(seg) if seg else text) for text, tag, seg in sides)
            unit, file = segment.unit or Unit(()), segment.file.name
            pairs.append(Pair(len(pairs), source, target, unit.plural, file, numbers[file], segment.line, unit.name))
    if not numbers:
        raise BadInput(f"the files hold no {'-'.join(language_pair(*tags))} segments")
    return pairs, untranslated
