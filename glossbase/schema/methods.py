"""The ranking methods: what each needs, and how it scores. Nothing else looks at a method's name.

weights.json holds the fitted weights, which `make bench PARTS=weights` writes.
"""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
# Every method has these, which outweigh all else: a glossary's terms, and preferred before admitted ones.
FIXED_WEIGHTS = {"glossary": 60.0, "status": 20.0}

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"

Weights = Mapping[str, float]


@dataclass(frozen=True)
class Space:
    """A method that ranks by the nearest samples in a word's vector space, with its defaults."""

    projection: str | None = None  # a key of train.transforms.PROJECTIONS
    dimensions: int | None = None
    weighting: str = "count"
    measure: str = "cosine"
    neighbours: int = 1
    expert: bool = False  # features are present or absent, and the word's neighbours count by side as well


@dataclass(frozen=True)
class Method:
    weights: Weights = field(default_factory=dict)  # over the features of the SQL view `feature`
    # Others, by what is at hand: gold, memory, an encoder's table, or counts alone and no vectors.
    variants: Mapping[str, Weights] = field(default_factory=dict)
    space: Space | None = None  # in place of weights
    fitted: bool = False  # `tune` can fit it, and it uses every generator of candidates
    needs_corpus: bool = True
    needs_lm: bool = False
    needs_dictionary: str | None = None  # one that this `glossbase train` command has made

    def uses(self, *features: str) -> bool:
        return any(feature in self.weights for feature in features)

    def weights_with(self, **at_hand: object) -> Weights:
        """The variant for the most of what is at hand; a gold's candidates go before all else."""
        fitting = [name for name in self.variants if all(map(at_hand.get, name.split(", ")))]
        best = max(fitting, key=lambda name: (name == "gold", name.count(","), name == "counts"), default="")
        return self.variants.get(best, self.weights)

    def for_sql(self) -> dict[str, Any]:
        in_python = bool(self.space) or self.uses("encoder_sentence")
        weights = {"weights": self.weights, "counts": self.weights_with(counts=True)}
        return {name: FIXED_WEIGHTS | dict(own) for name, own in weights.items()} | {
            "generates": self.fitted,
            "in_python": in_python,
        }


def _fitted(name: str) -> Method:
    weights = json.loads(WEIGHTS_FILE.read_text())[name]
    return Method(weights.pop("plain"), weights, fitted=True)


METHODS = {
    "default": _fitted("default"),
    "encoder": _fitted("encoder"),
    "bayes": Method({"prior": 1, "context": 1}),
    "prior": Method({"prior": 1}),
    "frequency": Method({"count": 1}),
    "lm": Method({"lm_path": 1, "channel": 1}, needs_lm=True),
    "em": Method({"dictionary": 1}, needs_dictionary="em"),
    "dictionary": Method({"dictionary": 1, "phrase_match": 25, "file_order": 1e-4}, needs_corpus=False),
    "vsm": Method(space=Space()),
    "tfidf": Method(space=Space(weighting="tfidf")),
    "rp": Method(space=Space("rp", 300)),
    "lsi": Method(space=Space("lsi", 200)),
    "lda": Method(space=Space("lda", 100)),
    "som": Method(space=Space("som", 400)),
    "mbl": Method(space=Space(weighting="gainratio", measure="overlap", neighbours=25, expert=True)),
}


def methods_where(test: Callable[[Method], object]) -> str:
    """Names for a message."""
    return ", ".join(name for name, method in METHODS.items() if test(method))
