"""A memory's units that are like a text: just those that a scan of all would find.

The match is 100 x (1 - the edit distance in tokens / the longer one's length).
"""

from collections.abc import Sequence
from dataclasses import dataclass

from rapidfuzz.distance import Levenshtein

from glossbase.lang.text import fold
from glossbase.projects.unit_fingerprints import match_percent, units_like
from glossbase.store.connection import Store
from glossbase.store.objects import Object

LEAST_MATCH = 50


@dataclass(frozen=True)
class StoredWord:
    id: int
    key: str
    form: str
    count: int


def words_with(store: Store, corpus: Object, tokens: Sequence[str]) -> list[StoredWord]:
    query = f"SELECT id, key, form, count FROM word_{corpus.id} WHERE key = ANY (%s)"
    return store.records(StoredWord, query, [list({fold(token) for token in tokens})])


def fuzzy_matches(
    store: Store,
    memory: Object,
    corpus: Object,
    tokens: Sequence[str],
    words: Sequence[StoredWord],
    least: int = LEAST_MATCH,
    most: int | None = None,
) -> dict[int, int]:
    """By unit: the best first, then the latest. `words` are the corpus's for these tokens. Other case costs 1."""
    keys, by_id = [fold(token) for token in tokens], {word.id: word for word in words}
    numbers = {key: number for number, key in enumerate(keys, 1)}
    ours, number_of = [numbers[key] for key in keys], {word.id: numbers[word.key] for word in words}
    matches, alike = set[tuple[int, int]](), units_like(store, memory, corpus.settings["lang"], tokens, least)
    query = f"SELECT id, words FROM sentence_{corpus.id} WHERE id = ANY (%b::bigint[])"
    for some in (alike[: 4 * most], alike[4 * most :]) if most else [alike]:
        if not some or (most and sum(match > some[0] for match in matches) >= most):
            break  # none of the others can be among the best
        for row in store.rows(query, [[unit for _, unit in some]], binary=True):
            theirs = [number_of.get(word, 0) for word in row["words"]]
            match = match_percent(Levenshtein.distance(ours, theirs), max(len(ours), len(theirs)))
            if ours == theirs and [by_id[word].form for word in row["words"]] != list(tokens):
                match -= 1
            if match >= least:
                matches.add((match, row["id"]))
    return {unit: match for match, unit in sorted(matches, reverse=True)[:most]}


def differences(ours: Sequence[str], theirs: Sequence[str]) -> tuple[list[range], list[str]]:
    """The runs of a unit's tokens that the text lacks, and the text's words that the unit lacks."""
    steps = [
        step for step in Levenshtein.opcodes(list(map(fold, ours)), list(map(fold, theirs))) if step.tag != "equal"
    ]
    return (
        [range(step.dest_start, step.dest_end) for step in steps if step.tag != "delete"],
        [" ".join(ours[step.src_start : step.src_end]) for step in steps if step.tag != "insert"],
    )
