"""Untagged corpora: raw text, a sentence a line, Leipzig files and JSON Lines."""

import json
import re
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import groupby, islice
from typing import Literal

from glossbase import limits
from glossbase.formats.records import CorpusRecord, Document, Text, check_sentence, check_token
from glossbase.formats.sources import Lines, Source
from glossbase.lang import language
from glossbase.lang.codes import primary_language
from glossbase.lang.morphology import is_word
from glossbase.lang.text import fold
from glossbase.lang.tokenizer import token_pattern

_TEXT_FIELDS = ("text", "content", "body", "sentence")
_WHITE_SPACE = re.compile(r"[ \t\r\f\v]+")  # ASCII only, as KenLM and aligners split


def split_tokens(text: str) -> list[str]:
    """A no-break space stays inside its token. Control characters that Unicode counts as space do too."""
    return list(filter(None, text.split(" ") if text.isprintable() else _WHITE_SPACE.split(text)))


def sentence(source: Source, number: int | None, text: str, kind: Literal["sentence", "tokens"]) -> Text:
    if len(text) > limits.TOKEN_CHARS and kind == "tokens":
        tokens = _WHITE_SPACE.split(text.strip(), limits.SENTENCE_TOKENS)
        check_sentence(source, number, len(tokens))
        check_token(source, number, *tokens)
    elif len(text) > limits.SENTENCE_TOKENS:
        matches = token_pattern("en").finditer(" ".join(text.split(None, limits.SENTENCE_TOKENS)))
        check_sentence(source, number, sum(1 for _ in islice(matches, limits.SENTENCE_TOKENS + 1)))
    return Text(text, kind)


def read_text(source: Source, lines: Lines) -> Iterator[CorpusRecord]:
    """A paragraph a line, and a blank line between documents."""
    for _, line in lines:
        yield Text(line, "paragraph") if line.strip() else Document({})


def rejoined(lines: Sequence[str], lang: str) -> str:
    """A paragraph from its lines, with the words that were hyphenated at their ends made whole."""
    text = "\n".join(line.strip() for line in lines).replace("\u00ad\n", "")
    lang = primary_language(lang)
    rules, folded = language(lang), cache(lambda: fold(text))

    known = partial(is_word, lang=lang)

    def mend(match: re.Match[str]) -> str:
        first, hyphen, second = match.groups()
        if second in rules.conjunctions and (rules.compounds or not known(first + second)):
            return f"{first}{hyphen} "
        whole = first[-1].isalpha() and (second[0].islower() or ((first + second).isupper() and known(first + second)))
        if whole and not rules.compounds and not known(first + second):  # well-known, but hous-ing
            whole = not ((known(first) and known(second)) or fold(f"{first}-{second}") in folded())
        return first if whole else first + hyphen

    return re.sub(r"\b(\w+)([-\u2010])\n(?=(\w+))", mend, text).replace("\n", " ")


def read_wrapped(source: Source, lines: Lines) -> Iterator[CorpusRecord]:
    """One document whose paragraphs run over several lines and end at a blank one."""
    for filled, group in groupby(lines, key=lambda line: bool(line[1].strip())):
        if filled:
            parts, size = [], 0
            for number, line in group:
                parts.append(line)
                if (size := size + len(line)) > limits.LINE_CHARS:
                    raise source.error(number, f"a paragraph is over {limits.LINE_CHARS:,} characters long")
            yield Text(rejoined(parts, source.lang), "paragraph")


def read_sentences(
    source: Source, lines: Lines, kind: Literal["sentence", "tokens"] = "sentence"
) -> Iterator[CorpusRecord]:
    for number, line in lines:
        yield sentence(source, number, line, kind) if line.strip() else Document({})


def read_tokenized(source: Source, lines: Lines) -> Iterator[CorpusRecord]:
    return read_sentences(source, lines, "tokens")


def read_leipzig(source: Source, lines: Lines) -> Iterator[CorpusRecord]:
    started = False
    for number, line in lines:
        identifier, tab, text = line.partition("\t")
        if tab and identifier.strip().isdigit():
            started = True
            yield sentence(source, number, text, "sentence")
        elif line.strip() and (started or number > 5):
            raise source.error(number, "expected a number, a tab and a sentence")
        elif line.strip():
            source.skip(number, "a heading")


def read_jsonl(source: Source, lines: Lines) -> Iterator[CorpusRecord]:
    """A document a line. Its other fields become metadata."""
    for number, line in lines:
        if not line.strip():
            continue
        try:
            fields = json.loads(line)
        except (ValueError, RecursionError) as error:
            raise source.error(number, f"is not one JSON object ({error})") from None
        names = {name.lower(): name for name in fields} if isinstance(fields, dict) else {}
        name = next((names[field] for field in _TEXT_FIELDS if field in names), None)
        if name is None or not isinstance(text := fields.pop(name), str):
            raise source.error(number, 'expected an object with a string in its field "text"')
        yield Document(
            {
                source.clean(number, key): source.clean(
                    number, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
                )
                for key, value in fields.items()
                if value is not None
            }
        )
        for paragraph in source.clean(number, text).split("\n"):
            yield Text(paragraph, "paragraph")
