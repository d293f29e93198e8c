"""Compounds and phrases: cutting one into its parts, and joining translated parts. Parts are listed head last."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import product

from glossbase.lang import language

_SHORTEST = 3  # letters in a part
_MOST_PARTS = 4


def splits(term: str, lang: str, known: Callable[[str], bool]) -> list[list[str]]:
    """The ways to cut a folded term into two or more known parts, those with the fewest first."""
    rules, words = language(lang), re.split(r"[ -]+", term)
    if len(term) > 80:
        return []
    if at := next((i for i, word in enumerate(words[1:-1], 1) if word in rules.of_words), None):
        modifier = [word for word in words[at + 1 :] if word not in (*rules.articles, *rules.of_words)]
        ways = [list(_cuts(" ".join(group), lang, known)) for group in (modifier, words[:at])]
        return sorted((first + second for first, second in product(*ways)), key=len)[:6]
    found = [parts if rules.head_last else parts[::-1] for parts in _cuts(" ".join(words), lang, known) if parts[1:]]
    return sorted(found, key=lambda parts: (len(parts), -min(map(len, parts))))[:6]


def _cuts(text: str, lang: str, known: Callable[[str], bool], most: int = _MOST_PARTS) -> Iterator[list[str]]:
    rules = language(lang)
    if known(text):
        yield [text]
    for at in range(1, len(text)) if most > 1 else ():
        spaced = text[at] == " "
        if spaced or (
            rules.compounds and at >= _SHORTEST and len(text) - at > _SHORTEST and " " not in text[at - 1 : at + 3]
        ):
            first = next(
                (stem for stem in rules.stems(text[:at]) if (spaced or len(stem) >= _SHORTEST) and known(stem)), None
            )
            for rest in _cuts(text[at + spaced :], lang, known, most - 1) if first else ():
                yield [first or "", *rest]


def joinings(parts: Sequence[str], lang: str) -> set[str]:
    """The folded spellings that a text may have for a term of these parts."""
    rules, (*modifiers, head) = language(lang), parts
    if not modifiers:
        return {head}
    first, found = modifiers[0], set()
    shapes = {first + link for link in ("", *rules.links)} | {first.removesuffix(end) for end in rules.dropped}
    for rest in joinings(parts[1:], lang):
        if not rules.head_last:
            found |= {f"{rest} {first}", f"{rest}-{first}", *(f"{rest} {word} {first}" for word in rules.of_words)}
            continue
        found |= {
            f"{first} {rest}",
            f"{first}-{rest}",
            first + rest,
            *(f"{rest} {word} {first}" for word in rules.of_words),
        }
        found |= {shape + rest for shape in shapes if rules.compounds}
    return found


def usual_joining(parts: Sequence[tuple[str, str | None]], lang: str, gender: str | None = None) -> str:
    """How a term that no text has is most likely written, from its parts and their parts of speech."""
    rules, (text, _) = language(lang), parts[-1]
    for part, pos in reversed(parts[:-1]):
        if not rules.head_last:
            text = " ".join([text, *(rules.of_words[:1] if pos != "ADJ" else ()), part])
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
