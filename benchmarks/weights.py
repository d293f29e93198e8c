"""Refits the weights that Glossbase ships, on the 20 nouns of 2010-test, and writes schema/weights.json."""

import json

import numpy as np

from benchmarks.ranker import examples, models
from glossbase.schema.methods import METHODS, WEIGHTS_FILE
from glossbase.train.logit import fit


def fitted(found):
    optional = np.isin(found.names, ("lm", "vectors"))
    weights = fit(found.features * ~optional, found.credit, found.instance)
    # The optional models are fitted with the rest fixed, so that one set serves with or without them.
    weights += fit(found.features * optional, found.credit, found.instance, found.features @ weights)
    return {name: round(weight, 2) for name, weight in zip(found.names, weights.tolist(), strict=True) if weight}


def main(bench):
    models(bench)
    weights = {
        name: {
            label: fitted(examples(bench, method=name, candidates=candidates, lm="lemmas", vectors="german"))
            for label, candidates in (("dictionary", "dictionary"), ("gold", "gold:test-de"))
        }
        for name, method in METHODS.items()
        if method.fitted
    }
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=1) + "\n")
    print(f"Wrote {WEIGHTS_FILE}.")
