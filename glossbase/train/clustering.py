"""The formulas of sense induction (article, 4.1). Matrices have one row for each translation of a word."""

import numpy as np

from glossbase.store.wire import Array


def total_weights(counts: Array) -> Array:
    """tw = gw x lw, with gw = 1 - sum(p log p) / (translations that have the feature) and lw = log(count).

    p is the feature's share of all the feature occurrences of a translation.
    """
    seen = counts > 0
    p = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    global_weights = 1 - (p * np.log(np.where(seen, p, 1))).sum(axis=0) / np.maximum(seen.sum(axis=0), 1)
    return np.asarray(global_weights * np.log(np.where(seen, counts, 1)))


def weighted_jaccard(weights: Array) -> Array:
    """Between all rows: the sum of minima over the sum of maxima."""
    return np.array(
        [
            np.minimum(row, weights).sum(axis=1) / np.maximum(np.maximum(row, weights).sum(axis=1), 1e-12)
            for row in weights
        ]
    )


def local_threshold(scores: Array) -> float:
    """Start at the mean positive score, then move midway between the means above and below until it stays."""
    threshold = float(scores[scores > 0].mean()) if scores.any() else 0.0
    for _ in range(len(scores) + 1):  # each round moves a score across, always the same way
        above = scores >= threshold
        if above.all() or not above.any():
            break
        threshold = float(scores[above].mean() + scores[~above].mean()) / 2
    return threshold


def cliques(related: Array) -> list[list[int]]:
    """Every maximal group whose members are all related to each other (Bron and Kerbosch). Groups may overlap."""
    neighbours = [set(np.flatnonzero(row).tolist()) - {index} for index, row in enumerate(related)]
    found: list[list[int]] = []

    def grow(clique: list[int], open_: set[int], closed: set[int]) -> None:
        if not open_ and not closed:
            found.append(sorted(clique))
            return
        pivot = max(open_ | closed, key=lambda node: len(neighbours[node] & open_))
        for node in sorted(open_ - neighbours[pivot]):
            grow([*clique, node], open_ & neighbours[node], closed & neighbours[node])
            open_, closed = open_ - {node}, closed | {node}

    grow([], set(range(len(related))), set())
    return sorted(found)
