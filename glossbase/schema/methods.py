"""The ranking methods: what each needs, and how it scores. Nothing else looks at a method's name.

weights.json holds the fitted weights, which evaluate/shipped_weights.py fits.
"""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
# Every method has these. The first three outweigh all else: a glossary's terms, a lexicon's accepted ones, and a
# dictionary's preferred before its admitted ones. The others go with a lexicon's proposals, with the likelihood of a
# composition, and with a memory's house term (see house_words in SQL), of which the sets have too few to fit on.
FIXED_WEIGHTS = {
    "glossary": 120.0,
    "lexicon": 70.0,
    "status": 20.0,
    "proposal": 6.0,
    "parts_share": 3.0,
    "house_word": 10.0,
    "damping": 0.55,  # see ranking/1_ranking.sql; from 0.5 to 0.7 it does about equally well
}
LISTED = ("glossary", "lexicon", "dictionary")  # the origins of a word's own entries

# The ranker's weights, and those that align a draft without attention (see alignment_clues in SQL).
FITTED = json.loads(WEIGHTS_FILE.read_text())
# A tuned ranker whose gold never showed these keeps the shipped weights for them.
_INHERITED = ("draft_", "engine_", "from_reading", "parts")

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
    space: Space | None = None  # in place of weights
    fitted: bool = False  # `tune` can fit it, and it uses every generator of candidates
    generates: tuple[str, ...] = ()  # the generators of any other
    needs_corpus: bool = True
    needs_lm: bool = False
    needs_dictionary: str | None = None  # one that was learnt in this way

    def uses(self, *features: str) -> bool:
        return any(feature in self.weights for feature in features)

    def for_sql(self) -> dict[str, Any]:
        return {
            "weights": FIXED_WEIGHTS | dict(self.weights),
            "fitted": self.fitted,
            "origins": [] if self.fitted else [*LISTED, *self.generates],
            "needs_corpus": self.needs_corpus,
            "in_python": bool(self.space),
        }


METHODS = {
    "default": Method(FITTED["ranker"], fitted=True, needs_corpus=False),
    "bayes": Method({"prior": 1, "context": 1}),
    "prior": Method({"prior": 1}),
    "frequency": Method({"count": 1}),
    "lm": Method({"lm_path": 1, "channel": 1}, needs_lm=True),
    "em": Method({"dictionary": 1}, needs_dictionary="em"),
    "dictionary": Method(
        {"dictionary": 1, "phrase_match": 25, "file_order": 1e-4}, generates=("phrase", "inflected"), needs_corpus=False
    ),
    "vsm": Method(space=Space()),
    "tfidf": Method(space=Space(weighting="tfidf")),
    "rp": Method(space=Space("rp", 300)),
    "lsi": Method(space=Space("lsi", 200)),
    "lda": Method(space=Space("lda", 100)),
    "som": Method(space=Space("som", 400)),
    "mbl": Method(space=Space(weighting="gainratio", measure="overlap", neighbours=25, expert=True)),
}


def inherited(shipped: Weights, without: Collection[str]) -> dict[str, float]:
    return {name: weight for name, weight in shipped.items() if name.startswith(_INHERITED) and name not in without}


def fixed_logit(features: Weights) -> float:
    return sum(features.get(name, 0) * weight for name, weight in FIXED_WEIGHTS.items())


def methods_where(test: Callable[[Method], object]) -> str:
    """Names for a message."""
    return ", ".join(name for name, method in METHODS.items() if test(method))
