"""The settings of a word's vector space."""

from dataclasses import dataclass, replace

from glossbase import limits
from glossbase.errors import BadInput, choose
from glossbase.schema.methods import METHODS, Space, methods_where

WEIGHTINGS = ("count", "tfidf", "pmi", "ttest", "infogain", "gainratio")

MEASURES = ("cosine", "dice", "jaccard", "cityblock", "euclidean", "overlap")


@dataclass(frozen=True)
class SpaceSettings:
    """How a word's vector space is built (report, 7.2). None takes the method's default."""

    samples: int = 5000
    by: str = "lemma"
    min_count: int | None = None
    max_share: float = 0.1
    window: int | None = None
    weighting: str | None = None
    dimensions: int | None = None
    measure: str | None = None
    centroids: bool = False
    approximate: bool = False
    seed: int = 0

    def for_method(self, method: str) -> "SpaceSettings":
        usual, projected = space_of(method), methods_where(lambda other: other.space and other.space.projection)
        weighting, measure = self.weighting or usual.weighting, self.measure or usual.measure
        choose("weighting", weighting, dict.fromkeys(WEIGHTINGS))
        choose("measure", measure, dict.fromkeys(MEASURES))
        if self.dimensions is not None and not usual.projection:
            raise BadInput(f"dimensions go with the methods {projected}", "dimensions")
        dimensions = usual.dimensions if self.dimensions is None else self.dimensions
        if dimensions is not None and not 2 <= dimensions <= limits.DIMENSIONS:
            raise BadInput(f"a space has from 2 to {limits.DIMENSIONS:,} dimensions", "dimensions")
        if self.samples < 1 or not 0 < self.max_share <= 1 or (self.window is not None and self.window < 1):
            raise BadInput(
                "the samples and the window must be 1 or more, and the share above 0 and at most 1",
                "samples",
                "window",
                "max_share",
            )
        if self.approximate and (dimensions is None or measure != "cosine"):
            raise BadInput(f"an approximate search goes with cosine, and the methods {projected}", "approximate")
        return replace(self, weighting=weighting, measure=measure, dimensions=dimensions)


def space_of(method: str) -> Space:
    return METHODS[method].space or Space()
