"""One lemma's company: its word sketch, and the words that are used like it."""

from glossbase.errors import NotFound
from glossbase.lang.sketches import relations
from glossbase.lang.tags import named_class
from glossbase.progress import note
from glossbase.query.explore.arguments import Filter, compile_filter, compile_query, find_corpus
from glossbase.query.explore.row_queries import quoted
from glossbase.store.connection import Row, Store

_COLLOCATES = """
SELECT item AS collocate, m.count, l.count AS frequency,
       14 + log(2, 2 * m.count / (sum(m.count) OVER () + l.count))::float8 AS log_dice
FROM match_freq(%s, %s, 'lemma', NULL, %s, spread => false) m, lemma_by_key(%s, fold(item)) l
ORDER BY m.count < %s, 4 DESC, 1 LIMIT %s
"""


def sketch(
    store: Store,
    lemma: str,
    *,
    corpus: str | None = None,
    pos: str | None = None,
    limit: int = 10,
    min_count: int = 2,
    where: Filter = None,
) -> list[Row]:
    """A lemma's collocates in each grammatical relation, by logDice. `query` gives each one's lines."""
    with store.transaction():
        found = find_corpus(store, corpus)
        store.execute("SELECT require_tags(%s)", [found.id])
        uses = store.rows(
            "SELECT w.lemma, w.pos FROM lemma_of(%(id)s, fold(%(lemma)s)) l JOIN word w ON w.corpus_id = %(id)s"
            " AND w.lemma_id = l.id WHERE w.pos = coalesce(%(pos)s, w.pos)"
            " GROUP BY 1, 2 ORDER BY w.lemma = %(lemma)s DESC, sum(w.count) DESC LIMIT 1",
            {"id": found.id, "lemma": lemma, "pos": named_class(pos)},
        )
        if not uses:
            raise NotFound(f"{found} has no lemma {lemma!r}" + (f" as {pos}" if pos else ""))
        own, rows = f'[lemma={quoted(uses[0]["lemma"])} & pos="{uses[0]["pos"]}"]', []
        tags, kept = {tag for tag, _ in found.settings["classes"]}, compile_filter(store, found, where)
        for relation, template in relations(found.settings["lang"], uses[0]["pos"], tags).items():
            pattern = compile_query(store, found, template.replace("{}", own))
            for row in store.rows(_COLLOCATES, [found.name, pattern, kept, found.id, min_count, limit or None]):
                if row["count"] >= min_count:
                    parts = (
                        part.replace("@[", f"@[lemma={quoted(row['collocate'])} & ") for part in template.split("{}")
                    )
                    rows.append({"relation": relation, **row, "query": own.join(parts)})
    if not rows:
        note(f"No collocate stands in a relation with {lemma!r} {min_count} times; lower that count.", "min_count")
    return rows


def similar(
    store: Store,
    lemma: str,
    *,
    corpus: str | None = None,
    vectors: str | None = None,
    pos: str | None = None,
    limit: int = 20,
) -> list[Row]:
    """The lemmas whose vectors are nearest. A corpus that has no vectors gets them now."""
    if vectors is None:
        from glossbase.train.vectors import vectors_for

        vectors = vectors_for(store, find_corpus(store, corpus)).name
    rows = store.call("similar_words", vectors=vectors, word=lemma, most=limit or 2**31 - 1, pos=named_class(pos))
    return [{key.replace("part_of_speech", "pos"): value for key, value in row.items()} for row in rows]
