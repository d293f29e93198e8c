"""The terms of glossaries and lexicons that a marked word is in, as the check would find them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from glossbase.lang.term_matching import ListedTerm, Rule, TermMatcher, beginnings, respelt, with_names
from glossbase.query.translate.marked_word import MarkedWord
from glossbase.query.translate.ranker import RESOURCES, Ranker
from glossbase.store.connection import Row

_TERM_TOKENS = 15  # how far before a word a term may begin
_RULINGS = f"""
SELECT origin, g.* FROM rulers({RESOURCES}),
    rulings(owners, %(lang)s, term_keys(owners, %(lang)s, %(starts)s, %(held)s, %(pieces)s)) g
"""


def with_terms(ranker: Ranker, words: Sequence[MarkedWord]) -> Iterator[MarkedWord]:
    """Fills `terms`, with one query for each passage."""
    if not (ranker.resources.glossaries or ranker.resources.lexicons):
        yield from words
        return
    for passage, group in groupby(words, lambda word: word.passage):
        own, rulings, rules = list(group), defaultdict[ListedTerm, list[Row]](list), defaultdict[ListedTerm, Rule](Rule)
        starts = {start for word in own for start in range(max(word.first - _TERM_TOKENS, 0), word.first)}
        near = {"starts": beginnings(passage, starts), "held": beginnings(passage, [word.first - 1 for word in own])}
        pieces = " ".join([*own[0].forms, *passage.lemmas])
        pieces = " ".join({pieces, *respelt(pieces, ranker.lang)})
        for row in ranker.store.rows(_RULINGS, ranker.params(own[0], lang=ranker.lang, pieces=pieces, **near)):
            term = ListedTerm(row["term"], row["pos"], row["case_sensitive"])
            rulings[term].append(row)
            rules[term].add(row["translation"], row["forbidden"])
        matcher = TermMatcher(with_names(rules, ranker.resources.target, whole=False), ranker.lang)
        matches = matcher.matches(passage, inside_words=False)
        for word in own:
            marked, ruled = set(range(word.first - 1, word.last)), []
            for span in filter(marked.issubset, matches):
                space = " " if span[-1] - span[0] < len(span) else " … "
                written = space.join(passage.tokens[place] for place in span) if len(span) > len(marked) else None
                ruled += [
                    row | {"span": written, "size": len(span)}
                    for term in matches[span]
                    for row in rulings[term._replace(is_name=False)]
                    if row["forbidden"] or row["translation"] in matcher.allowed(term, matches[span][0])
                ]
            yield replace(word, terms=ruled)
