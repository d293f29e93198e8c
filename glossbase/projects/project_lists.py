"""Projects, and the lists of what each uses. Outside any project, the lists are the store's defaults."""

from collections.abc import Sequence

from glossbase.errors import BadInput, choose
from glossbase.lang.codes import language_pair, language_tag
from glossbase.progress import note, notes
from glossbase.projects.glossary_loads import convert_dictionary
from glossbase.projects.resolver import chosen, resolve
from glossbase.projects.stored_drafts import list_engine, listed_engine
from glossbase.store import creation, listing, objects
from glossbase.store.connection import Row, Store
from glossbase.store.objects import ROLES, Object


def create_project(
    store: Store,
    name: str,
    *,
    source: str,
    target: str,
    dictionaries: Sequence[str] = (),
    corpora: Sequence[str] = (),
    glossaries: Sequence[str] = (),
    memories: Sequence[str] = (),
) -> Object:
    """A project that uses just these. A note says what else would fit."""
    langs = language_pair(source, target)
    settings = {"source": langs[0], "target": langs[1], "tags": [language_tag(source), language_tag(target)]}
    with store.transaction():
        if objects.lookup(store, "project", name):
            raise BadInput(f"project {name!r} exists already; choose another name")
        with creation.creating(store, "project", name, settings):
            pass
        with store.for_project(name):
            use(store, corpus=corpora, dictionaries=dictionaries, glossaries=glossaries, memories=memories)
        project = objects.find(store, "project", name)
        listed = {thing.id for role in ROLES.values() for thing in _listed(store, project, role)}
        others = [
            str(thing)
            for kind in ROLES
            for thing in objects.everything(store, kind)
            if not (thing.project_id or thing.owner_id or thing.id in listed) and thing.langs <= project.langs
        ]
    if others:
        note(f"These would fit too, and are not used unless you list them: {', '.join(others)}.", command="use")
    return project


def _listed(store: Store, project: Object | None, role: str) -> list[Object]:
    return objects.by_ids(store, listing.listed(store, project.id if project else None, role))


def list_projects(store: Store) -> list[Row]:
    return [
        {"name": project.name, "source": project.settings["source"], "target": project.settings["target"]}
        | {role: [thing.name for thing in _listed(store, project, role)] for role in ROLES.values()}
        | {"engine": _engine_of(store, project)}
        for project in objects.everything(store, "project")
    ]


def _engine_of(store: Store, project: Object) -> str | None:
    with store.for_project(project.name):
        return listed_engine(store)


def show_project(store: Store, name: str) -> list[Row]:
    """What the project translates with, in order; and after that what it lists for other uses."""
    with store.transaction(), store.for_project(name):
        project, resources = objects.find(store, "project", name), resolve(store)
        owners = {other.id: other.name for other in objects.everything(store, "project")}
        used = [*resources.glossaries, *resources.lexicons, *resources.memories, *resources.dictionaries]
        used += filter(None, (resources.corpus, *resources.subject_corpora, resources.vectors, resources.lm))
        spare = [corpus for corpus in _listed(store, project, "corpus") if corpus not in used]
    remarks = {corpus.id: "for the other direction" for corpus in spare}
    remarks |= {corpus.id: "on the subject: its words count more" for corpus in resources.subject_corpora}
    rows = [
        {
            "role": "glossary" if thing in resources.glossaries else ROLES.get(thing.kind, thing.kind),
            "name": thing.name,
            "languages": "-".join(sorted(thing.langs, key=resources.target.__eq__)) if thing.kind in ROLES else None,
            "owner": owners.get(thing.project_id or 0, "shared"),
            "holds": thing.counts,
            "remark": thing.stale or remarks.get(thing.id),
        }
        for thing in (*used, *spare)
    ]
    if resources.engine:
        from glossbase.engines.choice import destination

        about = {"role": "engine", "name": resources.engine, "remark": destination(resources.engine)}
        rows.append(dict.fromkeys(("role", "name", "languages", "owner", "holds", "remark")) | about)
    return rows


def use(
    store: Store,
    *,
    corpus: str | Sequence[str] | None = None,
    dictionaries: Sequence[str] = (),
    glossaries: Sequence[str] = (),
    memories: Sequence[str] = (),
    lexicons: Sequence[str] = (),
    engine: str | None = None,
    forget: Sequence[str] = (),
    add: bool = False,
) -> list[Row]:
    """List things for the store's project, or else as defaults. Returns all that is listed there.

    They take the place of those for the same language or pair, or with `add` follow them. `forget` names roles to
    clear first, or all. A dictionary that is listed as a glossary becomes one. An `engine` is fetched and tried
    for the pair first.
    """
    corpora = [corpus] if isinstance(corpus, str) else corpus or ()
    named = {
        "glossary": glossaries,
        "memory": memories,
        "lexicon": lexicons,
        "dictionary": dictionaries,
        "corpus": corpora,
    }
    with store.transaction():
        project, roles = objects.current_project(store), [*named, "engine"]
        if any(named.values()):
            listing.take_turn(store, project.id if project else None)
        for role in forget:
            for cleared in choose("role", role, {role: [role] for role in roles} | {"all": roles}):
                if cleared == "engine":
                    list_engine(store, None)
                else:
                    listing.rewrite(store, project.id if project else None, cleared, [])
        for role, names in named.items():
            if names:
                _relist(store, project, role, _named(store, project, role, names), add)
        if engine is not None:
            list_engine(store, None if engine == "none" else _ready_engine(store, engine))
        return [
            {"role": role, "languages": "-".join(sorted(thing.langs)), "name": thing.name}
            for role in ("corpus", "dictionary", "glossary", "memory", "lexicon")
            for thing in _listed(store, project, role)
        ] + [{"role": "engine", "languages": None, "name": name} for name in filter(None, [listed_engine(store)])]


def _ready_engine(store: Store, named: str) -> str:
    """No text is sent yet. A model must cover the project's pair, or outside any that of the dictionaries."""
    from glossbase.engines.choice import destination, engine_name, open_engine, spelt_as_stored

    if warning := destination(name := spelt_as_stored(named)):
        note(warning)
        return name
    resources = resolve(store)
    name = engine_name(named, resources.source, resources.target)
    open_engine(name, resources.source, resources.target)
    return name


def _named(store: Store, project: Object | None, role: str, names: Sequence[str]) -> list[Object]:
    langs = [project.settings["source"], project.settings["target"]] if project else []
    with notes(silent=True):
        things = chosen(store, role, [*names, "none"], langs)
    for thing in things:
        owner = objects.project_of(store, thing)
        if owner and owner != project and not owner.is_demo:
            note(f"Note: {thing} belongs to {owner}, whose words will now be seen outside it.")
    if role == "glossary":
        return [convert_dictionary(store, thing) if thing.kind == "dictionary" else thing for thing in things]
    return things


def _relist(store: Store, project: Object | None, role: str, things: list[Object], add: bool) -> None:
    ids, replaced = [thing.id for thing in things], [] if add else [thing.langs for thing in things]
    others = [thing for thing in _listed(store, project, role) if thing.id not in ids]
    staying = [thing.id for thing in others if things and thing.langs not in replaced]
    if project and (leaving := [str(thing) for thing in others if thing.id not in staying]):
        note(f"No longer used by {project}: {', '.join(leaving)}. Adding would keep what is listed.", "add")
    latest_first = role == "corpus" and not add
    listing.rewrite(store, project.id if project else None, role, ids + staying if latest_first else staying + ids)
