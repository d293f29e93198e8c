"""Looking inside the article's methods: its Table 2."""

from glossbase.errors import BadInput
from glossbase.lang.text import fold
from glossbase.store.connection import Row, Store
from glossbase.train.lexicon.inputs import Extraction, Inputs


def lexicon_features(store: Store, word: str, settings: Extraction) -> list[Row]:
    """How the features of one source term are disambiguated, as in the article's Table 2."""
    with store.transaction():
        inputs = Inputs(store, settings)
        source = inputs.side(0)
        row = next((number for number, term in enumerate(source.terms) if term.key == fold(word)), None)
        if row is None:
            raise BadInput(f"{word!r} is not among the nouns seen {settings.min_count} times in {inputs.corpora[0]}")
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
