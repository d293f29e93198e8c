"""Word vectors over a whole corpus: the generic space of the report's section 8.4."""

import tempfile

import numpy as np

from glossbase import limits
from glossbase.errors import BadInput
from glossbase.progress import progress
from glossbase.store import objects, tokens, wire
from glossbase.store.connection import Store
from glossbase.store.defaults import find_or_default
from glossbase.store.objects import Object
from glossbase.workers import cores


def train_vectors(
    store: Store,
    name: str,
    *,
    corpus: str | None = None,
    dimensions: int = 128,
    min_count: int = 10,
    epochs: int = 3,
    seed: int = 0,
    processes: int | None = None,
    replace: bool = False,
) -> Object:
    """Skip-gram vectors of content lemmas, centred and at unit length. Only one process repeats exactly."""
    from gensim.models import Word2Vec

    if not 2 <= dimensions <= limits.DIMENSIONS:
        raise BadInput(f"--dimensions must be from 2 to {limits.DIMENSIONS:,}")
    with store.transaction():
        source = find_or_default(store, "corpus", corpus)
        settings = {
            "corpus": source.name,
            "dimensions": dimensions,
            "min_count": min_count,
            "epochs": epochs,
            "seed": seed,
        }
        with objects.creating(store, "vectors", name, settings, inputs=[source], replace=replace) as draft:
            query = "SELECT id, pos FROM lemma WHERE corpus_id = %s AND content AND count >= %s"
            tags = dict(store.stream(query, [source.id, min_count]))
            if len(tags) < 2:
                raise BadInput(f"{source} has too few content words seen {min_count} times; lower --min-count")
            wanted = np.array(list(tags))
            with tempfile.NamedTemporaryFile("w") as text, progress("Training"):
                for chunk in tokens.read(store, source.id, "lemmas"):
                    for sentence in chunk.only_tokens(np.isin(chunk.tokens, wanted)).split():
                        print(*sentence.tolist(), file=text)
                text.flush()
                model = Word2Vec(
                    corpus_file=text.name,
                    sg=1,
                    vector_size=dimensions,
                    window=8,
                    min_count=1,
                    epochs=epochs,
                    seed=seed,
                    sample=1e-4 if len(tags) > 10_000 else 1e-2,
                    workers=processes or cores(),
                )
            vectors = model.wv.vectors - model.wv.vectors.mean(axis=0)
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
            ids = list(map(int, model.wv.index_to_key))
            rows = zip(ids, map(tags.get, ids), wire.vectors(vectors, ">f2"), strict=True)
            draft.copy("word_vector", {"lemma_id": "int4", "pos": "text", "embedding": "bytea"}, rows)
            draft.summary["words"] = len(ids)
    return objects.find(store, "vectors", name)
