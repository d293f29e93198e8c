"""Refits the weights that Glossbase ships, on the sets of the part in_context, and writes schema/weights.json."""

import json

from benchmarks import in_context
from benchmarks.in_context import VARIANTS
from benchmarks.ranker import examples, models
from glossbase.schema.methods import WEIGHTS_FILE
from glossbase.train.logit import fit


def main(bench):
    in_context.load(bench)
    models(bench)
    whole = [in_context.described(bench, name) for name in in_context.SETS]
    encoded = [in_context.described(bench, name, encoded=True) for name in in_context.ENCODED]
    with_lm = examples(bench, lm="lemmas", vectors=None)
    given = examples(bench, lm="lemmas", vectors=None, candidates="gold:test-de")
    lm, fitted = with_lm.names.index("lm"), {}
    for name, without in VARIANTS.items():
        sets = whole if "table_word" in without else encoded
        sets = list(map(in_context.without_memory, sets)) if "memory" in without else sets
        weights = in_context.joint_weights(sets, without)
        # An n-gram model is optional, so its weight is fitted with the rest fixed.
        [weights[lm]] = fit(with_lm.features[:, [lm]], with_lm.credit, with_lm.instance, with_lm.features @ weights)
        captions = next(found for found in sets if found.name.startswith("captions"))
        fitted[name] = with_lm.named(
            weights * in_context.temperature(captions, captions.examples.features @ weights), 2
        )
        fitted[name]["doubt"] = in_context.DOUBT
    shipped = {
        "default": {name: weights for name, weights in fitted.items() if "encoder" not in name},
        "encoder": {"plain": fitted["encoder"], "memory": fitted["encoder, memory"]},
    }
    shipped["default"]["gold"] = given.named(given.weights([name for name in given.names if "/" in name]), 2)
    WEIGHTS_FILE.write_text(json.dumps(shipped, indent=1) + "\n")
    print(f"Wrote {WEIGHTS_FILE}.")
