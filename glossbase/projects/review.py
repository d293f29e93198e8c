"""Deciding on a lexicon's proposals."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from glossbase import limits, progress
from glossbase.errors import BadInput, Busy, NotFound, choose
from glossbase.lang.tags import named_class
from glossbase.lang.text import fold
from glossbase.projects.glossary_edits import typed
from glossbase.projects.lexicon_copies import follow_decision
from glossbase.projects.lexicons import STATUSES, LexiconTerm, find_term, lexicon_pairs
from glossbase.projects.overruling import tell_what_overrules
from glossbase.store import objects, ownership
from glossbase.store.connection import Store
from glossbase.store.objects import Object

_TAKE = "DELETE FROM verdict WHERE (lexicon_id, source, key) = (%s, %s, %s) RETURNING status, target, note"
_PUT = (
    "INSERT INTO verdict (lexicon_id, source, key, source_text, target, status, note, pos)"
    " VALUES (%s, %s, %s, %s, %s, %s, %s, %s)"
)


@contextmanager
def _deciding(store: Store, name: str, source: str, inflected: bool = True) -> Iterator[tuple[Object, LexiconTerm]]:
    with store.transaction():
        lexicon = ownership.before_editing(store, objects.find(store, "lexicon", name))
        store.execute("SELECT pg_advisory_xact_lock(hashtext('review'), %s)", [lexicon.id])
        term = find_term(store, lexicon, "source", typed(source), inflected=inflected)
        if fold(term.text) != fold(typed(source)):
            progress.note(f"Taking {source!r} for the term {term.text!r}.", once=True)
        elif term.is_new and inflected:
            progress.note(f"The term {source!r} is new to {lexicon}.", once=True)
        yield lexicon, term
        follow_decision(store, lexicon, term)


def review(
    store: Store,
    name: str,
    source: str,
    targets: Sequence[str],
    status: str,
    *,
    note: str | None = None,
    expected: str | None = None,
    respell: bool = False,
    inflected: bool = True,
    pos: str | None = None,
    quietly: bool = False,
) -> None:
    """Decide on translations, whether or not they were proposed; what is accepted or forbidden is stored as typed.

    `rejected` only turns a guess down, and `forbidden` bans it. `dismissed` says that the source is no term, and needs
    no targets. `proposed`, or `open`, takes a decision back; without targets, the term's dismissal or else all its
    decisions. A `note` replaces the pair's. The source may be an `inflected` form of a term, which with `respell` is
    then spelt so. If a pair's status is not `expected`, `Busy` is raised. Unless `quietly`, a note says when a
    glossary goes before the decision.
    """
    status = choose("status", status, {name: name for name in STATUSES} | {"open": "proposed"})
    if not targets and status not in ("dismissed", "proposed"):
        raise BadInput("name the translation to decide on")
    note = note and typed(note, "a note", limits.NOTE_CHARS)
    with _deciding(store, name, source, inflected) as (lexicon, term):
        if respell or pos:
            term = replace(term, text=typed(source) if respell else term.text, pos=named_class(pos) or term.pos)
            query = "UPDATE verdict SET source_text = %s, pos = %s WHERE (lexicon_id, source) = (%s, %s)"
            store.execute(query, [term.text, term.pos, lexicon.id, term.key])
        stays_dismissed = status == "rejected" and expected != "dismissed"
        was_dismissed = not stays_dismissed and bool(store.rows(_TAKE, [lexicon.id, term.key, ""]))
        if status == "dismissed":
            store.execute(_PUT, [lexicon.id, term.key, "", term.text, "", status, note or None, term.pos])
            return
        if not targets and not was_dismissed and not expected:
            targets = [pair.target for pair in lexicon_pairs(store, lexicon, term.key) if pair.status != "proposed"]
            if not targets:
                raise NotFound(f"{lexicon} has no decision on {source!r}")
        is_as_typed = status in ("accepted", "forbidden")
        for text in map(typed, targets):
            target = find_term(store, lexicon, "target", text, inflected=not is_as_typed)
            if status == "rejected" and target.is_new and not quietly:
                progress.note(f"{text!r} was never proposed, and rejecting bans nothing.", command="lexicon forbid")
            [old] = store.rows(_TAKE, [lexicon.id, term.key, target.key]) or [{"status": "proposed", "note": None}]
            was = "dismissed" if was_dismissed else old["status"]
            if expected and was not in (expected, status):
                raise Busy(f"{term.text} → {text} was {was.replace('proposed', 'reset')} elsewhere meanwhile")
            remark = old["note"] if note is None else note or None
            if status != "proposed" or remark or pos or respell:
                if is_as_typed and ";" in text:
                    progress.note(f"{text!r} is stored as one translation; synonyms go one by one, or a row each.")
                spelling = text if is_as_typed else old.get("target", target.text)
                store.execute(_PUT, [lexicon.id, term.key, target.key, term.text, spelling, status, remark, term.pos])
        if is_as_typed and not quietly:
            decisions = [(term.text, typed(text), status == "forbidden") for text in targets]
            tell_what_overrules(store, lexicon, lexicon.settings["langs"][0], decisions)


def correct(store: Store, name: str, source: str, translation: str, *, instead_of: str | None = None) -> list[str]:
    """Accept a translation in place of another: by default of those accepted, or else of the first proposal.

    Returns what it has replaced, which is now rejected.
    """
    with _deciding(store, name, source) as (lexicon, term):
        pairs = lexicon_pairs(store, lexicon, term.key)
        accepted, proposed = ([p.target for p in pairs if p.status == status] for status in ("accepted", "proposed"))
        replaced = [instead_of] if instead_of else accepted or proposed[:1]
        if replaced:
            review(store, name, source, replaced, "rejected")
        review(store, name, source, [translation], "accepted")
    return [text for text in replaced if text != typed(translation)]
