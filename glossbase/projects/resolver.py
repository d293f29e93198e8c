"""What stands in for a resource that a command leaves out: the one that `use` remembers, or the only one that fits."""

from collections.abc import Sequence, Set

from glossbase.errors import BadInput, NotFound, choose
from glossbase.progress import note
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object

# Each role, and the kind of object that fills it.
ROLES = {"corpus": "corpus", "dictionary": "dictionary", "glossary": "dictionary", "memory": "parallel"}


def use(
    store: Store,
    *,
    corpus: str | None = None,
    dictionaries: Sequence[str] = (),
    glossaries: Sequence[str] = (),
    memories: Sequence[str] = (),
    forget: Sequence[str] = (),
) -> list[Row]:
    """Remember defaults, in place of those for the same language or pair. Returns all that are remembered.

    `forget` names roles to clear first: corpus, dictionary, glossary, memory or all.
    """
    with store.transaction():
        for role in forget:
            choose("role", role, ROLES | {"all": ""})
            store.execute("DELETE FROM default_choice WHERE %s IN (role, 'all')", [role])
        for role, names in zip(ROLES, ([corpus] if corpus else [], dictionaries, glossaries, memories), strict=True):
            chosen = [objects.find(store, ROLES[role], name) for name in dict.fromkeys(names)]
            langs = [found.langs for found in chosen]
            outgoing = [found.id for found in remembered(store, role) if found.langs in langs]
            store.execute("DELETE FROM default_choice WHERE role = %s AND object_id = ANY (%s)", [role, outgoing])
            for found in chosen:
                store.execute("INSERT INTO default_choice VALUES (%s, %s) ON CONFLICT DO NOTHING", [found.id, role])
        return [
            {"role": role, "languages": "-".join(sorted(found.langs)), "name": found.name}
            for role in ROLES
            for found in remembered(store, role)
        ]


def remembered(store: Store, role: str) -> list[Object]:
    """The defaults of a role, in the order in which they were chosen."""
    query = f"{objects.SELECT} JOIN default_choice ON object_id = id WHERE role = %s ORDER BY chosen_at"
    return [Object(**row) for row in store.rows(query, [role])]


def pick(store: Store, kind: str, fitting: Sequence[Object], wanted: str = "") -> Object:
    """Of the objects that fit, the latest default, or else the only one. Parts of other objects come last."""
    role = next((role for role, filler in ROLES.items() if filler == kind), None)
    ids = {found.id for found in fitting}
    if preferred := [found for found in (remembered(store, role) if role else ()) if found.id in ids]:
        if len(preferred) > 1:
            note(f"Using {preferred[-1]}, the latest of your defaults; --{kind} chooses another.")
        return objects.find(store, kind, preferred[-1].name)
    whole = [found for found in fitting if not found.owner_id] or fitting
    if not whole:
        raise NotFound(f"the store has no {kind}{wanted}; see `glossbase list` and `glossbase --help`")
    if len(whole) > 1:
        lasting = f". `glossbase use --{role} NAME` remembers one" if role else ""
        raise BadInput(f"choose one with --{kind}: {', '.join(found.name for found in fitting)}{lasting}")
    if len(fitting) > 1:
        others = ", ".join(found.name for found in fitting if found.owner_id)
        note(f"Using {whole[0]}, and not {others}; --{kind} or `glossbase use` chooses.")
    return objects.find(store, kind, whole[0].name)


def find_or_default(store: Store, kind: str, name: str | None) -> Object:
    return objects.find(store, kind, name) if name else pick(store, kind, objects.everything(store, kind))


def newest_model(store: Store, kind: str, corpus: Object) -> Object | None:
    """The newest current model of a corpus's words; one of lemmas before one of forms."""
    current = [
        found
        for found in objects.everything(store, kind)
        if found.settings.get("corpus") == corpus.name
        and found.settings.get("unit") not in ("pos", "tag")
        and not found.stale
    ]
    best = max(current, key=lambda model: (model.settings.get("unit") == "lemma", model.id), default=None)
    return best and objects.find(store, kind, best.name)


def memories_for(store: Store, names: Sequence[str], langs: Set[str]) -> list[Object]:
    """The named parallel corpora, or else those of `use`: a memory is never used unasked."""
    named = [objects.find(store, "parallel", name) for name in dict.fromkeys(names) if name != "none"]
    for found in named:
        if not langs <= found.langs:
            raise BadInput(f"{found} is for {'-'.join(sorted(found.langs))}, not {'-'.join(sorted(langs))}")
    return named if names else [found for found in remembered(store, "memory") if langs <= found.langs]
