"""Contextual vectors from a multilingual encoder. The only module that needs torch."""

import hashlib
from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from glossbase.errors import BadInput, missing_extra
from glossbase.progress import progress
from glossbase.query.translate.passage import Marked, Passage
from glossbase.query.translate.ranker import Ranker
from glossbase.store import bulk, objects, wire
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.store.wire import Array

SAMPLES = 20  # for each candidate's centroid
_MEAN_SAMPLES = 400
_REACH_TOKENS, _REACH_CHARS = 10, 300  # context on each side of a sample's word, and of the word to translate
_BATCH = 64

_SAMPLES = f"""
SELECT key, spell(%(corpus)s, s.words, s.glued, o.start - {_REACH_TOKENS}, o.start - 1) AS before,
       spell(%(corpus)s, s.words, s.glued, o.start, o.start + size - 1) AS word,
       spell(%(corpus)s, s.words, s.glued, o.start + size, o.start + size - 1 + {_REACH_TOKENS}) AS after
FROM unnest(%(keys)s::text[]) key, cardinality(string_to_array(key, ' ')) size, samples(%(corpus)s, key, {SAMPLES}) o,
     LATERAL (SELECT words, glued FROM sentence WHERE corpus_id = %(corpus)s AND id = o.sentence_id OFFSET 0) s
"""


@cache
def _load(name: str) -> tuple[Any, Any]:
    try:
        import torch  # noqa: F401 - transformers imports without it, and fails later
        import transformers
    except ImportError:
        raise missing_extra("--method encoder", "encoder") from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        return transformers.AutoTokenizer.from_pretrained(name), transformers.AutoModel.from_pretrained(name).eval()
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot load the encoder {name!r}: {str(error).splitlines()[0]}") from None


def embed(name: str, spans: Sequence[Marked]) -> Array:
    """The mean of each span's own tokens in the last layer."""
    tokenizer, model = _load(name)
    import torch

    result = np.zeros((len(spans), model.config.hidden_size), np.float32)
    order = np.argsort([len(span.text) for span in spans], kind="stable")
    for start in range(0, len(order), _BATCH):
        rows = order[start : start + _BATCH]
        batch = tokenizer(
            [spans[row].text for row in rows],
            padding=True,
            truncation=True,
            max_length=512,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        bounds = batch.pop("offset_mapping")
        wanted = torch.tensor([[spans[row].start, spans[row].end] for row in rows])
        own = ((bounds[..., 1] > wanted[:, :1]) & (bounds[..., 0] < wanted[:, 1:])).unsqueeze(-1)
        with torch.inference_mode():
            result[rows] = ((model(**batch).last_hidden_state * own).sum(1) / own.sum(1).clamp(min=1)).numpy()
    return result


def _span(before: str, word: str, after: str) -> Marked:
    before = before.strip()[-_REACH_CHARS:] + " " if before.strip() else ""
    return Marked(f"{before}{word} {after.strip()[:_REACH_CHARS]}".rstrip(), len(before), len(before) + len(word))


def _unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))


def _longest_word(text: str) -> Marked:
    return _span(*text.partition(max(text.split(), key=len)))


def _encoding(ranker: Ranker) -> Object:
    """The cache for this encoder, corpus and dictionary. It starts with each language's mean vector."""
    store, model = ranker.store, ranker.settings.encoder
    corpus, dictionary = ranker.inputs[:2]
    name = "encoding-" + hashlib.sha256(repr((model, corpus.id, dictionary.id)).encode()).hexdigest()[:16]
    if not objects.lookup(store, "encoding", name):
        objects.claim(store, "encoding", name, wait=True)
    if not objects.lookup(store, "encoding", name):
        # The dictionary's phrases are the only source-language text that a store is sure to have.
        source = store.column(
            "SELECT source FROM translation WHERE dictionary_id = %s AND lang = %s"
            " ORDER BY source NOT LIKE '%% %% %% %%', hashtext(source) LIMIT %s",
            [dictionary.id, ranker.lang, _MEAN_SAMPLES],
        )
        target = store.column(
            "SELECT spell(corpus_id, words, glued, 1, 30) FROM (SELECT * FROM sentence WHERE corpus_id = %s"
            " ORDER BY hashint8(id) LIMIT %s) s",
            [corpus.id, _MEAN_SAMPLES],
        )
        means = [
            embed(model, [_longest_word(t) for t in texts if t.strip()]).mean(axis=0).tolist()
            for texts in (source, target)
        ]
        with objects.creating(store, "encoding", name, {"encoder": model}, inputs=[corpus, dictionary]) as draft:
            draft.summary = {"source_mean": means[0], "target_mean": means[1]}
    return objects.find(store, "encoding", name)


def _store_centroids(store: Store, encoding: Object, corpus: Object, spellings: dict[str, str]) -> None:
    model, mean = encoding.settings["encoder"], np.array(encoding.summary["target_mean"])
    samples = store.rows(_SAMPLES, {"corpus": corpus.id, "keys": list(spellings)})
    in_context = _unit(embed(model, [_span(row["before"], row["word"], row["after"]) for row in samples]) - mean)
    alone = _unit(embed(model, [_span("", text, "") for text in spellings.values()]) - mean)
    owners = np.array([row["key"] for row in samples], str)
    centroids = _unit(np.array([in_context[owners == key].sum(axis=0) for key in spellings]))
    rows = (
        (encoding.id, key, centroid if key in owners else None, bare)
        for key, centroid, bare in zip(spellings, wire.vectors(centroids), wire.vectors(alone), strict=True)
    )
    bulk.copy(store, "centroid", {"encoding_id": "int4", "key": "text", "embedding": "bytea", "alone": "bytea"}, rows)


def encode(ranker: Ranker, items: Sequence[tuple[Marked, Passage]]) -> list[tuple[int | None, str | None]]:
    """Make sure that every candidate has a centroid. Returns the cache's id and a vector for each word."""
    store, encoding = ranker.store, _encoding(ranker)
    spellings = {row["key"]: row["translation"] for _, passage in items for row in ranker.candidates(store, passage)}
    query = "SELECT key FROM centroid WHERE encoding_id = %s AND key = ANY (%s)"
    missing = sorted(spellings.keys() - set(store.column(query, [encoding.id, list(spellings)])))
    with progress("Encoding samples", len(missing)) as advance:
        for start in range(0, len(missing), 100):
            _store_centroids(
                store, encoding, ranker.corpus, {key: spellings[key] for key in missing[start : start + 100]}
            )
            advance(100)
    spans = [_span(m.text[: m.start], m.text[m.start : m.end], m.text[m.end :]) for m, _ in items]
    vectors = _unit(embed(ranker.settings.encoder, spans) - np.array(encoding.summary["source_mean"]))
    return [(encoding.id, str(vector)) for vector in vectors.tolist()]
