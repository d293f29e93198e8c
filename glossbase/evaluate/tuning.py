"""Tuning a ranker to a task's gold, to a file of words in context, or to a memory."""

from collections.abc import Collection
from dataclasses import replace as with_fields

from glossbase.errors import BadInput, choose
from glossbase.evaluate import in_context, runs
from glossbase.evaluate.fitting import Examples, cross_validate, describing, fitted_features
from glossbase.formats.in_context import Item, read_items
from glossbase.formats.sources import PathLike, sources
from glossbase.progress import note
from glossbase.projects.resolver import chosen
from glossbase.query.translate.ranker import Ranker
from glossbase.query.translate.settings import Settings
from glossbase.schema.methods import METHODS
from glossbase.store import creation, objects
from glossbase.store.connection import Store
from glossbase.store.objects import Object

_VOTES = """
SELECT item, instance, key, greatest(votes, 1) / greatest(sum(votes) OVER (PARTITION BY item, instance), 1)::float8
FROM gold WHERE gold_id = %s
"""


def task_examples(ranker: Ranker, task: Object, gold: Object, connections: int | None = None) -> Examples:
    """A candidate's credit is its share of the votes."""
    shares = {tuple(key): share for *key, share in ranker.store.stream(_VOTES, [gold.id])}
    answers = list(runs.answer(describing(ranker), task, connections))
    return Examples.of(ranker.store, answers, lambda found, row: shares.get((found.item, found.instance, row.key), 0))


def item_examples(ranker: Ranker, items: list[Item], connections: int | None = None) -> Examples:
    answers = in_context.answer_items(describing(ranker), items, connections)
    return Examples.of(
        ranker.store,
        answers,
        lambda found, row: in_context.credit(items[int(found.instance)], row, ranker.resources.target),
    )


def tune(
    store: Store,
    name: str,
    *,
    task: str | None = None,
    gold: str | None = None,
    file: PathLike | None = None,
    from_memory: str | None = None,
    settings: Settings | None = None,
    folds: int = 20,
    without: Collection[str] = (),
    run: str | None = None,
    connections: int | None = None,
    replace: bool = False,
) -> Object:
    """Fit weights for `Settings.ranker`. With `run`, also store a task's cross-validated answers, to score."""
    settings = settings or Settings()
    choose("method to tune", settings.method, {name: how for name, how in METHODS.items() if how.fitted})
    for feature in without:
        choose("feature", feature, dict.fromkeys(fitted_features(store)))
    if [bool(task and gold), bool(file), bool(from_memory)].count(True) != 1 or (run and not task):
        raise BadInput(
            "name one gold: a task with its gold (and perhaps a run), or a file, or a memory",
            "task",
            "gold",
            "file",
            "from_memory",
        )
    with store.transaction():  # so that vectors which it trains are there for every connection
        runs.prepare(store, task, settings) if task else Ranker(store, settings)
    with store.transaction():
        creation.check_free(store, "ranker", name, replace)
        if task and gold:
            if run:
                creation.check_free(store, "run", run, replace)
            found, ranker = runs.prepare(store, task, settings)
            inputs = [found, objects.find(store, "gold", gold)]
            recorded = runs.run_settings(ranker, found) | {"fitted_on": gold}
            examples = task_examples(ranker, found, inputs[1], connections)
        else:
            # A memory that is the gold would, as evidence, give its own answers away.
            ranker = Ranker(store, with_fields(settings, memories=["none"]) if from_memory else settings)
            if not ranker.resources.corpus:
                raise BadInput("tuning needs a corpus in the target language", "corpus")
            inputs = (
                chosen(store, "memory", [from_memory, "none"], (ranker.lang, ranker.resources.target))
                if from_memory
                else []
            )
            items = list(read_items(sources(file, "utf-8")[0]) if file else in_context.memory_items(ranker, inputs[0]))
            recorded = ranker.settings.record() | {"fitted_on": from_memory or sources(file or "", "utf-8")[0].name}
            examples = item_examples(ranker, items, connections)
            before, after = (
                sum(in_context.is_right(items[int(a.instance)], a.candidates, ranker.resources.target) for a in answers)
                for answers in (examples.answers, cross_validate(examples, min(folds, 5), without))
            )
            note(f"Right of {len(items):,}: {before:,} before, and {after:,} tuned (cross-validated by word).")
        recorded["without"], inputs = list(without), inputs + ranker.inputs
        with creation.creating(store, "ranker", name, recorded, inputs=inputs, replace=replace) as pending:
            pending.summary["weights"] = examples.named(examples.weights(without)) | examples.plain_belief()
        if run:
            with creation.creating(
                store, "run", run, recorded | {"folds": folds}, inputs=inputs, replace=replace
            ) as pending:
                runs.store_answers(pending, cross_validate(examples, folds, without))
    return objects.find(store, "ranker", name)
