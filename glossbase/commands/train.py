"""Optional models for translation."""

from typing import Annotated

from typer import Option

from glossbase import api
from glossbase.commands.options import Corpus, Name, Processes, Replace, Seed, group, open_store, stored

app = group("Train word vectors or translation probabilities.")


@app.command()
def vectors(
    name: Name,
    corpus: Corpus = None,
    dimensions: Annotated[int, Option(help="The vectors' size.")] = 128,
    min_count: Annotated[int, Option(min=1, help="Leave out rarer lemmas.")] = 10,
    epochs: Annotated[int, Option(min=1, help="Passes over the corpus.")] = 3,
    seed: Seed = 0,
    processes: Processes = None,
    replace: Replace = False,
) -> None:
    """Train word vectors, which the default ranker then uses for candidates and context."""
    with open_store() as store:
        stored(
            api.train_vectors(
                store,
                name,
                corpus=corpus,
                dimensions=dimensions,
                min_count=min_count,
                epochs=epochs,
                seed=seed,
                processes=processes,
                replace=replace,
            )
        )


@app.command()
def em(
    name: Name,
    source: Annotated[str, Option(help="A corpus in the source language.")],
    target: Annotated[str, Option(help="A corpus in the target language; it need not be related.")],
    dictionary: Annotated[str | None, Option(help="The dictionary, unless the store has just one.")] = None,
    iterations: Annotated[int, Option(min=1, help="Rounds of expectation maximisation.")] = 5,
    replace: Replace = False,
) -> None:
    """Learn a dictionary's probabilities from monolingual text, and store the result as a dictionary."""
    with open_store() as store:
        stored(
            api.train_em(
                store, name, source=source, target=target, dictionary=dictionary, iterations=iterations, replace=replace
            )
        )
