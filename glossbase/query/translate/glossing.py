"""Glossing a sentence: translations for all its content words, chosen together (report, 8.4)."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise

from glossbase import limits
from glossbase.errors import BadInput
from glossbase.lang.text import fold, tokenize
from glossbase.query.translate.passage import Marked, Passage, cued_pos, lemmas_and_tags
from glossbase.query.translate.ranker import RESOURCES, Ranker
from glossbase.query.translate.ranking import rank
from glossbase.query.translate.settings import Settings
from glossbase.query.translate.word import as_listed, source_model
from glossbase.store.connection import Row, Store

GLOSS_COLUMNS = ("position", "word", "pos", "translation", "score", "alternatives")
WIDTH = 5  # candidates a word in the lattice
COHESION = 0.25  # the weight of an edge beside a word's own log probability

Edges = Mapping[tuple[str, str], float]


def best_path(nodes: Sequence[Mapping[str, float]], edges: Sequence[Edges]) -> list[str]:
    """Viterbi: one key from each node, for the greatest sum of the keys' scores and of the edges between them."""
    paths = {key: (score, [key]) for key, score in nodes[0].items()}
    for node, between in zip(nodes[1:], edges, strict=True):
        paths = {
            key: max(
                (
                    (total + between.get((earlier, key), 0) + score, [*path, key])
                    for earlier, (total, path) in paths.items()
                ),
                key=lambda option: option[0],
            )
            for key, score in node.items()
        }
    return max(paths.values(), key=lambda option: option[0])[1]


def gloss(
    store: Store,
    sentence: str,
    settings: Settings | None = None,
    *,
    tagger: str | None = None,
    spacy_model: str | None = None,
    cohesion: float = COHESION,
) -> list[Row]:
    """A row for every token; function words and unknown words have no translation.

    By default the sentence is tagged with spaCy if there is a model for its language.
    """
    from glossbase.lang.taggers import model_for

    with store.transaction():
        ranker = Ranker(store, settings or Settings())
        if ranker.settings.how.space:
            raise BadInput("gloss needs probabilities, which the vector space methods do not give")
        tokens = tokenize(sentence[: 100 * limits.GLOSS_TOKENS], ranker.lang)
        if len(tokens) > limits.GLOSS_TOKENS or len(sentence) > 100 * limits.GLOSS_TOKENS:
            raise BadInput(f"a sentence to gloss may have {limits.GLOSS_TOKENS} tokens; put each on its own line")
        model = source_model(ranker.lang, tagger, spacy_model) if tagger else model_for(ranker.lang, spacy_model)
        items = _content_words(ranker, tokens, model) if tokens else []
        lattice = {
            passage.first: ranked[:WIDTH]
            for (_, passage), ranked in zip(items, rank(ranker, items), strict=True)
            if ranked
        }
        chosen = dict(zip(lattice, _choose(ranker, list(lattice.values()), cohesion), strict=True)) if lattice else {}
    tags = {passage.first: "/".join(passage.pos or ()) or None for _, passage in items}
    rows = []
    for position, token in enumerate(tokens, 1):
        best: Row = next((row for row in lattice.get(position, ()) if row["translation"] == chosen[position]), {})
        others = [row["translation"] for row in lattice.get(position, ()) if row is not best]
        values = position, token, tags.get(position), best.get("translation"), best.get("score"), others
        rows.append(dict(zip(GLOSS_COLUMNS, values, strict=True)))
    return rows


def _content_words(ranker: Ranker, tokens: list[str], model: str | None) -> list[tuple[Marked, Passage]]:
    forms, (lemmas, tags) = [fold(token) for token in tokens], lemmas_and_tags(tokens, ranker.lang, model)
    stops = ranker.store.column(
        f"SELECT is_stop_word({RESOURCES}, form) FROM unnest(%(forms)s::text[]) form",
        {"r": ranker.resources, "forms": forms},
    )
    text, starts = " ".join(tokens), [0, *accumulate(len(token) + 1 for token in tokens)]
    items = []
    for index, form in enumerate(forms):
        tag = tags[index] if tags else None
        # A tagger knows better than the stop list, which holds words such as "side" and "make".
        if any(map(str.isalpha, form)) and (
            tag in ("NOUN", "VERB", "ADJ") or (tag in (None, "ADV") and not stops[index])
        ):
            pos = [tag] if tag else cued_pos(tokens, index, ranker.lang)
            passage = Passage(forms, lemmas, index + 1, index + 1, lemmas[index], pos)
            items.append((Marked(text, starts[index], starts[index + 1] - 1), as_listed(ranker, passage)))
    return items


def _choose(ranker: Ranker, lattice: list[list[Row]], cohesion: float) -> list[str]:
    nodes = [{row["translation"]: math.log(row["score"]) for row in rows} for rows in lattice]
    together = cohesion and ranker.settings.how.uses("context", "lm_path")
    edges: list[Edges] = []
    for earlier, later in pairwise(nodes):
        query = f"SELECT * FROM transitions({RESOURCES}, %(earlier)s, %(later)s)"
        params = {"r": ranker.resources, "earlier": list(earlier), "later": list(later)}
        rows = ranker.store.rows(query, params) if together else []
        edges.append({(row["earlier_key"], row["later_key"]): cohesion * row["gain"] for row in rows})
    return best_path(nodes, edges)
