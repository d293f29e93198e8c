"""Loading tasks, gold and answer files."""

import re
from collections.abc import Iterable, Iterator

from glossbase.errors import BadInput, choose
from glossbase.formats import semeval
from glossbase.formats.sources import PathLike, Source, sources
from glossbase.store import bulk, creation, objects
from glossbase.store.connection import Store
from glossbase.store.creation import Pending
from glossbase.store.objects import Object

Files = Iterable[PathLike] | PathLike
Keys = set[tuple[str, str]]

# The separator that answer files of each type use.
ANSWER_TYPES = {"best": "::", "oof": ":::", "oot": ":::"}


def ingest_task(store: Store, name: str, files: Files, *, replace: bool = False) -> Object:
    inputs = sources(files)
    instances: dict[tuple[str, str], semeval.Instance] = {}
    for source in inputs:
        for instance in semeval.read_task(source):
            if instances.setdefault((instance.item, instance.id), instance) is not instance:
                raise source.error(instance.line, f"{instance.item} {instance.id} occurs twice")
    langs = {instance.lang for instance in instances.values()}
    if len(langs) > 1:
        raise BadInput(f"a task has one language; these files have {' and '.join(sorted(langs))}")
    settings = {"lang": langs.pop(), "files": [source.name for source in inputs]}
    with creation.creating(store, "task", name, settings, replace=replace) as pending:
        columns = {
            "task_id": "int4",
            "item": "text",
            "id": "text",
            "position": "int4",
            "context": "text",
            "heads": "int4[]",
        }
        rows = ((pending.id, i.item, i.id, n, i.context, list(i.heads)) for n, i in enumerate(instances.values()))
        bulk.copy(store, "instance", columns, rows)
        pending.summary = {"words": len({item for item, _ in instances}), "instances": len(instances)}
    return objects.find(store, "task", name)


def ingest_gold(
    store: Store, name: str, files: Files, *, task: str | None, encoding: str = "utf-8", replace: bool = False
) -> Object:
    """Store gold files. With a task, every line must be one of its instances."""
    inputs, parents, known = sources(files, encoding), *_task(store, task)
    lines = list(_checked(inputs, known, f"task {task!r}"))
    settings = {"task": task, "lang": lines[0][1].lang, "files": [source.name for source in inputs]}
    with creation.creating(store, "gold", name, settings, inputs=parents, replace=replace) as pending:
        rows = [
            (pending.id, line.item, line.instance, key, *entry)
            for source, line in lines
            for key, entry in semeval.votes(source, line).items()
        ]
        columns = {
            "gold_id": "int4",
            **dict.fromkeys(("item", "instance", "key", "translation"), "text"),
            "votes": "int4",
        }
        bulk.copy(store, "gold", columns, rows)
        pending.summary = {"instances": len(lines), "translations": len(rows)}
    return objects.find(store, "gold", name)


def ingest_answers(
    store: Store,
    name: str,
    files: Files,
    *,
    answer_type: str,
    task: str | None = None,
    gold: str | None = None,
    encoding: str = "utf-8",
    replace: bool = False,
) -> Object:
    """Store another system's answer files as a run. They are checked against a task or a gold."""
    separator = choose("answer type", answer_type, ANSWER_TYPES)
    inputs, parents, known = sources(files, encoding), *_task(store, task)
    if gold:
        query = "SELECT DISTINCT item, instance AS id FROM gold WHERE gold_id = %s"
        known = {(row["item"], row["id"]) for row in store.rows(query, [objects.find(store, "gold", gold).id])}
    lines = list(_checked(inputs, known, "the gold" if gold else f"task {task!r}"))
    for source, line in lines:
        if line.separator != separator:
            raise source.error(
                line.number, f"has {line.separator}, but answers of type {answer_type} have {separator}", "type"
            )
    settings = {
        "task": task,
        "lang": lines[0][1].lang,
        "type": answer_type,
        "files": [source.name for source in inputs],
    }
    with creation.creating(store, "run", name, settings, inputs=parents, replace=replace) as pending:
        _store_answers(pending, [line for _, line in lines])
    return objects.find(store, "run", name)


def _store_answers(pending: Pending, lines: list[semeval.Line]) -> None:
    rows = (
        (pending.id, line.item, line.instance, rank, entry)
        for line in lines
        for rank, entry in enumerate(line.entries, 1)
    )
    columns = {"run_id": "int4", "item": "text", "instance": "text", "rank": "int4", "translation": "text"}
    bulk.copy(pending.store, "prediction", columns, rows)
    pending.summary = {"instances": len(lines)}


def _task(store: Store, name: str | None) -> tuple[list[Object], Keys | None]:
    if name is None:
        return [], None
    task = objects.find(store, "task", name)
    rows = store.rows("SELECT item, id FROM instance WHERE task_id = %s", [task.id])
    return [task], {(row["item"], row["id"]) for row in rows}


def _checked(inputs: list[Source], known: Keys | None, owner: str) -> Iterator[tuple[Source, semeval.Line]]:
    """The files' lines, provided that they are in one language and name known instances, each once."""
    seen: Keys = set()
    langs: set[str | None] = set()
    words = {item.split(".")[0] for item, _ in known or ()}
    for source in inputs:
        # The organisers name each file after its word, and some of their files hold another word's lines.
        named = re.match(r"([^_.]+)_[a-z]{2}_(best|oof|oot)\b", source.name)
        before = len(seen)
        for line in semeval.read_lines(source):
            key = line.item, line.instance
            if known is not None and key not in known:
                raise source.error(line.number, f"names {line.item} {line.instance}, which {owner} does not have")
            if named and named[1] in words and named[1] != line.item.split(".")[0]:
                raise source.error(line.number, f"names {line.item}, but the file is called after {named[1]!r}")
            if key in seen:
                raise source.error(line.number, f"{line.item} {line.instance} occurs twice")
            langs.add(line.lang)
            if len(langs) > 1:
                raise source.error(line.number, f"is for language {line.lang!r}, unlike the lines before it")
            seen.add(key)
            yield source, line
        if len(seen) == before:
            raise source.error(None, "is empty")
