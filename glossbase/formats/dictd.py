"""The dictd files of Debian's dict-freedict-* packages, in their three layouts.

FreeDict's own has a line of translations for each sense, with indented notes and examples. WikDict's follows each
such line with definitions. The third numbers word classes I., II. and puts phrases among the senses.
"""

import re
from collections.abc import Iterator

from glossbase.formats.annotations import annotated_entry, parse_side
from glossbase.formats.entries import GENDERS, Entry
from glossbase.formats.sources import Lines, Source
from glossbase.lang.codes import language_pair, primary_language
from glossbase.lang.tags import word_class
from glossbase.progress import note

_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"


def _offset(digits: str) -> int:
    value = 0
    for digit in digits:
        value = value * 64 + _DIGITS.index(digit)
    return value


_PRONUNCIATION = re.compile(r"(?<!\S)//?[^/\s][^/]*//?(?![^\s,)])")
_GRAMMAR = re.compile(r"<([^<>]*)>")
_NUMBER = re.compile(r"\s*(?:[IVX]+\.(?= |$))?\s*(?:<([^<>]*)>)?\s*(?:(\d+)\.(?= |$))?( *)(?:[a-z]\.  )?")
_EXAMPLE = re.compile(r'\s*"(.+)"\s+- (.+)')
_ASIDE = re.compile(r"\s*(?:see|See also|Synonyms?|Antonyms?|(Note)):\s*(.*)")
# FreeDict's edition of Ding leaves an abbreviation after its term's notes, with a pronunciation behind.
_TRAILING_ABBREVIATION = re.compile(r"(?:(?<=[>\]]) ?|(?<=[a-zß])(?=[A-Z]{2}))([^\s,<\[][^,<\[]*),  /[^/]+/")


def direction(source: Source, tags: tuple[str, str]) -> tuple[str, str]:
    """FreeDict names its files after their direction, as in eng-deu."""
    langs = language_pair(*tags)
    for codes in re.findall(r"(?=(?<![a-z])([a-z]{3})[-_]([a-z]{3})(?![a-z]))", source.path.name.lower()):
        order = primary_language(codes[0]), primary_language(codes[1])
        if set(order) == set(langs):
            note(f"{source}: from {order[0]} to {order[1]}, as its name says.")
            return order
        if all(len(lang) == 2 or lang in langs for lang in order):
            raise source.error(None, f"holds {'-'.join(codes)}, not {'-'.join(langs)}")
    note(f"{source}: its name gives no direction, so its headwords are taken to be in {langs[0]}.")
    return langs


def _grammar(text: str) -> tuple[str | None, str]:
    """The part of speech and the gender in <n, masc>."""
    words = re.split(r"[,\s]+", text.lower())
    genders = [GENDERS[word] for word in words if word in GENDERS and word != "n"]
    return next(filter(None, map(word_class, words)), None), "/".join(genders)


def _as_ding(text: str) -> str:
    def grammar(match: re.Match[str]) -> str:
        pos, gender = _grammar(match[1])
        return f"{{{gender.replace('/', ',') or pos or ''}}}"

    text = _TRAILING_ABBREVIATION.sub(r" ⁄\1⁄", text)
    text = re.sub(r"\(([^()/]+?) /[^()]+/\)", r"⁄\1⁄", text)  # (GDP /dʒiːdiːpiː/)
    return _GRAMMAR.sub(grammar, _PRONUNCIATION.sub("", text)).replace("⁄", "/")


def _senses(text: str, order: tuple[str, str], defined: bool) -> Iterator[Entry]:
    """With `defined`, only the first line and the numbered ones are translations."""
    first, *lines = (line.rstrip() for line in text.split("\n"))
    head, pos = _as_ding(first), None
    found: list[Entry] = []
    phrase, numbered, count = "", None, 0
    for line in filter(None, lines):
        start = _NUMBER.match(line)
        assert start
        rest = line[start.end() :]
        if example := _EXAMPLE.fullmatch(line):
            found.append(annotated_entry(example.groups(), order, ";")._replace(kind="phrase"))
        elif aside := _ASIDE.fullmatch(line):
            if aside[1] and found:
                found[-1] = found[-1]._replace(note="; ".join(filter(None, (found[-1].note, aside[2]))))
        elif defined and found and not line.startswith(f"{count + 1}. "):
            if rest:
                found[-1] = found[-1]._replace(definition="; ".join(filter(None, (found[-1].definition, line.strip()))))
        elif not line.startswith("   "):
            count += 1
            pos = _grammar(start[1])[0] if start[1] else pos
            own = numbered = numbered if start[2] and not re.match(r"\s*[IVX]+\.", line) else None
            if phrase and rest.startswith("- "):
                own, rest = phrase, rest[2:]
            elif pattern := re.fullmatch(r"(.*?) \((?=[^()]*:).*\)", rest) if line[0] == " " or start[1] else None:
                phrase = pattern[1]  # its translation follows on the next line
                continue
            elif (line[0] == " " or start[1]) and len(start[3]) < 2 and (start[1] or start[2]) and "  " in rest:
                own, rest = rest.split("  ", 1)
                if rest.lstrip().startswith("1. "):  # the phrase has senses of its own
                    numbered, rest = own, rest.lstrip()[3:]
            if defined:
                rest = re.sub(r" \d+\.$", "", rest)
            elif start[2] and line[0] != " ":  # what follows a full stop is about other words
                rest = re.split(r"(?<=\w{4}) ?\.(?: |$)(?![^(\[]*[)\]])", rest)[0]
            left, right = (
                parse_side(own or head, order[0], "," if own is None else ";"),
                parse_side(_as_ding(rest), order[1], ",;"),
            )
            if right.terms:
                found.append(
                    Entry(left.terms, right.terms, pos or left.pos or right.pos, labels=left.labels + right.labels)
                )
    return iter(found)


def read_dictd(source: Source, _lines: Lines, tags: tuple[str, str]) -> Iterator[Entry]:
    """Either file may be named, the .index or the .dict.dz; the other must lie beside it."""
    stem = re.sub(r"\.(index|dict(\.dz)?)$", "", source.path.name)
    index, body = source.beside(f"{stem}.index"), source.beside(f"{stem}.dict.dz") or source.beside(f"{stem}.dict")
    if not index or not body:
        raise source.error(None, f"needs both {stem}.index and {stem}.dict.dz in one folder")
    data, order = body.read(), direction(source, tags)
    spans, about = set(), b""
    for number, line in index.lines():
        if line.strip():
            try:
                start, length = map(_offset, line.split("\t")[1:3])
            except ValueError:
                raise index.error(number, "expected a headword, an offset and a length") from None
            if start + length > len(data):
                raise index.error(number, f"points past the end of {body.name}")
            if line.startswith(("00database", "00-database")):
                about += data[start : start + length].lower()
            else:
                spans.add((start, length))
    for start, length in sorted(spans):
        text = body.text(data[start : start + length])
        entries = list(_senses(text, order, defined=not about or b"wikdict" in about))
        if not entries:
            source.skips.add("a headword with no translation", _PRONUNCIATION.split(text.split("\n")[0])[0].strip())
        yield from entries if order[0] == primary_language(tags[0]) else map(Entry.reversed, entries)
