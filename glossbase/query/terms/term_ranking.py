"""The terms of a document: noun phrases, verbs and adjectives, scored by how they are used and how special they are."""

import json
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import NamedTuple
from unicodedata import category

import numpy as np

from glossbase.lang import language
from glossbase.lang.compounds import variant_key
from glossbase.lang.morphology import is_word
from glossbase.lang.passage import Passage
from glossbase.lang.placeholders import is_code
from glossbase.lang.term_candidates import LINK, MODIFIER, NOUN, phrases, term_role
from glossbase.lang.text import fold
from glossbase.lang.tokenizer import closed_up, is_unspaced

WEIGHTS_FILE = Path(__file__).with_name("weights.json")  # evaluate/shipped_weights.py fits it
_LONGEST = 4
_LEADING = 40
_COMMONEST = 700  # per million: where there is no tagger, a commoner word is a function word
_FLOOR = 0.05  # per million, for a word that the reference lacks

Reference = Callable[[str], float]  # a lemma's frequency per million in general text


class Place(NamedTuple):
    sentence: int
    first: int
    last: int


@dataclass
class Candidate:
    lemmas: tuple[str, ...]
    forms: Counter[str] = field(default_factory=Counter)
    classes: Counter[str] = field(default_factory=Counter)  # the part of speech of its head
    first_classes: Counter[str] = field(default_factory=Counter)
    places: list[Place] = field(default_factory=list)
    free: int = 0  # occurrences that are a whole phrase
    cut: int = 0  # and those that a longer phrase's head follows
    hosts: set[str] = field(default_factory=set)  # the longer phrases that it is nested in
    capitals: int = 0  # occurrences with a capital inside a sentence
    score: float = 0

    def spelling(self, lang: str) -> str:
        """The commonest form whose head is not inflected, or else the commonest with its head's lemma."""
        head = -1 if language(lang).head_last and not set(self.lemmas) & set(language(lang).of_words) else 0
        forms = sorted(
            self.forms, key=lambda form: (not form.islower() and form.lower() in self.forms, -self.forms[form])
        )
        if plain := [form for form in forms if fold(form.split()[head]) == self.lemmas[head]]:
            return plain[0]
        words = forms[0].split()
        if len(words) != len(self.lemmas) or (words[1:] and language(lang).adjective_endings):
            return forms[0]
        lemma = self.lemmas[head]
        words[head] = words[head][: len(lemma)] if fold(words[head]).startswith(lemma) else words[head][0] + lemma[1:]
        return " ".join(words) if fold(words[head]) == lemma else forms[0]


def _is_word(token: str) -> bool:
    if is_unspaced(token):
        return True
    letters = len(token) if token.isalpha() else sum(category(char)[0] in "LM" for char in token)
    return len(token) > 1 and letters > 0.6 * len(token) and not set(token) & set("@/.") and not is_code(token)


def _classes(passage: Passage, reference: Reference) -> list[str | None]:
    """Without a tagger, any less common word is a noun. What is no word has no class."""
    return [
        (pos or ("NOUN" if reference(lemma) < _COMMONEST else None)) if _is_word(token) else None
        for token, lemma, pos in zip(passage.tokens, passage.lemmas, passage.pos, strict=True)
    ]


def _places(roles: list[list[int]], classes: list[list[str | None]], lang: str) -> list[Place]:
    """Of the phrases, and of single nouns, adjectives and verbs; in the text's order."""
    tokens = [(sentence, token) for sentence, row in enumerate(roles) for token in range(len(row))]
    places = [Place(n, token, token) for n, token in tokens if classes[n][token] in ("NOUN", "ADJ", "VERB")]
    stream = np.array([roles[n][token] for n, token in tokens]), np.array([n for n, _ in tokens])
    for size, _, starts in phrases(*stream, lang, _LONGEST):
        places += [Place(n, first, first + size - 1) for n, first in map(tokens.__getitem__, starts.tolist())]
    return sorted(places)


def _host(roles: list[int], first: int, last: int, head_last: bool) -> tuple[int, int]:
    """The first and last token of the longest phrase around a candidate."""
    start = end = first
    while roles[first] >= MODIFIER and start and roles[start - 1] >= MODIFIER:
        start -= 1
    while roles[first] >= MODIFIER and end + 1 < len(roles) and roles[end + 1] >= MODIFIER:
        end += 1
    if nouns := [place for place in range(start, end + 1) if roles[place] == NOUN]:
        start, end = (start, nouns[-1]) if head_last else (nouns[0], end)
    if LINK in roles[first:last]:
        end = last + (roles[last + 1 : last + 2] == [NOUN])
    return start, end


def candidates(sentences: Sequence[Passage], lang: str, reference: Reference) -> list[Candidate]:
    rules, classes = language(lang), [_classes(passage, reference) for passage in sentences]
    roles = [
        [
            term_role(fold(token), pos or "", pos and tag, lang)
            for token, pos, tag in zip(passage.tokens, row, passage.tags, strict=True)
        ]
        for passage, row in zip(sentences, classes, strict=True)
    ]
    terms: dict[str, Candidate] = {}
    for place in _places(roles, classes, lang):
        number, first, last = place
        passage, pos = sentences[number], classes[number]
        if rules.spaces_vary and any(fold(passage.tokens[i]) != passage.lemmas[i] for i in range(first, last)):
            continue  # a particle ends a phrase
        start, end = _host(roles[number], first, last, rules.head_last)
        # A participle before a noun is a word of its own: rated power.
        lemmas = tuple(
            fold(passage.tokens[i]) if passage.tags[i] in rules.modifier_tags or not pos[i] else passage.lemmas[i]
            for i in range(first, last + 1)
        )
        term = terms.setdefault(variant_key(" ".join(lemmas), lang), Candidate(lemmas))
        term.forms[closed_up(" ".join(passage.tokens[first : last + 1])).replace("' ", "'")] += 1
        term.classes[pos[last if rules.head_last else first] or ""] += 1
        term.first_classes[pos[first if rules.head_last else last] or ""] += 1
        term.places.append(place)
        term.capitals += first > 0 and not rules.capital_nouns and passage.tokens[first].istitle()
        term.cut += first < last and (last < end if rules.head_last else first > start)
        if start >= first and end <= last:
            term.free += 1
        else:
            term.hosts.add(" ".join(passage.lemmas[start : end + 1]))
    return list(terms.values())


def features(
    terms: list[Candidate], sentences: Sequence[Passage], lang: str, reference: Reference
) -> list[dict[str, float]]:
    tokens = sum(len(sentence.tokens) for sentence in sentences)
    counts = {term.lemmas[0]: len(term.places) for term in terms if len(term.lemmas) == 1}
    family: defaultdict[str, int] = defaultdict(int)  # how many repeated phrases have the word
    for term in terms:
        for lemma in term.lemmas if term.lemmas[1:] and term.places[1:] else ():
            family[lemma] += 1
    scale = 50_000 / min(max(tokens, 5_000), 1e9)  # the weights were fitted on texts of about this size
    rules = language(lang)

    @cache
    def word(lemma: str) -> tuple[float, float]:
        """Its keyness, and its general frequency."""
        general = reference(lemma) if "-" not in lemma else min(map(reference, lemma.split("-"))) / 100
        return math.log(max(counts.get(lemma, 1) - 0.6, 0.4) * 1e6 / max(tokens, 5_000) / (general + _FLOOR)), math.log(
            general + _FLOOR
        )

    # The words that the text is most about, and how much of each sentence they are; and how much of it is prose.
    leading = set(sorted(counts, key=lambda lemma: -math.sqrt(counts[lemma]) * (word(lemma)[0] - 2))[:_LEADING])
    topical = [sum(lemma in leading for lemma in sentence.lemmas) for sentence in sentences]
    prose = [sum(pos in ("DET", "ADP", "AUX", None) for pos in own.pos) / len(own.pos) for own in sentences]
    parts = {t.lemmas[0]: len({20 * p[0] // len(sentences) for p in t.places}) for t in terms if not t.lemmas[1:]}

    def beside(term: Candidate, test: Callable[[Passage, int, int], object]) -> float:
        some = term.places[:50]
        return sum(bool(test(sentences[number], first, last)) for number, first, last in some) / len(some)

    rows = []
    for term in terms:
        words, seen = (
            [lemma for lemma in term.lemmas if lemma not in rules.of_words] or list(term.lemmas),
            len(term.places),
        )
        keyness, general = zip(*map(word, words if rules.head_last else words[::-1]), strict=True)
        shared = {
            "bias": 1,
            "frequency": math.log(1 + seen * scale**0.5),
            "once": seen == 1,
            "keyness": sum(keyness) / len(words),
            "high_keyness": max(sum(keyness) / len(words) - 4, 0),
            "general": general[0],
            "common": max(general[0] - 4, 0),
            "free": term.free / seen,
            "hosts": math.log(1 + len(term.hosts)),
            "capitals": term.capitals / seen,
            "unknown": not all(is_word(part, lang) or rules.compounds for w in words for part in w.split("-")),
            "hyphen": "-" in "".join(words),
            "family": math.log(1 + min(family[w] for w in words)),
            "company": math.log(
                0.03
                + sum(
                    max(topical[n] - len(leading & set(words)), 0) / len(sentences[n].tokens) for n, _, _ in term.places
                )
                / seen
            ),
            "prose": sum(min(prose[n], 0.25) for n, _, _ in term.places) / seen * 4,
            "range": math.log(min(parts.get(w, 1) for w in words)),
            "leading": len(leading & set(words)) / len(words),
            "listed": beside(
                term,
                lambda s, a, b: (
                    {",", "(", ")"} & set(s.tokens[b + 1 : b + 2]) or "CCONJ" in s.pos[max(a - 1, 0) : b + 2]
                ),
            ),
            "governs": beside(term, lambda s, _, b: set(s.tokens[b + 1 : b + 2]) & set(rules.of_words)),
            "forms": len({fold(form) for form in term.forms}) > 1,
        }
        if len(term.lemmas) == 1:
            own = {
                "verb": term.classes["VERB"] / seen,
                "adjective": term.classes["ADJ"] / seen,
                "abbreviation": all(map(str.isupper, term.forms)),
                "length": math.log(len(words[0])),
                "short": len(words[0]) < 4,
            }
        else:
            own = {
                "head_keyness": keyness[-1],
                "least_keyness": min(keyness),
                "most_keyness": max(keyness),
                "bond": math.log(seen / min(max(counts.get(w, seen), seen) for w in words)),
                "cut": term.cut / seen,
                "adjective": term.first_classes["ADJ"] / seen,
                "participle": term.first_classes["VERB"] / seen,
                "words": len(words) - 2,
                "of": len(words) < len(term.lemmas),
            }
        kind = "word" if len(term.lemmas) == 1 else "phrase"
        rows.append({f"{kind} {name}": float(value) for name, value in (shared | own).items()})
    return rows


def ranked_terms(sentences: Sequence[Passage], lang: str, reference: Reference) -> list[Candidate]:
    """Best first. A phrase that only ever stands inside one longer phrase is left out."""
    terms, weights = candidates(sentences, lang, reference), json.loads(WEIGHTS_FILE.read_text())
    described = features(terms, sentences, lang, reference)
    for term, values in zip(terms, described, strict=True):
        term.score = 1 / (1 + math.exp(-sum(weights.get(name, 0) * value for name, value in values.items())))
    kept = (term for term in terms if not term.lemmas[1:] or term.cut < len(term.places) or len(term.hosts) > 1)
    return sorted(kept, key=lambda term: (-term.score, term.lemmas))
