"""One side of a comparable corpus: its frequent terms, and the content words around them."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from glossbase.errors import BadInput
from glossbase.lang import term_candidates
from glossbase.lang.compounds import abbreviates, variant_key
from glossbase.lang.term_candidates import LINK, NOUN, OTHER, term_role
from glossbase.lang.text import fold
from glossbase.store import tokens
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.store.tokens import Sentences
from glossbase.store.wire import Array
from glossbase.train.cooccurrence import Spans, cooccurrences, index_map

MAX_TERMS = 10_000  # the most frequent of each side; every pair of them is compared
FEATURE_MIN_COUNT = 3
_NOUN_SHARE = 0.3
_PHRASE_WORDS = 3
_PHRASE_LIFT = 2  # a phrase is this many times more frequent than its words would be by chance
_PHRASE_FREEDOM = 0.3  # and at least this share of its occurrences end the noun phrase


@dataclass(frozen=True)
class Term:
    key: str  # its lemmas
    text: str
    frequency: int
    features: tuple[int, ...]  # its own words


@dataclass(frozen=True)
class Side:
    corpus: Object
    features: list[str]  # the keys of the content lemmas
    feature_texts: list[str]
    feature_pos: Array
    text: Sentences  # content words only, as features; -1 for a rare one
    terms: list[Term]
    spans: Spans

    @cached_property
    def feature_index(self) -> dict[str, int]:
        return {key: index for index, key in enumerate(self.features)}

    @property
    def lang(self) -> str:
        return str(self.corpus.settings["lang"])

    @cached_property
    def term_index(self) -> dict[str, int]:
        """By key, and by spelling."""
        spelt = {fold(term.text): number for number, term in enumerate(self.terms)}
        return spelt | {term.key: number for number, term in enumerate(self.terms)}

    @cached_property
    def variants(self) -> Any:
        """Term x term: 1 for itself, its other spellings, and the abbreviation that the text puts after it."""
        first: dict[str, int] = {}
        pairs = {(n, first.setdefault(variant_key(fold(term.text), self.lang), n)) for n, term in enumerate(self.terms)}
        short = np.array([term.text.isupper() and 1 < len(term.key) < 7 for term in self.terms])[self.spans.terms]
        short_at = np.full(len(self.text.tokens) + 1, -1)
        short_at[self.spans.first[short]] = self.spans.terms[short]
        beside = np.stack([short_at[self.spans.last + 1], self.spans.terms], axis=1)
        longs = {
            one: other
            for one, other in np.unique(beside[beside[:, 0] >= 0], axis=0).tolist()
            if abbreviates(self.terms[one].key, self.terms[other].key)
        }
        rows, columns = zip(*pairs, *longs.items(), strict=True)
        linked = sparse.csr_matrix((np.ones(len(rows)), (rows, columns)), (len(self.terms),) * 2)
        group = connected_components(linked, directed=False)[1]
        member = sparse.csr_matrix((np.ones(len(group), np.float32), (np.arange(len(group)), group)))
        return (member @ member.T).tocsr()

    def only(self, keys: Collection[str]) -> "Side":
        """The same text with just these terms."""
        kept = [number for number, term in enumerate(self.terms) if term.key in keys]
        terms = index_map(kept, len(self.terms))[self.spans.terms]
        spans = Spans(terms[terms >= 0], self.spans.first[terms >= 0], self.spans.last[terms >= 0])
        return replace(self, terms=[self.terms[number] for number in kept], spans=spans)

    def contexts(self, window: int, *, decay: bool = False) -> Any:
        """Counts of features by term."""
        return cooccurrences(self.text, self.spans, (len(self.terms), len(self.features)), window, decay=decay)

    def feature_contexts(self, window: int) -> Any:
        return cooccurrences(self.text, Spans.of_words(self.text.tokens), (len(self.features),) * 2, window)


def load_side(store: Store, corpus: Object, min_count: int, *, phrases: bool) -> Side:
    """Terms are chosen by the corpus's own counts; contexts count a repeated sentence once."""
    lemmas = store.rows(
        "SELECT l.id, l.key, l.text, l.pos, l.count, n.count AS as_noun, n.spelling FROM lemma l,"
        " pos_frequency(l.corpus_id, l.id, '{NOUN}') n WHERE l.corpus_id = %s AND l.content AND l.count >= %s"
        " ORDER BY l.count DESC, l.id",
        [corpus.id, min(FEATURE_MIN_COUNT, min_count)],
    )
    words = tokens.joined(list(tokens.read(store, corpus.id)))
    words = words.only_sentences(tokens.first_occurrences(words.hashes()))
    whole = words.mapped(tokens.attribute(store, "word", corpus.id, "lemma_id").astype(np.int32))
    content = tokens.attribute(store, "lemma", corpus.id, "content::int") > 0
    feature_of = index_map((row["id"] for row in lemmas), len(content))
    is_content = content[whole.tokens]
    text = whole.only_tokens(is_content).mapped(feature_of)
    nouns = [index for index, row in enumerate(lemmas) if _is_term(row, min_count)][:MAX_TERMS]
    if not nouns:
        raise BadInput(f"{corpus} has no noun seen {min_count} times; lower that count, or load more text", "min_count")
    terms = [Term(lemmas[i]["key"], lemmas[i]["spelling"], lemmas[i]["count"], (i,)) for i in nouns]
    spans = Spans.of_words(np.append(index_map(nouns, len(lemmas)), -1)[text.tokens])
    pos = np.array([row["pos"] for row in lemmas])
    if phrases:
        lang, place, stream = corpus.settings["lang"], np.cumsum(is_content) - 1, whole.mapped(feature_of)
        role_of = np.zeros(words.tokens.max() + 1, np.int8)
        query = "SELECT id, key, pos, tag FROM word WHERE corpus_id = %s AND id < %s"
        for number, *word in store.stream(query, [corpus.id, len(role_of)]):
            role_of[number] = term_role(word[0], word[1], word[2], lang)
        roles = role_of[words.tokens]
        roles[(roles != LINK) & (stream.tokens < 0)] = OTHER
        found = [spans]
        for size, head, all_starts in term_candidates.phrases(roles, stream.rows, lang, _PHRASE_WORDS):
            for starts in _frequent(stream, all_starts, size, roles == NOUN, min_count)[: MAX_TERMS // 4]:
                own = stream.tokens[starts[0] : starts[0] + size].tolist()
                occurrences = words.tokens[starts[:, None] + np.arange(size)]
                spelling = _spelling(store, corpus, occurrences, head, lemmas[own[head]]["text"])
                key = " ".join(
                    lemmas[i]["key"] if i >= 0 else fold(form) for i, form in zip(own, spelling, strict=True)
                )
                found.append(Spans(np.full(len(starts), len(terms)), place[starts], place[starts + size - 1]))
                text_of = " ".join(spelling).replace("' ", "'")
                terms.append(Term(key, text_of, len(starts), tuple(i for i in own if i >= 0)))
        spans = Spans(*(np.concatenate([getattr(one, name) for one in found]) for name in ("terms", "first", "last")))
    return Side(corpus, [row["key"] for row in lemmas], [row["text"] for row in lemmas], pos, text, terms, spans)


def _is_term(lemma: dict[str, Any], min_count: int) -> bool:
    """A frequent lemma, enough of whose tokens are tagged as nouns. Taggers take many for adjectives: insect bite."""
    often = lemma["as_noun"] >= min(min_count, _NOUN_SHARE * lemma["count"])
    return bool(lemma["count"] >= min_count and often and len(lemma["key"]) > 1 and not lemma["key"].endswith("-"))


def _frequent(stream: Sentences, starts: Array, size: int, noun: Array, min_count: int) -> list[Array]:
    """Where each frequent one of these runs of tokens starts; the commonest first."""
    ids, rows = stream.tokens, stream.rows
    if not len(starts):
        return []
    grams, group, counts = np.unique(
        ids[starts[:, None] + np.arange(size)], axis=0, return_inverse=True, return_counts=True
    )
    shares = np.append(np.bincount(ids[ids >= 0]) / len(ids), 0.3)  # the last for a word such as "of"
    following = np.minimum(starts + size, len(ids) - 1)
    goes_on = noun[following] & (rows[following] == rows[starts]) & (following == starts + size)
    free = np.bincount(group.ravel(), ~goes_on)
    good = (
        (counts >= min_count)
        & (counts >= _PHRASE_LIFT * len(ids) * shares[grams].prod(axis=1))
        & (free >= np.minimum(_PHRASE_FREEDOM * counts, min_count))
    )
    members = np.split(starts[np.argsort(group.ravel(), kind="stable")], np.cumsum(counts)[:-1])
    return [members[index] for index in np.argsort(-counts, kind="stable") if good[index]]


def _spelling(store: Store, corpus: Object, occurrences: Array, head: int, lemma: str) -> list[str]:
    """A phrase's commonest spelling, if possible one whose head is not inflected."""
    spellings, counts = np.unique(occurrences, axis=0, return_counts=True)
    spellings = spellings[np.argsort(-counts, kind="stable")[:8]]
    query = "SELECT id, form FROM word WHERE corpus_id = %s AND id = ANY (%s::int[])"
    forms = {row["id"]: row["form"] for row in store.rows(query, [corpus.id, np.unique(spellings).tolist()])}
    plain = [ids for ids in spellings.tolist() if fold(forms[ids[head]]) == fold(lemma)]
    return [forms[number] for number in (plain or spellings.tolist())[0]]
