"""Self-contained HTML pages on runs and on lexicons."""

import secrets
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import jinja2

from glossbase import __version__
from glossbase.evaluate import charts, lexicons, scoring
from glossbase.evaluate.runs import predict
from glossbase.formats.dictionaries import read_pairs
from glossbase.formats.sources import PathLike
from glossbase.lang.text import fold
from glossbase.query.terms.lexicon_entries import show_lexicon
from glossbase.query.translate.settings import Settings
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object

_METRICS = {"best": "Best", "oof": "Out-of-five"}
_LEXICON_TERMS = 300  # shown when there is no gold to choose them
_RANK_BINS = {"1": 1, "2-5": 5, "6-10": 10, "11 or later": 10**6}

_INSTANCES = """
SELECT s.item, s.instance, 100 * s.recall AS earned, 100 * p.recall AS possible, i.context, i.heads,
       (SELECT jsonb_agg(jsonb_build_object('translation', translation, 'votes', votes, 'key', key)
           ORDER BY votes DESC, key)
        FROM gold g WHERE (g.gold_id, g.item, g.instance) = (%(gold_id)s, s.item, s.instance)) AS gold,
       (SELECT coalesce(jsonb_agg(a ORDER BY rank), '[]') FROM prediction a
        WHERE (a.run_id, a.item, a.instance) = (%(run_id)s, s.item, s.instance) AND rank <= 5) AS answers
FROM instance_scores(%(run)s, %(gold)s) s JOIN instance_scores(NULL, %(gold)s, true) p USING (item, instance, metric)
LEFT JOIN instance i ON (i.item, i.id) = (s.item, s.instance) AND i.task_id IN (SELECT input_id FROM dependency
    WHERE object_id = %(gold_id)s)
WHERE s.metric = %(metric)s ORDER BY s.recall / nullif(p.recall, 0), p.recall DESC, s.item, i.position
"""


def _render(template: str, **values: Any) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("glossbase.evaluate"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"fold": fold, "signature": scoring.signature}
    return environment.get_template(template).render(version=__version__, **values)


def _prior(store: Store, run: Object) -> str | None:
    """A passing run of the prior alone, on the resources and the kind of candidates that a run had."""
    settings = run.settings
    if run.stale or "corpus" not in settings:
        return None
    name = f"prior-{secrets.token_hex(4)}"
    same = Settings(
        settings["corpus"],
        settings.get("dictionaries", ()),
        settings.get("glossaries", ()),
        method="prior",
        candidates=settings["candidates"],
    )
    return predict(store, settings["task"], name, same, connections=1).name


def run_report(store: Store, runs: Sequence[str], gold: str | None = None, baseline: str | None = None) -> str:
    """Scores against a baseline and the perfect system, coverage, and the first run's instances, worst first."""
    with store.transaction(rollback=True):
        found = [objects.find(store, "run", name) for name in runs]
        main = found[0]
        labels = objects.find(store, "gold", scoring.gold_for(store, main.settings, gold))
        columns = {name: name for name in runs}
        if reference := baseline or _prior(store, main):
            columns[f"baseline ({baseline or 'prior'})"] = reference
        scores = {title: store.call("score", run=name, gold=labels.name) for title, name in columns.items()}
        scores["perfect system"] = store.call("score", gold=labels.name, perfect=True)
        tables = [table for metric in _METRICS if (table := _metric_table(scores, metric))]
        metric = main.settings.get("type", "best")
        instances = store.rows(
            _INSTANCES,
            {"run": main.name, "run_id": main.id, "gold": labels.name, "gold_id": labels.id, "metric": metric},
        )
        coverage = {name: scoring.coverage(store, labels.name, name) for name in main.settings.get("dictionaries", ())}
    return _render(
        "runs.html",
        runs=found,
        gold=labels,
        tables=tables,
        coverage=coverage,
        instances=instances,
        metric=_METRICS.get(metric, metric),
    )


def _metric_table(scores: dict[str, list[Row]], metric: str) -> Row | None:
    recalls = {
        title: {row["word"]: row["recall"] for row in rows if row["metric"] == metric} for title, rows in scores.items()
    }
    words = list(recalls["perfect system"])
    series = {title: [values[word] for word in words] for title, values in recalls.items() if values}
    if len(series) < 2:
        return None
    chart = charts.bars(words, dict(list(series.items())[:-1]), "recall, %", series["perfect system"])
    return {"title": _METRICS[metric], "words": words, "series": series, "chart": chart}


def lexicon_report(
    store: Store, names: Sequence[str], gold_file: PathLike | None = None, encoding: str = "utf-8"
) -> str:
    """Scores, and the first lexicon's entries: the gold's terms worst first, or else the most frequent."""
    with store.transaction():
        found = [objects.find(store, "lexicon", name) for name in names]
        gold, scores, chart = defaultdict(list), [], None
        if gold_file:
            for source, target in read_pairs(gold_file, tuple(found[0].settings["langs"]), encoding):
                gold[source].append(target)
            scores = [lexicons.score_lexicon(store, name, gold_file, encoding=encoding) for name in names]
            ranks = {name: lexicons.ranks(store, name, gold_file, encoding=encoding) for name in names}
            bins = [*_RANK_BINS, "missed"]
            placed = {
                name: [
                    next((b for b, last in _RANK_BINS.items() if r["rank"] and r["rank"] <= last), "missed")
                    for r in rows
                ]
                for name, rows in ranks.items()
            }
            chart = charts.bars(
                bins, {name: [own.count(b) for b in bins] for name, own in placed.items()}, "gold terms, by rank"
            )
            terms = sorted(ranks[names[0]], key=lambda row: -(row["rank"] or 10**6))
        else:
            terms = store.rows(
                "SELECT source, true AS ranked, NULL AS rank FROM lexicon_entry WHERE lexicon = %s AND rank = 1"
                " ORDER BY source_frequency DESC, source LIMIT %s",
                [names[0], _LEXICON_TERMS],
            )
        entries = [
            term
            | {
                "gold": gold[term["source"]],
                "rows": show_lexicon(store, names[0], term["source"], top=3) if term["ranked"] else [],
            }
            for term in terms
        ]
    return _render("lexicons.html", lexicons=found, scores=scores, chart=chart, entries=entries)
