"""Printing rows. Whatever a corpus holds stays text: in the terminal, and in a spreadsheet."""

import json
import re
import shlex
import sys
from collections.abc import Sequence
from decimal import Decimal
from enum import StrEnum
from typing import Any

from glossbase.files import spreadsheet_safe

Row = dict[str, Any]

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BOXED_ROWS = 500  # rich takes seconds to lay out more


class Format(StrEnum):
    TABLE = "table"
    JSON = "json"
    CSV = "csv"
    TSV = "tsv"


def printable(text: str) -> str:
    """Control characters as escapes, so that text cannot steer a terminal."""
    return text if text.isprintable() else _CONTROLS.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def with_options_named(message: str, about: object) -> str:
    """A message, and after it the options and the command that its error or its log record points to."""
    named = [setting.partition("=") for setting in getattr(about, "settings", ())]
    hints = [f"--{name.replace('_', '-')} {value and shlex.quote(value)}".strip() for name, _, value in named]
    if command := getattr(about, "command", ""):
        hints.append(f"`glossbase {command}`")
    return printable(f"{message} ({', '.join(hints)})" if hints else message)


def error_text(error: BaseException, place: str = "") -> str:
    return with_options_named(f"Error: {place}{str(error) or 'out of memory'}", error)


def say(text: str) -> None:
    print(printable(text) if sys.stdout.isatty() else text, flush=True)


def _plain(value: Any) -> Any:
    return float(value) if isinstance(value, Decimal) else _cell(value, None)


def _cell(value: Any, digits: int | None) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return ", ".join(_cell(item, digits) for item in value)
    if isinstance(value, dict):
        return json.dumps(value, ensure_ascii=False, default=_plain)
    if isinstance(value, bytes):
        return f"\\x{value.hex()}"
    if isinstance(value, float | Decimal) and digits is not None and value == value:
        return f"{value:.{digits}f}"
    return "" if value is None else str(value)


def _on_one_line(text: str) -> str:
    return text if text.isprintable() else printable(text).replace("\n", "\\n").replace("\t", " ")


def emit(
    rows: Sequence[Row],
    style: Format,
    columns: Sequence[str] | None = None,
    *,
    digits: int | None = 3,
    header: bool = True,
) -> None:
    """JSON gets every key of the rows; `columns` chooses those of the other formats."""
    names = list(columns or (rows[0] if rows else ()))
    if style is Format.JSON:
        text = json.dumps(rows, ensure_ascii=False, default=_plain)
        if sys.stdout.isatty() or "NaN" in text or "Infinity" in text:  # which JSON does not have
            data = json.loads(text, parse_constant=str)
            text = json.dumps(data, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None)
        print(printable(text), flush=True)
    elif style is Format.TABLE:
        cells = [[_on_one_line(_cell(row.get(name), digits)) for name in names] for row in rows]
        right = [name == "left" or any(_is_number(row.get(name)) for row in rows) for name in names]
        (_boxed if sys.stdout.isatty() and len(rows) <= _BOXED_ROWS else _aligned)(
            list(map(printable, names)), cells, right
        )
    elif names:
        _separated(rows, names, "," if style is Format.CSV else "\t", header)
    sys.stdout.flush()


def emit_changes(rows: Sequence[Row], style: Format) -> None:
    """What a change has done to a glossary's pairs."""
    names = ["change", "source", "target", "status", "was", "proposed"]
    emit(rows, style, [name for name in names if style is not Format.TABLE or any(row[name] for row in rows)])


def _is_number(value: Any) -> bool:
    return isinstance(value, (int, float, Decimal))


def _separated(rows: Sequence[Row], names: list[str], delimiter: str, header: bool) -> None:
    import csv

    def text(value: Any) -> str:
        cell = _cell(value, None)
        return cell if _is_number(value) else printable(spreadsheet_safe(cell))

    writer = csv.writer(sys.stdout, delimiter=delimiter, lineterminator="\n")
    writer.writerows([map(text, names)] if header else [])
    writer.writerows([text(row.get(name)) for name in names] for row in rows)


def _aligned(names: list[str], cells: list[list[str]], right: list[bool]) -> None:
    lines = [names, *cells] if names else []
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    layout = "  ".join(
        f"{{:{'>' if is_right else '<'}{max(width, 1)}}}" for width, is_right in zip(widths, right, strict=True)
    )
    sys.stdout.writelines(layout.format(*line).rstrip() + "\n" for line in lines)


def _boxed(names: list[str], cells: list[list[str]], right: list[bool]) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, name in enumerate(names):
        short = max((len(line[index]) for line in cells), default=0) <= 24
        style = "bold" if name in ("match", "translation") else ""
        table.add_column(
            Text(name),
            justify="right" if right[index] else "left",
            overflow="fold",
            no_wrap=short and (len(names) < 8 or name == "translation"),
            style=style,
        )
    for line in cells:
        table.add_row(*map(Text, line))  # Text, or rich would read [red] as markup
    Console().print(table)
