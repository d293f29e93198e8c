"""Translation probabilities from monolingual text, by expectation maximisation (report, 3.2).

A pair of neighbouring source words is taken to come from a pair of neighbouring target words:
P(s1, s2) = sum of P(t1, t2) P(s1 | t1) P(s2 | t2), where the dictionary says which P(s | t) may be above 0.
"""

from typing import Any

import numpy as np
from scipy import sparse

from glossbase.errors import BadInput
from glossbase.projects.resolver import the_one
from glossbase.store import creation, objects, tokens
from glossbase.store.connection import Store
from glossbase.store.dictionaries import Pair, write_dictionary
from glossbase.store.objects import Object
from glossbase.store.wire import Array
from glossbase.train.cooccurrence import Spans, cooccurrences, index_map

SOURCE_WORDS = 8000
WINDOW = 2  # content words
_INDEPENDENCE = 0.3  # the share of P(t1, t2) that is P(t1) P(t2)
_PRIOR_COUNT = 20.0
_ROWS = 250

_PAIRS = """
SELECT s.id AS source_id, l.id AS target_id, t.source, t.key, least(sum(t.back_probability::float8), 1) AS start
FROM (SELECT id, key FROM lemma WHERE corpus_id = %(source)s AND content ORDER BY count DESC, id LIMIT %(most)s) s
JOIN translation t ON t.dictionary_id = %(dictionary)s AND t.lang = %(lang)s AND t.source = s.key
JOIN lemma l ON l.corpus_id = %(target)s AND l.key = t.key AND l.content
GROUP BY 1, 2, 3, 4 ORDER BY 1, 2
"""


def expected_counts(source_pairs: Any, target_pairs: Any, rows: Array, columns: Array, emission: Array) -> Array:
    """The E step: how often each dictionary pair (rows[i], columns[i]) is expected to have been used."""
    matrix = sparse.csr_matrix((emission, (rows, columns)), (source_pairs.shape[0], target_pairs.shape[0]))
    joint = target_pairs / max(target_pairs.sum(), 1)
    marginal = np.asarray(joint.sum(axis=0)).ravel() + 1e-12
    counts = np.zeros(len(emission))
    for start in range(0, matrix.shape[0], _ROWS):
        first = matrix[start : start + _ROWS]
        # P(s1, t2), then P(s1, s2).
        half = (1 - _INDEPENDENCE) * (first @ joint).toarray() + _INDEPENDENCE * np.outer(first @ marginal, marginal)
        ratio = source_pairs[start : start + _ROWS].toarray() / (matrix @ half.T).T
        counts += emission * np.einsum("ij,ij->j", ratio[:, rows], half[:, columns])
    return counts


def _neighbours(store: Store, corpus: Object, ids: Array) -> Any:
    content = tokens.attribute(store, "lemma", corpus.id, "content::int") > 0
    index = index_map(ids, len(content))
    chunks = (
        chunk.only_tokens(content[chunk.tokens]).mapped(index) for chunk in tokens.read(store, corpus.id, "lemmas")
    )
    return sum(cooccurrences(chunk, Spans.of_words(chunk.tokens), (len(ids), len(ids)), WINDOW) for chunk in chunks)


def train_em(
    store: Store,
    name: str,
    *,
    source: str,
    target: str,
    dictionary: str | None = None,
    iterations: int = 5,
    replace: bool = False,
) -> Object:
    """Store a dictionary's source words with learnt probabilities, as a new dictionary."""
    with store.transaction():
        corpora = [objects.find(store, "corpus", corpus) for corpus in (source, target)]
        base = the_one(store, "dictionary", dictionary)
        langs = corpora[0].settings["lang"], corpora[1].settings["lang"]
        if set(langs) != {base.settings["source"], base.settings["target"]}:
            raise BadInput(f"{base} is not for {'-'.join(langs)}, the corpora's languages")
        settings = {"source": langs[0], "target": langs[1], "learnt": "em", "iterations": iterations}
        with creation.creating(
            store, "dictionary", name, settings, inputs=[*corpora, base], replace=replace
        ) as pending:
            ids = {"source": corpora[0].id, "target": corpora[1].id, "dictionary": base.id}
            pairs = store.rows(_PAIRS, ids | {"lang": langs[0], "most": SOURCE_WORDS})
            if not pairs:
                raise BadInput(f"{base} has no pair whose words are both in the corpora")
            sources, rows = np.unique([pair["source_id"] for pair in pairs], return_inverse=True)
            targets, columns = np.unique([pair["target_id"] for pair in pairs], return_inverse=True)
            seen = _neighbours(store, corpora[0], sources), _neighbours(store, corpora[1], targets)
            emission = start = np.array([pair["start"] for pair in pairs])
            listed = np.bincount(columns, start)[columns]  # the rest of P(. | t) belongs to words that the corpus lacks
            for _ in range(iterations):
                counts = expected_counts(*seen, rows, columns, emission)
                smoothed = counts + _PRIOR_COUNT * start
                emission = listed * smoothed / np.bincount(columns, smoothed)[columns]
            learnt = {
                (p["source"], p["key"]): found
                for p, *found in zip(pairs, counts.tolist(), emission.tolist(), strict=True)
            }
            entries = store.rows(
                "SELECT source, key, target, pos, headword, probability, back_probability,"
                " probability / sum(probability) OVER (PARTITION BY source, key) AS share FROM translation"
                " WHERE dictionary_id = %s AND lang = %s",
                [base.id, langs[0]],
            )

            def relearnt(entry: dict[str, Any]) -> Pair:
                count, back = learnt.get(
                    (entry["source"], entry["key"]), (0, entry["back_probability"] / entry["share"])
                )
                weight = count * entry["share"] + entry["probability"]
                return Pair(
                    entry["source"], entry["target"], entry["pos"], weight, back * entry["share"], entry["headword"]
                )

            write_dictionary(pending, langs, map(relearnt, entries))
    return objects.find(store, "dictionary", name)
