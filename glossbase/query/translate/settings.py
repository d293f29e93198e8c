"""The settings of a prediction, and choosing the resources that were left out."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from glossbase.errors import BadInput, NotFound, choose
from glossbase.lang.codes import language_code
from glossbase.progress import note
from glossbase.schema.methods import METHODS, Method, methods_where
from glossbase.store import objects
from glossbase.store.connection import Store
from glossbase.store.defaults import pick, remembered
from glossbase.store.objects import Object
from glossbase.train.space_settings import SpaceSettings

LISTED = ("glossary", "dictionary")
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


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
        if not self.how.uses("encoder"):
            del fields["encoder"]
        return {key: value for key, value in fields.items() if value not in (None, (), [])}


def generators(store: Store) -> list[str]:
    return store.column("SELECT origin FROM generator WHERE origin <> ALL (%s) ORDER BY place", [list(LISTED)])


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
    settings, how = _checked(store, settings), settings.how
    corpus, dictionaries, glossaries = _corpus_and_dictionaries(store, settings)
    source = min((dictionaries + glossaries)[0].langs - corpus.langs)
    if settings.source and language_code(settings.source) != source:
        raise BadInput(f"the text is in '{settings.source}', but the dictionary translates from '{source}'")
    if (learnt := how.needs_dictionary) and not any(found.settings.get("learnt") == learnt for found in dictionaries):
        raise BadInput(f"--method {settings.method} needs a --dictionary that `glossbase train {learnt}` made")
    lm = _model(store, "lm", settings.lm, corpus) if how.uses("lm", "lm_path") else None
    if how.needs_lm and not lm:
        raise BadInput(
            f"--method {settings.method} needs a model: "
            f"run `glossbase lm train NAME --corpus {corpus.name} --unit lemma`"
        )
    vectors = _model(store, "vectors", settings.vectors, corpus) if how.uses("vectors") else None
    named = [
        objects.find(store, kind, name) for kind, name in (("ranker", settings.ranker), ("gold", settings.gold)) if name
    ]
    resolved = replace(
        settings,
        corpus=corpus.name,
        dictionaries=[found.name for found in dictionaries],
        glossaries=[found.name for found in glossaries],
        source=source,
        lm=lm.name if lm else None,
        vectors=vectors.name if vectors else None,
    )
    return resolved, [corpus, *dictionaries, *glossaries, *filter(None, (lm, vectors)), *named]


def _corpus_and_dictionaries(store: Store, settings: Settings) -> tuple[Object, list[Object], list[Object]]:
    """The corpus, the dictionaries and the glossaries: those named, else those remembered, else the only ones."""
    source = settings.source and language_code(settings.source)
    named = [objects.find(store, "dictionary", name) for name in settings.dictionaries]
    glossaries = [objects.find(store, "dictionary", name) for name in settings.glossaries if name != "none"]
    usual = [] if settings.glossaries else remembered(store, "glossary")
    others = [found for found in objects.everything(store, "dictionary") if found not in glossaries + usual]
    pool = named or glossaries or others + usual

    def fits(dictionary: Object, corpus: Object) -> bool:
        return corpus.langs < dictionary.langs and (not source or dictionary.langs - corpus.langs == {source})

    if not pool:
        raise NotFound("the store has no dictionary; load one with `glossbase ingest dictionary`")
    if settings.corpus:
        corpus = objects.find(store, "corpus", settings.corpus)
    else:
        corpora = [found for found in objects.everything(store, "corpus") if any(fits(d, found) for d in pool)]
        if len(preferred := [found.name for found in remembered(store, "corpus") if found in corpora]) > 1:
            raise BadInput(f"your default corpora {' and '.join(preferred)} all fit; name the text's --source language")
        corpus = pick(store, "corpus", corpora, " in a dictionary's target language")
    pair = next((found.langs for found in named + glossaries), None)
    fitting = [found for found in others if fits(found, corpus) and pair in (None, found.langs)]
    dictionaries = named or [found for found in remembered(store, "dictionary") if found in fitting]
    if len({found.langs for found in dictionaries}) > 1 and not named:
        raise BadInput(f"you have default dictionaries from several languages into that of {corpus}; name the --source")
    usual = [found for found in usual if fits(found, corpus)]
    if not dictionaries and (fitting or not glossaries + usual):
        dictionaries = [
            pick(store, "dictionary", fitting, f" into '{corpus.settings['lang']}', the language of {corpus}")
        ]
    pair = (dictionaries + glossaries + usual)[0].langs
    return corpus, dictionaries, glossaries + [found for found in usual if found.langs == pair and found not in named]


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
