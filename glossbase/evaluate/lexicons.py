"""Scoring lexicons against gold pairs."""

import secrets
from collections.abc import Sequence
from dataclasses import replace as with_fields
from itertools import product
from typing import Any

from glossbase.formats.dictionaries import read_pairs
from glossbase.formats.sources import PathLike
from glossbase.progress import progress
from glossbase.store import creation, objects
from glossbase.store.connection import Row, Store
from glossbase.train.lexicon import article
from glossbase.train.lexicon.extract import rank_by_dice
from glossbase.train.lexicon.inputs import Extraction, HeldOut, Inputs


def _gold(store: Store, name: str, gold_file: PathLike, encoding: str) -> dict[str, Any]:
    pairs = read_pairs(gold_file, tuple(objects.find(store, "lexicon", name).settings["langs"]), encoding)
    return {"lexicon": name, "sources": [source for source, _ in pairs], "targets": [target for _, target in pairs]}


def score_lexicon(store: Store, name: str, gold_file: PathLike, *, encoding: str = "utf-8") -> Row:
    return {"lexicon": name} | store.call("lexicon_score", **_gold(store, name, gold_file, encoding))[0]


def ranks(store: Store, name: str, gold_file: PathLike, *, encoding: str = "utf-8") -> list[Row]:
    return store.call("lexicon_ranks", **_gold(store, name, gold_file, encoding))


def compare_lexicons(
    store: Store,
    first: str,
    second: str,
    gold_file: PathLike,
    *,
    rounds: int = 1000,
    seed: int = 0,
    encoding: str = "utf-8",
) -> Row:
    """The difference in MRR, and its p-value by approximate randomisation."""
    from glossbase.evaluate.significance import randomisation

    a, b = (
        [1 / row["rank"] if row["rank"] else 0 for row in ranks(store, name, gold_file, encoding=encoding)]
        for name in (first, second)
    )
    differences = [y - x for x, y in zip(a, b, strict=True)]
    means = {"first": sum(a) / len(a), "second": sum(b) / len(b), "difference": sum(differences) / len(a)}
    return means | {"p": randomisation(differences, rounds, seed)}


def sweep_lexicon(
    store: Store, settings: Extraction, gold_file: PathLike, weights: Sequence[float], *, hold_out: bool = False
) -> list[Row]:
    """The MRR of each of the article's methods at each minimum feature weight (its Figure 1). Nothing is stored."""
    rows = []
    with store.transaction(rollback=True), progress("Sweeping", len(weights) * len(article.CLUSTERED)) as advance:
        inputs = Inputs(store, with_fields(settings, method="mf"))
        gold = read_pairs(gold_file, inputs.langs)
        held_out = HeldOut(gold if hold_out else [], inputs.langs[0])
        sources, targets = map(list, zip(*gold, strict=True))
        source, target = inputs.side(0).only(sources), inputs.side(1)
        for method, weight in product(article.CLUSTERED if inputs.seed.kind == "senses" else ["mf"], weights):
            inputs.settings, name = (
                with_fields(settings, method=method, min_weight=weight),
                f"scratch-{secrets.token_hex(8)}",
            )
            with store.transaction(rollback=True):
                with creation.creating(store, "lexicon", name, {}) as pending:
                    rank_by_dice(pending, inputs, source, target, held_out, [])
                [scores] = store.call("lexicon_score", lexicon=name, sources=sources, targets=targets)
            rows.append({"method": method, "min_weight": weight, "mrr": scores["mrr"]})
            advance(1)
    return rows
