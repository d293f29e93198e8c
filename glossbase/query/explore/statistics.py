"""Frequencies, collocates, keywords and metadata."""

import re

from glossbase.errors import BadInput, choose
from glossbase.lang.tags import named_class
from glossbase.query.explore.arguments import (
    ALL,
    Filter,
    compile_filter,
    compile_query,
    find_corpus,
    metadata_keys,
    page,
)
from glossbase.store.connection import Row, Store

_UNITS = ("form", "lower", "lemma", "pos", "tag")


def freq(
    store: Store,
    *,
    corpus: str | None = None,
    query: str | None = None,
    by: str | None = None,
    unit: str = "lemma",
    n: int = 1,
    limit: int = 50,
    offset: int = 0,
    pos: str | None = None,
    where: Filter = None,
) -> list[Row]:
    """The commonest words or n-grams; or a query's matches, or its targets, `by` a unit or a metadata key."""
    found = find_corpus(store, corpus)
    unit = {"word": "form"}.get(by or unit, by or unit)
    shared = {"corpus": found.name, "filter": compile_filter(store, found, where), **page(limit, offset)}
    if query is None:
        return store.call("freq", unit=unit, n=n, pos=named_class(pos), **shared)
    if n != 1 or pos:
        raise BadInput(
            "n-grams and a part of speech do not go with a query; say that in the query", "ngram", "pos", "query"
        )
    if unit in (units := (*_UNITS, *found.settings["attributes"])):
        return store.call("match_freq", query=compile_query(store, found, query), unit=unit, **shared)
    keys = metadata_keys(store, found)
    key = unit if unit in keys else re.sub("^(doc|text|s)_", "", unit)
    choose("unit or metadata key", key, dict.fromkeys((*units, *keys)))
    return store.call("match_freq", query=compile_query(store, found, query), key=key, **shared)


def collocates(
    store: Store,
    query: str,
    *,
    corpus: str | None = None,
    before: int = 5,
    after: int = 5,
    measure: str = "log_dice",
    limit: int = 50,
    offset: int = 0,
    min_count: int = 3,
    pos: str | None = None,
    where: Filter = None,
) -> list[Row]:
    found = find_corpus(store, corpus)
    spelt = {"logdice": "log_dice", "ll": "log_likelihood", "t": "t_score"}.get(
        measure.lower(), measure.lower().replace("-", "_")
    )
    return store.call(
        "collocates",
        corpus=found.name,
        query=compile_query(store, found, query),
        before=before,
        after=after,
        measure=spelt,
        **page(limit, offset),
        min_count=min_count,
        pos=named_class(pos),
        filter=compile_filter(store, found, where),
    )


def keywords(
    store: Store,
    corpus: str | None = None,
    reference: str | None = None,
    *,
    limit: int = 50,
    offset: int = 0,
    pos: str | None = None,
    min_count: int = 3,
    where: Filter = None,
    reference_where: Filter = None,
) -> list[Row]:
    """Lemmas that set a corpus, or a part of it, apart from a reference: by default, the rest of that corpus."""
    found = find_corpus(store, corpus)
    other = find_corpus(store, reference) if reference else found
    return store.call(
        "subcorpus_keywords",
        corpus=found.name,
        reference=other.name,
        pos=named_class(pos),
        min_count=min_count,
        filter=compile_filter(store, found, where),
        reference_filter=compile_filter(store, other, reference_where),
        **page(limit, offset),
    )


def list_metadata(store: Store, key: str | None = None, *, corpus: str | None = None, limit: int = 20) -> list[Row]:
    """The largest values of each metadata key, or of one, with their sizes."""
    found = find_corpus(store, corpus)
    if key:
        choose("metadata key", key, dict.fromkeys(metadata_keys(store, found)))
    return store.rows(
        "SELECT name AS key, value, documents, sentences, tokens FROM (SELECT *, row_number() OVER (PARTITION BY name"
        " ORDER BY ordinality) AS place FROM corpus_metadata(%s, %s) WITH ORDINALITY) m"
        " WHERE place <= %s ORDER BY ordinality",
        [found.name, key, limit or ALL],
    )


def corpus_keys(store: Store, corpus: str | None = None) -> list[str]:
    """A corpus's metadata keys."""
    return metadata_keys(store, find_corpus(store, corpus))
