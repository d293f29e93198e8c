"""Vertical text, as TreeTagger, Corpus Workbench and Sketch Engine write it: a token a line, and tags."""

import html
import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from xml.sax.saxutils import escape

from glossbase.errors import BadInput
from glossbase.formats.records import (
    CorpusRecord,
    Document,
    Metadata,
    Tagged,
    TaggedRecords,
    check_sentence,
    check_token,
)
from glossbase.formats.sources import Lines, Source, peek
from glossbase.lang.tags import UNKNOWN, Word, universal_pos
from glossbase.progress import note

STRUCTURE = re.compile(r"<(/?)([A-Za-z_][\w.:-]*)((?: [^\t]*?)?)(/?)>|<[?!][^\t]*>")
_ATTRIBUTE = re.compile(r"""(?<![^\s])([^\s=]+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|#\d{1,7});")
_DECLARATION = re.compile(r"<!-- #vrt positional-attributes: (.*?) -->")
_QUOTED = re.compile(r'(?<![^\t])"([^\t]*)"(?![^\t])')
_DOCUMENTS = ("doc", "text", "document", "article")
_NO_LEMMA = ("", "<unknown>", "@card@", "@ord@")
_NAMES = {"word": "form", "token": "form", "xpos": "tag", "upos": "pos"}
_COLUMNS = ("form", "lemma", "tag", "pos")
_LEMPOS = re.compile(r"(?<=.)-[a-z]$")
_STOPS = (".", "!", "?")
_SAMPLE_LINES = 3000


def read_vertical(source: Source, lines: Lines) -> Iterator[CorpusRecord]:
    sample, lines = peek(_unquoted(lines), _SAMPLE_LINES)
    header, names = _header(sample)
    layout = _layout(source, sample[header:], source.columns, names)
    marked = any(re.match(r"\s*<s[ >]", line, re.IGNORECASE) and "\t" not in line.strip() for line in sample)
    # Without <s>, blank lines end sentences; and so do full stops, unless blank lines mostly follow them anyway.
    after_stops = [after.strip() for line, after in pairwise(sample) if line.split("\t")[0] in _STOPS]
    at_stops = not marked and 2 * after_stops.count("") <= len(after_stops)
    words: list[Word] = []
    glued: list[int] = []
    enclosing: dict[str, Metadata] = {}
    document: str | None = None  # the element that delimits documents: the first such that the file uses
    escaped = False  # only a file with XML structure escapes its tokens

    def flush() -> Iterator[Tagged]:
        nonlocal words, glued
        if words:
            metadata = {key: value for found in enclosing.values() for key, value in found.items()}
            yield Tagged(words, glued, metadata or None)
            words, glued = [], []

    for number, line in lines:
        stripped = line.strip()
        if number <= header:
            continue
        if not stripped:
            if not marked:
                yield from flush()
        elif (
            stripped[0] == "<"
            and (match := STRUCTURE.fullmatch(stripped))
            and (len(layout) > 1 or match[2] is None or marked or match[2].lower() in _DOCUMENTS)
        ):
            escaped = True
            closing, name, empty = match[1], (match[2] or "").lower(), match[4]
            if name == "g":
                glued += [len(words) - 1] if words else []
                continue
            if name in _DOCUMENTS:
                document = document or name
            if name in ("s", "p", document) or (name and not marked):
                yield from flush()
            if closing or empty:
                enclosing.pop(name, None)
            elif name == document:
                yield Document(_attributes(match[3], ""))
            elif name and not words:
                enclosing[name] = _attributes(match[3], "" if name == "s" else f"{name}_")
        else:
            words.append(_word(source, number, line.split("\t"), layout, escaped))
            check_sentence(source, number, len(words))
            if at_stops and words[-1].form in _STOPS:
                yield from flush()
    yield from flush()


def _unquoted(lines: Lines) -> Lines:
    """R and spreadsheets may put every cell in quotes."""
    sample, lines = peek(lines, _SAMPLE_LINES)
    if not all(_QUOTED.match(line) for line in sample if line.strip()):
        return lines
    return ((n, _QUOTED.sub(lambda cell: re.sub(r'["\\]"', '"', cell[1]), line)) for n, line in lines)


def _unescape(text: str) -> str:
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text


def _attributes(text: str, prefix: str) -> Metadata:
    return {prefix + name: _unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(text)}


def _word(source: Source, number: int, fields: list[str], layout: dict[str, int], escaped: bool) -> Word:
    if len(fields) <= (last := max(layout.get(name, 0) for name in (*_COLUMNS, "lempos"))):
        raise source.error(number, f"expected {last + 1} columns, separated by tabs; found {len(fields)}")
    further = tuple(
        (name, _unescape(text) if escaped else text)
        for name, index in sorted(layout.items())
        if name not in _COLUMNS
        and index < len(fields)
        and (text := fields[index].strip(" ")) != "_"
        and (text or name == "surface")
    )
    check_token(source, number, *(text for _, text in further))
    form, lemma, tag, pos = (fields[layout[name]].strip(" ") if name in layout else None for name in _COLUMNS)
    if not form:
        raise source.error(number, "the form is empty")
    if len(layout) > 1 and " " in form and not (lemma or tag or pos):
        raise source.error(number, "is no token with tags; if it is a title, remove it or add a header row")
    check_token(source, number, form, lemma, tag, pos)
    if lemma is None and "lempos" in layout:  # Sketch Engine's pump-n
        lemma = _LEMPOS.sub("", fields[layout["lempos"]].strip(" "))
    if lemma is not None:
        lemma = form if lemma in _NO_LEMMA else next(filter(None, lemma.split("|")), lemma)
    if escaped:
        form, lemma, tag = _unescape(form), lemma and _unescape(lemma), tag and _unescape(tag)
    tag = tag or pos
    if tag is None:
        return Word(form) if lemma is None and not further else Word(form, lemma, UNKNOWN, UNKNOWN, further)
    pos = universal_pos(pos or tag) or UNKNOWN
    if "pos" not in layout and tag.startswith("VB") and lemma in ("be", "have", "do"):
        pos = "AUX"  # Penn tags do not set auxiliaries apart
    return Word(form, lemma, tag or pos, pos, further)


def _header(sample: Sequence[str]) -> tuple[int, list[str] | None]:
    """How many lines precede the text, and the columns' names: those of a header row, or of a VRT declaration."""
    for number, line in enumerate(sample[:10], 1):
        if declared := _DECLARATION.match(line):
            return 0, declared[1].split()
        names = [_NAMES.get(cell.strip(), cell.strip()) for cell in line.lower().split("\t")]
        if "form" in names and len(set(names) & set(_COLUMNS)) > 1:
            return number, names
    return 0, None


def _layout(source: Source, sample: Sequence[str], columns: str | None, declared: list[str] | None) -> dict[str, int]:
    """Which column holds what: as the user says, as the file declares, or as its first lines show."""
    names = [name.strip().lower() for name in columns.split(",")] if columns else declared
    if names is None:
        rows = [line.rstrip().split("\t") for line in sample if line.strip() and not STRUCTURE.fullmatch(line.strip())]
        return _infer(source, rows)
    names = [_NAMES.get(name, name) for name in names]
    if "form" not in names:
        raise BadInput(
            "the columns are a list of form, any of lemma, tag, pos or names of your own, and - to skip one", "columns"
        )
    return {re.sub(r"\W", "_", name.rstrip("/")): names.index(name) for name in names if name not in ("-", "_", "")}


def _infer(source: Source, rows: list[list[str]]) -> dict[str, int]:
    layout = {"form": 0}
    width = sorted(map(len, rows))[len(rows) // 2] if rows else 1
    rows = [row for row in rows if len(row) >= width]
    if width == 1:
        if sum(" " in row[0].strip() for row in rows) * 2 > len(rows):
            raise source.error(None, "vertical text has one token a line, and tabs between its columns")
        return layout
    lemmas, others = [], []
    for index in range(1, width):
        values = [row[index].strip() for row in rows]
        if sum(universal_pos(value) == value for value in values) >= 0.95 * len(rows):
            layout.setdefault("pos", index)
        elif sum(universal_pos(value) is not None for value in values) >= 0.6 * len(rows):
            layout.setdefault("tag", index)
        elif sum(
            _LEMPOS.sub("", v)[:2].lower() == row[0][:2].lower() or v in _NO_LEMMA[1:]
            for v, row in zip(values, rows, strict=True)
        ) * 3 >= len(rows):
            lemmas.append((len(set(values)), index))  # lemmas are fewer than normalised forms
        else:
            others.append(index)
    if lemmas:
        column = min(lemmas)[1]
        layout["lempos" if all(_LEMPOS.search(row[column].strip()) for row in rows) else "lemma"] = column
    if len(others) == 1 and width <= 3:
        layout.setdefault("lemma" if "tag" in layout or "pos" in layout else "tag", others[0])
    # Many more "lemmas" than "forms" mean that the form is not the first column.
    swapped = bool(lemmas) and min(lemmas)[0] > 1.05 * len({row[0] for row in rows}) + 5
    if swapped or len(layout) < min(width, 3):
        raise source.error(None, "its columns are unclear; name them", "columns=form,tag,lemma")
    layout |= {f"column{index + 1}": index for index in range(width) if index not in layout.values()}
    if layout != {"form": 0, "tag": 1, "lemma": 2} or width > 3:
        found = ", ".join(f"{name} in column {index + 1}" for name, index in layout.items())
        note(f"{source}: {found}.", "columns")
    return layout


def _tag(name: str, metadata: Metadata | None) -> str:
    entities = {'"': "&quot;", "\n": "&#10;", "\r": "&#13;", "\t": "&#9;"}
    names = (re.sub(r"[^\w.:-]", "_", key) or "_" for key in metadata or ())
    values = (escape(value, entities) for value in (metadata or {}).values())
    return f"<{name}" + "".join(f' {key}="{value}"' for key, value in zip(names, values, strict=True)) + ">"


def vertical_lines(records: TaggedRecords, attributes: Sequence[str] = ()) -> Iterator[str]:
    """Each sentence's tokens come as one piece."""

    @cache
    def line(word: Word) -> str:
        further = [dict(word.attributes).get(name, "_") for name in attributes]
        cells = [escape(word.form), escape(word.tag or ""), escape(word.lemma or "", {"|": "&#124;"}), word.pos or ""]
        return "\t".join([*cells, *map(escape, further)])

    yield f"<!-- #vrt positional-attributes: {' '.join(['word', 'tag', 'lemma', 'pos', *attributes])} -->"
    for number, record in enumerate(records):
        if isinstance(record, Document):
            yield from ["</doc>"][:number]
            yield _tag("doc", record.metadata)
            continue
        lines = list(map(line, record.words))
        for place in record.glued:
            lines[place] += "\n<g/>"
        yield "\n".join([_tag("s", record.metadata) if record.metadata else "<s>", *lines, "</s>"])
    yield "</doc>"
