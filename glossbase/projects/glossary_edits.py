"""Editing a glossary by hand, showing it, and its history."""

import unicodedata
from collections.abc import Sequence
from dataclasses import asdict, replace as with_fields

from glossbase import limits, progress
from glossbase.errors import BadInput, NotFound
from glossbase.formats.entries import Entry, Term
from glossbase.lang.codes import language_pair
from glossbase.lang.tags import named_class
from glossbase.lang.term_matching import ListedTerm
from glossbase.lang.text import fold
from glossbase.projects.glossary_loads import begin_glossary, check_same_languages, convert_dictionary, differences
from glossbase.projects.glossary_pairs import GlossaryPair, glossary_key, pairs_with, read_pairs, write_change
from glossbase.projects.overruling import tell_what_overrules
from glossbase.projects.resolver import chosen
from glossbase.store import listing, objects, ownership
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object

Langs = tuple[str | None, str | None]

_HISTORY = """
SELECT number AS change, made_at AS time, action, about,
       (SELECT count(*) FROM glossary_pair p WHERE p.glossary_id = c.glossary_id AND added_in = number) AS added,
       (SELECT count(*) FROM glossary_pair p WHERE p.glossary_id = c.glossary_id AND removed_in = number) AS removed,
       undone AND action <> 'undo' AS undone
FROM glossary_change c WHERE glossary_id = %s ORDER BY number
"""


def typed(text: str, what: str = "a term", most: int = limits.TERM_CHARS) -> str:
    """As it is stored: composed, and with single spaces."""
    text = unicodedata.normalize("NFC", " ".join(text.split()))
    if len(text) > most or not fold(text).strip() or "\0" in text:
        raise BadInput(f"{what} has 1 to {most:,} characters, and no NUL byte")
    return text


def for_editing(store: Store, name: str) -> Object:
    """Editors of one glossary take turns. Readers notice nothing."""
    objects.claim(store, "glossary", name, wait=True)
    return ownership.before_editing(store, objects.find(store, "glossary", name))


def glossary_to_edit(store: Store, name: str | None, source: str | None, target: str | None) -> Object:
    """One that is missing is begun, and a dictionary of that name becomes it. Without a name, it is the user's own."""
    has_languages = store.project or (source and target)
    if not name:
        if not has_languages:
            raise BadInput("name the glossary, or its languages", "source", "target")
        return _own_glossary(store, ownership.language_tags(store, source, target))
    objects.claim(store, "glossary", name, wait=True)
    if objects.lookup(store, "dictionary", name):
        convert_dictionary(store, ownership.take_over(store, objects.find(store, "dictionary", name)))
    elif has_languages and not objects.lookup(store, "glossary", name):
        tags = ownership.language_tags(store, source, target)
        others = ", ".join(one.name for one in chosen(store, "glossary", langs=language_pair(*tags)))
        begun = begin_glossary(store, name, tags)
        progress.note(f"Began {begun}{others and ', beside ' + others}.")
        if not store.project:
            listing.add(store, None, "glossary", begun.id, first=True)
    return for_editing(store, name)


def _own_glossary(store: Store, tags: tuple[str, str]) -> Object:
    """The project's first own one, or one for these languages. From now on it goes first."""
    name, project_id = f"my-glossary.{'-'.join(sorted(language_pair(*tags)))}", None
    if project := objects.current_project(store):
        own = (one.name for one in chosen(store, "glossary") if one.project_id == project.id)
        name, project_id = next(own, f"{project.name[:80]}.glossary"), project.id
    glossary = glossary_to_edit(store, name, *tags)
    if listing.listed(store, project_id, "glossary")[:1] != [glossary.id]:
        listing.add(store, project_id, "glossary", glossary.id, first=True)
    return glossary


def add_to_glossary(
    store: Store,
    glossary: str | None,
    langs: Langs | None,
    source: str,
    target: str,
    *,
    forbidden: bool = False,
    pos: str | None = None,
    case_sensitive: bool | None = None,
    note: str | None = None,
    replace: bool = False,
) -> list[Row]:
    """Make a pair its term's preferred one, or forbid it. Returns what has changed.

    `langs` are those of `source` and `target`; by default the glossary's, or the project's. A glossary that is missing
    is begun and listed; without a name, the user's own is meant. With `replace`, the term's other translations go.
    """
    entry = Entry(
        (Term(typed(source)),), (Term(typed(target), "forbidden" if forbidden else "preferred"),), named_class(pos)
    )
    with store.transaction():
        book = glossary_to_edit(store, glossary, *(langs := langs or (None, None)))
        lang = _term_language(store, book, *langs)
        pairs = _turned(pairs_with(store, book, lang, [entry.sources[0].text]), book, lang)
        rivals = _of_term(pairs, ListedTerm(entry.sources[0].text, entry.pos, bool(case_sensitive)))
        if not entry.pos:
            rivals = _of_one_class(rivals, entry.targets[0].text, min(book.langs - {lang}), replace)
        twins = _with_target(rivals, entry.targets[0].text, min(book.langs - {lang}))
        new = _edited(
            twins[0] if twins else None, entry, case_sensitive, note and typed(note, "a note", limits.NOTE_CHARS)
        )
        new = with_fields(new, concept=next((pair.concept for pair in (*twins, *rivals)), 0))
        others = [pair for pair in rivals if pair not in twins and not pair.is_forbidden and not forbidden]
        outgoing = others if replace else [pair for pair in others if pair.target.status == "preferred"]
        demoted = [] if replace else [_with_status(pair, "admitted") for pair in outgoing]
        removed, added = [*twins, *outgoing], [new, *demoted]
        about = f"{new.source.text} → {new.target.text}"
        there = _turned(removed, book, lang), _turned(added, book, lang)
        write_change(store, book, "forbid" if forbidden else "add", about, *there)
        tell_what_overrules(store, book, lang, [(new.source.text, new.target.text, forbidden)])
    if others and not replace:
        progress.note(f"Still allowed, after it: {', '.join(pair.target.text for pair in others)}.", "replace")
    return [asdict(difference) for difference in differences(removed, added)]


def _turned(pairs: list[GlossaryPair], glossary: Object, lang: str) -> list[GlossaryPair]:
    """From the glossary's direction to that of `lang`, or back."""
    is_turned = lang != glossary.settings["source"]
    return [with_fields(pair, entry=pair.entry.reversed()) if is_turned else pair for pair in pairs]


def _of_term(pairs: Sequence[GlossaryPair], term: ListedTerm) -> list[GlossaryPair]:
    """The verb is another term than the noun, US than us, and "to drain" than "drain" if the glossary has both."""
    fitting = [
        pair
        for pair in pairs
        if (not term.pos or pair.entry.pos in (None, term.pos))
        and (
            pair.source.text == term.text
            or not (term.is_cased or ListedTerm(pair.source.text, None, bool(pair.source.case)).is_cased)
        )
    ]
    return [pair for pair in fitting if fold(pair.source.text) == fold(term.text)] or fitting


def _of_one_class(pairs: list[GlossaryPair], target: str, lang: str, replace: bool) -> list[GlossaryPair]:
    """Where no part of speech is given: the one that has this translation. Only one may lose its pairs."""
    twins = [pair for pair in pairs if pair.target.text == target] or _with_target(pairs, target, lang)
    telling = pairs if replace and not any(pair.entry.pos for pair in twins) else twins
    classes = {pair.entry.pos.lower() for pair in telling if pair.entry.pos}
    if len(classes) > 1:
        raise BadInput(f"{pairs[0].source.text!r} is listed as {' and as '.join(sorted(classes))}; say which", "pos")
    return [pair for pair in pairs if not classes or not pair.entry.pos or pair.entry.pos.lower() in classes]


def _with_target(pairs: Sequence[GlossaryPair], target: str, lang: str) -> list[GlossaryPair]:
    return [pair for pair in pairs if glossary_key(pair.target.text, lang) == glossary_key(target, lang)]


def _with_status(pair: GlossaryPair, status: str) -> GlossaryPair:
    return with_fields(pair, entry=pair.entry._replace(targets=(pair.target._replace(status=status),)))


def _edited(old: GlossaryPair | None, entry: Entry, case_sensitive: bool | None, note: str | None) -> GlossaryPair:
    """What is not said stays as it was. A row of a table gives its status to both terms, so the source's goes."""
    was = old or GlossaryPair(entry)
    case = was.source.case if case_sensitive is None else "sensitive" * case_sensitive
    status = "" if was.source.status == was.target.status else was.source.status
    source = was.source._replace(text=entry.sources[0].text, status=status, case=case)
    target = was.target._replace(text=entry.targets[0].text, status=entry.targets[0].status, case=case)
    edited = was.entry._replace(sources=(source,), targets=(target,), pos=entry.pos or was.entry.pos)
    return GlossaryPair(edited if note is None else edited._replace(note=note), by_hand=True)


def remove_from_glossary(
    store: Store,
    glossary: str,
    source: str,
    target: str | None = None,
    *,
    lang: str | None = None,
    pos: str | None = None,
) -> list[Row]:
    """Remove a term, or one of its translations. `lang` is the term's language; by default the project's source."""
    with store.transaction():
        book = for_editing(store, glossary)
        lang = _term_language(store, book, lang)
        pairs = _turned(pairs_with(store, book, lang, [typed(source)]), book, lang)
        of_class = [pair for pair in pairs if not pos or pair.entry.pos == named_class(pos)]
        removed = _of_term(of_class, ListedTerm(typed(source)))
        if target:
            removed = _with_target(removed, typed(target), min(book.langs - {lang}))
        about = f"{source} → {target}" if target else source
        if not removed:
            has = f"; it has {', '.join(' → '.join(pair.identity[:2]) for pair in pairs)}" if pairs else ""
            if not pairs and pairs_with(store, book, other := min(book.langs - {lang}), [typed(source)]):
                raise NotFound(f"{book} has {source!r} only as a term in {other}", f"source={other}")
            raise NotFound(f"{book} has no entry {about!r}{has}")
        write_change(store, book, "remove", about, _turned(removed, book, lang), [])
        tell_what_overrules(store, book, lang, [(typed(source), "", False)], is_gone=True)
    return [asdict(difference) for difference in differences(removed, [])]


def _term_language(store: Store, glossary: Object, source: str | None, target: str | None = None) -> str:
    project = objects.current_project(store)
    langs = language_pair(*ownership.language_tags(store, source, target, project or glossary))
    check_same_languages(glossary, langs)
    return langs[0]


def show_glossary(
    store: Store, glossary: str, term: str | None = None, *, limit: int = 0, offset: int = 0
) -> list[Row]:
    """Its pairs, by their source; or those with one term, in either language."""
    with store.transaction():
        book = objects.find(store, "glossary", glossary)
        rows = store.rows(
            "SELECT source, target, status, pos, case_sensitive, note, definition, by_hand, decided_at"
            " FROM glossary_entry WHERE glossary = %(name)s"
            " AND (%(term)s::text IS NULL OR fold(%(term)s) IN (fold(source), fold(target)))"
            " ORDER BY fold(source), status IS NOT DISTINCT FROM 'forbidden', status IS DISTINCT FROM 'preferred',"
            " concept, place LIMIT %(limit)s OFFSET %(offset)s",
            {"name": glossary, "term": term and typed(term), "limit": limit or None, "offset": offset},
        )
    if term and not rows and not offset:
        raise NotFound(f"{book} has no entry {term!r}")
    return rows


def glossary_history(store: Store, glossary: str, change: int | None = None) -> list[Row]:
    """Every change, the oldest first; or what one of them did to each pair."""
    with store.transaction():
        book = objects.find(store, "glossary", glossary)
        changes = store.rows(_HISTORY, [book.id])
        if change is None:
            return changes
        if not 0 < change <= len(changes):
            raise NotFound(f"{book} has no change {change}; it has {len(changes):,}")
        return [asdict(difference) for difference in differences(*_pairs_of_change(store, book, change))]


def _pairs_of_change(store: Store, glossary: Object, number: int) -> tuple[list[GlossaryPair], list[GlossaryPair]]:
    return read_pairs(store, glossary, "removed_in = %s", number), read_pairs(store, glossary, "added_in = %s", number)


def undo_glossary(store: Store, glossary: str) -> list[Row]:
    """Take back the latest change that still stands; again, the one before it. Returns what that changes."""
    with store.transaction():
        book = for_editing(store, glossary)
        latest = store.rows(
            "UPDATE glossary_change SET undone = true WHERE glossary_id = %(id)s AND number = ("
            " SELECT max(number) FROM glossary_change WHERE glossary_id = %(id)s AND NOT undone"
            " AND action <> 'convert') RETURNING number, action, about",
            {"id": book.id},
        )
        if not latest:
            raise NotFound(f"{book} has no change to undo")
        returning, going = _pairs_of_change(store, book, latest[0]["number"])
        about = "change {number}: {action} {about}".format(**latest[0])
        write_change(store, book, "undo", about, going, returning)
    progress.note(f"Undid {about}.")
    return [asdict(difference) for difference in differences(going, returning)]
