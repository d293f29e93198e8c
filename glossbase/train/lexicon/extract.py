"""Extracting a lexicon: Python builds and stores the vectors, and SQL ranks the candidates."""

import secrets
from collections.abc import Collection, Iterator, Sequence
from dataclasses import asdict, dataclass
from dataclasses import replace as with_fields
from itertools import product, repeat
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from glossbase.errors import GlossbaseError, choose
from glossbase.ingest.readers.dictionaries import read_pairs
from glossbase.ingest.sources import PathLike
from glossbase.language import fold, lemmatize
from glossbase.progress import progress
from glossbase.store import bulk, objects, wire
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Draft, Object
from glossbase.store.wire import Array
from glossbase.train.lexicon import article, combined
from glossbase.train.lexicon.terms import Side, load_side
from glossbase.train.seed import AlignedLexicon, Filters

METHODS = dict.fromkeys(("default", *article.CLUSTERED))
_WIDE_SEED = Filters(min_count=2, same_pos=False)  # the default method gains from rare pairs too


@dataclass(frozen=True)
class Extraction:
    """The corpora, the seed (senses, or else a dictionary) and the settings of an extraction."""

    source: str
    target: str
    senses: str | None = None
    dictionary: str | None = None
    method: str = "default"
    min_count: int = 50
    min_target_count: int | None = None  # as min_count
    min_weight: float = 0.005
    second_order: bool = False
    source_idf: str | None = None
    target_idf: str | None = None
    keep: int = 50


class _Inputs:
    def __init__(self, store: Store, settings: Extraction) -> None:
        choose("method", settings.method, METHODS)
        if settings.senses and settings.dictionary:
            raise GlossbaseError("the seed is --senses or --dictionary, not both")
        if settings.dictionary and settings.method not in ("default", "mf"):
            raise GlossbaseError(
                f"--method {settings.method} needs --senses; a dictionary serves default and mf"
            )
        self.store, self.settings = store, settings
        self.corpora = [objects.find(store, "corpus", name) for name in (settings.source, settings.target)]
        self.langs = self.corpora[0].settings["lang"], self.corpora[1].settings["lang"]
        if settings.dictionary:
            self.seed = objects.find(store, "dictionary", settings.dictionary)
        else:
            self.seed = objects.find_or_sole(store, "senses", settings.senses)
        pair = self.seed.settings["source"], self.seed.settings["target"]
        if self.langs != pair and not (settings.dictionary and self.langs == pair[::-1]):
            raise GlossbaseError(
                f"{self.seed} is for {'-'.join(pair)}, but the corpora are {'-'.join(self.langs)}"
            )
        self.references = [
            objects.find(store, "corpus", name) if name else None
            for name in (settings.source_idf, settings.target_idf)
        ]
        for reference, lang in zip(self.references, self.langs, strict=True):
            if reference and reference.settings["lang"] != lang:
                raise GlossbaseError(f"{reference} cannot give document frequencies for '{lang}'")

    def side(self, index: int) -> Side:
        least = (index and self.settings.min_target_count) or self.settings.min_count
        return load_side(self.store, self.corpora[index], least, phrases=self.settings.method == "default")

    def seed_pairs(self, source: Side) -> Iterator[tuple[str, str, float]]:
        if self.seed.kind == "dictionary":
            query = (
                "SELECT source, key, weight * sqrt(back_probability) FROM translation"
                " WHERE dictionary_id = %s AND lang = %s AND source = ANY (%s) ORDER BY 3, 2"
            )
            yield from self.store.stream(query, [self.seed.id, self.langs[0], source.features])
            return
        parallel = objects.find(self.store, "parallel", self.seed.settings["parallel"])
        lexicon = AlignedLexicon.extract(self.store, parallel, _WIDE_SEED)
        pairs = lexicon.pairs.tocoo()
        yield from zip(
            lexicon.source.keys[pairs.row], lexicon.target.keys[pairs.col], pairs.data.tolist(), strict=True
        )

    def disambiguator(self, source: Side, held_out: Collection[str]) -> tuple[article.Disambiguator, Any]:
        """With the source terms' vectors."""
        idf, least = article.idf(self.store, source, self.references[0]), self.settings.min_weight
        if self.seed.kind == "senses":
            inventory = article.load_inventory(self.store, self.seed, source, held_out)
        else:  # the likeliest translation comes last, and stays
            pairs = self.seed_pairs(source)
            inventory = {
                source.feature_index[s]: article.plain_entry(t) for s, t, _ in pairs if s not in held_out
            }
        second = (
            article.tfidf(source.feature_contexts(article.WINDOW), idf, least)
            if self.settings.second_order
            else None
        )
        return article.Disambiguator(source, inventory, second), article.tfidf(
            source.contexts(article.WINDOW), idf, least
        )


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
        inputs = _Inputs(store, settings)
        held_out = _held_out(
            read_pairs(hold_out, inputs.langs, encoding) if hold_out else [], inputs.langs[0]
        )
        old = objects.lookup(store, "lexicon", name)
        verdicts = store.rows("SELECT * FROM verdict WHERE lexicon_id = %s", [old.id]) if old else []
        if replace and old and verdicts and tuple(old.settings["langs"]) != inputs.langs:
            raise GlossbaseError(f"{old} holds decisions for other languages; choose another name")
        recorded = asdict(settings) | {
            inputs.seed.kind: inputs.seed.name,
            "langs": inputs.langs,
            "hold_out": hold_out and Path(hold_out).name,
        }
        parents = [*inputs.corpora, inputs.seed, *filter(None, inputs.references)]
        with (
            objects.creating(store, "lexicon", name, recorded, inputs=parents, replace=replace) as draft,
            progress("Extracting"),
        ):
            source, target = inputs.side(0), inputs.side(1)
            accepted = [
                (v["source"], v["key"])
                for v in verdicts
                if v["status"] == "accepted" and v["source"] not in held_out
            ]
            if settings.method == "default":
                banned = {(v["source"], v["key"]) for v in verdicts if v["status"] == "rejected"}
                pairs = [
                    pair
                    for pair in inputs.seed_pairs(source)
                    if pair[0] not in held_out and pair[:2] not in banned
                ]
                _rank_combined(
                    draft, source, target, _seed_matrix(source, target, pairs, accepted), settings.keep
                )
            else:
                _rank_by_dice(draft, inputs, source, target, held_out, accepted)
            draft.summary |= {
                "source_terms": len(source.terms),
                "target_terms": len(target.terms),
                "accepted_in_seed": len(accepted),
            }
    bulk.refresh_statistics(store, "lexicon_term", "lexicon_feature", "lexicon_candidate")
    return objects.find(store, "lexicon", name)


def _held_out(gold: list[tuple[str, str]], lang: str) -> set[str]:
    return {key for word, _ in gold for key in (word, fold(lemmatize(word, lang)))}


def sweep(
    store: Store,
    settings: Extraction,
    gold_file: PathLike,
    weights: Sequence[float],
    *,
    hold_out: bool = False,
) -> list[Row]:
    """The MRR of each of the article's methods at each minimum feature weight (its Figure 1). Nothing is stored."""
    rows = []
    with (
        store.transaction(rollback=True),
        progress("Sweeping", len(weights) * len(article.CLUSTERED)) as advance,
    ):
        inputs = _Inputs(store, with_fields(settings, method="mf"))
        gold = read_pairs(gold_file, inputs.langs)
        held_out = _held_out(gold if hold_out else [], inputs.langs[0])
        sources, targets = map(list, zip(*gold, strict=True))
        source, target = inputs.side(0).only(sources), inputs.side(1)
        for method, weight in product(article.CLUSTERED if inputs.seed.kind == "senses" else ["mf"], weights):
            inputs.settings, name = (
                with_fields(settings, method=method, min_weight=weight),
                f"scratch-{secrets.token_hex(8)}",
            )
            with store.transaction(rollback=True):
                with objects.creating(store, "lexicon", name, {}) as draft:
                    _rank_by_dice(draft, inputs, source, target, held_out, [])
                [scores] = store.call("lexicon_score", lexicon=name, sources=sources, targets=targets)
            rows.append({"method": method, "min_weight": weight, "mrr": scores["mrr"]})
            advance(1)
    return rows


def _seed_matrix(
    source: Side, target: Side, pairs: list[tuple[str, str, float]], accepted: list[tuple[str, str]]
) -> Any:
    """An accepted pair weighs as much as all that the seed has for its word, and more."""
    totals: dict[str, float] = {}
    for word, _, weight in pairs:
        totals[word] = totals.get(word, 0) + weight
    cells = [
        (source.feature_index[s], target.feature_index[t], weight)
        for s, t, weight in [*pairs, *((s, t, totals.get(s, 0) + 1) for s, t in accepted)]
        if s in source.feature_index and t in target.feature_index
    ]
    if not cells:
        raise GlossbaseError("the seed translates no word of the source corpus into one of the target corpus")
    rows, columns, weights = zip(*cells, strict=True)
    return sparse.csr_matrix((weights, (rows, columns)), (len(source.features), len(target.features)))


def _store_side(draft: Draft, name: str, side: Side, vectors: Any, mass: Array, hubness: Array) -> None:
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
    }
    rows = (
        (draft.id, name, number, term.key, term.text, term.frequency, *rest)
        for number, (term, *rest) in enumerate(
            zip(side.terms, mass.tolist(), hubness.tolist(), encoded, strict=True)
        )
    )
    bulk.copy(draft.store, "lexicon_term", columns, rows)


def _store_features(draft: Draft, texts: list[str]) -> None:
    rows = zip(repeat(draft.id), range(1, len(texts) + 1), texts, strict=False)
    bulk.copy(
        draft.store, "lexicon_feature", {"lexicon_id": "int4", "dimension": "int4", "text": "text"}, rows
    )


def _sums(matrix: Any) -> Array:
    return np.asarray(matrix.sum(axis=1)).ravel()


def _rank_combined(draft: Draft, source: Side, target: Side, seed: Any, keep: int) -> None:
    found = combined.shortlist(source, target, seed)
    _store_side(
        draft, "source", source, found.source_vectors, _sums(found.source_vectors), found.source_hubness
    )
    _store_side(
        draft, "target", target, found.target_vectors, _sums(found.target_vectors), found.target_hubness
    )
    _store_features(draft, target.feature_texts * len(combined.WINDOWS))
    rows = np.repeat(np.arange(len(found.targets)), found.targets.shape[1])
    draft.store.execute(
        "SELECT rank_shortlist(%s, %b::int[], %b::int[], %b::float8[], %s, %s)",
        [
            draft.id,
            rows.tolist(),
            found.targets.ravel().tolist(),
            found.bonus.ravel().tolist(),
            found.weights["context"],
            keep,
        ],
    )
    draft.summary["weights"] = found.weights


def _rank_by_dice(
    draft: Draft,
    inputs: _Inputs,
    source: Side,
    target: Side,
    held_out: Collection[str],
    accepted: list[tuple[str, str]],
) -> None:
    disambiguator, vectors = inputs.disambiguator(source, held_out)
    settled = {
        source.feature_index[s]: article.plain_entry(t) for s, t in accepted if s in source.feature_index
    }
    disambiguator = article.Disambiguator(
        source, {**disambiguator.inventory, **settled}, disambiguator.second_order
    )
    translated, mass = disambiguator.translated(vectors, inputs.settings.method, target)
    theirs = article.tfidf(
        target.contexts(article.WINDOW), article.idf(draft.store, target, inputs.references[1])
    )
    # A feature that only one side has counts in that side's mass, and need not be stored.
    shared = np.intersect1d(translated.indices, theirs.indices)
    if not len(shared):
        raise GlossbaseError(
            "the translated contexts share no word with the target corpus; lower --min-weight, or use a larger seed"
        )
    _store_side(draft, "source", source, translated[:, shared], mass, np.zeros(len(mass)))
    _store_side(draft, "target", target, theirs[:, shared], _sums(theirs), np.zeros(theirs.shape[0]))
    _store_features(draft, [target.feature_texts[index] for index in shared])
    draft.store.execute("SELECT rank_by_dice(%s, %s)", [draft.id, inputs.settings.keep])


def disambiguate(store: Store, word: str, settings: Extraction) -> list[Row]:
    """How the features of one source term are disambiguated, as in the article's Table 2."""
    with store.transaction():
        inputs = _Inputs(store, settings)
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
                    "{" + ", ".join(entry.translations[m] for m in cluster) + "}"
                    for cluster in entry.clusters
                ],
                "chosen": [entry.translations[member] for member in chosen or ()],
                "most_frequent": entry.translations[0],
            }
        )
    return rows
