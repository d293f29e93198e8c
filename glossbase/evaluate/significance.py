"""Seeded significance tests and intervals."""

from collections.abc import Sequence

import numpy as np


def randomisation(differences: Sequence[float], rounds: int, seed: int) -> float:
    """The two-sided p-value of paired differences, by approximate randomisation: swap each pair at random."""
    values, random = np.array(differences, float), np.random.default_rng(seed)
    observed = abs(values.sum()) - 1e-12
    extreme = sum(abs(values @ random.choice((-1, 1), len(values))) >= observed for _ in range(rounds))
    return float(extreme + 1) / (rounds + 1)


def interval(values: Sequence[float], rounds: int, seed: int) -> tuple[float, float]:
    """The 95% percentile bootstrap interval of the mean."""
    sample, random = np.array(values, float), np.random.default_rng(seed)
    low, high = np.percentile([random.choice(sample, len(sample)).mean() for _ in range(rounds)], [2.5, 97.5])
    return float(low), float(high)
