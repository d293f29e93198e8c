"""The options that choose resources and a method, for translate, gloss, predict and tune."""

from typing import Annotated

from typer import Option

from glossbase import api
from glossbase.commands.options import (
    Corpus,
    Dictionaries,
    Engine,
    Glossaries,
    Lexicons,
    Memories,
    Seed,
    listed,
    with_options,
)


def _settings(
    corpus: Corpus = None,
    dictionary: Dictionaries = None,
    glossary: Glossaries = None,
    memory: Memories = None,
    lexicon: Lexicons = None,
    engine: Engine = None,
    source: Annotated[str | None, Option(help="The text's language, if the store's resources leave it open.")] = None,
    method: Annotated[
        str,
        Option(
            help=(
                "default, bayes, prior, frequency, lm, em, dictionary; or a vector space: vsm, tfidf, rp, lsi, lda,"
                " som, mbl."
            )
        ),
    ] = "default",
    candidates: Annotated[str, Option(help="dictionary, or gold:NAME for a gold's list of words.")] = "dictionary",
    generate: Annotated[
        list[str] | None,
        Option(help="Candidate generators, or none. [default: all for default, else none]"),
    ] = None,
    lm: Annotated[str | None, Option(help="An n-gram model, or none. [default: the corpus's newest]")] = None,
    vectors: Annotated[str | None, Option(help="Word vectors, or none. [default: the corpus's newest]")] = None,
    ranker: Annotated[str | None, Option(help="Weights that `tune` fitted.")] = None,
    by: Annotated[str, Option(help="Find samples and frequencies by lemma or by form.")] = "lemma",
    samples: Annotated[int, Option(min=1, max=10**7, help="Space: samples for each candidate.")] = 5000,
    min_count: Annotated[
        int | None, Option(min=1, help="Space: drop rarer features. [default: up to 10, by size]")
    ] = None,
    max_share: Annotated[float, Option(help="Space: drop features found in a greater share of the samples.")] = 0.1,
    window: Annotated[int | None, Option(min=1, help="Space: tokens on each side. [default: the sentence]")] = None,
    weighting: Annotated[
        str | None, Option(help="Space: count, tfidf, pmi, ttest, infogain or gainratio, before any projection.")
    ] = None,
    dimensions: Annotated[
        int | None, Option(help="Space: after projection. [default: rp 300, lsi 200, lda 100, som 400]")
    ] = None,
    measure: Annotated[
        str | None, Option(help="Space: cosine, dice, jaccard, cityblock, euclidean or overlap.")
    ] = None,
    centroids: Annotated[bool, Option("--centroids", help="Space: one mean vector for each candidate.")] = False,
    approximate: Annotated[
        bool, Option("--approximate", help="Space: search only the nearest clusters, and miss a few neighbours.")
    ] = False,
    neighbours: Annotated[
        int | None, Option(min=1, max=10**6, help="Space: samples that vote. [default: 1; mbl 25]")
    ] = None,
    seed: Seed = 0,
) -> "api.Settings":
    space = api.SpaceSettings(
        samples, by, min_count, max_share, window, weighting, dimensions, measure, centroids, approximate, seed
    )
    generators = [name for name in listed(generate) if name != "none"] if generate else None
    return api.Settings(
        corpus,
        listed(dictionary),
        listed(glossary),
        source,
        method,
        candidates,
        generators,
        lm,
        vectors,
        ranker,
        engine,
        neighbours,
        space,
        listed(memory),
        listed(lexicon),
    )


with_settings = with_options("settings", _settings)
