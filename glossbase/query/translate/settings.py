"""The settings of a prediction, and choosing the resources that were left out."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from glossbase.errors import BadInput, Busy, NotFound, choose
from glossbase.lang.codes import language_code
from glossbase.progress import note, notes
from glossbase.projects.resolver import memories_for, newest_model, pick, remembered
from glossbase.schema.methods import ENCODER, METHODS, Method, methods_where
from glossbase.store import objects
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.train.space_settings import SpaceSettings

_VECTOR_TOKENS = 200_000  # from a smaller corpus they would be noise
LISTED = ("glossary", "dictionary")


@dataclass(frozen=True)
class Settings:
    """What to translate with, and how. Resources that are left out are chosen from the store."""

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
    encoder: str = ENCODER
    neighbours: int | None = None
    space: SpaceSettings = field(default_factory=SpaceSettings)
    memories: Sequence[str] = ()  # parallel text; by default that of `use`, and "none" for none

    @property
    def gold(self) -> str | None:
        return self.candidates.removeprefix("gold:") if self.candidates.startswith("gold:") else None

    @property
    def how(self) -> Method:
        return choose("method", self.method, METHODS)

    def record(self) -> dict[str, Any]:
        """The settings that bear on this method, to store with a run."""
        fields: dict[str, Any] = asdict(self) | {"generate": [] if self.gold else self.generate}
        space = fields.pop("space")
        if self.how.space:
            fields |= space
        elif self.how.uses("count"):
            fields["by"] = self.space.by
        if not self.how.uses("encoder_sentence"):
            del fields["encoder"]
        return {key: value for key, value in fields.items() if value not in (None, (), [])}


def generators(store: Store) -> list[str]:
    return store.column(
        "SELECT origin FROM generator WHERE origin <> ALL (%s) GROUP BY 1 ORDER BY min(place)", [list(LISTED)]
    )


def _checked(store: Store, settings: Settings) -> Settings:
    """With the method's defaults filled in."""
    how, known = settings.how, generators(store)
    choose("unit", settings.space.by, dict.fromkeys(("lemma", "form")))
    for generator in settings.generate or ():
        choose("generator", generator, dict.fromkeys(known))
    if settings.candidates != "dictionary" and not settings.gold:
        raise BadInput("--candidates is dictionary or gold:NAME")
    if settings.ranker and not how.fitted:
        raise BadInput(f"--ranker goes with the methods {methods_where(lambda method: method.fitted)}")
    if settings.memories and "none" not in settings.memories and not how.fitted:
        raise BadInput(f"--memory goes with a corpus and the methods {methods_where(lambda method: method.fitted)}")
    if settings.generate is None:
        settings = replace(settings, generate=known if how.fitted else [])
    if how.space:
        neighbours = settings.neighbours or how.space.neighbours
        return replace(settings, space=settings.space.for_method(settings.method), neighbours=neighbours)
    if settings.neighbours or replace(settings.space, by="lemma", seed=0) != SpaceSettings():
        raise BadInput(f"the vector space options go with the methods {methods_where(lambda method: method.space)}")
    return settings


def resolve(store: Store, settings: Settings) -> tuple[Settings, list[Object]]:
    """Checked settings with every resource named, and those resources."""
    corpus, dictionaries, glossaries, source = _resources(store, settings)
    if corpus is None:
        if settings.how.needs_corpus and settings != replace(settings, method=Settings.method, ranker=None):
            raise BadInput(f"--method {settings.method} and --ranker need a corpus in the target language")
        settings = replace(settings, method="dictionary", generate=["phrase", "inflected"])
    settings, how = _checked(store, settings), settings.how
    if (learnt := how.needs_dictionary) and not any(found.settings.get("learnt") == learnt for found in dictionaries):
        raise BadInput(f"--method {settings.method} needs a --dictionary that `glossbase train {learnt}` made")
    lm = _model(store, "lm", settings.lm, corpus) if corpus and how.uses("lm", "lm_path") else None
    if corpus and how.needs_lm and not lm:
        raise BadInput(
            f"--method {settings.method} needs a model: "
            f"run `glossbase lm train NAME --corpus {corpus.name} --unit lemma`"
        )
    vectors = _vectors(store, settings.vectors, corpus) if corpus and how.uses("vectors") else None
    memories = memories_for(store, settings.memories, (dictionaries + glossaries)[0].langs) if how.fitted else []
    named = memories + [
        objects.find(store, kind, name) for kind, name in (("ranker", settings.ranker), ("gold", settings.gold)) if name
    ]
    resolved = replace(
        settings,
        corpus=corpus.name if corpus else "none",
        dictionaries=[found.name for found in dictionaries],
        glossaries=[found.name for found in glossaries],
        source=source,
        memories=[found.name for found in memories],
        lm=lm.name if lm else None,
        vectors=vectors.name if vectors else None,
    )
    return resolved, [*filter(None, [corpus]), *dictionaries, *glossaries, *filter(None, (lm, vectors)), *named]


def _resources(store: Store, settings: Settings) -> tuple[Object | None, list[Object], list[Object], str]:
    """The corpus, dictionaries, glossaries and source language: those named, else remembered, else the only ones."""
    source = language_code(settings.source) if settings.source else None
    named = [objects.find(store, "dictionary", name) for name in settings.dictionaries]
    glossaries = [objects.find(store, "dictionary", name) for name in settings.glossaries if name != "none"]
    usual = [] if settings.glossaries else remembered(store, "glossary")
    others = [found for found in objects.everything(store, "dictionary") if found not in glossaries + usual]
    if not (pool := named or glossaries or others + usual):
        raise NotFound("the store has no dictionary; load one with `glossbase ingest dictionary`")
    corpus = _corpus(store, settings.corpus, [found for found in pool if not source or source in found.langs], source)
    # The languages that are settled so far.
    langs = {
        *filter(None, [source]),
        *(corpus.langs if corpus else ()),
        *(pool[0].langs if named or glossaries else ()),
    }
    if len(langs) > 2 or (corpus and corpus.langs == {source}):
        said = f"{pool[0]} is for {'-'.join(sorted(pool[0].langs))}; " * bool(named or glossaries)
        raise BadInput(
            f"{said}the text is in '{source or 'its other language'}', and {corpus or 'no corpus'} must "
            f"be in the target language"
        )
    fitting, usual = ([found for found in some if langs <= found.langs] for some in (others, usual))
    dictionaries = named or [found for found in remembered(store, "dictionary") if found in fitting]
    if not dictionaries and (fitting or not glossaries + usual):
        dictionaries = [pick(store, "dictionary", fitting, f" for {'-'.join(sorted(langs))}")]
    first = (dictionaries + glossaries + usual)[0]
    if any(found.langs != first.langs for found in dictionaries):
        raise BadInput(
            f"the dictionaries {', '.join(d.name for d in dictionaries)} are for different languages; "
            f"choose with --dictionary"
        )
    glossaries += [found for found in usual if found.langs == first.langs and found not in named]
    return (
        corpus,
        dictionaries,
        glossaries,
        min(first.langs - corpus.langs) if corpus else source or first.settings["source"],
    )


def _corpus(store: Store, name: str | None, dictionaries: list[Object], source: str | None) -> Object | None:
    """None if the store has no corpus that one of the dictionaries leads to."""
    if name:
        return None if name == "none" else objects.find(store, "corpus", name)
    corpora = [
        found
        for found in objects.everything(store, "corpus")
        if found.langs != {source} and any(found.langs < dictionary.langs for dictionary in dictionaries)
    ]
    if len(preferred := [found.name for found in remembered(store, "corpus") if found in corpora]) > 1:
        raise BadInput(f"your default corpora {' and '.join(preferred)} all fit; choose with --source or --corpus")
    return pick(store, "corpus", corpora) if corpora else None


def resources(store: Store, settings: Settings | None = None) -> dict[str, Any]:
    """The languages, and the name of the corpus, that these settings translate with."""
    with notes(silent=True):
        corpus, dictionaries, glossaries, source = _resources(store, settings or Settings())
    return {
        "source": source,
        "target": min((dictionaries + glossaries)[0].langs - {source}),
        "corpus": corpus and corpus.name,
    }


def source_language(store: Store, settings: Settings | None = None) -> str:
    """The language of the text that these settings translate."""
    return str(resources(store, settings)["source"])


def _model(store: Store, kind: str, name: str | None, corpus: Object) -> Object | None:
    """The named model, or else the corpus's newest."""
    if name:
        return None if name == "none" else objects.find(store, kind, name)
    if not (newest := newest_model(store, kind, corpus)):
        for found in objects.everything(store, kind):
            if found.settings.get("corpus") == corpus.name and found.stale and not found.settings.get("automatic"):
                note(f"Not using {found}, which is out of date: {found.stale}.")
    return newest


def _vectors(store: Store, name: str | None, corpus: Object) -> Object | None:
    """If the corpus has none, they are trained now and kept, unless this role or server only reads."""
    found = _model(store, "vectors", name, corpus)
    if found or name or corpus.summary["tokens"] < _VECTOR_TOKENS or not store.value("SELECT can_change()"):
        return found
    from glossbase.train.vectors import vectors_for

    try:
        return vectors_for(store, corpus, wait=False)
    except Busy:
        note(f"The word vectors of {corpus} are still being trained, so this answer goes without them.")
        return None
