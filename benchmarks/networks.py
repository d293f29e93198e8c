"""Trains the taggers that Glossbase ships, on Wikipedia as spaCy tags it, and writes them to lang/models."""

import pickle
import random
import re
from statistics import fmean

import numpy as np

from glossbase.ingest.documents import document_sentences
from glossbase.lang import language, taggers
from glossbase.lang.network import MODELS, NetworkTagger, distil
from glossbase.lang.tokenizer import tokenize
from glossbase.workers import Workers

TOKENS = 3_000_000
# An encyclopaedia has little speech, so all of its sentences with speech are taken.
SPEECH = {
    "de": r"\b([Ii]ch|[Ww]ir|[Dd]u|mich|mir|uns|dich|euch|Ihnen|Ihre?|[Bb]itte)\b|[?!]",
    "en": r"\b(I|[Ww]e|[Yy]ou|me|us|my|our|your|[Pp]lease|shall|must|should)\b|[?!]",
}
# English has no capitals or endings to tell a noun from a verb.
SWAPS = {"en": 0.12}


def labelled(bench, lang):
    path = bench.work / f"labelled.{lang}.pickle"
    if not path.exists():
        sentences = document_sentences(bench.data / f"monolingual/wikipedia.{lang}.txt.xz", lang)
        random.Random(0).shuffle(sentences)
        sentences.sort(key=lambda text: not re.search(SPEECH[lang], text))
        tokens, size = [], 0
        while size < TOKENS:
            tokens.append(tokenize(sentences[len(tokens)], lang))
            size += len(tokens[-1])
        spaced = [(forms, [True] * len(forms)) for forms in tokens]
        jobs = [(language(lang).model.name, spaced[start : start + 2000]) for start in range(0, len(spaced), 2000)]
        with Workers() as workers:
            path.write_bytes(pickle.dumps([found for batch in workers.map(taggers.tag_batch, jobs) for found in batch]))
    return pickle.loads(path.read_bytes())


def _tagged(network, forms):
    tagger = NetworkTagger(network)
    tagger.add(forms)
    return list(map(tagger.word, forms, tagger(np.arange(len(forms)), np.array([len(forms)])).tolist()))


def main(bench):
    for lang in SPEECH:
        sentences = labelled(bench, lang)
        network = distil(lang, sentences[:-2000], swaps=SWAPS.get(lang, 0))
        network.save(MODELS / f"{lang}.npz")
        pairs = [
            pair
            for words in sentences[-2000:]
            for pair in zip(words, _tagged(network, [w.form for w in words]), strict=True)
        ]
        print(f"{lang}: agrees with spaCy on {100 * fmean(a.pos == b.pos for a, b in pairs):.1f}% of held-out tokens")
