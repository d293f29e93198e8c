"""A source that the job translates in several ways, or otherwise than the memory does."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Sequence

from glossbase.lang.text import plain
from glossbase.lang.tokenizer import readable, tokenize
from glossbase.query.check.findings import Finding, Pair, Side
from glossbase.query.memory.fuzzy_match import differences
from glossbase.store.connection import Store
from glossbase.store.objects import Object

Remembered = dict[str, dict[str, tuple[str, str]]]  # by the keys of source and target: the target, and where it is

# Wide enough for all that `_key` takes for equal.
_EXACT = r"""
SELECT id, {0}, {1} FROM memory_unit_{2}
WHERE translate({0}, %(loose)s, '') IN (SELECT translate(unnest(%(texts)s::text[]), %(loose)s, ''))
  AND {1} <> '' ORDER BY metadata ->> 'date' DESC NULLS LAST, id DESC
"""
_LOOSE = " \t\u00a0\u202f&_~'’-\u2010\u2011\u00ad\u200b"


def _key(text: str, lang: str) -> str:
    """Spaces, accelerator keys and the shape of an apostrophe make no other text."""
    return "".join(plain(readable(text, lang)).split())


def exact_matches(store: Store, memories: Sequence[Object], pairs: Sequence[Pair]) -> Remembered:
    """The first memory that has a source has the say on it. Its latest translation comes first."""
    source, target = pairs[0].source.lang, pairs[0].target.lang
    texts, remembered = list({pair.source.text for pair in pairs}), Remembered()
    for memory in reversed(memories):
        columns = ("source", "target")[:: 1 if memory.settings["source"] == source else -1]
        own = defaultdict[str, dict[str, tuple[str, str]]](dict)
        for number, text, translation in store.stream(
            _EXACT.format(*columns, memory.id), {"texts": texts, "loose": _LOOSE}
        ):
            place = f"unit {number} of memory {memory.name!r}"
            own[_key(text, source)].setdefault(_key(translation, target), (translation, place))
        remembered |= own
    return remembered


def check_consistency(pairs: Sequence[Pair], remembered: Remembered, faulty: Container[int]) -> Iterator[Finding]:
    """The translation that counts is the memory's; or else the job's commonest, or its first, of those not `faulty`."""
    by_source = defaultdict[tuple[str, int | None], list[Pair]](list)
    for pair in pairs:
        by_source[_key(pair.source.text, pair.source.lang), pair.plural.form if pair.plural else None].append(pair)
    for (source, _), alike in by_source.items():
        known = remembered.get(source, {})
        if not known and not alike[1:]:
            continue
        keys = [_key(pair.target.text, pair.target.lang) for pair in alike]
        counts = Counter(keys)
        sound = {key for pair, key in zip(alike, keys, strict=True) if pair.index not in faulty}
        usual = max(counts, key=lambda key: (key in known, key in sound, counts[key]))
        first = alike[keys.index(usual)]
        for pair, key in zip(alike, keys, strict=True):
            if known and key not in known:
                yield _finding(pair, *next(iter(known.values())))
            elif key != usual:
                file = "" if first.file == pair.file else f" of {first.file}"
                yield _finding(pair, first.target.text, f"segment {first.number}{file}")


def _finding(pair: Pair, other: str, place: str) -> Finding:
    said = f"{place} has another translation"
    return Finding(
        pair.index, "inconsistent", None, said, [other], pair.target.text, (), _differing(pair.target, other)
    )


def _differing(side: Side, other: str) -> list[tuple[int, int]]:
    runs, _ = differences(tokenize(other, side.lang), side.tokens)
    return side.marks([place for run in runs for place in run] or range(len(side.tokens)))
