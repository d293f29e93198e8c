"""Review in bulk: a lexicon as a spreadsheet, and the edited spreadsheet as decisions."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from glossbase.errors import Busy
from glossbase.formats.entries import known_status
from glossbase.formats.sources import PathLike, Source, sources
from glossbase.formats.tables import WORKBOOKS, read_separated, read_workbook
from glossbase.lang.text import fold
from glossbase.progress import note
from glossbase.query.terms.decisions import review
from glossbase.query.terms.lexicon_entries import find_term
from glossbase.store import objects
from glossbase.store.connection import Row, Store

_EXPORTED = "as exported"
_SHORT = {
    "accepted": "a accept y yes j ja oui + ✓ ✔ 1 true good correct corrected added",
    "rejected": "r reject n no nein non - ✗ ✘ 0 false bad wrong",
    "proposed": "? open reset",
}
_DECISIONS = {word: status for status, words in _SHORT.items() for word in words.split()}
_KNOWN = {"preferred": "accepted", "admitted": "accepted", "forbidden": "rejected", "unreviewed": "proposed"}


class _State(NamedTuple):
    source: str
    target: str
    status: str
    note: str


def review_sheet(langs: Sequence[str], rows: list[Row], untranslated: list[Row]) -> Iterator[list[Any]]:
    """The last column keeps each row as it was, so that `import_review` sees what has been changed."""
    yield [*langs, "status", "decision", "note", "rank", "score", "frequency", "why", _EXPORTED]
    for row in rows:
        state = _State(row["source"], row["target"], row["status"], " ".join((row["note"] or "").split()))
        about = row["rank"], row["score"] and round(row["score"], 3), row["source_frequency"]
        why = ", ".join(filter(None, (row["reason"], "doubtful" * row["doubtful"])))
        yield [*state[:3], "", state.note, *about, why, json.dumps(state, ensure_ascii=False)]
    for row in untranslated:
        yield [row["source"], "", "", "", "", None, None, row["frequency"], "no translation", ""]


def _decision(source: Source, line: int, word: str) -> str | None:
    found = _DECISIONS.get(fold(word)) or _KNOWN.get(known_status(word) or "")
    if word and not found:
        raise source.error(line, f"the decision {word[:40]!r} is unknown; write accepted, rejected or proposed")
    return found


def _edits(source: Source, langs: Sequence[str]) -> Iterator[tuple[int, _State, _State | None]]:
    """Each row's line, what it says now, and what it said when it was exported."""
    sheets = (
        read_workbook(source).values() if source.suffix in WORKBOOKS else [read_separated(source, source.lines())[0]]
    )
    headers = [
        (rows[at + 1 :], list(map(fold, cells)))
        for rows in sheets
        for at, (_, cells) in enumerate(rows[:20])
        if set(langs) <= set(map(fold, cells))
    ]
    if not headers:
        raise source.error(
            None, f"has no header with the columns {langs[0]} and {langs[1]}; is it from `lexicon export`?"
        )
    for rows, header in headers:
        for line, cells in rows:
            row = dict.fromkeys((*langs, "status", "decision", "note", _EXPORTED), "") | dict(
                zip(header, cells, strict=False)
            )
            try:
                old = _State(*json.loads(row[_EXPORTED])) if row[_EXPORTED] else None
            except (ValueError, TypeError):
                raise source.error(line, f"the column `{_EXPORTED}` has been changed; empty that cell") from None
            said, status = _decision(source, line, row["decision"]), _decision(source, line, row["status"])
            pair = row[langs[0]], row[langs[1]]
            if not all(pair):
                if old or said or row["note"] or pair[1]:
                    raise source.error(line, "lacks a term; to turn a pair down, keep it and write rejected")
                continue
            typed = pair != old[:2] if old else not status or _EXPORTED in header
            changed = status if not old or status != old.status else None
            decided = (
                said or (changed if changed != "proposed" or not typed else None) or ("accepted" if typed else status)
            )
            yield (
                line,
                _State(*pair, decided or "proposed", row["note"] if "note" in header or not old else old.note),
                old,
            )


def import_review(
    store: Store, name: str, file: PathLike, *, overwrite: bool = False, encoding: str = "utf-8"
) -> list[Row]:
    """Store what has been changed in an exported spreadsheet: all of it, or nothing. Returns the changes."""
    [source], changes = sources(file, encoding), []
    with store.transaction():
        lexicon = objects.find(store, "lexicon", name)
        edits = list(_edits(source, lexicon.settings["langs"]))
        present = {(fold(new.source), fold(new.target)) for _, new, _ in edits}
        decided: dict[tuple[str, ...], str] = {}

        def apply(line: int, state: _State, expected: str, change: str, **more: Any) -> None:
            keys = tuple(
                find_term(store, lexicon, *side)[0] for side in (("source", state.source), ("target", state.target))
            )
            if decided.setdefault(keys, state.status) != state.status:
                raise source.error(line, f"{state.source} → {state.target} has another decision in an earlier row")
            try:
                review(
                    store,
                    name,
                    state.source,
                    [state.target],
                    state.status,
                    expected=None if overwrite else expected,
                    **more,
                )
            except Busy as error:
                raise source.error(line, f"{error}; nothing was loaded. --overwrite lets the file win") from None
            changes.append({"row": line, "source": state.source, "target": state.target, "change": change})

        for line, new, old in edits:
            same_pair = old is not None and new[:2] == old[:2]
            if new == old or (not old and new[2:] == ("proposed", "")):
                continue
            if old and same_pair and new.status == old.status:
                query = "SELECT status FROM lexicon_entry WHERE (lexicon, source, target) = (%s, %s, %s)"
                new = new._replace(status=store.value(query, [name, *new[:2]]) or "proposed")
                apply(line, new, new.status, "noted", note=new.note)
                continue
            corrected = old is not None and not same_pair and new.source == old.source
            corrected &= old is not None and (fold(old.source), fold(old.target)) not in present
            if (
                old
                and corrected
                and find_term(store, lexicon, "target", old.target) != find_term(store, lexicon, "target", new.target)
            ):
                apply(line, old._replace(status="rejected"), old.status, "rejected")
            change = new.status if same_pair or new.status != "accepted" else "corrected" if corrected else "added"
            remark = new.note if not old or new.note != old.note or not same_pair else None
            apply(
                line,
                new,
                old.status if old and same_pair else "proposed",
                change,
                note=remark or (remark if old else None),
                respell=not same_pair,
            )
    counts = Counter(change["change"] for change in changes)
    note(
        f"Of {len(edits):,} rows: " + (", ".join(f"{n:,} {what}" for what, n in counts.items()) or "none changed") + "."
    )
    return changes
