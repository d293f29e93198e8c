"""A draft's words as the data that SQL ranks with; see schema/sql/context/6_draft.sql."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from rapidfuzz.distance import Prefix

from glossbase.engines.interface import Attention, Hypothesis
from glossbase.lang import language
from glossbase.lang.compound_parts import parts_of
from glossbase.lang.morphology import lemmatize
from glossbase.lang.passage import Passage, tagged
from glossbase.lang.text import fold
from glossbase.lang.tokenizer import Token, located
from glossbase.lang.translation_matching import Translation
from glossbase.lang.word_forms import readings

Word = dict[str, Any]

_LEAST_LINK = 0.003
_RUN = 3  # tokens that may be one word, where word breaks are a library's guess


def offsets(tokens: Sequence[str]) -> list[int]:
    """Where each token starts, and the last one ends, as SQL counts."""
    return [0, *accumulate(len(fold(token)) for token in tokens)]


def analysis(sentence: str, hypotheses: Sequence[Hypothesis], source: str, target: str) -> dict[str, Any]:
    """The first hypothesis is the draft. The others add their words and their votes."""
    ours, theirs = located(sentence, source), [located(one.text, target) for one in hypotheses]
    starts, passages = (
        offsets([token.text for token in ours]),
        tagged([[t.text for t in own] for own in theirs], target),
    )
    words = list(_words(passages[0], theirs[0]))
    for number, (hypothesis, passage, tokens) in enumerate(zip(hypotheses, passages, theirs, strict=True)):
        if not hypothesis.attention:
            continue
        # A word also glances at its neighbours, for their gender and their case. The cube leaves what it looks at most.
        attention = _word_attention(hypothesis.attention, ours, tokens)
        strengths = attention**3 / attention.max(axis=1, keepdims=True, initial=1e-9)
        for word, row in zip(_words(passage, tokens) if number else words, strengths.tolist(), strict=True):
            links = {str(start): value for start, value in zip(starts, row, strict=False) if value > _LEAST_LINK}
            known = _namesake(word, words) if number else word
            known.setdefault("links", {} if number else {start: round(value, 3) for start, value in links.items()})
            known.setdefault("votes", Counter()).update({start: hypothesis.share * one for start, one in links.items()})
    for word in (word for word in words if "votes" in word):
        word["votes"] = {start: round(value, 4) for start, value in word["votes"].items()}
    return {"start": 0, "length": starts[-1], "words": words}


def _namesake(word: Word, words: list[Word]) -> Word:
    """The word that another hypothesis's votes go to. If there is none, it joins them."""
    alike = [other for other in words if other["text"] == word["text"]]
    if not alike:
        words.append({name: value for name, value in word.items() if name not in ("place", "marks")})
        return words[-1]
    return min(alike, key=lambda other: abs(other.get("place", 0) - word["place"]))


def _word_attention(attention: Attention, ours: Sequence[Token], theirs: Sequence[Token]) -> Any:
    """A row for each target token, a column for each source token. Pieces count by their characters."""

    def shared(tokens: Sequence[Token], pieces: Sequence[tuple[int, int]]) -> Any:
        one, other = np.array([token[1:] for token in tokens]).reshape(-1, 1, 2), np.array(pieces).reshape(1, -1, 2)
        return np.maximum(np.minimum(one[..., 1], other[..., 1]) - np.maximum(one[..., 0], other[..., 0]), 0)

    targets, sources = shared(theirs, attention.targets), shared(ours, attention.sources)
    targets = targets / np.maximum(targets.sum(axis=1, keepdims=True), 1)
    return targets @ attention.weights @ (sources / np.maximum(sources.sum(axis=0), 1)).T


def _words(passage: Passage, tokens: Sequence[Token]) -> Iterator[Word]:
    lang, rules, text = passage.lang, language(passage.lang), Translation(passage.tokens, passage.lang)
    for index, token in enumerate(tokens):
        lemma, pos = passage.lemmas[index].rstrip("-") or fold(token.text), passage.pos[index]
        keys, parts = {lemma, fold(token.text), *readings(token.text, lang)}, parts_of(token.text, lang)
        particle = passage.particle(index)
        if particle and rules.joins_particles:
            lemma = passage.with_particle(index, particle)
        elif separated := text.separated_verb(index):  # a tagger misses many, after an imperative most of all
            lemma, particle, pos = *separated, "VERB"
        if particle and rules.joins_particles:
            keys, parts = {lemma}, frozenset(keys - {lemma})
        elif particle:
            lemma = passage.with_particle(index, particle)
        if rules.word_breaks or rules.spaces_vary:
            keys |= {"".join(map(fold, passage.tokens[index : index + size])) for size in range(2, _RUN + 1)}
            keys |= {key + verb for key in keys for verb in rules.light_verbs}
        yield {
            "place": index + 1,
            "text": _spelt(lemma, token.text, pos, lang, is_first=not index),
            "form": token.text,
            "pos": pos,
            "keys": sorted({key.replace("-", "").replace(" ", "") or key for key in (*keys, lemma)}),
            "parts": sorted(parts),
            "marks": [list(tokens[place][1:]) for place in (index, *filter(None, [particle]))],
        }


def _spelt(lemma: str, form: str, pos: str | None, lang: str, *, is_first: bool) -> str:
    """A folded lemma with the capitals of its form, but for one that only begins the sentence."""
    same = Prefix.similarity(lemma, fold(form)) if len(form) == len(fold(form)) else 0
    text, is_name = form[:same] + lemma[same:], lemmatize(form.lower(), lang)[:1].isupper()
    if language(lang).capital_nouns and form[0].isupper() and (pos == "NOUN" or (not pos and is_name)):
        return text[0].upper() + text[1:]
    return lemma if is_first and form.istitle() and (not is_name or language(lang).capital_nouns) else text
