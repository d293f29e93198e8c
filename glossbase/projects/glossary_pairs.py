"""A glossary's rows: pairs of terms, and the one way in which they change.

No row is overwritten. A change adds some and marks others as removed, so readers never wait, and it can be undone.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import product

from psycopg.types.json import Jsonb

from glossbase import limits
from glossbase.errors import BadInput
from glossbase.formats.entries import STANDING, Entry, Term, strictest
from glossbase.lang import language
from glossbase.lang.text import term_key
from glossbase.store import bulk, objects
from glossbase.store.connection import Store
from glossbase.store.dictionary_senses import sense_entry, sense_json
from glossbase.store.objects import Object

Identity = tuple[str, str, str | None]  # the source, the target and the part of speech

_KEY_CHARS = 200
_CONCEPTS = 1_000_000  # a change's concepts are numbered from its own number times this
_COLUMNS = {
    **dict.fromkeys(("glossary_id", "added_in", "place"), "int4"),
    "concept": "int8",
    "decided_at": "timestamptz",
    "by_hand": "bool",
    **dict.fromkeys(("source_standing", "target_standing"), "int2"),
    **dict.fromkeys(("source_key", "target_key"), "text"),
    "entry": "bytea",
}
_LAST = """
SELECT {} FROM glossary_change WHERE glossary_id = %s AND origin = %s AND NOT undone ORDER BY number DESC LIMIT 1
"""
_REMOVE = """
UPDATE glossary_pair SET removed_in = %s WHERE ctid = ANY (ARRAY(
    SELECT (SELECT ctid FROM glossary_pair WHERE glossary_id = %s AND source_key = gone.key AND removed_in IS NULL
            AND (entry #>> '{sources,0,text}', entry #>> '{targets,0,text}', entry ->> 'pos')
                IS NOT DISTINCT FROM (source, target, pos))
    FROM unnest(%b::text[], %b::text[], %b::text[], %b::text[]) gone (key, source, target, pos)))
"""


@dataclass(frozen=True, slots=True)
class GlossaryPair:
    """Two pairs are equal if they say the same."""

    entry: Entry  # with one term a side
    concept: int = field(default=0, compare=False)  # below _CONCEPTS, it is yet to be numbered
    place: int = field(default=0, compare=False)
    by_hand: bool = field(default=False, compare=False)
    decided_at: datetime | None = field(default=None, compare=False)  # None for now

    @property
    def source(self) -> Term:
        return self.entry.sources[0]

    @property
    def target(self) -> Term:
        return self.entry.targets[0]

    @property
    def identity(self) -> Identity:
        return self.source.text, self.target.text, self.entry.pos

    @property
    def is_forbidden(self) -> bool:
        return self.target.status == "forbidden"


def glossary_key(text: str, lang: str) -> str:
    marker = language(lang).infinitive_marker
    return term_key(text, lang).removeprefix(marker and marker + " ")[:_KEY_CHARS]


def pairs_of(entries: Iterable[Entry]) -> list[GlossaryPair]:
    """Every source with every target. A pair that stands twice keeps its strictest status, and every remark."""
    pairs: dict[Identity, GlossaryPair] = {}
    for concept, entry in enumerate(entries, 1):
        sources, targets = _with_abbreviations(entry.sources), _with_abbreviations(entry.targets)
        if max(concept, len(pairs) + len(sources) * len(targets)) > limits.GLOSSARY_PAIRS:
            raise BadInput(f"a glossary has up to {limits.GLOSSARY_PAIRS:,} pairs; a longer list is a dictionary")
        for place, (source, target) in enumerate(product(sources, targets)):
            pair = GlossaryPair(entry._replace(sources=(source,), targets=(target,)), concept, place)
            earlier = pairs.get(pair.identity)
            pairs[pair.identity] = _merged(earlier, pair) if earlier else pair
    return list(pairs.values())


def _with_abbreviations(terms: Sequence[Term]) -> list[Term]:
    return [*terms, *(Term(short, term.status) for term in terms for short in term.abbreviations)]


def _merged(first: GlossaryPair, second: GlossaryPair) -> GlossaryPair:
    def both(one: str, other: str) -> str:
        return one if other in one else "; ".join(filter(None, (one, other)))

    source, target = (
        (one._replace(status=strictest([one.status, other.status]), note=both(one.note, other.note)),)
        for one, other in ((first.source, second.source), (first.target, second.target))
    )
    entry = first.entry._replace(
        sources=source,
        targets=target,
        definition=both(first.entry.definition, second.entry.definition),
        note=both(first.entry.note, second.entry.note),
    )
    return GlossaryPair(entry, first.concept, first.place)


def concepts_of(pairs: Iterable[GlossaryPair]) -> Iterator[Entry]:
    """The reverse of `pairs_of`. Synonyms that edits have given different translations part."""
    targets: defaultdict[tuple[int, Entry], list[Term]] = defaultdict(list)
    for pair in pairs:
        targets[pair.concept, pair.entry._replace(targets=())].append(pair.target)
    sources: defaultdict[tuple[int, Entry], list[Term]] = defaultdict(list)
    for (concept, entry), terms in targets.items():
        sources[concept, entry._replace(sources=(), targets=_without_abbreviations(terms))] += entry.sources
    for (_, entry), terms in sources.items():
        yield entry._replace(sources=_without_abbreviations(terms))


def _without_abbreviations(terms: Sequence[Term]) -> tuple[Term, ...]:
    implied = _with_abbreviations(terms)[len(terms) :]
    return tuple(term for term in terms if term not in implied)


def read_pairs(
    store: Store, glossary: Object, condition: str = "removed_in IS NULL", *values: object
) -> list[GlossaryPair]:
    rows = store.rows(
        f"SELECT entry, concept, place, by_hand, decided_at FROM glossary_pair WHERE glossary_id = %s AND {condition}"
        " ORDER BY concept, place",
        [glossary.id, *values],
    )
    return [GlossaryPair(sense_entry(row.pop("entry")), **row) for row in rows]


def pairs_with(store: Store, glossary: Object, lang: str, terms: Iterable[str]) -> list[GlossaryPair]:
    """The current pairs of some terms, in either language."""
    side = "source" if lang == glossary.settings["source"] else "target"
    keys = [glossary_key(term, lang) for term in terms]
    return read_pairs(store, glossary, f"removed_in IS NULL AND {side}_key = ANY (%s)", keys)


def write_change(
    store: Store,
    glossary: Object,
    action: str,
    about: str,
    removed: Sequence[GlossaryPair],
    added: Sequence[GlossaryPair],
    *,
    origin: str | None = None,
    loaded: Iterable[GlossaryPair] = (),
    echoed: Mapping[str, list[GlossaryPair]] | None = None,
) -> None:
    """Call it in a transaction that has claimed the glossary. A load keeps what it has `loaded` from its `origin`."""
    source, target = glossary.settings["source"], glossary.settings["target"]
    snapshot = _as_json(loaded) if origin else None
    echoes = Jsonb({term: json.loads(_as_json(pairs)) for term, pairs in echoed.items()}) if echoed else None
    [change] = store.rows(
        "INSERT INTO glossary_change (glossary_id, number, action, about, undone, origin, loaded, echoed)"
        " SELECT %s, coalesce(max(number), 0) + 1, %s, %s, %s, %s, %s::jsonb, %s"
        " FROM glossary_change WHERE glossary_id = %s RETURNING number, made_at",
        [glossary.id, action, about, action == "undo", origin, snapshot, echoes, glossary.id],
    )
    if removed:
        gone = [(glossary_key(pair.source.text, source), *pair.identity) for pair in removed]
        store.execute(_REMOVE, [change["number"], glossary.id, *map(list, zip(*gone, strict=True))])
    rows = (
        (
            *(glossary.id, change["number"], pair.place),
            pair.concept + change["number"] * _CONCEPTS * (pair.concept < _CONCEPTS),
            *(pair.decided_at or change["made_at"], pair.by_hand),
            *(STANDING[pair.source.status], STANDING[pair.target.status]),
            *(glossary_key(pair.source.text, source), glossary_key(pair.target.text, target)),
            b"\1" + sense_json(pair.entry).encode(),  # jsonb's binary form
        )
        for pair in added
    )
    bulk.copy(store, "glossary_pair", _COLUMNS, rows)
    objects.update(store, glossary, pairs=len(added) - len(removed))
    if added or removed:
        objects.mark_stale(store, glossary, f"{glossary} has changed")
    if len(added) > 1000:
        store.after_commit.append(lambda: bulk.refresh_statistics(store, "glossary_pair"))


def _as_json(pairs: Iterable[GlossaryPair]) -> str:
    return f"[{','.join(sense_json(pair.entry) for pair in pairs)}]"


def last_loaded(store: Store, glossary: Object, origin: str) -> list[GlossaryPair]:
    return [
        GlossaryPair(sense_entry(data)) for data in store.value(_LAST.format("loaded"), [glossary.id, origin]) or ()
    ]


def last_echoed(store: Store, glossary: Object, origin: str) -> dict[str, list[GlossaryPair]]:
    """The folded terms for which an origin repeats the user's edits, each with what it had before."""
    terms = store.value(_LAST.format("echoed"), [glossary.id, origin]) or {}
    return {term: [GlossaryPair(sense_entry(data)) for data in entries] for term, entries in terms.items()}
