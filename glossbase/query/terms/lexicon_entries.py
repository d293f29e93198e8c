"""Showing a lexicon's entries."""

from dataclasses import dataclass

from glossbase.errors import NotFound, choose
from glossbase.projects.lexicons import STATUSES, find_term
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object

_ENTRY = "source, target, rank, score, status, source_frequency, target_frequency, reason, note, pos"
_SHOWN = f"""
SELECT {_ENTRY}, doubtful {{more}} FROM (
    SELECT *, max(score) OVER term AS confidence, bool_or(status IN ('accepted', 'dismissed')) OVER term AS done,
           coalesce(max(score) OVER term, 0) < %(doubt)s
           AND NOT bool_or(status IN ('accepted', 'dismissed')) OVER term AS doubtful,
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
_WANTED = {name: f"status = '{name}'" for name in STATUSES} | {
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
    SELECT coalesce(v.source_text, s.text) AS source, coalesce(v.target, c.text) AS target, s.frequency, c.score,
           coalesce(v.status, 'proposed') AS status, v.status IS NULL AND coalesce(c.score, 0) < %(doubt)s AS doubtful
    FROM (SELECT id, key, text, frequency FROM lexicon_term WHERE lexicon_id = %(id)s AND side = 'source') s
    FULL JOIN (SELECT source, min(source_text) AS source_text, max(status) AS status,
                      string_agg(nullif(target, ''), '; ' ORDER BY target) AS target FROM verdict
               WHERE lexicon_id = %(id)s AND status IN ('accepted', 'dismissed') GROUP BY source) v ON v.source = s.key
    LEFT JOIN LATERAL (
        SELECT t.text, c.score FROM lexicon_candidate c
        JOIN lexicon_term t ON (t.lexicon_id, t.side, t.id) = (c.lexicon_id, 'target', c.target_id)
        WHERE c.lexicon_id = %(id)s AND c.source_id = s.id AND NOT EXISTS (
            SELECT FROM verdict r WHERE (r.lexicon_id, r.source, r.key) = (%(id)s, s.key, t.key)
            AND r.status <> 'proposed')
        ORDER BY c.rank LIMIT 1) c ON true) term
"""


@dataclass(frozen=True)
class SourceTerm:
    key: str
    text: str
    pos: str | None
    frequency: int
    sentence: str | None


def doubt_below(lexicon: Object) -> float:
    """A term whose best score is lower may well have no translation. The article's Dice is no probability."""
    return 0.3 if lexicon.settings.get("method", "default") in ("default", "encoder") else 0


def _corpus_id(store: Store, lexicon: Object, side: str) -> int | None:
    """Of a lexicon that was extracted from corpora."""
    corpus = side in lexicon.settings and objects.lookup(store, "corpus", lexicon.settings[side])
    return corpus.id if corpus else None


def source_sentences(store: Store, lexicon: Object) -> dict[str, SourceTerm]:
    """By key, the commonest first."""
    terms = store.records(
        SourceTerm,
        "SELECT key, text, pos, frequency, coalesce(example, term_example(%s, key)) AS sentence FROM lexicon_term"
        " WHERE lexicon_id = %s AND side = 'source' ORDER BY frequency DESC, text",
        [_corpus_id(store, lexicon, "source"), lexicon.id],
    )
    return {term.key: term for term in terms}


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
                "source": _corpus_id(store, lexicon, "source"),
                "target": _corpus_id(store, lexicon, "target"),
                "key": word and find_term(store, lexicon, "source", word).key,
                "top": top or (word and 10),
                "doubt": doubt_below(lexicon),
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
    wanted = {"any": "true", "open": "status = 'proposed'", "doubtful": "doubtful"}
    wanted |= {name: f"status = '{name}'" for name in ("accepted", "dismissed")}
    orders = {"term": "1", "frequency": "frequency DESC NULLS FIRST, 1", "confidence": "score DESC NULLS LAST, 1"}
    lexicon = objects.find(store, "lexicon", name)
    return store.rows(
        f"{_TERMS} WHERE {choose('status', status or 'any', wanted)} ORDER BY {choose('order', sort, orders)}"
        " LIMIT %(limit)s OFFSET %(offset)s",
        {"id": lexicon.id, "doubt": doubt_below(lexicon), "limit": limit or None, "offset": offset},
    )
