"""An extraction's settings, and the corpora and the seed that they name."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from glossbase.errors import BadInput, choose
from glossbase.lang.text import fold, lemmatize
from glossbase.store import objects
from glossbase.store.connection import Store
from glossbase.store.defaults import find_or_default
from glossbase.train.lexicon import article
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


class Inputs:
    def __init__(self, store: Store, settings: Extraction) -> None:
        choose("method", settings.method, METHODS)
        if settings.senses and settings.dictionary:
            raise BadInput("the seed is --senses or --dictionary, not both")
        if settings.dictionary and settings.method not in ("default", "mf"):
            raise BadInput(f"--method {settings.method} needs --senses; a dictionary serves default and mf")
        self.store, self.settings = store, settings
        self.corpora = [objects.find(store, "corpus", name) for name in (settings.source, settings.target)]
        self.langs = self.corpora[0].settings["lang"], self.corpora[1].settings["lang"]
        if settings.dictionary:
            self.seed = objects.find(store, "dictionary", settings.dictionary)
        else:
            self.seed = find_or_default(store, "senses", settings.senses)
        pair = self.seed.settings["source"], self.seed.settings["target"]
        if self.langs != pair and not (settings.dictionary and self.langs == pair[::-1]):
            raise BadInput(f"{self.seed} is for {'-'.join(pair)}, but the corpora are {'-'.join(self.langs)}")
        self.references = [
            objects.find(store, "corpus", name) if name else None for name in (settings.source_idf, settings.target_idf)
        ]
        for reference, lang in zip(self.references, self.langs, strict=True):
            if reference and reference.settings["lang"] != lang:
                raise BadInput(f"{reference} cannot give document frequencies for '{lang}'")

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
        yield from zip(lexicon.source.keys[pairs.row], lexicon.target.keys[pairs.col], pairs.data.tolist(), strict=True)

    def disambiguator(self, source: Side, held_out: Collection[str]) -> tuple[article.Disambiguator, Any]:
        """With the source terms' vectors."""
        idf, least = article.idf(self.store, source, self.references[0]), self.settings.min_weight
        if self.seed.kind == "senses":
            inventory = article.load_inventory(self.store, self.seed, source, held_out)
        else:  # the likeliest translation comes last, and stays
            pairs = self.seed_pairs(source)
            inventory = {source.feature_index[s]: article.plain_entry(t) for s, t, _ in pairs if s not in held_out}
        second = (
            article.tfidf(source.feature_contexts(article.WINDOW), idf, least) if self.settings.second_order else None
        )
        return article.Disambiguator(source, inventory, second), article.tfidf(
            source.contexts(article.WINDOW), idf, least
        )


def held_out_keys(gold: list[tuple[str, str]], lang: str) -> set[str]:
    return {key for word, _ in gold for key in (word, fold(lemmatize(word, lang)))}
