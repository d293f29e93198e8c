"""How a memory translates a word or a phrase, counted in a sample of its units."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from glossbase.lang import language
from glossbase.lang.morphology import lemmatize
from glossbase.lang.text import fold
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.objects import Object

SAMPLE = 300
_LONG = 20  # tokens of a unit that is shown only where there is no shorter one
_CHOICES = """
SELECT c.*, k.forward, k.reverse, ARRAY(
    SELECT (SELECT content FROM lemma WHERE corpus_id = %(target)s AND id = lemma_id)
    FROM unnest(their_lemmas) lemma_id WHERE k.forward IS NOT NULL) AS content
FROM memory_choices(%(source)s, %(target)s, %(term)s, %(size)s, any_form => true) c
LEFT JOIN LATERAL (SELECT * FROM link WHERE alignment_id = %(links)s AND sentence_id = c.sentence_id OFFSET 0) k ON true
"""
_SPELLINGS = """
SELECT CASE WHEN cardinality(words::int[]) > 1 THEN closed_up(spell(%(corpus)s, words::int[], '{}'))
            ELSE (SELECT text FROM lemma WHERE corpus_id = %(corpus)s AND id = lemma_id) END
FROM unnest(%(words)s::text[], %(lemmas)s::int[]) t (words, lemma_id)
"""


@dataclass(frozen=True)
class Use:
    """A unit, and the tokens of the term and of its translation there."""

    unit: int
    source: range
    target: range
    is_long: bool


@dataclass(frozen=True)
class Translation:
    text: str | None  # None for the units in which none was found
    uses: list[Use]  # the best to show first


def translations(
    store: Store, memory: Object, source: Object, target: Object, tokens: Sequence[str]
) -> list[Translation]:
    """The commonest first. They are found by the memory's word alignment if it has one, and else by association."""
    links = objects.lookup(store, "alignment", memory.name)
    asked = {
        "source": source.id,
        "target": target.id,
        "links": links.id if links and not links.stale else 0,
        "size": SAMPLE,
    }
    lang = source.settings["lang"]
    rows = store.rows(_CHOICES, asked | {"term": fold(" ".join(tokens))}) or store.rows(
        _CHOICES, asked | {"term": fold(" ".join(lemmatize(token, lang) for token in tokens))}
    )
    uses: defaultdict[tuple[int, ...], list[Use]] = defaultdict(list)
    forms: defaultdict[tuple[int, ...], Counter[str]] = defaultdict(Counter)
    for row in rows:
        term = range(row["start"] - 1, row["start"] - 1 + len(tokens))
        associated = range(row["first"] - 1, row["last"]) if row["first"] else range(0)
        place = _linked(row, term, backwards=lang != memory.settings["source"]) or associated
        lemmas = tuple(row["their_lemmas"][place.start : place.stop])
        uses[lemmas].append(Use(row["sentence_id"], term, place, len(row["their_lemmas"]) > _LONG))
        forms[lemmas][f"{{{','.join(map(str, row['their_words'][place.start : place.stop]))}}}"] += 1
    order = sorted(uses, key=lambda lemmas: (not lemmas, -len(uses[lemmas]), lemmas))
    commonest = {
        "words": [forms[key].most_common(1)[0][0] for key in order],
        "lemmas": [min(key, default=0) for key in order],
    }
    return [
        Translation(
            _without_particle(text, target.settings["lang"]),
            sorted(uses[lemmas], key=lambda use: (use.is_long, -use.unit)),
        )
        for lemmas, text in zip(order, store.column(_SPELLINGS, commonest | {"corpus": target.id}), strict=True)
    ]


def _without_particle(text: str | None, lang: str) -> str | None:
    """A phrase is spelt as a unit has it, and there its last word may have one."""
    start, space, last = (text or "").rpartition(" ")
    return f"{start} {lemmatize(last, lang)}" if space and language(lang).spaces_vary else text


def _linked(row: Row, term: range, *, backwards: bool) -> range | None:
    """The content words that the term is linked with, if they stand together."""
    forward, reverse = (
        set(zip(ends[::2], ends[1::2], strict=True)) for ends in (row["forward"] or [], row["reverse"] or [])
    )
    links = (link[::-1] if backwards else link for link in (forward & reverse if len(term) == 1 else forward | reverse))
    places = [there for here, there in links if here in term and row["content"][there]]
    return range(min(places), max(places) + 1) if places and max(places) - min(places) <= len(term) + 1 else None
