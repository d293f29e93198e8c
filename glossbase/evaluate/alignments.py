"""Scoring word alignments."""

from glossbase.formats.links import link_lines
from glossbase.formats.sources import PathLike, sources
from glossbase.store.connection import Row, Store


def score_alignment(store: Store, parallel: str, gold_file: PathLike, *, first: int = 1) -> list[Row]:
    """The alignment error rate against sure links for the pairs from number `first` on."""
    [source] = sources(gold_file)
    lines = [
        (first + number - 1, list(zip(links[::2], links[1::2], strict=True))) for number, links in link_lines(source)
    ]
    gold = [(pair, i, j) for pair, links in lines for i, j in links]
    if not gold:
        raise source.error(None, "holds no links")
    pairs, lefts, rights = map(list, zip(*gold, strict=True))
    query = "SELECT * FROM alignment_error_rate(%s, %s::bigint[], %s::int[], %s::int[])"
    return store.rows(query, [parallel, pairs, lefts, rights])
