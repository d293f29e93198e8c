"""Running a method over a task, and storing its answers as a run."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from itertools import product
from typing import Any

from glossbase.errors import BadInput, choose
from glossbase.progress import note, progress
from glossbase.query.translate.answers import rank
from glossbase.query.translate.drafting import with_drafts
from glossbase.query.translate.listed_terms import with_terms
from glossbase.query.translate.marked_word import MarkedText, for_item
from glossbase.query.translate.ranker import Ranker
from glossbase.query.translate.settings import Settings
from glossbase.query.translate.suggestions import Suggestion
from glossbase.store import bulk, creation, objects
from glossbase.store.connection import Store
from glossbase.store.creation import Pending
from glossbase.store.objects import Object
from glossbase.train.space_settings import SpaceSettings
from glossbase.workers import cores

_COLUMNS = {
    "run_id": "int4",
    "item": "text",
    "instance": "text",
    "rank": "int4",
    "translation": "text",
    "score": "float4",
    "origin": "text",
    "evidence": "text[]",
}


@dataclass(frozen=True)
class Answer:
    item: str
    instance: str
    candidates: list[Suggestion]
    pos: str | None = None
    has_draft: bool = False


def prepare(store: Store, task: str, settings: Settings) -> tuple[Object, Ranker]:
    found = objects.find(store, "task", task)
    return found, Ranker(store, replace(settings, source=found.settings["lang"]))


def answer(ranker: Ranker, task: Object, connections: int | None) -> Iterator[Answer]:
    instances = ranker.store.rows(
        "SELECT item, id, context, heads FROM instance WHERE task_id = %s ORDER BY item, position", [task.id]
    )
    words = [for_item(MarkedText(row["context"], *row["heads"][:2]), row["item"], ranker.lang) for row in instances]
    ranked = rank(ranker, with_drafts(ranker, list(with_terms(ranker, words))), connections or cores())
    with progress("Predicting", len(words)) as advance:
        for row, one in zip(instances, ranked, strict=True):
            advance(1)
            word = one.word
            yield Answer(row["item"], row["id"], one.suggestions, word.pos[0] if word.pos else None, bool(word.draft))


def store_answers(pending: Pending, answers: Iterable[Answer]) -> None:
    answers = list(answers)
    rows = (
        (pending.id, found.item, found.instance, rank, one.translation, one.score, one.origin, one.evidence)
        for found in answers
        for rank, one in enumerate(found.candidates, 1)
    )
    bulk.copy(pending.store, "prediction", _COLUMNS, rows)
    pending.summary = {"instances": len(answers), "answered": sum(bool(found.candidates) for found in answers)}
    if missing := sorted({found.item for found in answers if not found.candidates}):
        note(f"No candidates for {', '.join(missing[:10])}{' and others' if missing[10:] else ''}.")


def run_settings(ranker: Ranker, task: Object, guesses: int = 1) -> dict[str, Any]:
    return ranker.settings.record() | {"task": task.name, "lang": ranker.resources.target, "guesses": guesses}


def predict(
    store: Store,
    task: str,
    run: str,
    settings: Settings | None = None,
    *,
    guesses: int = 1,
    connections: int | None = None,
    replace: bool = False,
) -> Object:
    """Rank every instance's candidates. The first `guesses` of them are its answer under the Best metric."""
    with store.transaction():
        prepare(store, task, settings or Settings())  # so that vectors which it trains are there for every connection
    with store.transaction():
        found, ranker = prepare(store, task, settings or Settings())
        recorded = run_settings(ranker, found, guesses)
        with creation.creating(store, "run", run, recorded, inputs=[found, *ranker.inputs], replace=replace) as pending:
            store_answers(pending, answer(ranker, found, connections))
    return objects.find(store, "run", run)


def grid(run: str, settings: Settings, values: Mapping[str, Sequence[str]]) -> list[tuple[str, Settings]]:
    """A name and settings for each combination of values, such as {"method": ["rp", "lsi"]}."""
    in_space = {found.name for found in fields(SpaceSettings)}
    parsers: dict[str, Any] = {
        **dict.fromkeys(("method", "candidates", "corpus", "lm", "vectors", "by", "weighting", "measure"), str),
        **dict.fromkeys(("samples", "min_count", "window", "dimensions", "neighbours", "seed"), int),
        "max_share": float,
        "centroids": lambda text: choose("value", text, {"yes": True, "no": False}),
    }
    keys = [key.replace("-", "_") for key in values]
    runs = []
    for combination in product(*values.values()):
        try:
            chosen = {
                key: choose("grid option", key, parsers)(text) for key, text in zip(keys, combination, strict=True)
            }
        except ValueError as error:
            raise BadInput(f"a value of the grid is no number: {error}", "grid") from None
        space = replace(settings.space, **{key: value for key, value in chosen.items() if key in in_space})
        varied = replace(settings, space=space, **{key: value for key, value in chosen.items() if key not in in_space})
        runs.append(("-".join([run, *combination]).replace(":", "."), varied))
    return runs


def predict_grid(
    store: Store,
    task: str,
    run: str,
    values: Mapping[str, Sequence[str]],
    settings: Settings | None = None,
    *,
    guesses: int = 1,
    replace: bool = False,
) -> list[Object]:
    """A run, RUN-A, RUN-B, for each combination of values."""
    runs = grid(run, settings or Settings(), values)
    for name, varied in runs if len(runs) > 1 else ():  # so that a mistake in the last shows before the first has run
        creation.check_free(store, "run", name, replace)
        prepare(store, task, varied)
    return [predict(store, task, name, varied, guesses=guesses, replace=replace) for name, varied in runs]
