"""The relations of a word sketch, in CQL: {} is the lemma, and @ its collocate."""

from collections.abc import Collection, Mapping

from glossbase.lang import language

_GAP = '[pos="DET|ADJ|NUM"]{0,2}'
_ANY = {"word before it": '@[pos!="PUNCT"] {}', "word after it": '{} @[pos!="PUNCT"]'}


def relations(lang: str, pos: str, tags: Collection[str]) -> Mapping[str, str]:
    """The language's own, if a corpus's `tags` are those that they are written in; else what word order suggests."""
    rules = language(lang)
    adjective, noun = (
        ('@[pos="ADJ"] {}', '{} @[pos="NOUN"]') if rules.head_last else ('{} @[pos="ADJ"]', '@[pos="NOUN"] {}')
    )
    found: dict[str, Mapping[str, str]] = {
        "NOUN": {
            "adjective": adjective,
            "verb before it": '@[pos="VERB"] ' + _GAP + " {}",
            "verb after it": '{} @[pos="VERB"]',
            "preposition before it": '@[pos="ADP"] ' + _GAP + " {}",
            "noun after a preposition": '{} [pos="ADP"] ' + _GAP + ' @[pos="NOUN"]',
        },
        "VERB": {
            "noun after it": "{} " + _GAP + ' @[pos="NOUN"]',
            "noun before it": '@[pos="NOUN"] {}',
            "adverb": '{} @[pos="ADV"] | @[pos="ADV"] {}',
        },
        "ADJ": {
            "modifies": noun,
            "adverb": '@[pos="ADV"] {}',
            "and/or": '{} [pos="CCONJ"] @[pos="ADJ"] | @[pos="ADJ"] [pos="CCONJ"] {}',
        },
        "ADV": {"modifies": '{} @[pos="ADJ|VERB|ADV"]', "follows": '@[pos="VERB"] {}'},
    }
    if not set(rules.joins_particles or rules.base_tags).isdisjoint(tags):
        found |= rules.relations
    return found.get("NOUN" if pos == "PROPN" else pos, _ANY)
