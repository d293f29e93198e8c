"""Exploring a corpus: concordances, frequencies, collocates and keywords."""

import json
from collections.abc import Mapping

from psycopg import sql
from psycopg.types.json import Jsonb

from glossbase.errors import BadInput
from glossbase.lang.tags import word_class
from glossbase.lang.text import fold, tokenize
from glossbase.progress import note
from glossbase.query.explore import cql
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.defaults import pick, remembered
from glossbase.store.objects import Object

Filter = Mapping[str, str] | None
ALL = 2**62  # as a limit


def find_corpus(store: Store, name: str | None) -> Object:
    """A corpus; the name of parallel text stands for its source side."""
    if name is None:
        corpora = objects.everything(store, "corpus")
        owners = {found.owner_id for found in corpora}
        if len(owners) != 1 or None in owners or remembered(store, "corpus"):
            return pick(store, "corpus", corpora)
        name = corpora[0].name
        note(f"Using {corpora[0]}; --corpus {corpora[1].name} chooses the other side.")
    elif not objects.lookup(store, "corpus", name) and (parallel := objects.lookup(store, "parallel", name)):
        name = f"{name}.{parallel.settings['source']}"
    return objects.find(store, "corpus", name)


def compile_query(store: Store, corpus: Object, query: str, literal: bool = False) -> str:
    """CQL as a JSON pattern. Other text becomes its tokens, each to match a form or a lemma in any case."""
    if cql.is_cql(query) and not literal:
        return json.dumps(cql.parse(query), ensure_ascii=False)
    chunks = query.split()
    cql.checked([{}] * len(chunks))
    known = store.column(
        "SELECT key FROM word WHERE corpus_id = %s AND key = ANY (%s)", [corpus.id, list(map(fold, chunks))]
    )
    words = [
        word
        for chunk in chunks
        for word in ([chunk] if fold(chunk) in known else tokenize(chunk, corpus.settings["lang"]))
    ]
    either = [[{"attribute": name, "value": word, "ignore_case": True} for name in ("form", "lemma")] for word in words]
    return json.dumps(cql.checked([{"where": {"or": conditions}} for conditions in either]), ensure_ascii=False)


def _filter(store: Store, corpus: Object, where: Filter) -> Jsonb | None:
    for key in where or ():
        exists = "EXISTS (SELECT FROM {} WHERE corpus_id = %(id)s AND metadata ? %(key)s)"
        if not store.value(
            f"SELECT {exists.format('document')} OR {exists.format('sentence')}", {"id": corpus.id, "key": key}
        ):
            keys = store.column(
                "SELECT DISTINCT jsonb_object_keys(metadata) FROM document WHERE corpus_id = %s ORDER BY 1", [corpus.id]
            )
            raise BadInput(f"{corpus} has no metadata called {key!r}; its documents have {', '.join(keys)}")
    return Jsonb(dict(where)) if where else None


def _pos(label: str | None) -> str | None:
    if label and not word_class(label):
        raise BadInput(f"unknown part of speech {label!r}; use one such as NOUN, VERB or ADJ")
    return word_class(label) if label else None


def kwic(
    store: Store,
    query: str,
    *,
    corpus: str | None = None,
    limit: int = 50,
    offset: int = 0,
    width: int = 8,
    sort: str = "position",
    sample: int | None = None,
    seed: int = 0,
    where: Filter = None,
    literal: bool = False,
) -> list[Row]:
    """Concordance lines for a word, a phrase or a CQL pattern. A limit of 0 gives all."""
    found = find_corpus(store, corpus)
    rows = store.call(
        "kwic",
        corpus=found.name,
        query=compile_query(store, found, query, literal),
        skip=offset,
        most=offset + limit if limit else ALL,
        width=width,
        sort=sort,
        sample=sample,
        seed=seed,
        filter=_filter(store, found, where),
    )
    return (
        rows if "aligned_with" in found.settings else [{k: v for k, v in row.items() if k != "aligned"} for row in rows]
    )


def kwic_sql(store: Store, query: str, *, corpus: str | None = None, literal: bool = False) -> str:
    """The SQL that runs a query, for use in psql."""
    found = find_corpus(store, corpus)
    call = sql.SQL("SELECT * FROM glossbase.kwic({}, {});").format(
        found.name, compile_query(store, found, query, literal)
    )
    return call.as_string(store.connection)


def count_matches(
    store: Store, query: str, *, corpus: str | None = None, where: Filter = None, literal: bool = False
) -> int:
    found = find_corpus(store, corpus)
    params = [found.name, compile_query(store, found, query, literal), _filter(store, found, where)]
    return int(store.value("SELECT count(*) FROM matches(%s, %s, %s)", params))


def freq(
    store: Store,
    *,
    corpus: str | None = None,
    unit: str = "lemma",
    n: int = 1,
    limit: int = 50,
    offset: int = 0,
    pos: str | None = None,
    where: Filter = None,
) -> list[Row]:
    found = find_corpus(store, corpus)
    return store.call(
        "freq",
        corpus=found.name,
        unit=unit,
        n=n,
        skip=offset,
        most=offset + limit if limit else ALL,
        pos=_pos(pos),
        filter=_filter(store, found, where),
    )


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
        skip=offset,
        most=offset + limit if limit else ALL,
        min_count=min_count,
        pos=_pos(pos),
        filter=_filter(store, found, where),
    )


def keywords(
    store: Store,
    corpus: str,
    reference: str,
    *,
    limit: int = 50,
    offset: int = 0,
    pos: str | None = None,
    min_count: int = 3,
) -> list[Row]:
    return store.call(
        "keywords",
        corpus=corpus,
        reference=reference,
        skip=offset,
        most=offset + limit if limit else ALL,
        pos=_pos(pos),
        min_count=min_count,
    )
