"""Exploring a corpus: concordances, frequencies, collocates and keywords."""

import json
from collections.abc import Mapping

from psycopg import sql
from psycopg.types.json import Jsonb

from glossbase.errors import GlossbaseError
from glossbase.language import fold, tokenize, word_class
from glossbase.query import cql
from glossbase.store import objects
from glossbase.store.connection import Row, Store, explained
from glossbase.store.objects import Object

Filter = Mapping[str, str] | None
ALL = 2**62  # as a limit


def find_corpus(store: Store, name: str | None) -> Object:
    """A corpus; the name of parallel text stands for its source side."""
    if name is None:
        corpora = objects.everything(store, "corpus")
        owners = {found.owner_id for found in corpora}
        name = corpora[0].name if len(owners) == 1 and None not in owners else objects.sole("corpus", corpora).name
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
            raise GlossbaseError(f"{corpus} has no metadata called {key!r}; its documents have {', '.join(keys)}")
    return Jsonb(dict(where)) if where else None


def _pos(label: str | None) -> str | None:
    if label and not word_class(label):
        raise GlossbaseError(f"unknown part of speech {label!r}; use one such as NOUN, VERB or ADJ")
    return word_class(label) if label else None


def kwic(
    store: Store,
    query: str,
    *,
    corpus: str | None = None,
    limit: int = 50,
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
        most=limit or ALL,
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


def count(store: Store, query: str, *, corpus: str | None = None, where: Filter = None, literal: bool = False) -> int:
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
    pos: str | None = None,
    where: Filter = None,
) -> list[Row]:
    found = find_corpus(store, corpus)
    return store.call(
        "freq", corpus=found.name, unit=unit, n=n, most=limit or ALL, pos=_pos(pos), filter=_filter(store, found, where)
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
        most=limit or ALL,
        min_count=min_count,
        pos=_pos(pos),
        filter=_filter(store, found, where),
    )


def keywords(
    store: Store, corpus: str, reference: str, *, limit: int = 50, pos: str | None = None, min_count: int = 3
) -> list[Row]:
    return store.call(
        "keywords", corpus=corpus, reference=reference, most=limit or ALL, pos=_pos(pos), min_count=min_count
    )


def run_sql(store: Store, query: str, *, write: bool = False) -> tuple[list[str], list[Row]]:
    """One statement's column names and rows. Unless `write` is set, it can change nothing."""
    with store.transaction(rollback=not write), explained():
        if not write:
            store.execute("SET TRANSACTION READ ONLY")
        # A prepared statement is a single one, so none can end the read-only transaction and go on.
        cursor = store.connection.execute(query, prepare=not write)
        names: list[str] = []
        for column in cursor.description or ():
            names.append(f"{column.name}_{len(names) + 1}" if column.name in names else column.name)
        return names, [dict(zip(names, row, strict=True)) for row in cursor] if names else []
