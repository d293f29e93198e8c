"""The conditional logit: a softmax over each instance's candidates, with weights shared by all."""

import numpy as np

from glossbase.store.wire import Array

RIDGE = 5.0  # on standardised features
_NEWTON_STEPS = 50


def softmax(logits: Array, starts: Array, group: Array) -> Array:
    odds = np.exp(logits - np.maximum.reduceat(logits, starts)[group])
    result: Array = odds / np.add.reduceat(odds, starts)[group]
    return result


def fit(features: Array, credit: Array, instance: Array, offset: Array | float = 0.0) -> Array:
    """The weights under which the softmax best predicts the credit, by Newton's method. `offset` adds fixed logits."""
    _, starts, group = np.unique(instance, return_index=True, return_inverse=True)
    spread = features.std(axis=0)
    spread[spread < 1e-9] = np.inf
    scaled = features / spread
    target = credit * len(starts) / max(credit.sum(), 1e-9)
    mass = np.add.reduceat(target, starts)
    weights = np.zeros(features.shape[1])

    def loss(tried: Array) -> float:
        p = softmax(scaled @ tried + offset, starts, group)
        return float(RIDGE / 2 * tried @ tried - target @ np.log(p + 1e-300))

    for _ in range(_NEWTON_STEPS):
        p = softmax(scaled @ weights + offset, starts, group)
        means = np.add.reduceat(p[:, None] * scaled, starts)
        expected = p * mass[group]
        hessian = (scaled.T * expected) @ scaled - (means.T * mass) @ means + RIDGE * np.eye(len(weights))
        step = np.linalg.solve(hessian, scaled.T @ (expected - target) + RIDGE * weights)
        current = loss(weights)
        while loss(weights - step) > current and np.abs(step).max() >= 1e-6:  # rare features make it overshoot
            step /= 2
        weights -= step
        if np.abs(step).max() < 1e-6:
            break
    result: Array = weights / spread
    return result


def doubting(logits: Array, starts: Array, group: Array, doubt: float) -> Array:
    """The scores of the SQL function rank_candidates: a softmax, mixed with a much flatter one."""
    return (1 - doubt) * softmax(logits, starts, group) + doubt * softmax(logits / 5, starts, group)
