"""Word vectors over a whole corpus: the generic space of the report's section 8.4."""

import tempfile

import numpy as np
from psycopg.types.json import Jsonb

from glossbase import limits
from glossbase.errors import BadInput
from glossbase.progress import note, progress
from glossbase.projects.resolver import newest_model, the_one
from glossbase.store import creation, objects, tokens, wire
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.workers import cores

_AUTOMATIC_TOKENS = 100_000_000  # read in all, over as many epochs as that takes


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
    from gensim.models.callbacks import CallbackAny2Vec

    if not 2 <= dimensions <= limits.DIMENSIONS:
        raise BadInput(f"vectors have from 2 to {limits.DIMENSIONS:,} dimensions", "dimensions")
    with store.transaction():
        source = the_one(store, "corpus", corpus)
        settings = {
            "corpus": source.name,
            "dimensions": dimensions,
            "min_count": min_count,
            "epochs": epochs,
            "seed": seed,
        }
        with creation.creating(store, "vectors", name, settings, inputs=[source], replace=replace) as pending:
            query = "SELECT id, pos FROM lemma WHERE corpus_id = %s AND content AND count >= %s"
            tags = dict(store.stream(query, [source.id, min_count]))
            if len(tags) < 2:
                raise BadInput(
                    f"{source} has too few content words seen {min_count} times; lower that count", "min_count"
                )
            wanted = np.array(list(tags))
            with tempfile.NamedTemporaryFile("w") as text, progress("Training word vectors", epochs) as advance:

                class Epochs(CallbackAny2Vec):  # type: ignore[misc]
                    def on_epoch_end(self, _: object) -> None:
                        store.check()
                        advance(1)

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
                    callbacks=[Epochs()],
                )
            vectors = model.wv.vectors - model.wv.vectors.mean(axis=0)
            vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
            ids = list(map(int, model.wv.index_to_key))
            rows = zip(ids, map(tags.get, ids), wire.vectors(vectors, ">f2"), strict=True)
            pending.copy("word_vector", {"lemma_id": "int4", "pos": "text", "embedding": "bytea"}, rows)
            pending.summary["words"] = len(ids)
    return objects.find(store, "vectors", name)


def vectors_for(store: Store, corpus: Object, *, wait: bool = True) -> Object:
    """The corpus's newest current vectors, which are trained now if it has none. `wait` for another who trains them."""
    with store.transaction():
        if not newest_model(store, "vectors", corpus):
            name, size = f"auto.{corpus.name}"[: limits.NAME_CHARS].strip(), corpus.summary["tokens"]
            objects.claim(store, "vectors", name, wait=wait)
            if not newest_model(store, "vectors", corpus):
                note(f"Training word vectors for {corpus}, once.")
                least, epochs = min(max(size // 200_000, 2), 10), min(max(_AUTOMATIC_TOKENS // size, 1), 8)
                made = train_vectors(store, name, corpus=corpus.name, min_count=least, epochs=epochs, replace=True)
                store.execute(
                    "UPDATE object SET settings = settings || %s WHERE id = %s", [Jsonb({"automatic": True}), made.id]
                )
        found = newest_model(store, "vectors", corpus)
    assert found
    return found
