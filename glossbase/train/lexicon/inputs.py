"""An extraction's settings, and the corpora and the seed that they name."""

import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any

from glossbase.errors import BadInput, choose
from glossbase.lang.compounds import variant_key
from glossbase.lang.encoder import ENCODER
from glossbase.lang.morphology import lemmatize
from glossbase.lang.text import fold
from glossbase.projects.resolver import chosen, the_one
from glossbase.store import objects
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.train.lexicon import article
from glossbase.train.lexicon.terms import Side, load_side
from glossbase.train.seed import AlignedLexicon, Filters

METHODS = dict.fromkeys(("default", *article.CLUSTERED, "encoder"))
COMBINED = ("default", "encoder")
_GENERAL_TOKENS = 1_000_000  # the least that a general corpus has
_WIDE_SEED = Filters(min_count=2, same_pos=False)  # the default method gains from rare pairs too


@dataclass(frozen=True)
class Extraction:
    """The corpora, the seed (senses, or else a dictionary) and the settings of an extraction."""

    source: str
    target: str
    senses: str | None = None
    dictionary: str | None = None
    method: str = "default"
    min_count: int | None = None  # by the corpus's size, up to 50
    min_target_count: int | None = None  # as min_count, or else by its own size
    min_weight: float = 0.005
    second_order: bool = False
    source_idf: str | None = None
    target_idf: str | None = None
    keep: int = 50
    general: Sequence[str] = ()  # a large corpus in each language; by default the largest, and "none" for none
    memories: Sequence[str] = ()
    encoder: str = ENCODER


class Inputs:
    def __init__(self, store: Store, settings: Extraction) -> None:
        choose("method", settings.method, METHODS)
        if settings.senses and settings.dictionary:
            raise BadInput("the seed is a sense inventory or a dictionary, not both", "senses", "dictionary")
        if settings.dictionary and settings.method not in (*COMBINED, "mf"):
            raise BadInput(
                f"the method {settings.method} needs senses; a dictionary serves default, encoder and mf", "senses"
            )
        self.store, self.settings = store, settings
        self.corpora = [objects.find(store, "corpus", name) for name in (settings.source, settings.target)]
        self.langs = self.corpora[0].settings["lang"], self.corpora[1].settings["lang"]
        if settings.dictionary:
            self.seed = objects.find(store, "dictionary", settings.dictionary)
        else:
            self.seed = the_one(store, "senses", settings.senses)
        pair = self.seed.settings["source"], self.seed.settings["target"]
        if self.langs != pair and not (settings.dictionary and self.langs == pair[::-1]):
            raise BadInput(f"{self.seed} is for {'-'.join(pair)}, but the corpora are {'-'.join(self.langs)}")
        self.references = [
            objects.find(store, "corpus", name) if name else None for name in (settings.source_idf, settings.target_idf)
        ]
        for reference, lang in zip(self.references, self.langs, strict=True):
            if reference and reference.settings["lang"] != lang:
                raise BadInput(f"{reference} cannot give document frequencies for '{lang}'")

    def least(self, index: int) -> int:
        """A term's least frequency. A translation may be rarer, since synonyms share its uses."""
        by_size = self.corpora[index].summary["tokens"] // (150_000 if index else 80_000)
        return (index and self.settings.min_target_count) or self.settings.min_count or int(min(max(by_size, 2), 50))

    def side(self, index: int) -> Side:
        return load_side(self.store, self.corpora[index], self.least(index), phrases=self.settings.method in COMBINED)

    def general_corpora(self) -> list[Object]:
        """One in each language, or none."""
        if "none" in self.settings.general or self.settings.method not in COMBINED:
            return []
        named = [objects.find(self.store, "corpus", name) for name in self.settings.general]
        if stray := [found for found in named if not found.langs <= set(self.langs)]:
            raise BadInput(f"{stray[0]} is in neither language")
        others = sorted(chosen(self.store, "general", langs=self.langs), key=lambda found: -found.summary["tokens"])
        corpora = []
        for own in self.corpora:
            least = max(2 * own.summary["tokens"], _GENERAL_TOKENS)
            large = [found for found in others if found.summary["tokens"] >= least]
            corpora += [found for found in named + large if found.langs == own.langs][:1]
        if named and len(corpora) < 2:
            raise BadInput("name a large general corpus in each language", "general")
        return corpora if len(corpora) == 2 else []

    def seed_pairs(self, source: Side | None = None) -> Iterator[tuple[str, str, float]]:
        """All that has up to four words; or, of a dictionary, what it has for a side's words."""
        if self.seed.kind == "dictionary":
            query = (
                "SELECT source, key, weight * sqrt(back_probability) FROM translation WHERE dictionary_id = %s"
                " AND lang = %s AND coalesce(source = ANY (%s), source NOT LIKE '%% %% %% %% %%') ORDER BY 3, 2"
            )
            yield from self.store.stream(query, [self.seed.id, self.langs[0], source and source.features])
            return
        parallel = objects.find(self.store, "parallel", self.seed.settings["parallel"])
        lexicon = AlignedLexicon.extract(self.store, parallel, _WIDE_SEED)
        pairs = lexicon.pairs.tocoo()
        yield from zip(lexicon.source.keys[pairs.row], lexicon.target.keys[pairs.col], pairs.data.tolist(), strict=True)

    def disambiguator(self, source: Side, held_out: Container[str]) -> tuple[article.Disambiguator, Any]:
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


class HeldOut:
    """The gold's source terms in any inflection or spelling, their abbreviations, and the phrases that contain them."""

    def __init__(self, gold: list[tuple[str, str]], lang: str) -> None:
        self.lang, self._lemma = lang, cache(lambda word: fold(lemmatize(word, lang)))
        self.keys = {key for term, _ in gold for key in self._spellings(re.split("[ -]+", term))}
        self._may_start = cache(lambda word: not self._beginnings.isdisjoint(self._spellings([word])))

    @cached_property
    def _beginnings(self) -> set[str]:
        return {key[:end] for key in self.keys for end in range(1, len(key) + 1)}

    def _spellings(self, words: list[str]) -> set[str]:
        lemmas = [self._lemma(word) for word in words]
        return {variant_key(" ".join(some), self.lang) for some in (words, lemmas, words[:-1] + lemmas[-1:])}

    def add_variants(self, side: Side) -> None:
        held = side.variants @ [float(not self.keys.isdisjoint(self._spellings(t.key.split()))) for t in side.terms]
        self.keys |= {variant_key(term.key, self.lang) for term, found in zip(side.terms, held, strict=True) if found}

    def __contains__(self, key: object) -> bool:
        if not self.keys:
            return False
        words = str(key).lower().replace("-", " ").replace("/", " ").split()
        starts = (start for start, word in enumerate(words) if self._may_start(word))
        spans = (words[start:end] for start in starts for end in range(start + 1, len(words) + 1))
        return any(not self.keys.isdisjoint(self._spellings(span)) for span in spans)
