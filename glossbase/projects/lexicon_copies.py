"""A lexicon's reviewed terms at work elsewhere: in a glossary, or as a dictionary that follows later decisions."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict

from glossbase.errors import BadInput
from glossbase.formats.entries import STANDING
from glossbase.progress import note
from glossbase.projects import glossary_loads
from glossbase.projects.glossary_edits import glossary_to_edit
from glossbase.projects.glossary_pairs import last_loaded, pairs_of
from glossbase.projects.lexicons import TERMBASE_STATUSES, LexiconPair, LexiconTerm, as_entries, termbase_pairs
from glossbase.store import creation, objects, ownership
from glossbase.store.connection import Row, Store
from glossbase.store.dictionaries import Pair, rewrite_source, write_dictionary
from glossbase.store.objects import Object


def promote_lexicon(store: Store, name: str, glossary: str | None = None, *, overwrite: bool = False) -> list[Row]:
    """Put the accepted and the forbidden terms into a glossary of the lexicon's own project. Returns the changes.

    By default it is that project's first own glossary. Done again, it follows the decisions made since. A term that
    the glossary has otherwise is a conflict, and stays so unless `overwrite` is set.
    """
    with store.transaction():
        lexicon = objects.find(store, "lexicon", name)
        objects.check_not_foreign(store, lexicon)
        owner, langs, origin = objects.project_of(store, lexicon), lexicon.settings["langs"], f"lexicon {name}"
        with store.for_project(owner.name if owner else store.project):
            book = ownership.take_over(store, glossary_to_edit(store, glossary, *langs))
            glossary_loads.check_same_languages(book, langs)
            entries = as_entries(termbase_pairs(store, lexicon, 0))
            pairs = pairs_of(entry if langs[0] == book.settings["source"] else entry.reversed() for entry in entries)
            if not pairs and not last_loaded(store, book, origin):
                raise BadInput(f"{lexicon} has no accepted term yet", command="lexicon accept")
            report = glossary_loads.load_pairs(store, book, pairs, origin, origin, overwrite=overwrite)
    glossary_loads.tell(book, report)
    return list(map(asdict, report))


def save_as_dictionary(store: Store, name: str, dictionary: str, *, top: int = 1, replace: bool = False) -> Object:
    """Accepted and forbidden entries, and the `top` proposals of the other terms."""
    with store.transaction():
        lexicon = objects.find(store, "lexicon", name)
        if replace and objects.lookup(store, "glossary", dictionary):
            promote_lexicon(store, name, dictionary)
            note("That has become a glossary, which takes no proposals.", command="lexicon promote")
            return objects.find(store, "glossary", dictionary)
        (source, target), pairs = lexicon.settings["langs"], termbase_pairs(store, lexicon, top)
        if not pairs:
            raise BadInput(f"{lexicon} has no accepted entry; accept some, or take proposals too", "top")
        settings = {"source": source, "target": target, "lexicon": name, "top": top}
        with creation.creating(store, "dictionary", dictionary, settings, inputs=[lexicon], replace=replace) as pending:
            write_dictionary(pending, (source, target), _weighted(pairs))
    return objects.find(store, "dictionary", dictionary)


def follow_decision(store: Store, lexicon: Object, term: LexiconTerm) -> None:
    for saved in objects.dependents(store, lexicon):
        if saved.kind == "dictionary" and saved.settings.get("lexicon") == lexicon.name:
            objects.outdate(store, saved, f"{saved} has followed a decision")
            rewrite_source(
                store, saved, term.text, _weighted(termbase_pairs(store, lexicon, saved.settings["top"], term.key))
            )


def _weighted(pairs: Iterable[LexiconPair]) -> Iterator[Pair]:
    for pair in pairs:
        weight = max(pair.score or 0, 1e-6) if pair.status == "proposed" else 1.0
        standing = STANDING[TERMBASE_STATUSES[pair.status]]
        yield Pair(pair.source, pair.target, pair.pos, weight, weight, True, standing, standing)
