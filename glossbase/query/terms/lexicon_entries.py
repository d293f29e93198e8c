"""Showing a lexicon's entries."""

from itertools import groupby

from glossbase.errors import NotFound, choose
from glossbase.lang.text import fold, lemmatize
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object

# What each status of a lexicon's pair is in a dictionary.
LEXICON_STATUSES = {"accepted": "preferred", "rejected": "forbidden", "proposed": "unreviewed"}
_ENTRY = "source, target, rank, score, status, source_frequency, target_frequency, reason, note"
_ORDER = 'ORDER BY source_key COLLATE "C", rank, target_key COLLATE "C"'
DOUBTFUL = 0.3  # a term whose best score is lower may well have no translation in the text
_SHOWN = f"""
SELECT {_ENTRY}, doubtful {{more}} FROM (
    SELECT *, max(score) OVER term AS confidence, bool_or(status = 'accepted') OVER term AS done,
           coalesce(max(score) OVER term, 0) < %(doubt)s AND NOT bool_or(status = 'accepted') OVER term AS doubtful,
           max(source_frequency) OVER term AS frequency, min(status) OVER term AS first_status
    FROM lexicon_entry WHERE lexicon = %(name)s AND {{term}}
      AND (rank <= coalesce(%(top)s::int, rank) OR status <> 'proposed' OR note IS NOT NULL)
    WINDOW term AS (PARTITION BY source_key)) e
WHERE {{wanted}} AND coalesce(frequency, 0) >= %(frequency)s
  AND (coalesce(score, 1) >= %(score)s OR status <> 'proposed')
ORDER BY {{order}} source_key COLLATE "C", rank, target_key COLLATE "C" LIMIT %(limit)s OFFSET %(offset)s
"""
_EVIDENCE = """, shared_contexts(%(id)s, source_id, target_id) AS shared_contexts,
    (SELECT coalesce(min(example), term_example(%(source)s, %(key)s)) FROM lexicon_term
     WHERE (lexicon_id, side, key) = (%(id)s, 'source', %(key)s)) AS source_example,
    term_example(%(target)s, target_key) AS target_example
"""
_WANTED = {name: f"status = '{name}'" for name in LEXICON_STATUSES} | {
    "open": "NOT done",
    "doubtful": "doubtful",
    "any": "true",
}
_SORTS = {
    "term": "",
    "frequency": "frequency DESC NULLS LAST,",
    "confidence": "confidence DESC NULLS LAST,",
    "status": "first_status,",
}
_TERMS = """
SELECT *, count(*) OVER () AS terms FROM (
    SELECT coalesce(s.text, v.source_text) AS source, coalesce(v.target, c.text) AS target, s.frequency, c.score,
           CASE WHEN v.target IS NULL THEN 'proposed' ELSE 'accepted' END AS status,
           v.target IS NULL AND coalesce(c.score, 0) < %(doubt)s AS doubtful
    FROM (SELECT id, key, text, frequency FROM lexicon_term WHERE lexicon_id = %(id)s AND side = 'source') s
    FULL JOIN (SELECT source, min(source_text) AS source_text, string_agg(target, '; ' ORDER BY target) AS target
               FROM verdict WHERE lexicon_id = %(id)s AND status = 'accepted' GROUP BY source) v ON v.source = s.key
    LEFT JOIN LATERAL (
        SELECT t.text, c.score FROM lexicon_candidate c
        JOIN lexicon_term t ON (t.lexicon_id, t.side, t.id) = (c.lexicon_id, 'target', c.target_id)
        WHERE c.lexicon_id = %(id)s AND c.source_id = s.id AND NOT EXISTS (
            SELECT FROM verdict r WHERE (r.lexicon_id, r.source, r.key, r.status) = (%(id)s, s.key, t.key, 'rejected'))
        ORDER BY c.rank LIMIT 1) c ON true) term
"""


def find_term(store: Store, lexicon: Object, side: str, text: str) -> tuple[str, str]:
    """A term's key and spelling: those of the lexicon if it has the term, in any inflection, else as typed."""
    lang, text = lexicon.settings["langs"][side == "target"], " ".join(text.split())
    keys = [fold(text), " ".join(fold(lemmatize(word, lang)) for word in text.split())]
    rows = store.rows(
        "SELECT key, text FROM lexicon_term WHERE lexicon_id = %s AND side = %s AND (key = ANY (%s) OR fold(text) = %s)"
        " ORDER BY key <> %s, fold(text) <> %s, id LIMIT 1",
        [lexicon.id, side, keys, keys[0], keys[0], keys[0]],
    )
    return (rows[0]["key"], rows[0]["text"]) if rows else (keys[0], text)


def show_lexicon(
    store: Store,
    name: str,
    word: str | None = None,
    *,
    top: int | None = None,
    status: str | None = None,
    min_frequency: int = 0,
    min_score: float = 0,
    sort: str = "term",
    limit: int = 0,
    offset: int = 0,
) -> list[Row]:
    """Every entry; or one term's, with the shared context words and an example from each corpus.

    `status` keeps the pairs that have it; or the terms that are `open`, with nothing accepted, or `doubtful`.
    """
    with store.transaction():
        lexicon = objects.find(store, "lexicon", name)
        corpora = [lexicon.settings.get(side) for side in ("source", "target")]
        ids = [
            found.id if corpus and (found := objects.lookup(store, "corpus", corpus)) else None for corpus in corpora
        ]
        rows = store.rows(
            _SHOWN.format(
                more=_EVIDENCE if word else "",
                wanted=choose("status", status or "any", _WANTED),
                order=choose("order", sort, _SORTS),
                term="source_key = %(key)s" if word else "true",
            ),
            {
                "name": name,
                "id": lexicon.id,
                "source": ids[0],
                "target": ids[1],
                "key": word and find_term(store, lexicon, "source", word)[0],
                "top": top or (word and 10),
                # The article's methods score by Dice, which is no probability.
                "doubt": DOUBTFUL if lexicon.settings.get("method", "default") in ("default", "encoder") else 0,
                "frequency": min_frequency,
                "score": min_score,
                "limit": limit or None,
                "offset": offset,
            },
        )
    if word and not rows and not (status or min_frequency or min_score or offset):
        least = lexicon.settings.get("min_count")
        raise NotFound(
            f"{lexicon} has no entry for {word!r}" + f"; its terms are nouns seen {least} times" * bool(least)
        )
    return rows


def lexicon_terms(
    store: Store, name: str, *, status: str | None = None, sort: str = "frequency", limit: int = 0, offset: int = 0
) -> list[Row]:
    """A row for each source term, with its accepted translation or else its first open one; also if it has none."""
    wanted = {"any": "true", "open": "status <> 'accepted'", "accepted": "status = 'accepted'", "doubtful": "doubtful"}
    orders = {"term": "1", "frequency": "frequency DESC NULLS FIRST, 1", "confidence": "score DESC NULLS LAST, 1"}
    return store.rows(
        f"{_TERMS} WHERE {choose('status', status or 'any', wanted)} ORDER BY {choose('order', sort, orders)}"
        " LIMIT %(limit)s OFFSET %(offset)s",
        {"id": objects.find(store, "lexicon", name).id, "doubt": DOUBTFUL, "limit": limit or None, "offset": offset},
    )


def settled(rows: list[Row], top: int) -> list[Row]:
    """Decisions, and the first proposals of the terms that have no accepted translation."""
    kept = []
    for _, group in groupby(rows, lambda row: row["source"]):
        entries = list(group)
        decided = sorted((row for row in entries if row["status"] != "proposed"), key=lambda row: row["status"])
        done = any(row["status"] == "accepted" for row in decided)
        proposed = [row for row in entries if row["status"] == "proposed"]
        kept += decided + [row for n, row in enumerate(proposed) if (n < top and not done) or row["note"]]
    return kept


def term_entries(store: Store, lexicon: Object, key: str) -> list[Row]:
    query = f"SELECT {_ENTRY} FROM lexicon_entry WHERE lexicon = %s AND source_key = %s {_ORDER}"
    return store.rows(query, [lexicon.name, key])
