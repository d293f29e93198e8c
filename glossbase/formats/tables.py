"""Tables as rows of text: separated values and workbooks, in and out."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import IO, Any

from glossbase import limits
from glossbase.errors import BadInput, choose
from glossbase.files import spreadsheet_safe
from glossbase.formats.office import office_bytes
from glossbase.formats.sandbox import parse_apart
from glossbase.formats.sources import Lines, Source
from glossbase.formats.xmlfile import writable

Rows = list[tuple[int, list[str]]]

TITLE_ROWS = 10
WORKBOOKS = (".xlsx", ".xlsm", ".ods", ".xls")
_SHEET_ROWS = 1_048_576
_GUARD = re.compile(r"^'(?=[=+@-])")  # the apostrophe that keeps a cell from being a formula


def _separator(sample: Sequence[str]) -> str:
    """The first separator that most of the later lines have; the earlier ones may be a title."""
    filled = [line for line in sample if line.strip() and not _is_comment(line)]
    later = filled[min(TITLE_ROWS, len(filled) // 2) :]
    for separator in ("\t", ";", ",", "|", "="):
        if sum(separator in line for line in later) * 2 >= len(later):
            return separator
    return "\t" if any("\t" in line for line in filled) else " "


def _is_comment(line: str) -> bool:
    return line.startswith(("# ", "##")) or line == "#"


def _tidy(rows: Iterable[tuple[int, list[str]]]) -> Rows:
    tidy = ((number, [_GUARD.sub("", " ".join(cell.split())) for cell in row]) for number, row in rows)
    return [(number, row) for number, row in tidy if any(row)]


def read_separated(source: Source, lines: Lines) -> tuple[Rows, str]:
    """The rows that are not empty, and their separator."""
    texts, size = [], 0
    for _, line in lines:
        texts.append("" if _is_comment(line) else line)
        if (size := size + len(line)) > limits.WHOLE_FILE_BYTES:
            raise source.error(None, f"is larger than the limit of {limits.WHOLE_FILE_BYTES:,} bytes")
    separator = _separator(texts[:200])
    if separator == " ":
        return _tidy(enumerate(map(str.split, texts), 1)), separator
    reader = csv.reader((text + "\n" for text in texts), delimiter=separator, skipinitialspace=True, strict=True)
    rows, start = [], 1
    try:
        for row in reader:
            if separator == "\t" and any("\t" in cell and "\n" in cell for cell in row):
                raise csv.Error("a quotation runs over several rows")
            rows.append((start, row))
            start = reader.line_num + 1
    except csv.Error as error:
        if separator != "\t":
            raise source.error(start, f"has a stray quotation mark or an overlong cell ({error})") from None
        # Spreadsheets quote cells between tabs, but translation tools do not.
        rows = [(number, text.split("\t")) for number, text in enumerate(texts, 1)]
    return _tidy(rows), separator


def _cell_text(cell: object) -> str:
    if isinstance(cell, bool):
        return str(cell).lower()
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _sheets(data: bytes) -> list[Any]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    found = []
    for about in book.sheets_metadata:
        if about.typ == SheetTypeEnum.WorkSheet:
            sheet = book.get_sheet_by_name(about.name)
            rows = enumerate(sheet.to_python(), 1 + (sheet.start or (0, 0))[0])
            texts = [(number, list(map(_cell_text, row))) for number, row in rows if any(cell != "" for cell in row)]
            found.append((about.name, about.visible == SheetVisibleEnum.Visible, texts))
    return found


def read_workbook(source: Source) -> dict[str, Rows]:
    """The sheets that the user has named, or else the visible ones that are not empty. An error value is empty."""
    data = source.read() if source.suffix == ".xls" else office_bytes(source, source.suffix or ".xlsx")
    sheets = parse_apart(source, "workbook", _sheets, data)
    for name in source.sheets:
        choose("sheet", name, {sheet[0]: sheet for sheet in sheets})
    found = {}
    for name, visible, rows in sheets:
        if rows and (name in source.sheets if source.sheets else visible):
            found[name] = _tidy((number, [source.clean(number, cell) for cell in row]) for number, row in rows)
        elif rows and not source.sheets:
            source.skips.add("a hidden sheet", name)
    return found


def write_separated(delimiter: str, out: IO[bytes], rows: Iterable[Sequence[Any]]) -> None:
    # Excel takes a CSV file for UTF-8 only after a byte-order mark.
    text = io.TextIOWrapper(out, "utf-8-sig" if delimiter == "," else "utf-8", newline="")
    writer = csv.writer(text, delimiter=delimiter, lineterminator="\n")
    writer.writerows([spreadsheet_safe(cell) if isinstance(cell, str) else cell for cell in row] for row in rows)
    text.detach()


def sheet_cell(sheet: Any, value: Any) -> Any:
    """A cell for a write-only sheet, in which text is never a formula."""
    from openpyxl.cell import WriteOnlyCell

    cell = WriteOnlyCell(sheet, writable(value) if isinstance(value, str) else value)
    if isinstance(value, str):
        cell.data_type = "s"
    return cell


def write_xlsx(out: IO[bytes], rows: Iterable[Sequence[Any]]) -> None:
    from openpyxl import Workbook

    book = Workbook(write_only=True)
    sheet = book.create_sheet("Glossbase")
    sheet.freeze_panes = "A2"
    for letter in "ABCDEFGHIJKL":
        sheet.column_dimensions[letter].width = 24

    def cell(value: Any) -> Any:
        return sheet_cell(sheet, value) if isinstance(value, str) else value

    for number, row in enumerate(rows, 1):
        if number > _SHEET_ROWS:
            raise BadInput(f"a sheet holds {_SHEET_ROWS:,} rows; write a .csv file")
        sheet.append([None if value == "" else cell(value) for value in row])
    book.save(out)


TABLE_WRITERS: dict[str, Callable[[IO[bytes], Iterable[Sequence[Any]]], None]] = {
    "tsv": partial(write_separated, "\t"),
    "csv": partial(write_separated, ","),
    "xlsx": write_xlsx,
}


def table_bytes(rows: Sequence[Mapping[str, Any]], suffix: str) -> bytes:
    """Rows as a csv, tsv or xlsx file."""
    names, out = list(rows[0]) if rows else [], io.BytesIO()
    choose("format", suffix, TABLE_WRITERS)(out, [names, *([row.get(name) for name in names] for row in rows)])
    return out.getvalue()
