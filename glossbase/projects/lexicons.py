"""A lexicon's pairs with their decisions, and finding a term that a user has typed."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from itertools import groupby

from glossbase.formats.entries import Entry, Term
from glossbase.lang.morphology import lemmatize
from glossbase.lang.text import fold
from glossbase.store.connection import Store
from glossbase.store.objects import Object

# What goes into a termbase, and as what. A rejected guess and a dismissed term stay out.
TERMBASE_STATUSES = {"accepted": "preferred", "forbidden": "forbidden", "proposed": "unreviewed"}
STATUSES = ("accepted", "rejected", "forbidden", "dismissed", "proposed")


@dataclass(frozen=True)
class LexiconPair:
    """A row of the view lexicon_entry."""

    source_key: str
    source: str
    target: str
    status: str
    pos: str | None
    note: str | None
    rank: int | None
    score: float | None
    reason: str | None
    source_frequency: int | None


@dataclass(frozen=True)
class LexiconTerm:
    key: str
    text: str
    pos: str | None = None
    is_new: bool = False


def lexicon_pairs(store: Store, lexicon: Object, source_key: str | None = None) -> list[LexiconPair]:
    return store.records(
        LexiconPair,
        f"SELECT {', '.join(field.name for field in fields(LexiconPair))} FROM lexicon_entry WHERE lexicon = %(name)s"
        f" {'AND source_key = %(key)s' if source_key else ''}"
        ' ORDER BY source_key COLLATE "C", rank, target_key COLLATE "C"',
        {"name": lexicon.name, "key": source_key},
    )


def settled(pairs: Iterable[LexiconPair], top: int, *, with_noted: bool = False) -> Iterator[LexiconPair]:
    """Each term's decisions, and its first proposals if nothing is accepted. A dismissed term stands once."""
    for _, group in groupby(pairs, lambda pair: pair.source_key):
        own = sorted(group, key=lambda pair: STATUSES.index(pair.status))
        proposed = [pair for pair in own if pair.status == "proposed"]
        yield from own[:1] if own[0].status == "dismissed" else own[: len(own) - len(proposed)]
        wanted = 0 if own[0].status == "accepted" else top
        yield from (pair for place, pair in enumerate(proposed) if place < wanted or (with_noted and pair.note))


def termbase_pairs(store: Store, lexicon: Object, top: int, source_key: str | None = None) -> list[LexiconPair]:
    pairs = settled(lexicon_pairs(store, lexicon, source_key), top)
    return [pair for pair in pairs if pair.status in TERMBASE_STATUSES]


def as_entries(pairs: Iterable[LexiconPair]) -> Iterator[Entry]:
    for _, group in groupby(pairs, lambda pair: pair.source_key):
        own = list(group)
        targets = tuple(Term(pair.target, TERMBASE_STATUSES[pair.status], note=pair.note or "") for pair in own)
        yield Entry((Term(own[0].source),), targets, own[0].pos)


def find_term(store: Store, lexicon: Object, side: str, text: str, *, inflected: bool = True) -> LexiconTerm:
    """As the lexicon or a decision has it, perhaps `inflected` otherwise; or else as it is typed.

    An adjective is not taken for the lemma of another word: goods is not good.
    """
    lang, text = lexicon.settings["langs"][side == "target"], " ".join(text.split())
    lemmas = " ".join(fold(lemmatize(word, lang)) for word in text.split()) if inflected else None
    decided = "source, source_text" if side == "source" else "key, target"
    known = store.records(
        LexiconTerm,
        "SELECT key, text, pos FROM ("
        "    SELECT key, text, pos, id FROM lexicon_term WHERE lexicon_id = %(id)s AND side = %(side)s"
        f"   UNION ALL SELECT {decided}, pos, NULL FROM verdict WHERE lexicon_id = %(id)s) term"
        " WHERE %(key)s IN (key, fold(text)) OR key = %(lemmas)s AND coalesce(pos, '') NOT IN ('ADJ', 'ADV')"
        " ORDER BY fold(text) <> %(key)s, key <> %(key)s, id LIMIT 1",
        {"id": lexicon.id, "side": side, "key": fold(text), "lemmas": lemmas},
    )
    if known and side == "source" and not inflected and fold(known[0].text) != fold(text):
        return LexiconTerm(fold(text) + " ", text, is_new=True)  # another term has its key
    return known[0] if known else LexiconTerm(fold(text), text, is_new=True)
