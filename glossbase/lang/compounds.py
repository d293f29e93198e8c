"""Compounds and phrases: cutting one into its parts, and joining translated parts. Parts are listed head last.

All cutting goes through `cuts`, and all joining through `joining_forms`. SQL has a twin of each, on the same rules.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise, product
from typing import NamedTuple

from glossbase.lang import language

SHORTEST_PART = 3  # letters
_LONGEST = 60
_MOST_PARTS = 4


class Cut(NamedTuple):
    modifier: str  # as it is written, with its link
    head: str


def cuts(word: str, lang: str, shortest_head: int = SHORTEST_PART) -> Iterator[Cut]:
    """Each place where a word may be a compound, the longest head first. The twin of SQL's compound_cuts."""
    if language(lang).compounds and len(word) <= _LONGEST:
        yield from (Cut(word[:at], word[at:]) for at in range(SHORTEST_PART, len(word) - shortest_head + 1))


def stems(modifier: str, lang: str) -> list[str]:
    """The words that a compound's first part may stand for: the reverse of `joining_forms`."""
    rules = language(lang)
    unlinked = (modifier.removesuffix(link) for link in rules.links)
    return list(dict.fromkeys([modifier, *unlinked, *(modifier + ending for ending in rules.dropped)]))


def joining_forms(word: str, lang: str) -> list[str]:
    """The shapes that a word may take as the first part of a compound. The twin of SQL's joining_forms."""
    rules = language(lang)
    return list(dict.fromkeys([word, *(word + link for link in rules.links), *map(word.removesuffix, rules.dropped)]))


def words_head_last(text: str, lang: str) -> list[str]:
    """A phrase's words without its "of": rotor, pale for pale de rotor."""
    rules, words = language(lang), re.split(r"[ -]+|(?<=')", text)
    if at := _of_word(words, lang):
        words = words[at + 1 :] + words[:at]
    elif not rules.head_last:
        words.reverse()
    return [word for word in words if word and word not in rules.of_words]


def _of_word(words: Sequence[str], lang: str) -> int | None:
    return next((at for at, word in enumerate(words[1:-1], 1) if word in language(lang).of_words), None)


def splits(term: str, lang: str, known: Callable[[str], bool]) -> list[list[str]]:
    """The ways to cut a folded term into two or more known parts, those with the fewest first."""
    rules, words = language(lang), re.split(r"[ -]+", term)
    if len(term) > 80:
        return []
    if at := _of_word(words, lang):
        modifier = [
            word
            for before, word in pairwise(words[at:])
            if word not in rules.of_words and not (before in rules.of_words and word in rules.article_forms)
        ]
        ways = [list(_known_parts(" ".join(group), lang, known)) for group in (modifier, words[:at])]
        return sorted((first + second for first, second in product(*ways)), key=len)[:6]
    several = (parts for parts in _known_parts(" ".join(words), lang, known) if parts[1:])
    ordered = (parts if rules.head_last else parts[::-1] for parts in several)
    return sorted(ordered, key=lambda parts: (len(parts), -min(map(len, parts))))[:6]


def _known_parts(text: str, lang: str, known: Callable[[str], bool], most: int = _MOST_PARTS) -> Iterator[list[str]]:
    if known(text):
        yield [text]
    if most == 1:
        return
    spaced = [(Cut(text[: space.start()], text[space.end() :]), 1) for space in re.finditer(" ", text)]
    closed = [
        (cut, SHORTEST_PART)
        for cut in cuts(text, lang, SHORTEST_PART + 1)
        if " " not in cut.modifier[-1] + cut.head[:SHORTEST_PART]
    ]
    for cut, shortest in sorted(spaced + closed):
        if first := next((stem for stem in stems(cut.modifier, lang) if len(stem) >= shortest and known(stem)), None):
            yield from ([first, *rest] for rest in _known_parts(cut.head, lang, known, most - 1))


def joinings(parts: Sequence[str], lang: str) -> set[str]:
    """The folded spellings that a text may have for a term of these parts."""
    rules, first = language(lang), parts[0]
    if len(parts) == 1:
        return {first}
    spellings = set()
    for rest in joinings(parts[1:], lang):
        spellings |= {_with_of(rest, word, first, lang) for word in rules.of_words}
        if rules.head_last:
            shapes = joining_forms(first, lang) if rules.compounds else [first]
            spellings |= {f"{first} {rest}", f"{first}-{rest}", *(shape + rest for shape in shapes)}
        else:
            spellings |= {f"{rest} {first}", f"{rest}-{first}"}
    return spellings


def _with_of(head: str, word: str, modifier: str, lang: str) -> str:
    if (
        language(lang).elides
        and word.endswith("e")
        and re.match("(?i)[aeiouh]", unicodedata.normalize("NFD", modifier))
    ):
        return f"{head} {word[:-1]}'{modifier}"
    return f"{head} {word} {modifier}"


def usual_joining(parts: Sequence[tuple[str, str | None]], lang: str, gender: str | None = None) -> str:
    """How a term that no text has is most likely written, from its parts and their parts of speech."""
    rules, (text, _) = language(lang), parts[-1]
    for part, pos in reversed(parts[:-1]):
        if not rules.head_last:
            text = (
                _with_of(text, rules.of_words[0], part, lang) if rules.of_words and pos != "ADJ" else f"{text} {part}"
            )
        elif not rules.compounds or " " in part + text:
            text = f"{part} {text}"
        elif pos == "ADJ" and rules.adjective_endings:
            text = f"{part.removesuffix('e')}{rules.adjective_endings.get(gender or '', 'e')} {text}"
        elif part.isupper() or text.isupper():
            text = f"{part}-{text}"
        else:
            stem = part.removesuffix(rules.infinitive_ending) if pos == "VERB" else part
            stem += next((link for ending, link in rules.usual_links if re.search(ending, stem)), "")
            text = (stem[0].upper() + stem[1:] if text[0].isupper() else stem) + text[0].lower() + text[1:]
    return text


def variant_key(term: str, lang: str) -> str:
    """What a folded term's spelling variants share: wind-farm, wind farm, windfarm."""
    for pattern, replacement in _respellings(lang):
        term = pattern.sub(replacement, term)
    return term.replace(" ", "").replace("-", "")


@cache
def _respellings(lang: str) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), replacement) for pattern, replacement in language(lang).respellings]


def abbreviates(short: str, long: str) -> bool:
    """Whether the letters are a folded phrase's initials, or stand in this order in a compound that they begin."""
    words = re.split("[ -]", long)
    if len(words) > 1:
        return short in ("".join(word[:1] for word in words), "".join(word[0] for word in words if len(word) > 2))
    return len(long) > 3 * len(short) and bool(re.match(".*".join(map(re.escape, short)), long))
