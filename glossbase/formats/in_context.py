"""Words in their sentences, with right and wrong translations: a table with a header."""

import csv
from collections.abc import Iterator
from typing import NamedTuple

from glossbase.formats.sources import Source
from glossbase.lang.text import fold


class Item(NamedTuple):
    sentence: str  # with the word in [brackets]
    word: str
    pos: str
    right: frozenset[str]
    wrong: frozenset[str]  # empty if all else is
    draft: str | None = None  # the user's own translation of the sentence


def read_items(source: Source) -> Iterator[Item]:
    rows = (
        (number, next(csv.reader([line], delimiter="\t", quoting=csv.QUOTE_NONE)))
        for number, line in source.lines()
        if line.strip()
    )
    header = next(
        ([fold(cell.strip()) for cell in row] for _, row in rows if "sentence" in map(fold, map(str.strip, row))), []
    )
    if "right" not in header:
        raise source.error(
            None, "needs a tab-separated header with `sentence` and `right`, and perhaps word, pos, wrong and draft"
        )
    for number, row in rows:
        cells = dict(zip(header, row, strict=False))
        right, wrong = (
            frozenset(filter(None, (fold(word.strip()) for word in cells.get(name, "").split(";"))))
            for name in ("right", "wrong")
        )
        sentence = cells.get("sentence", "")
        if "[" not in sentence or not right:
            raise source.error(number, "needs a sentence with the word in [brackets], and a right translation")
        word = cells.get("word") or sentence.partition("[")[2].partition("]")[0]
        yield Item(sentence, fold(word), cells.get("pos", ""), right, wrong, cells.get("draft"))
