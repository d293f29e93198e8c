"""Which project a thing belongs to, and what work for a project may change."""

from collections.abc import Sequence
from dataclasses import replace

from glossbase.errors import BadInput
from glossbase.lang.codes import language_tag, primary_language
from glossbase.progress import note
from glossbase.store import listing
from glossbase.store.connection import Store
from glossbase.store.objects import KINDS, ROLES, Object, check_not_foreign, current_project, project_of


def language_tags(store: Store, source: str | None, target: str | None, old: Object | None = None) -> tuple[str, str]:
    """The languages of a load: as given, or else those of what it is loaded into, or of the project."""
    usual = old or current_project(store)
    if not (source and target):
        if not usual:
            raise BadInput("name the source and the target language", "source", "target")
        first, second = usual.settings["tags"]
        langs = primary_language(source or first), primary_language(target or second)
        if langs[0] == usual.settings["target"] or langs[1] == usual.settings["source"]:
            first, second = second, first
        source, target = source or first, target or second
    return language_tag(source), language_tag(target)


def take_over(store: Store, thing: Object, project: Object | None = None) -> Object:
    """Before a project's words go into a thing, it becomes that project's own; unless others use it.

    The project is by default the store's. Outside any, a thing of the demo's becomes the user's.
    """
    project, owner = project or current_project(store), project_of(store, thing)
    if project:
        with store.for_project(project.name):
            check_not_foreign(store, thing)
    if not project and owner and owner.is_demo:
        return set_project(store, thing, None)
    if not project or owner:
        return thing
    if project.is_demo:
        raise BadInput(f"{thing} is your own, and the demo needs its name; drop it, or use another store")
    if others := listing.other_users(store, thing.id, project.id):
        raise BadInput(f"{thing} is used by {', '.join(others)}, where the words of {project} would be seen")
    thing = set_project(store, thing, project.id)
    note(f"From now on, {thing} belongs to {project}.")
    if thing.kind in ROLES:
        listing.add_own(store, project.id, ROLES[thing.kind], thing.id)
    return thing


def set_project(store: Store, thing: Object, project_id: int | None, *, alone: bool = False) -> Object:
    """Unless `alone`: with its parts, and what was made from it and has the same owner."""
    store.execute(
        "UPDATE object SET project_id = %s WHERE project_id IS NOT DISTINCT FROM %s"
        " AND (id = %s OR NOT %s AND id IN (SELECT dependents(%s)))",
        [project_id, thing.project_id, thing.id, alone, thing.id],
    )
    return replace(thing, project_id=project_id)


def before_editing(store: Store, thing: Object) -> Object:
    """Work for a project may edit a shared glossary or lexicon, if the project lists it."""
    project = current_project(store)
    if not project or thing.project_id or thing.id not in listing.listed(store, project.id, thing.kind):
        return take_over(store, thing)
    if others := listing.other_users(store, thing.id, project.id):
        note(f"Note: {thing} is shared, so this counts for {', '.join(others)} too.", once=True)
    return thing


def project_for(store: Store, kind: str, inputs: Sequence[Object], old: Object | None) -> int | None:
    """Data that is loaded or saved for a project is its own, and so is all that is made from a project's own."""
    if kind == "project":
        return None
    if (KINDS[kind] == "data" or not inputs) and (project := current_project(store)):
        return project.id
    owners = [project_of(store, thing) for thing in (*inputs, *filter(None, [old]))]
    if client := next((owner for owner in owners if owner and not owner.is_demo), None):
        return client.id
    from_demo_alone = inputs and all(owners[: len(inputs)]) and kind != "lexicon"
    return inputs[0].project_id if from_demo_alone else None
