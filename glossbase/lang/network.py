"""The fast tagger: a small network that learns from spaCy to tag a word by itself and three neighbours a side.

A form's vector is the sum of those of its clues. The window's vectors go through one hidden layer.
models/ holds the trained ones for English and German; see models/README.md.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import chain, groupby, repeat
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glossbase.lang.lemmas import lemma_for
from glossbase.lang.morphology import is_word, lemmatize
from glossbase.lang.tags import CONTENT_POS, UNKNOWN, Word
from glossbase.lang.text import plain

Numbers = NDArray[Any]

MODELS = Path(__file__).with_name("models")
REACH = 3
_WIDTH, _HIDDEN = 40, 128
_MOST_CLUES = 26_000
_BATCH_TOKENS = 1000
_DIGIT = re.compile(r"\d")
_CLUES = 10  # a form has so many, the form itself first


@lru_cache(10_000)  # one question after another has the same common words
def clues(form: str, lang: str) -> list[str]:
    text = plain(form) or form
    zeroed = _DIGIT.sub("0", text)
    low, shape = zeroed.lower(), "".join("A" if c.isupper() else "a" if c.isalpha() else c for c in zeroed)
    shape = "".join(c for c, _ in groupby(shape))
    # What the dictionary makes of it, as written and in lower case, tells much about a rare word.
    known = {
        spelt: f"{lemma[0].isupper():d}{lemma == spelt:d}{lemma[-2:]}"
        for spelt in {text, text.lower()}
        if is_word(spelt, lang) and (lemma := lemmatize(spelt, lang))
    }
    ends = [f"{size}{text[0].isupper():d}{low[-size:]}" for size in (1, 2, 3, 5)]
    return [
        f"w{low}",
        f"W{text}" if text != low else "W",
        f"s{shape[:5]}",
        f"p{low[:3]}",
        f"k{known.get(text, '')}",
        f"l{known.get(text.lower(), '')}",
        *ends,
    ]


def _padded(tokens: Numbers, lengths: Numbers, filler: int) -> tuple[Numbers, Numbers]:
    """The tokens with fillers between the sentences, and where each token now is."""
    places = np.arange(len(tokens)) + REACH * np.repeat(np.arange(1, len(lengths) + 1), lengths)
    stream = np.full(len(tokens) + REACH * (len(lengths) + 1), filler)
    stream[places] = tokens
    return stream, places


@dataclass
class Network:
    lang: str
    clue_ids: dict[str, int]  # from 1; 0 is any other
    labels: list[tuple[str, str]]  # tag and part of speech
    certain: dict[str, int]  # forms that always have one label
    lemmas: dict[str, str]  # the teacher's lemma by "form tag", where it is not the dictionary's
    weights: list[Numbers]  # the clues' vectors, the hidden layer with its bias, and the output with its

    def _ids(self, forms: Sequence[str]) -> Numbers:
        """A row for each form, and a last one of zeros for the gap between sentences."""
        found = map(self.clue_ids.get, chain.from_iterable(clues(form, self.lang) for form in forms), repeat(0))
        return np.fromiter(chain(found, [0] * _CLUES), np.int32).reshape(-1, _CLUES)

    def _forward(self, windows: Numbers) -> tuple[Numbers, Numbers]:
        _, inner, inner_bias, outer, outer_bias = self.weights
        hidden = np.maximum(windows.reshape(len(windows), -1) @ inner + inner_bias, 0)
        return hidden, hidden @ outer + outer_bias

    def odds(self, forms: Sequence[str], index: int) -> dict[str, float]:
        """How likely each part of speech is for one token."""
        if (label := self.certain.get(forms[index])) is not None:
            return {self.labels[label][1]: 1.0}
        start = max(index - REACH, 0)
        near = forms[start : index + REACH + 1]
        places = np.arange(index - REACH, index + REACH + 1) - start
        ids = self._ids(near)[np.where((places < 0) | (places >= len(near)), len(near), places)]
        [logits] = self._forward(self.weights[0][ids].sum(axis=1)[None])[1]
        odds = np.exp(logits - logits.max())
        found: dict[str, float] = defaultdict(float)
        for (_, pos), share in zip(self.labels, (odds / odds.sum()).tolist(), strict=True):
            found[pos] += share
        return found

    def word(self, form: str, label: int) -> Word:
        tag, pos = self.labels[label]
        return Word(form, self.lemmas.get(f"{form} {tag}"), tag, pos)

    def save(self, path: Path) -> None:
        tables = json.dumps([list(self.clue_ids), self.labels, self.certain, self.lemmas], ensure_ascii=False)
        np.savez_compressed(
            path, np.frombuffer(tables.encode(), np.uint8), *(w.astype(np.float16) for w in self.weights)
        )


class NetworkTagger:
    """A network at work on one text; see `Tagger` in analysis.py."""

    def __init__(self, network: Network) -> None:
        self.network = network
        self.vectors = np.zeros((1, _WIDTH), np.float32)  # the last is for the gap between sentences
        self.settled = np.zeros(0, np.int16)

    def word(self, form: str, label: int) -> Word:
        return self.network.word(form, label)

    def add(self, forms: Sequence[str]) -> None:
        vectors = np.zeros((len(forms) + 1, _WIDTH), np.float32)
        for column in self.network._ids(forms).T:
            vectors += self.network.weights[0][column]
        self.vectors = np.concatenate([self.vectors[:-1], vectors])
        self.settled = np.append(self.settled, np.array([self.network.certain.get(f, -1) for f in forms], np.int16))

    def __call__(self, tokens: Numbers, lengths: Numbers, spaces: Numbers | None = None) -> Numbers:
        labels, (stream, places) = self.settled[tokens], _padded(tokens, lengths, -1)
        wanted = np.flatnonzero(labels < 0)
        for start in range(0, len(wanted), 2048):
            some = wanted[start : start + 2048]
            windows = self.vectors.take(stream[places[some, None] + np.arange(-REACH, REACH + 1)], axis=0)
            labels[some] = self.network._forward(windows)[1].argmax(axis=1)
        return labels


def is_shipped(lang: str) -> bool:
    return (MODELS / f"{lang}.npz").exists()


@cache
def shipped_network(lang: str) -> Network | None:
    if not is_shipped(lang):
        return None
    tables, *weights = np.load(MODELS / f"{lang}.npz").values()
    names, labels, certain, lemmas = json.loads(tables.tobytes())
    clue_ids = {clue: number for number, clue in enumerate(names, 1)}
    return Network(lang, clue_ids, list(map(tuple, labels)), certain, lemmas, [w.astype(np.float32) for w in weights])


def _untrained(lang: str, words: Counter[Word], random: np.random.Generator) -> Network:
    by_form: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    lemmas = {}
    for word, seen in reversed(words.most_common()):
        by_form[word.form][word.tag or UNKNOWN, word.pos or UNKNOWN] += seen
        lemmas[word.form, word.tag, word.pos] = word.lemma
    totals: Counter[str] = Counter()
    for form, own in by_form.items():
        totals.update(dict.fromkeys(clues(form, lang), own.total()))
    clue_ids = {clue: n for n, (clue, seen) in enumerate(totals.most_common(_MOST_CLUES), 1) if seen > 2}
    labels = sorted({label for own in by_form.values() for label in own})
    certain = {
        form: labels.index(own.most_common(1)[0][0])
        for form, own in by_form.items()
        if max(own.values()) >= max(60, 0.998 * own.total())
    }
    unusual = {
        f"{form} {tag}": lemma
        for (form, tag, pos), lemma in lemmas.items()
        if lemma
        and by_form[form][tag or UNKNOWN, pos or UNKNOWN] > 1
        and lemma != lemma_for(Word(form, None, tag, pos), lang)
    }
    shapes = (
        (len(clue_ids) + 1, _WIDTH),
        ((2 * REACH + 1) * _WIDTH, _HIDDEN),
        (_HIDDEN,),
        (_HIDDEN, len(labels)),
        (len(labels),),
    )
    weights = [random.normal(0, 0.07, shape).astype(np.float32) for shape in shapes]
    weights[0][0] = 0
    return Network(lang, clue_ids, labels, certain, unusual, weights)


def distil(lang: str, sentences: Sequence[Sequence[Word]], seed: int = 0, epochs: int = 4, swaps: float = 0) -> Network:
    """Learn from tagged sentences, by Adam on the cross-entropy.

    A text has some words in one class only. So a share of `swaps` of its content words are replaced by others, which
    teaches that the context can overrule a word.
    """
    from scipy import sparse

    random, words = np.random.default_rng(seed), Counter(word for sentence in sentences for word in sentence)
    network = _untrained(lang, words, random)
    numbers = {word: number for number, word in enumerate(words)}
    ids, weights = network._ids([word.form for word in words]), network.weights
    truth = np.array([network.labels.index((word.tag or UNKNOWN, word.pos or UNKNOWN)) for word in words])
    coded = [np.array([numbers[word] for word in sentence]) for sentence in sentences if sentence]
    open_words = np.flatnonzero([word.pos in CONTENT_POS and word.form.islower() for word in words])
    shares = np.sqrt(np.array(list(words.values()))[open_words])
    shares /= shares.sum()
    batches = max(words.total() // _BATCH_TOKENS, 1)
    means, squares = ([np.zeros_like(layer) for layer in weights] for _ in range(2))
    order = (part for _ in range(epochs) for part in np.array_split(random.permutation(len(coded)), batches))
    for step, batch in enumerate(order):
        tokens = np.concatenate([coded[index] for index in batch])
        stream, places = _padded(tokens, np.array([len(coded[index]) for index in batch]), len(words))
        seen = ids[stream]
        if swaps:
            swapped = np.flatnonzero(np.isin(stream, open_words) & (random.random(len(stream)) < swaps))
            seen[swapped] = ids[random.choice(open_words, len(swapped), p=shares)]
        seen[random.random(len(stream)) < 0.12, :2] = 0  # as if the word were new
        used, columns = np.unique(seen, return_inverse=True)
        has = sparse.csr_matrix(
            ((seen > 0).ravel().astype(np.float32), columns.ravel(), np.arange(0, seen.size + 1, _CLUES))
        )
        windows = (has @ weights[0][used])[places[:, None] + np.arange(-REACH, REACH + 1)]
        hidden, logits = network._forward(windows)
        error = np.exp(logits - logits.max(axis=1, keepdims=True))
        error /= error.sum(axis=1, keepdims=True)
        error[np.arange(len(tokens)), truth[tokens]] -= 1
        inner_error = (error @ weights[3].T) * (hidden > 0)
        by_window, by_token = (
            (inner_error @ weights[1].T).reshape(windows.shape),
            np.zeros((len(stream), _WIDTH), np.float32),
        )
        for offset in range(2 * REACH + 1):
            by_token[places + offset - REACH] += by_window[:, offset]
        gradients = (
            has.T @ by_token,
            windows.reshape(len(tokens), -1).T @ inner_error,
            inner_error.sum(axis=0),
            hidden.T @ error,
            error.sum(axis=0),
        )
        rate = 0.004 * min(step / 50 + 0.02, 1 - step / (epochs * batches))
        for layer, gradient in enumerate(gradients):
            rows = slice(None) if layer else used
            mean = means[layer][rows] = 0.9 * means[layer][rows] + 0.1 * gradient
            square = squares[layer][rows] = 0.99 * squares[layer][rows] + 0.01 * gradient**2
            weights[layer][rows] -= rate * (mean / (np.sqrt(square) + 1e-3) + 0.02 * weights[layer][rows])
    return network
