"""What goes into the ranking from outside, and what comes out of it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Offer:
    """A further candidate; or, without an origin, further features for one that is there anyway."""

    translation: str
    origin: str | None = None
    features: Mapping[str, float] = field(default_factory=dict)
    span: str | None = None  # the words that it translates, if not just the marked ones
    evidence: Sequence[str] = ()

    def for_sql(self) -> dict[str, Any]:
        """As the SQL function `ask` takes it."""
        features = {**self.features, **({"evidence": self.evidence} if self.evidence else {})}
        said = {"translation": self.translation, "origin": self.origin, "span": self.span, "features": features}
        return {name: value for name, value in said.items() if value is not None}


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A row of the SQL function rank_candidates."""

    key: str
    translation: str
    score: float
    origin: str
    frequency: int = 0
    evidence: Sequence[str] = ()
    sense: str | None = None
    span: str | None = None  # as in Offer
    term: str | None = None  # as a glossary or a lexicon lists it
    loose: bool = False  # weakly founded, so that it never ranks above all of the word's own entries
    guess: bool = False  # a composition that no text has, which never ranks above an entry
    features: Mapping[str, Any] = field(default_factory=dict)
    cues: str = "{}"  # the evidence's translations, as the SQL function example takes them
    sentence_id: int | None = None  # the nearest sample, in a vector space
