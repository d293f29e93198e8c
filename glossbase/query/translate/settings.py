"""The settings of a prediction, checked and with its resources."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from glossbase.errors import BadInput, Busy, choose
from glossbase.progress import note, notes
from glossbase.projects.resolver import Resources, lacking, resolve
from glossbase.schema.methods import LISTED, METHODS, Method, methods_where
from glossbase.store import objects
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.train.space_settings import SpaceSettings

_VECTOR_TOKENS = 200_000  # from a smaller corpus they would be noise


@dataclass(frozen=True)
class Settings:
    """What to translate with, and how. For resources that are left out, see projects/resolver.py."""

    corpus: str | None = None
    dictionaries: Sequence[str] = ()
    glossaries: Sequence[str] = ()
    source: str | None = None
    method: str = "default"
    candidates: str = "dictionary"  # or gold:NAME
    generate: Sequence[str] | None = None  # None: every generator for the fitted methods, and none for the others
    lm: str | None = None  # "none" keeps the ranker from picking one
    vectors: str | None = None
    ranker: str | None = None
    engine: str | None = None  # a model, a folder, a chat server's address, or "best"; by default that of `use`
    neighbours: int | None = None
    space: SpaceSettings = field(default_factory=SpaceSettings)
    memories: Sequence[str] = ()  # parallel text; by default that of `use`, and "none" for none
    lexicons: Sequence[str] = ()
    target: str | None = None

    @property
    def gold(self) -> str | None:
        return self.candidates.removeprefix("gold:") if self.candidates.startswith("gold:") else None

    @property
    def how(self) -> Method:
        return choose("method", self.method, METHODS)

    def record(self) -> dict[str, Any]:
        """The settings that bear on this method, to store with a run."""
        fields: dict[str, Any] = asdict(self) | {"generate": [] if self.gold else self.generate}
        space, _ = fields.pop("space"), fields.pop("target")
        if self.how.space:
            fields |= space
        elif self.how.uses("count"):
            fields["by"] = self.space.by
        return {key: value for key, value in fields.items() if value not in (None, (), [])}


def generators(store: Store) -> list[str]:
    return store.column(
        "SELECT origin FROM generator WHERE origin <> ALL (%s) GROUP BY 1 ORDER BY min(place)", [list(LISTED)]
    )


def _checked(store: Store, settings: Settings) -> Settings:
    """With the method's defaults filled in."""
    how, known = settings.how, generators(store)
    fitted = methods_where(lambda method: method.fitted)
    choose("unit", settings.space.by, dict.fromkeys(("lemma", "form")))
    for generator in settings.generate or ():
        choose("generator", generator, dict.fromkeys(known))
    if settings.candidates != "dictionary" and not settings.gold:
        raise BadInput("the candidates are dictionary or gold:NAME", "candidates")
    if settings.ranker and not how.fitted:
        raise BadInput(f"a tuned ranker goes with the method {fitted}", "ranker", "method")
    if settings.memories and "none" not in settings.memories and not how.fitted:
        raise BadInput(f"a memory goes with the method {fitted}", "memory", "method")
    if settings.engine not in (None, "none") and not how.fitted:
        raise BadInput(f"an engine goes with the method {fitted}", "engine", "method")
    if settings.generate is None:
        settings = replace(settings, generate=known if how.fitted else how.generates)
    if how.space:
        neighbours = settings.neighbours or how.space.neighbours
        return replace(settings, space=settings.space.for_method(settings.method), neighbours=neighbours)
    if settings.neighbours or replace(settings.space, by="lemma", seed=0) != SpaceSettings():
        raise BadInput(f"the vector space options go with the methods {methods_where(lambda method: method.space)}")
    return settings


def _resolved(store: Store, settings: Settings, vectors: str | None = None) -> Resources:
    """What the method has no use for is left out."""
    how = settings.how
    return resolve(
        store,
        source=settings.source,
        target=settings.target,
        corpus=settings.corpus,
        dictionaries=settings.dictionaries,
        glossaries=settings.glossaries,
        memories=settings.memories if how.fitted else ["none"],
        lexicons=settings.lexicons,
        vectors=vectors or settings.vectors if how.uses("vectors") else "none",
        lm=settings.lm if how.uses("lm", "lm_path") else "none",
        engine=settings.engine if how.fitted else "none",
    )


def settled(store: Store, settings: Settings) -> tuple[Settings, Resources]:
    """Checked settings with every resource named, and those resources. What is made at first use is made now."""
    resources, how = _resolved(store, settings), settings.how
    if not resources.bilingual and not settings.target:
        raise lacking(store, "dictionary", (resources.source, resources.target))
    if not (corpus := resources.corpus) and (how.needs_corpus or settings.ranker):
        raise BadInput("this method, like any tuned ranker, needs a corpus in the target language", "method", "corpus")
    settings = _checked(store, settings)
    if (learnt := how.needs_dictionary) and not any(
        one.settings.get("learnt") == learnt for one in resources.dictionaries
    ):
        raise BadInput(
            f"the method {settings.method} needs a dictionary that it has learnt",
            "dictionary",
            command=f"train {learnt}",
        )
    if corpus:
        resources = _with_models(store, settings, resources, corpus)
    named = replace(
        settings,
        source=resources.source,
        corpus=corpus.name if corpus else "none",
        dictionaries=[one.name for one in resources.dictionaries],
        glossaries=[one.name for one in resources.glossaries],
        memories=[one.name for one in resources.memories],
        lexicons=[one.name for one in resources.lexicons],
        engine=resources.engine,
        lm=resources.lm.name if resources.lm else None,
        vectors=resources.vectors.name if resources.vectors else None,
    )
    return named, resources


def _with_models(store: Store, settings: Settings, resources: Resources, corpus: Object) -> Resources:
    how = settings.how
    if how.needs_lm and not resources.lm:
        raise BadInput(
            f"the method {settings.method} needs a model", command=f"lm train NAME --corpus {corpus.name} --unit lemma"
        )
    lacks = {"lm": not (resources.lm or settings.lm), "vectors": not (resources.vectors or settings.vectors)}
    for model in objects.dependents(store, corpus) if any(lacks.values()) else ():
        if model.stale and lacks.get(model.kind) and how.uses(model.kind) and not model.settings.get("automatic"):
            note(f"Not using {model}, which is out of date: {model.stale}.", once=True)
    # A memory that stands in for a corpus gets none unasked: each edit of a unit would have them trained again.
    is_large = corpus.summary["tokens"] >= _VECTOR_TOKENS and (not corpus.owner_id or settings.corpus)
    if how.uses("vectors") and lacks["vectors"] and is_large and store.value("SELECT can_change()"):
        from glossbase.train.vectors import vectors_for

        try:
            resources = _resolved(store, settings, vectors_for(store, corpus, wait=False).name)
        except Busy:
            note(f"The word vectors of {corpus} are still being trained, so this answer goes without them.")
    return resources


def resources(store: Store, settings: Settings | None = None) -> dict[str, Any]:
    """The languages, and the name of the corpus, that these settings translate with."""
    with notes(silent=True):
        chosen = _resolved(store, settings or Settings())
    return {"source": chosen.source, "target": chosen.target, "corpus": chosen.corpus and chosen.corpus.name}


def source_language(store: Store, settings: Settings | None = None) -> str:
    """The language of the text that these settings translate."""
    return str(resources(store, settings)["source"])
