"""Searching a translation memory: how it translates a word or a phrase, and its pairs that are like a sentence."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from glossbase import limits
from glossbase.errors import BadInput, NotFound
from glossbase.lang.codes import language_code
from glossbase.lang.text import fold, lemmatize, tokenize
from glossbase.progress import note
from glossbase.projects.resolver import memories_for, pick
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object

SAMPLE = 300  # pairs from which a term's translations are counted
_PHRASE_TOKENS = 4
_LEAST_MATCH = 50
_FUZZY_READ = 5000  # sentences, about
_CHOICES = """
SELECT c.sentence_id, c.start, c.lemma_id, c.dice, t.lemmas, t.words, k.forward, k.reverse
FROM memory_choices(%(source)s, %(target)s, %(term)s, %(size)s) c
CROSS JOIN LATERAL (SELECT * FROM sentence WHERE corpus_id = %(target)s AND id = c.sentence_id OFFSET 0) t
LEFT JOIN LATERAL (SELECT * FROM link WHERE alignment_id = %(links)s AND sentence_id = c.sentence_id OFFSET 0) k ON true
"""
_PAIRS = """
SELECT spell(%(source)s, s.words, s.glued, 1, a - 1), spell(%(source)s, s.words, s.glued, a, b),
       spell(%(source)s, s.words, s.glued, b + 1), spell(%(target)s, t.words, t.glued, 1, c - 1),
       spell(%(target)s, t.words, t.glued, c, d), spell(%(target)s, t.words, t.glued, d + 1),
       (SELECT metadata FROM document WHERE corpus_id = %(source)s AND id = s.document_id) || coalesce(s.metadata, '{}')
FROM unnest(%(ids)s::bigint[], %(a)s::int[], %(b)s::int[], %(c)s::int[], %(d)s::int[]) u (id, a, b, c, d),
     LATERAL (SELECT * FROM sentence WHERE corpus_id = %(source)s AND id = u.id OFFSET 0) s,
     LATERAL (SELECT * FROM sentence WHERE corpus_id = %(target)s AND id = u.id OFFSET 0) t
"""
_SIMILAR = """
SELECT id, glued,
       ARRAY(SELECT (SELECT form FROM word w WHERE w.corpus_id = %(source)s AND w.id = i) FROM unnest(words) i) AS forms
FROM (SELECT id, words, glued FROM sentence
      WHERE corpus_id = %(source)s AND lemmas && %(rare)s::int[]
        AND cardinality(words) BETWEEN %(size)s / 2 AND 2 * %(size)s
      ORDER BY (SELECT count(*) FROM unnest(%(all)s::int[]) l WHERE l = ANY (lemmas))::float8
               / greatest(cardinality(words), %(size)s) DESC, id DESC LIMIT 60) s
"""


class _Sides(NamedTuple):
    memory: Object
    source: Object
    target: Object

    @classmethod
    def of(cls, store: Store, memory: Object, lang: str) -> "_Sides":
        return cls(
            memory,
            *(objects.find(store, "corpus", f"{memory.name}.{code}") for code in (lang, min(memory.langs - {lang}))),
        )


class _Use(NamedTuple):
    """A pair, and where the term and its translation stand in it, from 1."""

    id: int
    source: tuple[int, int]
    target: tuple[int, int]
    long: bool = False


def search_memory(
    store: Store, text: str, *, memories: Sequence[str] = (), source: str | None = None, limit: int = 10, pairs: int = 3
) -> list[Row]:
    """For a word or a phrase, `limit` translations with so many `pairs` each; for a sentence, the fuzzy matches.

    What is marked stands in [brackets]; `source_parts` and `target_parts` have it as plain and marked text in turn.
    """
    if not 0 < len(text.strip()) <= limits.CONTEXT_CHARS:
        raise BadInput(f"give a word, a phrase or a sentence of up to {limits.CONTEXT_CHARS:,} characters")
    wanted = {language_code(source)} if source else set()
    with store.transaction():
        fitting = [found for found in objects.everything(store, "parallel") if wanted <= found.langs]
        rows = []
        for memory in memories_for(store, memories, wanted) or [_only(store, fitting)]:
            langs = wanted or (memory.settings["source"], memory.settings["target"])
            sides = max(
                (_Sides.of(store, memory, lang) for lang in langs), key=lambda s: _likelihood(store, s.source, text)
            )
            tokens = tokenize(text, sides.source.settings["lang"])
            is_sentence = len(tokens) > _PHRASE_TOKENS or (len(tokens) > 2 and tokens[-1] in ".!?")
            own = [] if is_sentence else _term_rows(store, sides, fold(" ".join(tokens)), limit, pairs)
            rows += own or (_fuzzy_rows(store, sides, tokens, limit) if tokens[1:] else [])
    if not rows:
        note(
            f"The memory has nothing that matches by {_LEAST_MATCH}% or more."
            if tokens[1:]
            else "The memory does not have it."
        )
    return sorted(rows, key=lambda row: -row.get("match", 0))


def _only(store: Store, fitting: list[Object]) -> Object:
    if not fitting:
        raise NotFound("the store has no memory; load one with `glossbase ingest parallel`")
    if fitting[1:]:
        raise BadInput(f"choose one with --memory: {', '.join(found.name for found in fitting)}")
    return pick(store, "parallel", fitting)


def _lemmas(store: Store, corpus: Object, tokens: Sequence[str]) -> list[Row]:
    keys = [fold(token) for token in tokens]
    query = (
        "SELECT l.id, coalesce(l.count, 0) AS count FROM unnest(%s::text[]) k LEFT JOIN LATERAL "
        "lemma_of(%s, k) l ON true"
    )
    return store.rows(query, [keys, corpus.id])


def _likelihood(store: Store, corpus: Object, text: str) -> float:
    return sum(math.log(0.1 + row["count"]) for row in _lemmas(store, corpus, tokenize(text, corpus.settings["lang"])))


def _uses(store: Store, sides: _Sides, term: str) -> list[tuple[str | None, list[_Use]]]:
    """The term's translations, the commonest first, and last the pairs in which none was found."""
    links = objects.lookup(store, "alignment", sides.memory.name)
    ids = {"source": sides.source.id, "target": sides.target.id, "links": links.id if links and not links.stale else 0}
    rows, size = store.rows(_CHOICES, ids | {"term": term, "size": SAMPLE}), len(term.split())
    if (
        not rows
        and (lemmas := " ".join(fold(lemmatize(w, sides.source.settings["lang"])) for w in term.split())) != term
    ):
        rows = store.rows(_CHOICES, ids | {"term": lemmas, "size": SAMPLE})
    query = "SELECT id, text, count, content FROM lemma WHERE corpus_id = %s AND id = ANY (%s::int[])"
    known = {
        row["id"]: row for row in store.rows(query, [sides.target.id, list({i for row in rows for i in row["lemmas"]})])
    }
    frequency = (
        store.value("SELECT term_frequency(%s, %s)", [sides.source.id, term]) if len(rows) == SAMPLE else len(rows)
    )
    met = Counter(lemma for row in rows for lemma in set(row["lemmas"]))
    # A neighbour belongs to the translation if much of its use is with the term.
    bound = {
        i
        for i, n in met.items()
        if n > 1 and known[i]["content"] and n * frequency / len(rows) > 0.15 * known[i]["count"] / size**3
    }
    uses: defaultdict[tuple[int, ...], list[_Use]] = defaultdict(list)
    forms: defaultdict[tuple[int, ...], Counter[tuple[int, ...]]] = defaultdict(Counter)
    reverse = sides.source.settings["lang"] != sides.memory.settings["source"]
    for row in rows:
        own, lemmas_of = range(row["start"] - 1, row["start"] - 1 + size), row["lemmas"]
        both = [
            set(zip(found[::2], found[1::2], strict=True)) for found in (row["forward"] or [], row["reverse"] or [])
        ]
        linked = (link[::-1] if reverse else link for link in (both[0] & both[1] if size == 1 else both[0] | both[1]))
        places = sorted(there for here, there in linked if here in own and known[lemmas_of[there]]["content"])
        if not places or places[-1] - places[0] > size + 1:
            places = [lemmas_of.index(row["lemma_id"])] if row["lemma_id"] else []
            while (
                places
                and len(places) < size
                and (
                    more := [
                        p for p in (places[0] - 1, places[-1] + 1) if 0 <= p < len(lemmas_of) and lemmas_of[p] in bound
                    ]
                )
            ):
                places = sorted([*places, max(more, key=lambda place: met[lemmas_of[place]])])
        first, last = (places[0], places[-1] + 1) if places else (0, 0)
        key = tuple(lemmas_of[first:last])
        uses[key].append(_Use(row["sentence_id"], (own[0] + 1, own[-1] + 1), (first + 1, last), len(lemmas_of) > 20))
        forms[key][tuple(row["words"][first:last])] += 1

    def spelt(key: tuple[int, ...]) -> str | None:
        if key[1:]:
            return str(
                store.value(
                    "SELECT spell(%s, %s::int[], '{}')", [sides.target.id, list(forms[key].most_common(1)[0][0])]
                )
            )
        return known[key[0]]["text"] if key else None

    return [(spelt(key), uses[key]) for key in sorted(uses, key=lambda key: (not key, -len(uses[key]), key))]


def usual_translations(store: Store, memory: Object, lang: str, term: str) -> list[tuple[str, float]]:
    """With their shares, those that a fifth of the memory's pairs with the term have."""
    uses = _uses(store, _Sides.of(store, memory, lang), term)
    total = sum(len(own) for _, own in uses)
    return [(text, len(own) / (total + 1)) for text, own in uses if text and len(own) >= total / 5]


def _marked(parts: Sequence[str]) -> str:
    return "".join(f"[{part}]" if number % 2 else part for number, part in enumerate(parts) if part).strip()


def _pairs(store: Store, sides: _Sides, uses: Sequence[_Use]) -> list[Row]:
    places = {name: [(*use.source, *use.target)[n] for use in uses] for n, name in enumerate("abcd")}
    ids = {"source": sides.source.id, "target": sides.target.id, "ids": [use.id for use in uses]}
    rows = []
    for use, (*texts, metadata) in zip(uses, store.connection.execute(_PAIRS, ids | places), strict=True):
        source, target = (
            [before + " " * bool(before), own, " " * (after[:1] not in ".,;:!?)") + after] if own else [after]
            for before, own, after in (texts[:3], texts[3:])
        )
        about = {
            "date": metadata.get("date"),
            "file": metadata.get("file"),
            "memory": sides.memory.name,
            "sentence": use.id,
        }
        rows.append(
            {
                "source": _marked(source),
                "target": _marked(target),
                **about,
                "source_parts": source,
                "target_parts": target,
            }
        )
    return rows


def _term_rows(store: Store, sides: _Sides, term: str, limit: int, pairs: int) -> list[Row]:
    found = _uses(store, sides, term)
    if sum(len(uses) for _, uses in found) == SAMPLE:
        note(f"The counts are those of a sample of {SAMPLE} pairs.")
    shown = [
        (text, len(uses), use)
        for text, uses in found[: limit or None]
        for use in sorted(uses, key=lambda use: (use.long, -use.id))[:pairs]
    ]
    rows = _pairs(store, sides, [use for _, _, use in shown])
    return [{"translation": text, "count": count} | row for (text, count, _), row in zip(shown, rows, strict=True)]


def _fuzzy_rows(store: Store, sides: _Sides, tokens: list[str], limit: int) -> list[Row]:
    """By the edit distance over tokens. Candidates share one of the sentence's rarest words."""
    lemmas = sorted({(row["count"], row["id"]) for row in _lemmas(store, sides.source, tokens) if row["id"]})
    rare = [
        number for n, (_, number) in enumerate(lemmas) if not n or sum(c for c, _ in lemmas[: n + 1]) <= _FUZZY_READ
    ]
    asked = {"source": sides.source.id, "rare": rare, "all": [number for _, number in lemmas], "size": len(tokens)}
    found = []
    for row in store.rows(_SIMILAR, asked):
        ours, theirs = list(map(fold, tokens)), list(map(fold, row["forms"]))
        match = int(100 * Levenshtein.normalized_similarity(ours, theirs) + 1e-9) - (
            ours == theirs and tokens != row["forms"]
        )
        if match >= _LEAST_MATCH:
            parts, lacking = [""], []
            for step in Levenshtein.opcodes(ours, theirs):
                own = range(step.dest_start, step.dest_end)
                text = "".join(row["forms"][i] + " " * (i + 1 not in row["glued"]) for i in own)
                if step.tag == "equal":
                    parts[-1] += text
                elif text:
                    parts += [text.rstrip(), " " * text.endswith(" ")]
                lacking += [" ".join(tokens[step.src_start : step.src_end])] * (step.tag in ("replace", "delete"))
            found.append((match, row["id"], {"source": _marked(parts), "source_parts": parts, "instead": lacking}))
    found = sorted(found, key=lambda one: one[:2], reverse=True)[: limit or None]
    rows = _pairs(store, sides, [_Use(number, (1, 0), (1, 0)) for _, number, _ in found])
    return [{"match": match} | row | marks for (match, _, marks), row in zip(found, rows, strict=True)]
