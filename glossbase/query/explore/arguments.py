"""A question's parts as the SQL functions take them: the corpus, the query, the subcorpus and the page."""

import json
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from psycopg.types.json import Jsonb

from glossbase import limits
from glossbase.errors import BadInput
from glossbase.projects.resolver import the_one
from glossbase.query.explore import cql
from glossbase.store import objects
from glossbase.store.connection import Store
from glossbase.store.objects import Object

ALL = 2**62  # as a limit


def find_corpus(store: Store, name: str | None) -> Object:
    """A corpus; the name of parallel text stands for its source side."""
    if name and not objects.lookup(store, "corpus", name) and (parallel := objects.lookup(store, "parallel", name)):
        name = f"{name}.{parallel.settings['source']}"
    return the_one(store, "corpus", name)


# By metadata key: a value, a pattern such as a*, a range such as 1..9 or >1, !value, or several of these.
Filter = Mapping[str, str | Sequence[str]] | None


def metadata_keys(store: Store, corpus: Object) -> list[str]:
    keys = "SELECT jsonb_object_keys(metadata) FROM {} WHERE corpus_id = %(id)s"
    return store.column(f"{keys.format('document')} UNION {keys.format('sentence')} ORDER BY 1", {"id": corpus.id})


def compile_query(store: Store, corpus: Object, query: str, literal: bool = False) -> str:
    """CQL as a JSON pattern. SQL takes plain words as they are."""
    if literal:
        return json.dumps({"text": query}, ensure_ascii=False)
    if len(query) <= limits.PATTERN_CHARS and not store.value("SELECT looks_like_cql(%s)", [query]):
        return query
    pattern = cql.parse(query, corpus.settings["attributes"], partial(metadata_keys, store, corpus))
    return json.dumps(pattern, ensure_ascii=False)


def _wanted(text: str, exists: Callable[[str], bool]) -> Any:
    """A value that the corpus has is that value, whatever its characters."""
    if not re.search(r"[*?|,]|\.\.|^[!<>]", text) or exists(text):
        return text
    if text[0] == "!":
        return {"not": _wanted(text[1:], exists)}
    if len(parts := re.split("[|,]", text)) > 1:
        return [_wanted(part.strip(), exists) for part in parts]
    if bound := re.fullmatch("([<>])(=?)(.+)", text):
        return {"to" if bound[1] == "<" else "from": bound[3]} | ({} if bound[2] else {"open": True})
    if ".." in text:
        return {side: bound for side, bound in zip(("from", "to"), text.split("..", 1), strict=True) if bound}
    return {"like": re.sub(r"[\\%_]", r"\\\g<0>", text).replace("*", "%").replace("?", "_")}


def compile_filter(store: Store, corpus: Object, where: Filter) -> Jsonb | None:
    """Of a key's several values, any will do; but all its bounds and exceptions must hold."""

    def exists(key: str, value: str) -> bool:
        found = "EXISTS (SELECT FROM {} WHERE corpus_id = %(id)s AND metadata ->> %(key)s = %(value)s)"
        query = f"SELECT {found.format('document')} OR {found.format('sentence')}"
        return bool(store.value(query, {"id": corpus.id, "key": key, "value": value}))

    compiled = {}
    for key, texts in (where or {}).items():
        texts = [str(text) for text in (texts if isinstance(texts, list | tuple) else [texts])]
        wanted = {text: _wanted(text, partial(exists, key)) for text in texts}
        musts = [value for text, value in wanted.items() if isinstance(value, dict) and text[0] in "!<>"]
        choices = [value for value in wanted.values() if value not in musts]
        every = musts + [choices] * bool(choices)
        compiled[key] = every[0] if len(every) == 1 else {"not": [{"not": one} for one in every]}
    return Jsonb(compiled) if compiled else None


def page(limit: int, offset: int) -> dict[str, Any]:
    """Arguments for `Store.call`. A limit of 0 gives all."""
    if min(limit, offset) < 0:
        raise BadInput("a limit or an offset is 0 or more")
    return {"skip": offset, "most": min(offset + limit, ALL) if limit else ALL}


def conditions(where: Iterable[str] | None) -> dict[str, list[str]]:
    """A filter from conditions as they are typed, such as year>=2020."""
    found: dict[str, list[str]] = {}
    for text in where or ():
        if not (match := re.fullmatch("(.+?)(!=|<=|>=|=|<|>)(.*)", text, re.DOTALL)):
            raise BadInput("a condition reads KEY=VALUE", "where")
        found.setdefault(match[1], []).append({"=": "", "!=": "!"}.get(match[2], match[2]) + match[3])
    return found
