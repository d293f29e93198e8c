"""Word lists and glossaries, as people, spreadsheets and translation tools save them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from glossbase.errors import BadInput
from glossbase.formats.alternatives import alternatives
from glossbase.formats.annotations import split_outside_notes
from glossbase.formats.columns import OWN_ID, OtherLanguages, Table, from_cells, from_header, from_option
from glossbase.formats.entries import GENDERS, TERM_LISTS, Entry, Term, parse_weight, status_of, strictest
from glossbase.formats.own_table import own_entries
from glossbase.formats.sources import Lines, Source, peek
from glossbase.formats.tables import TITLE_ROWS, Rows, read_separated, read_workbook
from glossbase.formats.variants import wanted_pair
from glossbase.lang import language
from glossbase.lang.codes import language_pair, language_tag, primary_language
from glossbase.lang.tags import word_class
from glossbase.lang.text import fold
from glossbase.progress import note

_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")  # thousands, or three decimals
_TRAILING = re.compile(r"\s+(?:\(([^()]+)\)|\[([^\[\]]+)\]|\{([^{}]+)\})$")
_YES = ("true", "yes", "y", "x", "1", "ja", "wahr")
_NO = ("", "false", "no", "n", "0", "nein", "falsch", "-")
_SYNONYM_WORDS = 6  # a longer part of a cell is a clause, and no synonym

Cells = dict[tuple[str, int | None], list[str]]


def read_wordlist(source: Source, lines: Lines, tags: tuple[str, str]) -> Iterator[Entry]:
    start, lines = peek(lines, 20)
    # PyGlossary's tab files declare their languages.
    declared = dict(line[2:].split("\t")[:2] for line in start if re.match("##(source|target)Lang\t", line))
    order = tuple(
        primary_language(declared.get(key, tag)) for key, tag in zip(("sourceLang", "targetLang"), tags, strict=True)
    )
    if len(declared) == 2 and set(order) != set(language_pair(*tags)):
        raise source.error(None, f"holds {'-'.join(order)}, not {'-'.join(tags)}")
    if len(declared) == 2 and not source.columns:
        source = replace(source, columns=",".join(order))
    rows, separator = read_separated(source, lines)
    if rows:
        yield from _entries(source, _headed(source, rows, tags) or _headless(source, rows, tags, separator), tags)


def read_sheets(source: Source, _lines: Lines, tags: tuple[str, str]) -> Iterator[Entry]:
    """The sheets whose header names the languages; failing those, the only one that has two columns."""
    sheets = {name: rows for name, rows in read_workbook(source).items() if rows}
    places = {name: replace(source, path=Path(f"{source}, sheet {name}"), label=f"sheet {name}") for name in sheets}
    tables, refusals = {}, []
    for name, rows in sheets.items():
        try:
            if table := _headed(places[name], rows, tags):
                tables[name] = table
        except OtherLanguages as refusal:
            refusals.append(refusal)
    if refusals and (source.sheets or not tables):
        raise refusals[0]
    wide = [
        name for name, rows in sheets.items() if name not in tables and any(sum(map(bool, row)) > 1 for _, row in rows)
    ]
    if not tables and not source.sheets and len(wide) > 1:
        raise source.error(None, f"no sheet's header names the languages; choose among {', '.join(wide)}", "sheet")
    if source.sheets or not tables:
        tables |= {name: _headless(places[name], sheets[name], tags, "") for name in wide}
    for name in sheets:
        if name in tables:
            yield from _entries(places[name], tables[name], tags, decimal_marks=".")
        else:
            source.skips.add("a sheet whose header does not name the languages; naming the sheet adds it", name)


def _after_title(source: Source, rows: Rows, start: int) -> Rows:
    for number, _ in rows[:start]:
        source.skip(number, "a title")
    return rows[start:]


def _headed(source: Source, rows: Rows, tags: tuple[str, str]) -> Table | None:
    for index, (number, row) in enumerate(rows[:TITLE_ROWS]):
        if sum(map(bool, row)) < 2:
            continue
        try:
            columns = from_header(source, number, row, rows[index + 1 : index + 201], tags)
        except BadInput:
            if not source.columns:
                raise
            columns = from_option(source, tags)
        if columns:
            body = [line for line in _after_title(source, rows, index)[1:] if line[1] != row]
            return Table(from_option(source, tags) if source.columns else columns, body, row)
        # Above a header may stand a title or a few facts, but not row after row of entries.
        if index >= 3 and len(row) >= len(rows[-1][1]) == sum(map(bool, row)):
            break
    return None


def _headless(source: Source, rows: Rows, tags: tuple[str, str], separator: str) -> Table:
    start = next((index for index, (_, row) in enumerate(rows[:TITLE_ROWS]) if sum(map(bool, row)) > 1), 0)
    rows = _after_title(source, rows, start)
    return Table(from_option(source, tags) if source.columns else from_cells(source, rows, separator), rows, None)


def _describe(source: Source, table: Table, tags: tuple[str, str]) -> None:
    parts = []
    for index, column in enumerate(table.columns):
        heading = (table.header or [])[index : index + 1]
        side = (
            ""
            if column.side is None
            else f"{('source', 'target')[column.side] if column.role == 'language' else tags[column.side]} "
        )
        if column.role or any(heading):
            parts.append(
                f"{index + 1}{''.join(f' ({text})' for text in heading)}: "
                f"{side + column.role if column.role else 'not read'}"
            )
    note(f"{source}: columns {', '.join(parts)}.", "columns")


def _entries(source: Source, table: Table, tags: tuple[str, str], decimal_marks: str = "") -> Iterator[Entry]:
    _describe(source, table, tags)
    rows = list(_labelled(source, table, tags))
    _check_weights(source, [(number, text) for number, cells in rows for text in cells["weight", None]], decimal_marks)
    if table.header and table.header[0] == OWN_ID:
        return own_entries(source, table)
    return filter(None, (_entry(source, number, cells, tags) for number, cells in rows))


def _labelled(source: Source, table: Table, tags: tuple[str, str]) -> Iterator[tuple[int, Cells]]:
    """Each row's cells by role and side, in the wanted direction."""
    wanted = wanted_pair(source, tags)
    for number, row in table.rows:
        if table.header and any(row[len(table.header) :]):
            raise source.error(number, "has more cells than the header; put terms that hold the separator in quotes")
        cells: Cells = defaultdict(list)
        for column, text in zip(table.columns, row, strict=False):
            role = ("pos" if word_class(text) else "weight") if column.role == "pos or weight" else column.role
            if text:
                cells[role, None if role in ("pos", "weight", "definition") else column.side].append(text)
        if cells["language", 0] or cells["language", 1]:
            stated = [language_tag(next(iter(cells["language", side]), tags[side])) for side in (0, 1)]
            backwards = primary_language(stated[0]) == wanted[1].lang
            if sum(want.fits(tag) for want, tag in zip(wanted, stated[:: -1 if backwards else 1], strict=True)) < 2:
                source.skip(number, "other languages")
                continue
            if backwards:
                cells = defaultdict(
                    list, {(role, side if side is None else 1 - side): texts for (role, side), texts in cells.items()}
                )
        yield number, cells
    for want in wanted:
        want.check()


def _check_weights(source: Source, weights: list[tuple[int, str]], decimal_marks: str) -> None:
    """A weight such as 1,200 has decimals if another weight shows that, and is harmless if all weights are like it."""
    grouped = [_GROUPED.fullmatch(text) for _, text in weights]
    decimal = set(decimal_marks).union(*(text for (_, text), match in zip(weights, grouped, strict=True) if not match))
    mixed = len({match and match[1] for match in grouped}) > 1
    for (number, text), match in zip(weights, grouped, strict=True):
        if match and mixed and match[1] not in decimal:
            raise source.error(number, f"the weight {text} is ambiguous; write {text.replace(match[1], '')} or {text}0")


def _term(text: str, lang: str) -> Term:
    """Brackets at the end hold a gender, an abbreviation, a label or a gloss."""
    term = Term(text)
    while match := _TRAILING.search(term.text):
        inner, term = (match[1] or match[2] or match[3]).strip(), term._replace(text=term.text[: match.start()])
        if inner.rstrip(".") in GENDERS:
            term = term._replace(gender=GENDERS[inner.rstrip(".")])
        elif match[2]:
            term = term._replace(labels=(inner, *term.labels))
        elif (
            re.fullmatch(r"[^\W\d_]{2,8}", inner)
            and sum(map(str.isupper, inner)) > 1
            and fold(inner[0]) == fold(text[0])
        ):
            term = term._replace(abbreviations=(inner,))
        else:
            term = term._replace(gloss=inner)
    marker, _, verb = term.text.partition(" ")
    return term._replace(aliases=(verb,)) if verb and marker == language(lang).infinitive_marker else term


def _synonyms(cell: str) -> list[str]:
    parts = [part.strip() for part in split_outside_notes(cell, ";|")]
    clauses = any(part.count(" ") >= _SYNONYM_WORDS for part in parts) or re.search(r"&#?\w+;", cell)
    return [cell] if clauses else list(filter(None, parts)) or [cell]


def _status(source: Source, number: int, cells: Cells, side: int | None) -> str:
    said = [status_of(source, number, word) for word in cells["status", side]]
    for flag in ("forbidden", "preferred"):
        for word in cells[flag, side]:
            if fold(word) not in _YES + _NO:
                raise source.error(
                    number,
                    f"the column {flag} holds {word[:30]!r}, not yes or no; it can be named 'target {flag} term'",
                    "columns",
                )
            said.append(flag if fold(word) in _YES else "")
    return strictest([*said, *("forbidden" for text in cells["info", side] if "NonTerm" in text)])


def _entry(source: Source, number: int, cells: Cells, tags: tuple[str, str]) -> Entry | None:
    whole, sides = _status(source, number, cells, None), []
    langs, named = (
        language_pair(*tags),
        [[text for cell in cells["term", side] for text in _synonyms(cell)] for side in (0, 1)],
    )

    def apart(texts: list[str], side: int) -> list[str]:
        others = named[1 - side], langs[:: -1 if side else 1]
        return [part for text in texts for part in alternatives(source, number, text, *others)]

    for side, lang in enumerate(langs):
        status = strictest([whole, _status(source, number, cells, side)])
        case = "sensitive" * any(fold(word) in _YES for word in cells["case", side] + cells["case", None])
        terms = [_term(text, lang)._replace(status=status, case=case) for text in apart(named[side], side)]
        if terms:
            said: dict[str, Any] = {}
            for role in ("gender", "usage", "gloss", "note", *TERM_LISTS):
                # What names no language is about the translation.
                if texts := cells[role, side] + (cells[role, None] if side and role not in ("note", "labels") else []):
                    said[role] = (
                        tuple(part for text in texts for part in _synonyms(text))
                        if role in TERM_LISTS
                        else "; ".join(texts)
                    )
            if "gender" in said:
                said["gender"] = GENDERS.get(fold(said["gender"]).rstrip("."), said["gender"])
            terms[0] = terms[0]._replace(**said)
        banned = cells["forbidden term", side] + (cells["forbidden term", None] if side else [])
        banned = apart([text for cell in banned for text in _synonyms(cell)], side)
        sides.append((*terms, *(_term(text, lang)._replace(status="forbidden") for text in banned)))
    if not all(sides):
        source.skip(number, "no translation" if sides[0] else "no source term")
        return None
    if unknown := tuple(text for text in cells["pos", None] if not word_class(text)):
        source.skips.add("an unknown part of speech, which is kept as a label", f"{unknown[0][:30]!r} in line {number}")
    return Entry(
        sides[0],
        sides[1],
        next(filter(None, map(word_class, cells["pos", None])), None),
        parse_weight(source, number, next(iter(cells["weight", None]), "1")),
        labels=(*cells["labels", None], *unknown),
        definition="; ".join(cells["definition", None]),
        note="; ".join(cells["note", None]),
    )
