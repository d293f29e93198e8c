"""The settings of a prediction, and choosing the resources that were left out."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from glossbase import limits
from glossbase.errors import GlossbaseError, choose
from glossbase.language import language_code
from glossbase.progress import note
from glossbase.store import objects
from glossbase.store.connection import Store
from glossbase.store.objects import Object

WEIGHTED_METHODS = ("default", "encoder", "bayes", "prior", "frequency", "lm", "em")
SPACE_METHODS = ("vsm", "tfidf", "rp", "lsi", "lda", "som", "mbl")
RANKERS = ("default", "encoder")
DIMENSIONS = {"rp": 300, "lsi": 200, "lda": 100, "som": 400}
WEIGHTINGS = ("count", "tfidf", "pmi", "ttest", "infogain", "gainratio")
MEASURES = ("cosine", "dice", "jaccard", "cityblock", "euclidean", "overlap")
LISTED = ("glossary", "dictionary")
GENERATORS = (
    "phrase",
    "compound",
    "phrases",
    "synonym",
    "narrower",
    "derived",
    "inflected",
    "spelling",
    "ending",
    "vector",
    "context",
)
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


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
        weighting = self.weighting or {"tfidf": "tfidf", "mbl": "gainratio"}.get(method, "count")
        measure = self.measure or ("overlap" if method == "mbl" else "cosine")
        choose("weighting", weighting, dict.fromkeys(WEIGHTINGS))
        choose("measure", measure, dict.fromkeys(MEASURES))
        if self.dimensions is not None and method not in DIMENSIONS:
            raise GlossbaseError(f"--dimensions goes with the methods {', '.join(DIMENSIONS)}")
        dimensions = DIMENSIONS.get(method) if self.dimensions is None else self.dimensions
        if dimensions is not None and not 2 <= dimensions <= limits.DIMENSIONS:
            raise GlossbaseError(f"--dimensions must be from 2 to {limits.DIMENSIONS:,}")
        if self.samples < 1 or not 0 < self.max_share <= 1 or (self.window is not None and self.window < 1):
            raise GlossbaseError("--samples and --window must be 1 or more, and --max-share above 0 and at most 1")
        if self.approximate and (dimensions is None or measure != "cosine"):
            raise GlossbaseError(f"--approximate goes with cosine, and the methods {', '.join(DIMENSIONS)}")
        return replace(self, weighting=weighting, measure=measure, dimensions=dimensions)


@dataclass(frozen=True)
class Settings:
    """What to translate with, and how. Resources that are left out are chosen from the store."""

    corpus: str | None = None
    dictionaries: Sequence[str] = ()
    glossaries: Sequence[str] = ()
    source: str | None = None
    method: str = "default"
    candidates: str = "dictionary"  # or gold:NAME
    generate: Sequence[str] | None = None  # None: every generator for the rankers, and none for other methods
    lm: str | None = None  # "none" keeps the ranker from picking one
    vectors: str | None = None
    ranker: str | None = None
    encoder: str = ENCODER
    neighbours: int | None = None
    space: SpaceSettings = field(default_factory=SpaceSettings)

    @property
    def gold(self) -> str | None:
        return self.candidates.removeprefix("gold:") if self.candidates.startswith("gold:") else None

    @property
    def origins(self) -> list[str]:
        default = GENERATORS if self.method in RANKERS else ()
        return [*LISTED, *(default if self.generate is None else self.generate)]

    def record(self) -> dict[str, Any]:
        """The settings that bear on this method, to store with a run."""
        fields: dict[str, Any] = asdict(self) | {"generate": [] if self.gold else self.origins[len(LISTED) :]}
        space = fields.pop("space")
        if self.method in SPACE_METHODS:
            fields |= space
        elif self.method == "frequency":
            fields["by"] = self.space.by
        if self.method != "encoder":
            del fields["encoder"]
        return {key: value for key, value in fields.items() if value not in (None, (), [])}


def resolve(store: Store, settings: Settings) -> tuple[Settings, list[Object]]:
    """Checked settings with every resource named, and those resources."""
    method = settings.method
    choose("method", method, dict.fromkeys(WEIGHTED_METHODS + SPACE_METHODS))
    choose("unit", settings.space.by, dict.fromkeys(("lemma", "form")))
    for generator in settings.generate or ():
        choose("generator", generator, dict.fromkeys(GENERATORS))
    if settings.candidates != "dictionary" and not settings.gold:
        raise GlossbaseError("--candidates is dictionary or gold:NAME")
    if method in SPACE_METHODS:
        neighbours = settings.neighbours or (25 if method == "mbl" else 1)
        settings = replace(settings, space=settings.space.for_method(method), neighbours=neighbours)
    elif settings.neighbours or replace(settings.space, by="lemma", seed=0) != SpaceSettings():
        raise GlossbaseError(f"the vector space options go with the methods {', '.join(SPACE_METHODS)}")
    if settings.ranker and method not in RANKERS:
        raise GlossbaseError("--ranker goes with the methods default and encoder")

    corpus, dictionaries = _corpus_and_dictionaries(store, settings)
    glossaries = [objects.find(store, "dictionary", name) for name in settings.glossaries]
    source = next(lang for lang in _langs((dictionaries + glossaries)[0]) if lang != corpus.settings["lang"])
    if settings.source and language_code(settings.source) != source:
        raise GlossbaseError(f"the text is in '{settings.source}', but the dictionary translates from '{source}'")
    if method == "em" and not any(found.settings.get("learnt") == "em" for found in dictionaries):
        raise GlossbaseError("--method em needs a --dictionary that `glossbase train em` made")
    lm = _model(store, "lm", settings.lm, corpus) if method in (*RANKERS, "lm") else None
    if method == "lm" and not lm:
        raise GlossbaseError(
            f"--method lm needs a model: run `glossbase lm train NAME --corpus {corpus.name} --unit lemma`"
        )
    vectors = _model(store, "vectors", settings.vectors, corpus) if method in RANKERS else None
    named = [
        objects.find(store, kind, name) for kind, name in (("ranker", settings.ranker), ("gold", settings.gold)) if name
    ]
    resolved = replace(
        settings,
        corpus=corpus.name,
        dictionaries=[found.name for found in dictionaries],
        source=source,
        lm=lm.name if lm else None,
        vectors=vectors.name if vectors else None,
    )
    return resolved, [corpus, *dictionaries, *glossaries, *filter(None, (lm, vectors)), *named]


def _langs(dictionary: Object) -> tuple[str, str]:
    return dictionary.settings["source"], dictionary.settings["target"]


def _corpus_and_dictionaries(store: Store, settings: Settings) -> tuple[Object, list[Object]]:
    source = settings.source and language_code(settings.source)
    named = [objects.find(store, "dictionary", name) for name in settings.dictionaries]
    glossaries = [objects.find(store, "dictionary", name) for name in settings.glossaries]
    others = [found for found in objects.everything(store, "dictionary") if found.name not in settings.glossaries]
    pool = named or others + glossaries

    def fits(dictionary: Object, corpus: Object) -> bool:
        langs, target = _langs(dictionary), corpus.settings["lang"]
        return target in langs and target != source and (not source or source in langs)

    if not pool:
        raise GlossbaseError("the store has no dictionary; load one with `glossbase ingest dictionary`")
    if settings.corpus:
        corpus = objects.find(store, "corpus", settings.corpus)
    else:
        corpora = [found for found in objects.everything(store, "corpus") if any(fits(d, found) for d in pool)]
        corpus = objects.find(
            store, "corpus", objects.sole("corpus", corpora, " in a dictionary's target language").name
        )
    fitting = [found for found in others if fits(found, corpus)]
    if named or (glossaries and not fitting):
        return corpus, named
    chosen = objects.sole("dictionary", fitting, f" into '{corpus.settings['lang']}', the language of {corpus}")
    return corpus, [objects.find(store, "dictionary", chosen.name)]


def _model(store: Store, kind: str, name: str | None, corpus: Object) -> Object | None:
    """The named model, or else the newest current one of this corpus; one of lemmas before one of forms."""
    if name:
        return None if name == "none" else objects.find(store, kind, name)
    usable = [
        found
        for found in objects.everything(store, kind)
        if found.settings.get("corpus") == corpus.name and found.settings.get("unit") not in ("pos", "tag")
    ]
    current = [found for found in usable if not found.stale]
    if not current:
        for found in usable:
            note(f"Not using {found}, which is out of date: {found.stale}.")
        return None
    return objects.find(store, kind, max(current, key=lambda m: (m.settings.get("unit") == "lemma", m.id)).name)
