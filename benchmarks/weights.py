"""Prints the weights that method_weights() ships with, fitted on the 20 nouns of 2010-test."""

import json

import numpy as np

from benchmarks.ranker import examples, models
from glossbase.train.logit import fit
from glossbase.train.ranker import FEATURES

OPTIONAL = np.isin(FEATURES, ("lm", "vectors"))


def main(bench):
    models(bench)
    for method in ("default", "encoder"):
        for candidates in ("dictionary", "gold:test-de"):
            found = examples(bench, method=method, candidates=candidates, lm="lemmas", vectors="german")
            weights = fit(found.features * ~OPTIONAL, found.credit, found.instance)
            # The optional models are fitted with the rest fixed, so that one set serves with or without them.
            weights += fit(found.features * OPTIONAL, found.credit, found.instance, found.features @ weights)
            print(
                method,
                candidates,
                json.dumps({name: round(w, 2) for name, w in zip(FEATURES, weights.tolist(), strict=True) if w}),
                flush=True,
            )
