"""Scores, comparisons, coverage and answer files."""

import secrets
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any

from glossbase.errors import BadInput, choose
from glossbase.ingest import tasks
from glossbase.projects.resolver import the_one
from glossbase.store import objects
from glossbase.store.connection import Row, Store

METRICS = (
    *("best", "oof", "oot", "best_mode", "oof_mode", "oot_mode"),
    *("best_extended_mode", "oof_extended_mode", "oot_extended_mode", "normalised_best", "best1", "votes"),
)


def _wanted(metrics: Sequence[str] | None, answer_type: str | None) -> Sequence[str]:
    if metrics and "all" in metrics:
        return METRICS
    for metric in metrics or ():
        choose("metric", metric, dict.fromkeys((*METRICS, "all")))
    return metrics or ([answer_type] if answer_type else ["best", "oof"])


def gold_for(store: Store, run: Row | None, gold: str | None) -> str:
    """The named gold, or else the only one that has the task and the language of a run's settings."""
    unfit = [
        other
        for other in objects.everything(store, "gold")
        if run and (other.settings["task"] != run.get("task") or other.settings["lang"] not in (None, run["lang"]))
    ]
    return gold or the_one(store, "gold", beside=unfit).name


def score(
    store: Store,
    run: str | None,
    gold: str | None = None,
    *,
    metrics: Sequence[str] | None = None,
    perfect: bool = False,
) -> list[Row]:
    """Precision and recall by word and for `all`. `perfect` gives the ceiling of the run's candidates, or of any."""
    if run is None and not perfect:
        raise BadInput("name a run to score, or ask for the perfect one", "perfect")
    settings = objects.find(store, "run", run).settings if run else None
    wanted = _wanted(metrics, (settings or {}).get("type"))
    rows = store.call("score", run=run, gold=gold_for(store, settings, gold), perfect=perfect)
    rows = [row for metric in wanted for row in rows if row["metric"] == metric]
    if not rows and settings and settings.get("type"):
        raise BadInput(f"answers of type {settings['type']} have no score under {', '.join(wanted)}")
    return rows


def score_files(
    store: Store,
    answers: tasks.Files,
    gold_files: tasks.Files,
    answer_type: str,
    *,
    metrics: Sequence[str] | None = None,
    encoding: str = "utf-8",
    gold_encoding: str = "utf-8",
) -> list[Row]:
    """Score answer files against gold files, and store nothing."""
    name = f"scratch-{secrets.token_hex(8)}"
    with store.transaction(rollback=True):
        tasks.ingest_gold(store, name, gold_files, task=None, encoding=gold_encoding)
        tasks.ingest_answers(store, name, answers, answer_type=answer_type, gold=name, encoding=encoding)
        return score(store, name, name, metrics=metrics)


def signature(settings: dict[str, Any]) -> str:
    """Settings on one line, to print beside a score."""
    return " | ".join(
        f"{key}: {','.join(map(str, value)) if isinstance(value, list) else value}"
        for key, value in sorted(settings.items())
        if value not in (None, [])
    )


def coverage(store: Store, gold: str | None = None, dictionary: str | None = None) -> list[Row]:
    dictionary = the_one(store, "dictionary", dictionary).name
    return store.call("coverage", dictionary=dictionary, gold=gold_for(store, None, gold))


def frequency_bins(store: Store, corpus: str, gold: str | None = None) -> list[Row]:
    return store.call("frequency_bins", corpus=corpus, gold=gold_for(store, None, gold))


def answer_lines(store: Store, run: str, answer_type: str) -> Iterator[str]:
    """A run in the SemEval answer format."""
    separator = choose("answer type", answer_type, tasks.ANSWER_TYPES)
    found = objects.find(store, "run", run)
    guesses = None if found.settings.get("type") == "best" else found.settings.get("guesses", 1)
    suffix = f".{found.settings['lang']}" if found.settings["lang"] else ""
    for row in store.rows(
        "SELECT item, instance, array_agg(translation ORDER BY rank) AS answers FROM prediction WHERE run_id = %s"
        " GROUP BY item, instance ORDER BY item, length(instance), instance",
        [found.id],
    ):
        answers = row["answers"][: {"best": guesses, "oof": 5, "oot": 10}[answer_type]]
        yield (
            f"{row['item']}{suffix} {row['instance']} {separator} {''.join(a.replace(';', ',') + ';' for a in answers)}"
        )


def compare(
    store: Store,
    first: str,
    second: str,
    gold: str | None = None,
    *,
    metrics: Sequence[str] | None = None,
    rounds: int = 10_000,
    seed: int = 0,
) -> list[Row]:
    """The second run's recall minus the first's, with a paired test and a 95% interval.

    A word's instances are not independent, so the totals resample words, and each word its instances.
    """
    from glossbase.evaluate.significance import interval, randomisation

    gold = gold_for(store, objects.find(store, "run", first).settings, gold)
    pairs = store.rows(
        "SELECT metric, item, item_word(item) AS word, 100 * a.recall AS first, 100 * b.recall AS second"
        " FROM instance_scores(%s, %s) a JOIN instance_scores(%s, %s) b USING (item, instance, metric)"
        " WHERE metric = ANY (%s) ORDER BY item, instance",
        [first, gold, second, gold, list(_wanted(metrics, None))],
    )
    if not pairs:
        raise BadInput("the two runs have no metric in common")

    def summary(word: str, metric: str, units: list[Row]) -> Row:
        differences = [unit["second"] - unit["first"] for unit in units]
        low, high = interval(differences, rounds, seed)
        means = {side: fmean(unit[side] for unit in units) for side in ("first", "second")}
        test = {
            "difference": fmean(differences),
            "low": low,
            "high": high,
            "p": randomisation(differences, rounds, seed),
        }
        return {"word": word, "metric": metric} | means | test

    rows = []
    for metric in dict.fromkeys(pair["metric"] for pair in pairs):
        items = defaultdict(list)
        for pair in pairs:
            if pair["metric"] == metric:
                items[pair["item"]].append(pair)
        words = [summary(units[0]["word"], metric, units) for units in items.values()]
        rows += [*words, summary("all", metric, words) if len(words) > 1 else words[0] | {"word": "all"}]
    return rows


def run_signature(store: Store, run: str | None, **more: object) -> str:
    """The settings that reproduce a run's score."""
    found = objects.lookup(store, "run", run or "")
    return signature((found.settings if found else {}) | {"run": run} | more)
