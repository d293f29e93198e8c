"""The conditional logit: a softmax over each instance's candidates, with weights shared by all."""

from typing import Any

import numpy as np

from glossbase.store.wire import Array

RIDGE = 5.0  # on standardised features
_SPARSE_RIDGE = 1e-3  # on features scaled by their size where they are present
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


def fit_any(features: Any, credit: Array, instance: Array, offset: Array, share: Array, spread: Array) -> Array:
    """The weights under which the softmax most often picks any candidate with credit. `features` are sparse.

    `share` and `spread` are by instance, each of which has some credit: its weight, and how far it asks instead that
    the softmax predict the credit, as `fit` does. That has no closed form, so L-BFGS runs in the space that the
    Hessian makes round.
    """
    from scipy import sparse
    from scipy.optimize import minimize

    _, starts, group = np.unique(instance, return_index=True, return_inverse=True)
    share, columns = share / share.sum(), features.T.tocsr()
    even = credit / np.add.reduceat(credit, starts)[group]
    ridge = _SPARSE_RIDGE * np.asarray(columns.power(2).sum(1)).ravel() / np.maximum(columns.getnnz(1), 1) + 1e-6

    def loss(step: Array, origin: Array, axes: Array) -> tuple[float, Array]:
        weights = origin + axes @ step
        p = softmax(features @ weights + offset, starts, group) + 1e-300
        picked = np.add.reduceat(p * credit, starts)
        logs = (1 - spread) * np.log(picked) + spread * np.add.reduceat(even * np.log(p), starts)
        target = (1 - spread[group]) * p * credit / picked[group] + spread[group] * even
        return ridge @ weights**2 / 2 - share @ logs, axes.T @ (
            columns @ (share[group] * (p - target)) + ridge * weights
        )

    weights = np.zeros(features.shape[1])
    for _ in range(3):
        p = softmax(features @ weights + offset, starts, group)
        means = (sparse.csr_matrix((p, np.arange(len(p)), [*starts, len(p)])) @ features).toarray()
        hessian = (columns @ sparse.diags(p * share[group]) @ features).toarray() - (means.T * share) @ means
        axes = np.linalg.inv(np.linalg.cholesky(hessian + np.diag(ridge))).T
        found = minimize(loss, np.zeros(len(weights)), (weights, axes), "L-BFGS-B", jac=True, options={"maxiter": 15})
        weights = weights + axes @ found.x
    return weights
