"""Review in bulk: a lexicon as a spreadsheet, and the edited spreadsheet as decisions."""

import json
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from glossbase.errors import BadInput, Busy
from glossbase.formats.entries import known_status
from glossbase.formats.sources import PathLike, Source, sources
from glossbase.formats.tables import WORKBOOKS, Rows, read_separated, read_workbook
from glossbase.formats.xmlfile import writable
from glossbase.lang.text import fold
from glossbase.progress import note
from glossbase.projects.lexicons import LexiconPair, find_term, lexicon_pairs, settled
from glossbase.projects.overruling import tell_what_overrules
from glossbase.projects.review import review
from glossbase.query.terms.lexicon_entries import doubt_below, source_sentences
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object

_EXPORTED = "as exported"
_WORDS = {
    "accepted": "a accept y yes j ja oui + ✓ ✔ 1 true good correct corrected added",
    "rejected": "r reject rejected abgelehnt n no nein non - ✗ ✘ 0 false bad wrong",
    "forbidden": "f forbid",
    "dismissed": "d dismiss dismissed noterm notaterm nonterm keinterminus",
    "proposed": "? open reset",
}
_DECISIONS = {word: status for status, words in _WORDS.items() for word in words.split()}
_KNOWN = {"preferred": "accepted", "admitted": "accepted", "forbidden": "forbidden", "unreviewed": "proposed"}


class _State(NamedTuple):
    source: str
    target: str
    status: str
    note: str
    pos: str = ""


class _Edit(NamedTuple):
    line: int
    now: _State
    exported: _State | None  # None for a row that the user has added
    project: str | None  # whose lexicon it was exported from
    accepted: list[str] | None  # its term's accepted translations at the time


# A pair's new state, the status that it should have now, and a word for the change.
_Step = tuple[_State, str | None, str]


def _state(pair: LexiconPair) -> _State:
    return _State(pair.source, pair.target, pair.status, pair.note or "", (pair.pos or "").lower())


def review_sheet(store: Store, lexicon: Object, top: int) -> Iterator[list[Any]]:
    """The last column keeps each row as it was, and its project, so that `import_review` sees what has been changed."""
    pairs, terms = lexicon_pairs(store, lexicon), source_sentences(store, lexicon)
    owner = objects.project_of(store, lexicon)
    done = {pair.source_key for pair in pairs if pair.status == "accepted" or (pair.score or 0) >= doubt_below(lexicon)}
    accepted = defaultdict[str, list[str]](list)
    for pair in pairs:
        accepted[pair.source_key] += [pair.target] * (pair.status == "accepted")
    yield [
        *lexicon.settings["langs"],
        "status",
        "decision",
        "note",
        "rank",
        "score",
        "frequency",
        "why",
        "pos",
        "sentence",
        _EXPORTED,
    ]

    def row(state: _State, about: Sequence[Any], key: str) -> list[Any]:
        sentence = terms[key].sentence if key in terms else None
        exported = json.dumps([*state, owner and owner.name, accepted[key]]).replace("  ", " \\u0020")
        return [*state[:3], "", state.note, *about, state.pos, sentence, exported]

    for pair in settled(pairs, top, with_noted=True):
        state = _state(pair)
        why = ", ".join(filter(None, (pair.reason, "doubtful" * (pair.source_key not in done))))
        yield row(state, (pair.rank, pair.score and round(pair.score, 3), pair.source_frequency, why), pair.source_key)
    answered = {pair.source_key for pair in pairs if pair.status not in ("rejected", "forbidden")}
    for key, term in terms.items():
        if key not in answered:
            yield row(
                _State(term.text, "", "", "", (term.pos or "").lower()),
                (None, None, term.frequency, "no translation"),
                key,
            )


def _as_cell(text: str) -> str:
    """What is left of a text after a spreadsheet has held it."""
    return unicodedata.normalize("NFC", " ".join(writable(text).replace("\ufeff", "").split())).lstrip("'")


def _decision(source: Source, line: int, word: str) -> str | None:
    status = _DECISIONS.get(fold(word).replace(" ", "")) or _KNOWN.get(known_status(word) or "")
    if word and not status:
        raise source.error(line, f"the decision {word[:40]!r} is unknown; write yes, no, forbid, dismiss or reset")
    return status


def _tables(source: Source, langs: Sequence[str]) -> list[tuple[list[str], Rows]]:
    """Each sheet's header and rows."""
    sheets = (
        read_workbook(source).values() if source.suffix in WORKBOOKS else [read_separated(source, source.lines())[0]]
    )
    tables = [
        (list(map(fold, cells)), rows[at + 1 :])
        for rows in sheets
        for at, (_, cells) in enumerate(rows[:20])
        if set(langs) <= set(map(fold, cells))
    ]
    if not tables:
        raise source.error(
            None, f"has no header with the columns {langs[0]} and {langs[1]}; is it an exported lexicon?"
        )
    return tables


def _edit(source: Source, line: int, row: dict[str, str], langs: Sequence[str]) -> _Edit:
    try:
        exported = list(json.loads(row.get(_EXPORTED) or "[]"))
        old = _State(*exported[:5]) if exported else None
        project, accepted = [*exported[5:], None, None][:2]
        accepted = accepted and list(accepted)
        before = old or _State("", "", "", "")
        # A cell that says what it said stands for the very text that was exported.
        cells = (row.get(name, was) for name, was in zip((*langs, "status", "note", "pos"), before, strict=True))
        now = _State(
            *(was if _as_cell(cell) == _as_cell(was) else cell for cell, was in zip(cells, before, strict=True))
        )
    except (ValueError, TypeError):
        raise source.error(line, f"the column `{_EXPORTED}` has been changed; empty that cell") from None
    said, status = _decision(source, line, row.get("decision", "")), _decision(source, line, now.status)
    is_typed = bool(now.target) and (now[:2] != old[:2] if old else not status or _EXPORTED in row)
    is_changed = status and status != before.status and not (is_typed and status == "proposed")
    decided = said or (status if is_changed else "accepted" if is_typed else status) or before.status
    now = now._replace(status=decided)
    if now != before and not (now.source and (now.target or decided in ("dismissed", "proposed", ""))):
        raise source.error(line, "lacks a term; to turn a pair down, keep it and write no")
    if before.target and not now.target and decided != "dismissed":
        raise source.error(line, "lacks its translation; to turn that down, keep it and write no")
    return _Edit(line, now, old, project, accepted)


def import_review(
    store: Store, name: str, file: PathLike, *, overwrite: bool = False, encoding: str = "utf-8"
) -> list[Row]:
    """Store what has been changed in an exported spreadsheet: all of it, or nothing. Returns the changes."""
    [source], changes, decisions = sources(file, encoding), [], []
    with store.transaction():
        lexicon = objects.find(store, "lexicon", name)
        langs = lexicon.settings["langs"]
        edits = [
            _edit(source, line, dict.fromkeys(header, "") | dict(zip(header, cells, strict=False)), langs)
            for header, rows in _tables(source, langs)
            for line, cells in rows
        ]
        owner = objects.project_of(store, lexicon)
        for other in {edit.project for edit in edits} - {None, owner and owner.name}:
            raise source.error(None, f"was exported for project {other!r}, and {lexicon} is not that project's")
        present, decided = {edit.now[:2] for edit in edits}, dict[tuple[str, ...], str]()
        agreed = {edit.now[:2] for edit in edits if edit.now.status == "accepted"}
        stored = defaultdict[str, list[_State]](list)
        for pair in lexicon_pairs(store, lexicon):
            stored[pair.source].append(_state(pair))
        for edit in edits:
            if (
                edit.exported
                and edit.now.status == "rejected"
                and edit.exported[:2] not in present
                and edit.exported.target
            ):
                raise source.error(
                    edit.line, "is both typed over and turned down; to correct it, leave the decision empty"
                )
            for state, expected, change in chain(_rivals(edit, stored, agreed), _steps(store, lexicon, edit, present)):
                if (
                    change != "replaced"
                    and decided.setdefault(tuple(map(fold, state[:2])), state.status) != state.status
                ):
                    raise source.error(
                        edit.line, f"{state.source} → {state.target} has another decision in an earlier row"
                    )
                if state in stored[state.source]:
                    continue
                try:
                    _apply(store, name, state, edit.exported, None if overwrite else expected)
                except Busy as error:
                    raise source.error(
                        edit.line, f"{error}; nothing was loaded, unless the file may win", "overwrite"
                    ) from None
                except BadInput as error:
                    raise source.error(edit.line, str(error)) from None
                changes.append({"row": edit.line, "source": state.source, "target": state.target, "change": change})
                if state.status in ("accepted", "forbidden"):
                    decisions.append((state.source, state.target, state.status == "forbidden"))
        tell_what_overrules(store, lexicon, langs[0], decisions)
    counts = Counter(change["change"] for change in changes)
    note(f"Of {len(edits):,} rows: {', '.join(f'{n:,} {what}' for what, n in counts.items()) or 'none changed'}.")
    return changes


def _rivals(edit: _Edit, stored: Mapping[str, list[_State]], agreed: set[tuple[str, str]]) -> Iterator[_Step]:
    """A correction replaces those made elsewhere since the export, unless the sheet has `agreed` with them."""
    now, old = edit.now, edit.exported
    if old and edit.accepted is not None and now.status == "accepted" and now.target != old.target:
        for state in stored.get(old.source, ()):
            if state.status == "accepted" and state.target not in edit.accepted and state[:2] not in agreed:
                yield state._replace(status="rejected"), "proposed", "replaced"


def _steps(store: Store, lexicon: Object, edit: _Edit, present: set[tuple[str, str]]) -> Iterator[_Step]:
    """What a row asks for."""
    now, old = edit.now, edit.exported
    if now == old or (not now.target and now.status != "dismissed" and not (old and old.status == "dismissed")):
        return
    if not old or not old.target:
        if now[2:4] != ("proposed", "") or not now.target:
            yield now, "proposed", "added" if now.status == "accepted" else now.status
    elif now[:3] == old[:3]:  # its status may have moved on since
        pairs = lexicon_pairs(store, lexicon, find_term(store, lexicon, "source", now.source).key)
        yield now._replace(status=next((p.status for p in pairs if p.target == now.target), "proposed")), None, "noted"
    elif now[:2] == old[:2] or now.status == "dismissed":
        yield now, old.status, now.status
    else:
        is_correction = old[:2] not in present and old.status in ("proposed", "accepted") and now.status == "accepted"
        if is_correction:
            yield old._replace(status="rejected"), old.status, "replaced"
        is_respelt = tuple(map(fold, now[:2])) == tuple(map(fold, old[:2])) or now.target == old.target
        word = "corrected" if is_correction else "added" if now.status == "accepted" else now.status
        yield now, None if is_respelt else "proposed", word


def _apply(store: Store, name: str, state: _State, old: _State | None, expected: str | None) -> None:
    was = old or _State("", "", "", "")
    review(
        store,
        name,
        state.source,
        [state.target] if state.target else [],
        state.status or "proposed",
        expected=expected,
        note=state.note if state.note != was.note or (state.note and state[:2] != was[:2]) else None,
        respell=state.source != was.source,
        inflected=bool(old),
        pos=state.pos if state.pos != was.pos or state.source != was.source else None,
        quietly=True,
    )
