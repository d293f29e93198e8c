"""The whole pipeline on the sample."""

import secrets
from dataclasses import replace as with_fields

from glossbase.errors import BadInput, NotFound
from glossbase.evaluate.report import run_report
from glossbase.evaluate.runs import predict
from glossbase.evaluate.scoring import score
from glossbase.files import text_output
from glossbase.formats.sources import PathLike
from glossbase.ingest.corpus import ingest_corpus
from glossbase.ingest.dictionary import ingest_dictionary
from glossbase.ingest.tasks import ingest_gold, ingest_task
from glossbase.progress import note
from glossbase.query.translate.settings import Settings
from glossbase.query.translate.word import translate
from glossbase.sample import FOLDER
from glossbase.store import creation, objects, ownership
from glossbase.store.connection import Row, Store


def load_sample(store: Store, name: str, *, replace: bool = False) -> None:
    """Store the sample's corpus, dictionary, task and gold as a project's own, all under one name.

    Outside that project they stand in only for what the user has none of. Dropping the project drops them.
    """
    with store.transaction():
        project = objects.lookup(store, "project", name)
        if project and not project.is_demo:
            raise BadInput(f"{project} is your own, and the demo needs its name; use another store", "home")
        if not project:
            settings = {"source": "en", "target": "de", "tags": ["en", "de"], "demo": True}
            with creation.creating(store, "project", name, settings):
                pass
        with store.for_project(name):
            _load(store, name, replace)


def remove_sample(store: Store, name: str = "demo") -> None:
    """With all that was made from it alone. What the user has loaded or typed for it stays."""
    project = objects.lookup(store, "project", name)
    if not project or not project.is_demo:
        raise NotFound("the store has no demo")
    with store.transaction():
        for row in objects.list_objects(store):
            is_samples = row["name"] == name and row["kind"] in ("corpus", "dictionary", "task", "gold")
            if row["project"] == name and not (is_samples or row["inputs"] or "aligned_with" in row["settings"]):
                was_dictionary = (row["kind"], row["name"]) == ("glossary", name)  # the demo's runs still go
                ownership.set_project(store, objects.find(store, row["kind"], row["name"]), None, alone=was_dictionary)
                note(f"Keeping your {row['kind']} {row['name']!r}.")
        try:
            objects.drop(store, "project", name)
        except BadInput as error:
            raise BadInput(str(error), command=f"drop project {name} --cascade") from None


def _load(store: Store, name: str, replace: bool) -> None:
    ingest_corpus(store, name, FOLDER / "made-up.de.txt", lang="de", replace=replace)
    ingest_dictionary(store, name, FOLDER / "made-up.ding", source="en", target="de", replace=replace)
    ingest_task(store, name, FOLDER / "made-up.xml", replace=replace)
    ingest_gold(store, name, FOLDER / "made-up.gold", task=name, replace=replace)


SENTENCES = (
    "I'll buy a train or [coach] ticket.",
    "The team thanked its [coach] after the match.",
    "We sat on the [bank] of the river and watched the boats.",
    "The [central bank] raised interest rates.",
)


def demo(
    store: Store, *, keep: bool = False, report: PathLike | None = None, replace: bool = False
) -> tuple[dict[str, list[Row]], list[Row]]:
    """Load the sample, translate and score. Returns each sentence's translations, and each method's scores."""
    name = "demo" if keep else f"demo-{secrets.token_hex(3)}"
    with store.transaction(rollback=not keep):
        note("Loading a made-up German corpus, dictionary, task and gold.")
        load_sample(store, name, replace=replace)
        plain = Settings(name, [name], ["none"], memories=["none"], lexicons=["none"])
        translations = {sentence: translate(store, sentence, plain, limit=3) for sentence in SENTENCES}
        totals = []
        for method in ("prior", "vsm", "bayes", "default"):
            predict(store, name, f"{name}-{method}", with_fields(plain, method=method), connections=1, replace=replace)
            scores = score(store, f"{name}-{method}", name)
            totals.append({"method": method} | {row["metric"]: row["recall"] for row in scores if row["word"] == "all"})
        if report:
            with text_output(report, replace=replace) as out:
                out.write(run_report(store, [f"{name}-default", f"{name}-vsm"], name, f"{name}-prior"))
    return translations, totals
