"""Findings as a workbook for the translator."""

import io
from collections.abc import Sequence
from typing import Any

from glossbase.errors import BadInput
from glossbase.files import binary_output, format_suffix
from glossbase.formats.sources import PathLike
from glossbase.formats.tables import sheet_cell
from glossbase.formats.xmlfile import writable
from glossbase.store.connection import Row

# The headings, and their columns' widths.
_COLUMNS = {
    "file": 18,
    "segment": 9,
    "unit": 22,
    "problem": 13,
    "source": 55,
    "target": 55,
    "term": 18,
    "expected": 24,
    "found": 24,
    "note": 40,
    "comment": 30,
    "id": 12,
}


def findings_workbook(rows: Sequence[Row]) -> bytes:
    """The place of each finding is red and bold. The column `comment` is the translator's."""
    from openpyxl import Workbook
    from openpyxl.cell.rich_text import CellRichText, TextBlock
    from openpyxl.cell.text import InlineFont
    from openpyxl.styles import Alignment, Color, Font
    from openpyxl.utils import get_column_letter

    book, wrapped = Workbook(write_only=True), Alignment(wrap_text=True, vertical="top")
    sheet, red = book.create_sheet("findings"), InlineFont(b=True, color=Color("FFC00000"))
    for number, width in enumerate(_COLUMNS.values(), 1):
        sheet.column_dimensions[get_column_letter(number)].width = width
    sheet.freeze_panes, sheet.auto_filter.ref = "A2", f"A1:{get_column_letter(len(_COLUMNS))}{len(rows) + 1}"

    def cell(value: Any, font: Font | None = None) -> Any:
        made = sheet_cell(sheet, value)
        made.alignment, made.font = wrapped, font or Font()
        return made

    def marked(parts: Sequence[str]) -> Any:
        # Excel takes a run of spaces alone for damage, so it joins the marks on its sides.
        runs = list[list[Any]]()
        for number, part in enumerate(map(writable, parts)):
            if runs and (not part.strip() or not runs[-1][1].strip() or runs[-1][0] == number % 2):
                runs[-1] = [runs[-1][0] if runs[-1][1].strip() else number % 2, runs[-1][1] + part]
            else:
                runs.append([number % 2, part])
        if not any(is_marked for is_marked, _ in runs):
            return "".join(parts)
        return CellRichText([TextBlock(red, text) if is_marked else text for is_marked, text in runs])

    sheet.append([cell(name, Font(bold=True)) for name in _COLUMNS])
    for row in rows:
        shown = row | {side: marked(row[f"{side}_parts"]) for side in ("source", "target")}
        shown |= {"unit": unit_name(row), "expected": "; ".join(row["expected"]), "comment": None}
        sheet.append([cell(shown[name]) for name in _COLUMNS])
    book.save(out := io.BytesIO())
    return out.getvalue()


def unit_name(row: Row) -> str:
    """The unit's id, with that of the segment or the plural form in it."""
    return (row["unit"] or "") + (f" [{row['part']}]" if row["part"] else "")


def export_findings(rows: Sequence[Row], file: PathLike, *, replace: bool = False) -> None:
    """Write the rows of `check` as an .xlsx file."""
    if format_suffix(file) != ".xlsx":
        raise BadInput(f"{file}: a workbook's name ends in .xlsx", "output")
    with binary_output(file, replace=replace) as out:
        out.write(findings_workbook(rows))
