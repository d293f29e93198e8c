"""Dictionaries with Ding's annotations: Ding itself, and dict.cc exports."""

import html
import re
from collections.abc import Iterator

from glossbase.formats.records import Entry
from glossbase.formats.sources import Lines, Source
from glossbase.lang.codes import primary_language
from glossbase.lang.tags import word_class

_BRACKETED = re.compile(r"\{[^{}]*\}|\[[^\[\]]*\]|\([^()]*\)|<[^<>]*>")
_OTHER_NOTES = re.compile(r"(?<!\S)/[^/ ](?:[^/]{0,60}[^/ ])?/(?![^\s;,])|(?<!\S)~[^\s;]+")
_GRAMMAR = re.compile(r"[{<]([a-z]+)[^{}<>]{0,20}[}>]")
_SLOT = r"(?:(?:sb|sth)\.?(?:['’]s)?|etw\.|jdn\.|jdm\.|jds\.|jd\.)"
_SLOTS = re.compile(rf"(?<![\w.]){_SLOT}(?:/{_SLOT})*(?!\w)")
_ARTICLES = {"en": re.compile(r"^the (?=\S+$)"), "de": re.compile(r"^(?:der|die|das) (?=[A-ZÄÖÜ]\S*$)")}
_MAX_NESTING = 5


def without_notes(text: str) -> str:
    for _ in range(_MAX_NESTING):
        text, found = _BRACKETED.subn("", text)
        if not found:
            break
    return _OTHER_NOTES.sub("", text)


def headwords(text: str, lang: str, separator: str | None = ";") -> tuple[str, ...]:
    """The synonyms in one side of an entry, bare of annotations, placeholders and the infinitive's `to`."""
    bare = without_notes(text)
    found = []
    for synonym in bare.split(separator) if separator else [bare]:
        words = _SLOTS.sub(" ", synonym).split()
        if lang == "en" and len(words) > 1 and words[0] == "to":
            words = words[1:]
        if term := " ".join(words).strip(" ,/"):
            found.append(term)
    return tuple(dict.fromkeys(found))


def marked_pos(text: str) -> str | None:
    return next(filter(None, map(word_class, _GRAMMAR.findall(text))), None)


def _entry(sides: dict[str, str], langs: tuple[str, str], pos: str | None, headword: bool = True) -> Entry:
    terms = {lang: headwords(sides[lang], lang) for lang in langs}
    # An article on both sides is no part of the word: die Gegenwart, the present.
    if all(any(map(article.match, terms.get(lang, ()))) for lang, article in _ARTICLES.items()):
        terms = {lang: tuple(dict.fromkeys(_ARTICLES[lang].sub("", term) for term in terms[lang])) for lang in langs}
        pos = pos or "NOUN"
    if sides.get("en", "").lstrip().startswith("to ") and pos in (None, "NOUN"):
        pos = "VERB"
    return Entry(terms[langs[0]], terms[langs[1]], pos, headword=headword)


def read_ding(source: Source, lines: Lines, langs: tuple[str, str]) -> Iterator[Entry]:
    """German stands on the left of the German-English file; in other files, the source language does."""
    left, right = ("de", "en") if set(langs) == {"de", "en"} else langs
    for number, line in lines:
        if not line.strip() or line.startswith("#"):
            continue
        sides = line.split("::")
        if len(sides) != 2:
            raise source.error(number, "a Ding entry has one :: between its two languages")
        parts = [side.split("|") for side in sides]
        if len(parts[0]) != len(parts[1]):
            raise source.error(
                number, f"has {len(parts[0])} parts between | on the left and {len(parts[1])} on the right"
            )
        for index, (first, second) in enumerate(zip(*parts, strict=True)):
            yield _entry({left: first, right: second}, langs, marked_pos(first), headword=index == 0)


def read_dictcc(source: Source, lines: Lines, langs: tuple[str, str]) -> Iterator[Entry]:
    left, right = langs
    for number, line in lines:
        if direction := re.match(r"# *([A-Za-z]{2})-([A-Za-z]{2}) vocabulary", line):
            left, right = map(primary_language, direction.groups())
            if {left, right} != set(langs):
                raise source.error(number, f"holds {left}-{right}, not {'-'.join(langs)}")
        if not line.strip() or line.startswith("#"):
            continue
        fields = [source.clean(number, html.unescape(field)) for field in line.split("\t")]
        if len(fields) < 2:
            raise source.error(number, "expected a term, a tab and its translation")
        labels = fields[2].split() if len(fields) > 2 else []
        pos = next(filter(None, map(word_class, labels)), None) or marked_pos(" ".join(fields[:2]))
        yield _entry({left: fields[0], right: fields[1]}, langs, pos)
