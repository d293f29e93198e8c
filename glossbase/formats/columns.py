"""What a glossary's columns hold: as the user says, as its header says, or as its cells show."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from glossbase.errors import BadInput
from glossbase.formats.entries import known_status, parse_number
from glossbase.formats.sources import Source
from glossbase.formats.tables import Rows
from glossbase.formats.variants import Wanted, wanted_pair
from glossbase.lang.codes import language_named, region_named
from glossbase.lang.tags import word_class
from glossbase.lang.text import fold

_ROLE_WORDS = {
    "term": "term terms word words headword entry begriff benennung wort terme termino término text "
    "synonym synonyms synonyme variant alternative",
    "definition": "def definition description beschreibung erklärung définition definición meaning explanation",
    "note": "note notes comment comments remark remarks kommentar anmerkung bemerkung hinweis notiz "
    "example examples beispiel context kontext sentence",
    "info": "info",
    "status": "status state decision",
    "forbidden": "forbidden deprecated verboten",
    "preferred": "preferred",
    "pos": "pos speech class wortart",
    "gender": "gender genus",
    "weight": "weight probability count frequency",
    "labels": "labels label domain subject field fachgebiet sachgebiet category",
    "abbreviations": "abbreviation abbreviations acronym abkürzung",
    "forms": "plural forms",
    "usage": "usage",
    "gloss": "gloss",
    "case": "case sensitive",
    "aliases": "aliases",
    "language": "language lang locale sprache",
}
_ROLES = {word: role for role, words in _ROLE_WORDS.items() for word in words.split()}
_SIDE_WORDS = (
    "source src quelle ausgangssprache original",
    "target trg tgt translation übersetzung ziel zielsprache traduction traducción",
)
_SIDES = {word: side for side, words in enumerate(_SIDE_WORDS) for word in words.split()}
OWN_ID = "glossbase id"  # the first column of our own exports, whose cells are taken as they stand
OTHER = 2  # the side of a column in a third language
_ADVICE = "name them in a header, or as a list such as source,target,note,-"


class OtherLanguages(BadInput):
    """A table is a glossary, but for another pair."""


class Column(NamedTuple):
    role: str  # "" if it is not read
    side: int | None = None  # None for the whole row
    doubtful: bool = False  # its header has words that are not understood


def _heading(cell: str, wanted: Sequence[Wanted]) -> tuple[Column, str | None]:
    """A header cell's column, and the language tag in it."""
    words = re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z]{3})(?=[A-Z][a-z])", " ", cell))
    keys, langs = [fold(word) for word in words], [want.lang for want in wanted]
    # The last word says what it is, as in "term status"; but a "preferred term" is a term.
    roles = [_ROLES[key] for key in keys if key in _ROLES]
    role = roles[-1] if roles else "term"
    if role == "term" and "forbidden" in roles:
        role = "forbidden term"
    side = next((_SIDES[key] for key in keys if key in _SIDES), None)
    rest = [
        word for word, key in zip(words, keys, strict=True) if key not in _ROLES and key not in _SIDES and key != "of"
    ]
    # Short words such as "id" and "no" are codes too, so those count only if they are wanted or stand alone.
    codes = [fold(word) if fold(word) in langs else language_named(word) for word in rest]
    at = next(
        (
            i
            for i, code in enumerate(codes)
            if code in langs
            or (code and (len(rest[i]) > 3 or (i == 0 and code not in ("id", "no", "nr") and role == "term")))
        ),
        None,
    )
    if at is None:
        if len(rest) > (role not in ("term", "case")):  # not "use case", nor "ignore case"
            return Column(""), None
        return Column(role if roles or side is not None else "", side), None
    others = rest[:at] + rest[at + 1 :]
    region = region_named(" ".join(others)) if others else None
    return Column(role, side, bool(others) and not region), f"{codes[at]}-{region}" if region else codes[at]


def _holds_languages(rows: Rows, index: int) -> bool:
    values = {row[index] for _, row in rows[:200] if row[index : index + 1] not in ([], [""])}
    return 0 < len(values) <= 30 and all(
        len(value) < 30 and language_named(re.split(r"[-_ ]", value)[0]) for value in values
    )


def from_header(
    source: Source, number: int, cells: list[str], body: Rows, tags: tuple[str, str]
) -> list[Column] | None:
    """The columns, if this row names both languages or both sides. `English, Englisch` is an entry."""
    # A row of DeepL's ends in two language codes.
    coded = len(cells) == 4 and all(
        len(cell) <= 5 and _holds_languages([(0, cells), *body], i) for i, cell in enumerate(cells[2:], 2)
    )
    if max(map(len, cells)) > 80 or (coded and not source.columns):
        return None
    wanted = wanted_pair(source, tags)
    headings = [_heading(cell, wanted) for cell in cells]
    # "Source language" heads either terms or language codes.
    headings = [
        (
            column._replace(role="term")
            if column.role == "language" and (tag or column.side is not None) and not _holds_languages(body, index)
            else column,
            tag,
        )
        for index, (column, tag) in enumerate(headings)
    ]

    def side_of(tag: str) -> int:
        return next((side for side in (0, 1) if wanted[side].fits(tag)), OTHER)

    named = {tag.partition("-")[0] for column, tag in headings if tag and column.role == "term"}
    if named >= {want.lang for want in wanted}:
        columns = [
            column._replace(side=side_of(tag) if tag else None if column.role == "term" else column.side)
            for column, tag in headings
        ]
        for want in wanted:
            want.check()
    else:
        columns = [column._replace(side=side_of(tag)) if tag else column for column, tag in headings]
        sides = {column.side for column in columns if column.role == "term"}
        spelt = {
            tag
            for (column, tag), cell in zip(headings, cells, strict=True)
            if tag and column.role == "term" and not column.doubtful and len(cell) > 3
        }
        if len({tag.partition("-")[0] for tag in spelt}) > 1:
            cause = f"its header names {' and '.join(sorted(spelt))}, not {' and '.join(tags)}"
            raise OtherLanguages(*source.error(number, cause).args)
        # A plain "Term" is the side that has no other column.
        plain = [index for index, column in enumerate(columns) if column[:2] == ("term", None)]
        if plain and len(sides & {0, 1}) == 1:
            columns[plain[0]] = Column("term", int(0 in sides))
        elif not sides >= {0, 1}:
            has_language = spelt or any(fold(cell) == want.lang for cell in cells for want in wanted)
            if has_language and any(column.role in ("pos", "status", "weight", "definition") for column in columns):
                raise source.error(number, f"its header needs a column for each of {' and '.join(tags)}")
            return None
    return _settled(source, number, cells, columns)


def _settled(source: Source, number: int, cells: list[str], columns: list[Column]) -> list[Column]:
    for side in (0, 1):
        terms = [index for index, column in enumerate(columns) if column[:2] == ("term", side)]
        clear = [index for index in terms if not columns[index].doubtful]
        if not clear and len({re.sub(r"[\W\d_]", "", cells[index]) for index in terms}) > 1:
            raise source.error(
                number, f"{' and '.join(repr(cells[i]) for i in terms)} may each hold the terms; {_ADVICE}", "columns"
            )
        for index in set(terms) - set(clear or terms):
            columns[index] = Column("")
    # A heading that comes again after each language's terms belongs to that language.
    repeated = Counter(re.sub(r"[\W\d]", "", cell) for cell in cells)
    side_before = None
    for index, (column, cell) in enumerate(zip(columns, cells, strict=True)):
        if column.role == "term" and column.side is not None:
            side_before = column.side
        elif column.side is None and (repeated[re.sub(r"[\W\d]", "", cell)] > 1 or column.role == "term"):
            synonyms = column.role == "term" and re.match("synonym|variant|alternative", fold(cell))
            columns[index] = column._replace(side=side_before) if column.role != "term" or synonyms else Column("")
    return [Column("") if column.side == OTHER else column for column in columns]


def from_option(source: Source, tags: tuple[str, str]) -> list[Column]:
    names = [name.strip() for name in (source.columns or "").split(",")]
    columns = from_header(source, 1, names, [], tags)
    if not columns or any(
        not column.role and name not in ("-", "") for column, name in zip(columns, names, strict=True)
    ):
        raise BadInput(
            "the columns are a list of source and target, or their languages, and any of status, pos, gender, weight, "
            "definition, note, labels and - to skip one, as in source,target,-,status",
            "columns",
        )
    return columns


def from_cells(source: Source, rows: Rows, separator: str) -> list[Column]:
    """With no header: a term and its translation, perhaps a number before them, and columns that show their kind."""
    width = max(len(row) for _, row in rows)
    cells = [
        [(number, row[index]) for number, row in rows if row[index : index + 1] not in ([], [""])]
        for index in range(width)
    ]
    used = [index for index in range(width) if cells[index]]
    if len(used) > 2 and len(cells[used[2]]) > len(rows) / 2 and all(text.isdigit() for _, text in cells[used[0]]):
        used = used[1:]
    if len(used) < 2:
        raise source.error(
            rows[0][0], "expected a term and its translation, with a tab, a semicolon or a comma between"
        )
    columns = [Column("")] * width
    columns[used[0]], columns[used[1]] = Column("term", 0), Column("term", 1)
    if len(used) == 4 and all(_holds_languages(rows, index) for index in used[2:]):  # as DeepL writes them
        columns[used[2]], columns[used[3]] = Column("language", 0), Column("language", 1)
        return columns
    for index in used[2:]:
        texts = [text for _, text in cells[index]]
        if all(word_class(text) or parse_number(text) is not None for text in texts):
            columns[index] = Column("pos or weight")
        elif sum(bool(known_status(text)) or text in source.statuses for text in texts) > len(texts) / 2:
            columns[index] = Column("status")
        elif separator == "\t" and index == used[-1] == used[2]:  # OmegaT's comment
            columns[index] = Column("note")
        else:
            spaces = "separate terms of several words by tabs, " if separator == " " else ""
            raise source.error(
                cells[index][0][0],
                f"it is unclear what column {index + 1} holds; {spaces}{_ADVICE.replace('them', 'the columns')}",
                "columns",
            )
    return columns


class Table(NamedTuple):
    columns: list[Column]
    rows: Rows
    header: list[str] | None
