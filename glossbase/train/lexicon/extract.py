"""Extracting a lexicon: Python builds and stores the vectors, and SQL ranks the candidates."""

from collections.abc import Container
from dataclasses import asdict
from functools import cache
from itertools import chain, repeat
from pathlib import Path
from typing import Any

import numpy as np

from glossbase.errors import BadInput
from glossbase.formats.dictionaries import read_pairs
from glossbase.formats.sources import PathLike
from glossbase.progress import note, progress
from glossbase.projects.resolver import chosen
from glossbase.store import bulk, creation, objects, wire
from glossbase.store.connection import Store
from glossbase.store.creation import Pending
from glossbase.store.objects import Object
from glossbase.store.wire import Array
from glossbase.train.lexicon import article, combined, general
from glossbase.train.lexicon.inputs import COMBINED, Extraction, HeldOut, Inputs
from glossbase.train.lexicon.terms import Side
from glossbase.train.vectors import vectors_for

_ACCEPTED = 50.0  # an accepted pair outweighs all that a seed has for its word
_EXPLAINED = 10  # proposals of each term


def extract_lexicon(
    store: Store,
    name: str,
    settings: Extraction,
    *,
    hold_out: PathLike | None = None,
    encoding: str = "utf-8",
    replace: bool = False,
) -> Object:
    """Rank translations for every frequent term. `hold_out` names a word list whose source words leave the seed."""
    with store.transaction():
        inputs = Inputs(store, settings)
        held_out = HeldOut(read_pairs(hold_out, inputs.langs, encoding) if hold_out else [], inputs.langs[0])
        old = objects.lookup(store, "lexicon", name)
        verdicts = store.rows("SELECT * FROM verdict WHERE lexicon_id = %s", [old.id]) if old else []
        if replace and old and verdicts and tuple(old.settings["langs"]) != inputs.langs:
            raise BadInput(f"{old} holds decisions for other languages; choose another name")
        recorded = asdict(settings) | {
            inputs.seed.kind: inputs.seed.name,
            "langs": inputs.langs,
            "hold_out": hold_out and Path(hold_out).name,
        }
        large = inputs.general_corpora()
        memories = chosen(store, "memory", settings.memories, inputs.langs) if settings.method in COMBINED else []
        if large:
            note(f"Using the general corpora {large[0].name} and {large[1].name}.")
        for corpus in large:
            vectors_for(store, corpus)
        recorded |= {"min_count": inputs.least(0), "general": [found.name for found in large]}
        parents = [*memories, *inputs.corpora, inputs.seed, *filter(None, inputs.references)]
        with (
            creation.creating(store, "lexicon", name, recorded, inputs=parents, replace=replace) as pending,
            progress("Extracting"),
        ):
            source, target = inputs.side(0), inputs.side(1)
            accepted = [
                (v["source"], v["key"]) for v in verdicts if v["status"] == "accepted" and v["source"] not in held_out
            ]
            if settings.method in COMBINED:
                held_out.add_variants(source)
                banned = {(v["source"], v["key"]) for v in verdicts if v["status"] in ("rejected", "forbidden")}
                remembered = (
                    pair for memory in memories for pair in general.memory_pairs(store, memory, (source, target))
                )
                hidden = cache(held_out.__contains__)
                seed = [
                    pair
                    for pair in chain(inputs.seed_pairs(), remembered)
                    if pair[:2] not in banned and not hidden(pair[0])
                ]
                seed += [(*pair, _ACCEPTED) for pair in accepted]
                found = combined.shortlist(
                    source,
                    target,
                    seed,
                    general.mapped_vectors(store, large, (source, target), seed) if large else None,
                    general.encoded_vectors(settings.encoder, (source, target))
                    if settings.method == "encoder"
                    else None,
                )
                _rank_combined(pending, source, target, found, settings.keep)
            else:
                rank_by_dice(pending, inputs, source, target, held_out, accepted)
            pending.summary |= {
                "source_terms": len(source.terms),
                "target_terms": len(target.terms),
                "accepted_in_seed": len(accepted),
            }
    bulk.refresh_statistics(store, "lexicon_term", "lexicon_feature", "lexicon_candidate")
    return objects.find(store, "lexicon", name)


def _store_side(pending: Pending, name: str, side: Side, vectors: Any, mass: Array, hubness: Array) -> None:
    vectors = wire.strongest(vectors)
    encoded = (
        vector if filled else None
        for vector, filled in zip(wire.sparse_vectors(vectors), vectors.getnnz(axis=1), strict=True)
    )
    columns = {
        "lexicon_id": "int4",
        "side": "text",
        "id": "int4",
        "key": "text",
        "text": "text",
        "frequency": "int8",
        "mass": "float4",
        "hubness": "float4",
        "vector": "bytea",
        "pos": "text",
    }
    pos = None if side.corpus.settings["tags"] == "none" else "NOUN"
    rows = (
        (pending.id, name, number, term.key, term.text, term.frequency, *rest, pos)
        for number, (term, *rest) in enumerate(zip(side.terms, mass.tolist(), hubness.tolist(), encoded, strict=True))
    )
    bulk.copy(pending.store, "lexicon_term", columns, rows)


def _store_features(pending: Pending, texts: list[str]) -> None:
    rows = zip(repeat(pending.id), range(1, len(texts) + 1), texts, strict=False)
    bulk.copy(pending.store, "lexicon_feature", {"lexicon_id": "int4", "dimension": "int4", "text": "text"}, rows)


def _sums(matrix: Any) -> Array:
    return np.asarray(matrix.sum(axis=1)).ravel()


def _rank_combined(pending: Pending, source: Side, target: Side, found: combined.Shortlist, keep: int) -> None:
    _store_side(pending, "source", source, found.source_vectors, _sums(found.source_vectors), found.source_hubness)
    _store_side(pending, "target", target, found.target_vectors, _sums(found.target_vectors), found.target_hubness)
    _store_features(pending, target.feature_texts * len(combined.WINDOWS))
    best = np.argsort(-found.logits, axis=1, kind="stable")[:, :keep]
    at = np.arange(len(best))[:, None], best
    pending.store.execute(
        "SELECT rank_shortlist(%s, %b::int[], %b::int[], %b::float8[], %s::text[], %s, %b::float8[], %s)",
        [
            pending.id,
            np.repeat(at[0], best.shape[1]).tolist(),
            found.targets[at].ravel().tolist(),
            found.bonus[at].ravel().tolist(),
            [
                found.reason(row, p) if n < _EXPLAINED else None
                for row, own in enumerate(best.tolist())
                for n, p in enumerate(own)
            ],
            found.weights["context"],
            found.nothing.tolist(),
            keep,
        ],
    )
    pending.summary["weights"] = found.weights


def rank_by_dice(
    pending: Pending,
    inputs: Inputs,
    source: Side,
    target: Side,
    held_out: Container[str],
    accepted: list[tuple[str, str]],
) -> None:
    disambiguator, vectors = inputs.disambiguator(source, held_out)
    settled = {source.feature_index[s]: article.plain_entry(t) for s, t in accepted if s in source.feature_index}
    disambiguator = article.Disambiguator(source, {**disambiguator.inventory, **settled}, disambiguator.second_order)
    translated, mass = disambiguator.translated(vectors, inputs.settings.method, target)
    theirs = article.tfidf(target.contexts(article.WINDOW), article.idf(pending.store, target, inputs.references[1]))
    # A feature that only one side has counts in that side's mass, and need not be stored.
    shared = np.intersect1d(translated.indices, theirs.indices)
    if not len(shared):
        raise BadInput(
            "no translated context shares a word with the target corpus; lower the least weight, or use a larger seed",
            "min_weight",
        )
    _store_side(pending, "source", source, translated[:, shared], mass, np.zeros(len(mass)))
    _store_side(pending, "target", target, theirs[:, shared], _sums(theirs), np.zeros(theirs.shape[0]))
    _store_features(pending, [target.feature_texts[index] for index in shared])
    pending.store.execute("SELECT rank_by_dice(%s, %s)", [pending.id, inputs.settings.keep])
