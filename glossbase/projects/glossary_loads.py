"""Beginning a glossary, and loading a newer version into it without losing what the user has edited."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from glossbase.errors import BadInput
from glossbase.lang.codes import language_pair
from glossbase.lang.text import fold
from glossbase.progress import note
from glossbase.projects.glossary_pairs import (
    GlossaryPair,
    Identity,
    last_echoed,
    last_loaded,
    pairs_of,
    read_pairs,
    write_change,
)
from glossbase.store import creation, listing, objects
from glossbase.store.connection import Store
from glossbase.store.dictionaries import write_stop_words
from glossbase.store.dictionary_senses import stored_entries
from glossbase.store.objects import Object

Version = dict[Identity, GlossaryPair]  # of one term


@dataclass(frozen=True)
class Difference:
    change: str  # added, changed, removed, conflict or kept
    source: str
    target: str
    status: str | None
    was: str | None = None
    proposed: str | None = None  # of the last two: what the newer version has, where the glossary keeps `target`


def begin_glossary(store: Store, name: str, tags: tuple[str, str], **about: str) -> Object:
    source, target = language_pair(*tags)
    with creation.creating(
        store, "glossary", name, {"source": source, "target": target, "tags": tags, **about}
    ) as pending:
        write_stop_words(store, pending.id, (source, target))
    return objects.find(store, "glossary", name)


def convert_dictionary(store: Store, dictionary: Object) -> Object:
    """A glossary in its place, with its name, its entries, its project and its users."""
    objects.check_unowned(store, dictionary)
    objects.check_not_foreign(store, dictionary)
    objects.claim(store, "dictionary", dictionary.name)
    project = objects.current_project(store)
    if others := listing.other_users(store, dictionary.id, project.id if project else dictionary.project_id):
        raise BadInput(
            f"{dictionary} is used by {', '.join(others)}, and cannot become a glossary; load its file as one",
            command="ingest glossary",
        )
    pairs, about = pairs_of(stored_entries(store, dictionary)), dictionary.settings
    origin = f"lexicon {about['lexicon']}" if "lexicon" in about else "file"
    settings = {"tags": [about["source"], about["target"]]} | {
        k: v for k, v in about.items() if k not in ("lexicon", "top")
    }
    glossary = creation.change_kind(store, dictionary, "glossary", settings)
    write_stop_words(store, glossary.id, glossary.langs)
    write_change(store, glossary, "convert", "from a dictionary", [], pairs, origin=origin, loaded=pairs)
    for project_id in store.column("SELECT project_id FROM listing WHERE object_id = %s", [glossary.id]):
        listing.add(store, project_id, "glossary", glossary.id)
    store.execute("DELETE FROM listing WHERE object_id = %s AND role = 'dictionary'", [glossary.id])
    note(f"Dictionary {glossary.name!r} is now a glossary, which can be edited.")
    return objects.find(store, "glossary", glossary.name)


def load_pairs(
    store: Store, glossary: Object, pairs: Sequence[GlossaryPair], origin: str, about: str, *, overwrite: bool = False
) -> list[Difference]:
    """Apply what has changed since the last load from this origin.

    A term that has been changed otherwise in the glossary stays as it is, unless `overwrite` is set. It is named as a
    conflict by this load and by later ones, until the two agree. An edit that the origin has only echoed, as an export
    does, is still the user's: when the origin goes back on it, it is kept.
    """
    lasts, news = _by_term(last_loaded(store, glossary, origin)), _by_term(pairs)
    changed = [term for term in news | lasts if news.get(term) != lasts.get(term)]
    currents, echoed = _by_term(read_pairs(store, glossary)) if changed else {}, last_echoed(store, glossary, origin)
    # A new synonym joins the concept that its neighbours in the file have.
    concepts = {
        pair.concept: known.concept
        for pair in pairs
        if (known := currents.get(fold(pair.source.text), {}).get(pair.identity))
    }
    removed, added, report = list[GlossaryPair](), list[GlossaryPair](), list[Difference]()
    for term in changed:
        current = currents.get(term, {})
        base, new = (_as_typed(versions.get(term, {}), current) for versions in (lasts, news))
        if term in echoed:
            base = {key: pair for key, pair in base.items() if key not in current}
            base |= {pair.identity: pair for pair in echoed[term]}
        merged = _merge(base, new, current)
        if merged is None and not overwrite:
            report.append(_disagreement("conflict", current, new, base))
            news[term] = lasts.get(term, {})
            continue
        merged = new if merged is None else merged
        going, coming = _only_in(current, merged), _only_in(merged, current)
        if echoed.pop(term, None) is not None and merged == current and _spelt(current) != _spelt(new):
            report.append(_disagreement("kept", current, new, lasts.get(term, {})))
        applied = {pair.identity for pair in (*going, *coming)}
        if (own := {key: pair for key in base | new if (pair := (new if key in applied else base).get(key))}) != new:
            echoed[term] = list(own.values())
        report += differences(going, coming)
        removed += going
        added += (
            replace(pair, concept=concepts[pair.concept]) if pair.concept in concepts else pair for pair in coming
        )
    if any(news.get(term, {}) != lasts.get(term, {}) for term in changed):
        loaded = (pair for version in news.values() for pair in version.values())
        write_change(store, glossary, "load", about, removed, added, origin=origin, loaded=loaded, echoed=echoed)
    return report


def _by_term(pairs: Iterable[GlossaryPair]) -> dict[str, Version]:
    terms: defaultdict[str, Version] = defaultdict(dict)
    for pair in pairs:
        terms[fold(pair.source.text)][pair.identity] = pair
    return dict(terms)


def _as_typed(new: Version, current: Version) -> Version:
    """A pair that the user has typed without its part of speech is not another pair."""
    typed = {identity[:2] for identity, pair in current.items() if pair.by_hand and not identity[2]}
    pairs = (
        replace(pair, entry=pair.entry._replace(pos=None)) if key[:2] in typed and key not in current else pair
        for key, pair in new.items()
    )
    return {pair.identity: pair for pair in pairs}


def _only_in(version: Version, other: Version) -> list[GlossaryPair]:
    return [pair for identity, pair in version.items() if other.get(identity) != pair]


def _merge(base: Version, new: Version, current: Version) -> Version | None:
    """A term's pairs with the changes of both sides; None if those contradict each other."""
    if current == base:
        return new
    merged = dict(current)
    theirs, mine = _only_in(new, base), _only_in(current, base)
    for identity in base | new:
        before, after, now = base.get(identity), new.get(identity), current.get(identity)
        if before == after or (now and after and not before and now.is_forbidden == after.is_forbidden):
            continue  # unchanged; or both have added it
        if now not in (before, after):
            return None
        if after:
            merged[identity] = after
        else:
            merged.pop(identity, None)
    struck_out = {fold(key[1]) for key in base} - {fold(key[1]) for key in current}
    if any(fold(pair.target.text) in struck_out for pair in theirs):
        return None
    rulings = [{fold(pair.target.text): pair.is_forbidden for pair in side} for side in (theirs, mine)]
    if any(rulings[1].get(target, forbidden) != forbidden for target, forbidden in rulings[0].items()):
        return None
    allowed = [{target for target, forbidden in side.items() if not forbidden} for side in rulings]
    return None if all(allowed) and allowed[0].isdisjoint(allowed[1]) else merged


def _spelt(version: Version) -> str:
    targets = (pair.target for pair in version.values())
    return "; ".join(target.text + f" ({target.status})" * bool(target.status) for target in targets) or "(removed)"


def _disagreement(change: str, current: Version, new: Version, earlier: Version) -> Difference:
    term = next(iter((new or earlier or current).values())).source.text
    return Difference(change, term, _spelt(current), None, proposed=_spelt(new))


def differences(removed: Sequence[GlossaryPair], added: Sequence[GlossaryPair]) -> Iterator[Difference]:
    """A pair that takes the place of its like, or of its term's one other translation, has changed."""
    befores, afters = _by_term(removed), _by_term(added)
    for term in afters | befores:
        before, after = befores.get(term, {}), afters.get(term, {})
        going = [pair for identity, pair in before.items() if identity not in after]
        is_swap = len(going) == 1 == len(after.keys() - before.keys())
        for identity, pair in after.items():
            old = before.get(identity) or (going.pop() if is_swap else None)
            was = _what_differs(old, pair) if old else None
            yield Difference("changed" if old else "added", *identity[:2], pair.target.status or None, was)
        yield from (Difference("removed", *pair.identity[:2], pair.target.status or None) for pair in going)


def _what_differs(old: GlossaryPair, new: GlossaryPair) -> str:
    source = old.source if old.target.status == new.target.status else old.source._replace(status=new.source.status)
    records = (source, new.source), (old.target, new.target), (old.entry, new.entry)
    values = (
        str(before) if name == "text" else f"{name}: {before or 'none'}"
        for one, other in records
        for name, before, after in zip(one._fields, one, other, strict=True)
        if before != after and name not in ("sources", "targets")
    )
    return ", ".join(dict.fromkeys(values))


def tell(glossary: Object, report: Sequence[Difference]) -> None:
    counts = Counter(difference.change for difference in report)
    conflicts = counts.pop("conflict", 0)
    note(f"Glossary {glossary.name!r}: {', '.join(f'{n:,} {what}' for what, n in counts.items()) or 'no change'}.")
    if conflicts:
        note(
            f"Terms that conflict: {conflicts:,}. They stay as the glossary has them, unless you overwrite them.",
            "overwrite",
        )


def check_same_languages(glossary: Object, langs: Iterable[str]) -> None:
    if glossary.langs != set(langs):
        raise BadInput(f"{glossary} is for {'-'.join(sorted(glossary.langs))}, not {'-'.join(langs)}")
