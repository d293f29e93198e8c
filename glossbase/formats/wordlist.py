"""Word lists and glossaries: two or three columns, or more under a header, as people and spreadsheets save them."""

import csv
import math
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from glossbase.formats.plain import office_file
from glossbase.formats.records import Entry
from glossbase.formats.sources import Lines, Source, peek
from glossbase.lang.codes import LANGUAGES, primary_language
from glossbase.lang.tags import word_class
from glossbase.lang.text import fold
from glossbase.progress import note

Rows = Iterator[tuple[int, list[str]]]

_TITLE_ROWS = 10
_LABELS = {
    "source": "source|source term|source word|source language|src|term|word|headword|begriff|quelle|ausgangssprache",
    "target": "target|target term|target word|target language|trg|tgt|translation|übersetzung|ziel|zielsprache",
    "pos": "pos|part of speech|word class|wortart",
    "weight": "weight|probability|count|frequency",
    "status": "status",
}
_ROLES = {label: role for role, labels in _LABELS.items() for label in labels.split("|")}
_GUARD = re.compile(r"^'(?=[=+@-])")  # the apostrophe that keeps a cell from being a formula
_GROUPED = re.compile(r"[1-9]\d{0,2}([.,])\d{3}")  # thousands, or three decimals


def read_wordlist(source: Source, lines: Lines, langs: tuple[str, str]) -> Iterator[Entry]:
    sample, lines = peek(lines, 200)
    return _entries(source, _split(source, lines, _separator(sample)), langs)


def read_xlsx(source: Source, _lines: Lines, langs: tuple[str, str]) -> Iterator[Entry]:
    import openpyxl

    data = office_file(source, ".xlsx")
    try:
        for sheet in openpyxl.load_workbook(data, read_only=True, data_only=True).worksheets:
            rows = (
                (number, ["" if cell is None else source.clean(number, str(cell)) for cell in row])
                for number, row in enumerate(sheet.iter_rows(values_only=True), 1)
            )
            yield from _entries(source, rows, langs, decimal_marks=".")
    except (KeyError, ValueError, SyntaxError) as error:
        raise source.error(None, f"is not a readable workbook ({error})") from None


def _separator(sample: Sequence[str]) -> str:
    """The first separator that most of the later lines have; the earlier ones may be a title."""
    filled = [line for line in sample if line.strip() and not _is_comment(line)]
    later = filled[min(_TITLE_ROWS, len(filled) // 2) :]
    for separator in ("\t", ";", ",", "|", "="):
        if sum(separator in line for line in later) * 2 >= len(later):
            return separator
    return "\t" if any("\t" in line for line in filled) else " "


def _is_comment(line: str) -> bool:
    return line.startswith("# ") or line == "#"


def _split(source: Source, lines: Lines, separator: str) -> Rows:
    if separator == " ":
        yield from ((number, line.split()) for number, line in lines if not _is_comment(line))
        return
    texts = ("\n" if _is_comment(line) else line + "\n" for _, line in lines)
    reader = csv.reader(texts, delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for row in reader:
            yield start, row
            start = reader.line_num + 1
    except csv.Error as error:
        raise source.error(start, f"has a stray quotation mark or an overlong cell ({error})") from None


def _header(source: Source, number: int, cells: list[str], langs: tuple[str, str]) -> dict[str, int] | None:
    """The columns' roles, if this row names both languages or both sides. `English, Englisch` is an entry."""
    roles: dict[str, int] = {}
    for index, cell in enumerate(cells):
        if role := _ROLES.get(fold(cell).replace("_", " ")):
            roles.setdefault(role, index)
    named: dict[str, int] = {}
    for index, cell in enumerate(cells):
        for word in re.split(r"[\s_()]+", cell)[:3]:
            if (lang := primary_language(word)) in langs or lang in LANGUAGES.values():
                named.setdefault(lang, index)
    if named.keys() >= set(langs) and named[langs[0]] != named[langs[1]]:
        return roles | {"source": named[langs[0]], "target": named[langs[1]]}
    if "source" in roles and "target" in roles:
        return roles
    # Two-letter words such as `it` and `es` are entries, so only names spelt out count here.
    spelt = {LANGUAGES[fold(cell)] for cell in cells if len(cell) > 3 and fold(cell) in LANGUAGES}
    if len(spelt) > 1:
        raise source.error(number, f"its header names {' and '.join(sorted(spelt))}, not {' and '.join(langs)}")
    if spelt and roles.keys() & {"pos", "status", "weight"}:
        raise source.error(number, f"its header needs a column for each of {' and '.join(langs)}")
    return None


def _entries(source: Source, rows: Rows, langs: tuple[str, str], decimal_marks: str = "") -> Iterator[Entry]:
    """A weight such as 1,200 has decimals if another weight shows that, and is harmless if all weights are like it."""
    decimal, kinds = set(decimal_marks), set()
    doubtful: dict[str, tuple[int, str]] = {}
    for number, cells in _labelled(source, rows, langs):
        yield _entry(source, number, cells)
        weight = cells.get("weight", "")
        grouped = _GROUPED.fullmatch(weight)
        kinds.add(grouped and grouped[1])
        if grouped:
            doubtful.setdefault(grouped[1], (number, weight))
        else:
            decimal.update(re.findall("[.,]", weight))
    for mark, (number, weight) in doubtful.items():
        if mark not in decimal and len(kinds) > 1:
            raise source.error(
                number, f"the weight {weight} is ambiguous; write {weight.replace(mark, '')} or {weight}0"
            )


def _labelled(source: Source, rows: Rows, langs: tuple[str, str]) -> Iterator[tuple[int, dict[str, str]]]:
    """The entries' cells by role."""
    tidy = ((number, [_GUARD.sub("", " ".join(cell.split())) for cell in row]) for number, row in rows)
    filled = ((number, row) for number, row in tidy if any(row))
    head = list(islice(filled, _TITLE_ROWS))
    columns, start = None, 0
    for index, (number, row) in enumerate(head):
        if columns := _header(source, number, row, langs):
            start = index + 1
            break
        if index >= 3 and sum(map(bool, row)) > 1:
            break
    if columns is None:
        start = next((index for index, (_, row) in enumerate(head) if sum(map(bool, row)) > 1), 0)
    for number, row in head[: start - bool(columns)]:
        note(f"{source}, line {number}: passed over as a title: {' '.join(row).strip()[:60]}")
    header = head[start - 1][1] if columns else None
    used = {index for _, row in head[start:] for index, cell in enumerate(row) if cell}
    for number, row in chain(head[start:], filled):
        if row == header:
            continue
        if header and any(row[len(header) :]):
            raise source.error(number, "has more cells than the header; put terms that hold the separator in quotes")
        cells = {role: (row[index : index + 1] or [""])[0] for role, index in columns.items()} if columns else None
        if cells is None:
            # Columns that are empty from the top, as spreadsheets leave them, are not there.
            cells = _unlabelled(source, number, [cell for i, cell in enumerate(row) if cell or i in used])
        if fold(cells.get("status", "")) not in ("rejected", "deprecated"):
            yield number, cells


def _unlabelled(source: Source, number: int, row: list[str]) -> dict[str, str]:
    first, second, third, *rest = [*row, "", "", ""]
    role = "pos" if word_class(third) else "weight"
    if any(rest) or (third and role == "weight" and _number(third) is None):
        raise source.error(
            number,
            "expected a term, its translation and at most a part of speech or a weight. "
            "Separate terms of several words by tabs, or name the two languages' columns in a header",
        )
    return {"source": first, "target": second, role: third}


def _number(text: str) -> float | None:
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _entry(source: Source, number: int, cells: dict[str, str]) -> Entry:
    if not cells["source"] or not cells["target"]:
        raise source.error(number, "expected a term and its translation, separated as on the other lines")
    weight = _number(cells.get("weight") or "1")
    if weight is None or not 1e-15 <= weight <= 1e15:
        raise source.error(number, f"the weight must be a positive number, not {cells['weight'][:20]!r}")
    return Entry((cells["source"],), (cells["target"],), word_class(cells.get("pos", "")), weight)
