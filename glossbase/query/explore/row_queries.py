"""From a row of figures to its lines: the query, and the condition on metadata, that find them."""

import re

from glossbase.query.explore.arguments import find_corpus
from glossbase.store.connection import Row, Store

_ATTRIBUTES = {"form": "word", "word": "word", "lower": "word", "lemma": "lemma", "pos": "pos", "tag": "tag"}


def quoted(text: str) -> str:
    """As a CQL value that matches just this text."""
    return '"' + re.sub(r'[\\.^$*+?()\[\]{}|"]', r"\\\g<0>", text) + '"'


def _as_cql(store: Store, query: str) -> str:
    if store.value("SELECT looks_like_cql(%s)", [query]):
        return re.sub(r"\s+within\s+<?s/?>?\s*$", "", query.rstrip("; "))
    values = (quoted(word).replace(r"\*", ".*").replace(r"\|", "|") for word in query.split())
    return " ".join(f"[word={value}%c | lemma={value}%c]" for value in values)


def lines_of_item(store: Store, query: str, by: str, item: str | None, *, corpus: str | None = None) -> Row:
    """For a row of `freq`."""
    if by not in _ATTRIBUTES and by not in find_corpus(store, corpus).settings["attributes"]:
        return {"query": query, "where": f"{by}={item}" if item else None}
    name, flag, words = _ATTRIBUTES.get(by, by), "%c" * (by == "lower"), (item or "").split(" ")
    if not query or words[1:]:
        return {"query": " ".join(f"[{name}={quoted(word)}{flag}]" for word in words), "where": None}
    pattern, _, constraint = _as_cql(store, query).partition("::")
    tests = [f"({constraint})"] * bool(constraint) + [
        f"{'target' if '@[' in pattern else 'match'}.{name}={quoted(words[0])}{flag}"
    ]
    return {"query": f"{pattern} :: {' & '.join(tests)}", "where": None}


def lines_of_collocate(store: Store, query: str, collocate: str, reach: int = 5) -> Row:
    """For a row of `collocates`. The query's constraint, if it has one, is left out."""
    node, word, gap = _as_cql(store, query).partition("::")[0], f"[lemma={quoted(collocate)}%c]", f"[]{{0,{reach - 1}}}"
    return {"query": f"({node}) {gap} {word} | {word} {gap} ({node})", "where": None}
