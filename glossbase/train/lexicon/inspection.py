"""Looking inside the article's methods: its Figure 1 and its Table 2."""

import secrets
from collections.abc import Sequence
from dataclasses import replace as with_fields
from itertools import product

from glossbase.errors import GlossbaseError
from glossbase.ingest.readers.dictionaries import read_pairs
from glossbase.ingest.sources import PathLike
from glossbase.language import fold
from glossbase.progress import progress
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.train.lexicon import article
from glossbase.train.lexicon.extract import rank_by_dice
from glossbase.train.lexicon.inputs import Extraction, Inputs, held_out_keys


def sweep(
    store: Store, settings: Extraction, gold_file: PathLike, weights: Sequence[float], *, hold_out: bool = False
) -> list[Row]:
    """The MRR of each of the article's methods at each minimum feature weight (its Figure 1). Nothing is stored."""
    rows = []
    with store.transaction(rollback=True), progress("Sweeping", len(weights) * len(article.CLUSTERED)) as advance:
        inputs = Inputs(store, with_fields(settings, method="mf"))
        gold = read_pairs(gold_file, inputs.langs)
        held_out = held_out_keys(gold if hold_out else [], inputs.langs[0])
        sources, targets = map(list, zip(*gold, strict=True))
        source, target = inputs.side(0).only(sources), inputs.side(1)
        for method, weight in product(article.CLUSTERED if inputs.seed.kind == "senses" else ["mf"], weights):
            inputs.settings, name = (
                with_fields(settings, method=method, min_weight=weight),
                f"scratch-{secrets.token_hex(8)}",
            )
            with store.transaction(rollback=True):
                with objects.creating(store, "lexicon", name, {}) as draft:
                    rank_by_dice(draft, inputs, source, target, held_out, [])
                [scores] = store.call("lexicon_score", lexicon=name, sources=sources, targets=targets)
            rows.append({"method": method, "min_weight": weight, "mrr": scores["mrr"]})
            advance(1)
    return rows


def disambiguate(store: Store, word: str, settings: Extraction) -> list[Row]:
    """How the features of one source term are disambiguated, as in the article's Table 2."""
    with store.transaction():
        inputs = Inputs(store, settings)
        source = inputs.side(0)
        row = next((number for number, term in enumerate(source.terms) if term.key == fold(word)), None)
        if row is None:
            raise GlossbaseError(
                f"{word!r} is not among the nouns seen {settings.min_count} times in {inputs.corpora[0]}"
            )
        disambiguator, vectors = inputs.disambiguator(source, ())
    rows = []
    for feature, weight, entry, context in disambiguator.features(vectors[row]):
        chosen, key = entry.choose(context), source.features[feature]
        rows.append(
            {
                "feature": key,
                "pos": entry.pos,
                "weight": weight,
                "context": [c for c in context if c != key][:5],
                "clusters": [
                    "{" + ", ".join(entry.translations[m] for m in cluster) + "}" for cluster in entry.clusters
                ],
                "chosen": [entry.translations[member] for member in chosen or ()],
                "most_frequent": entry.translations[0],
            }
        )
    return rows
