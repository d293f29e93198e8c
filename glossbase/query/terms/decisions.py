"""Reviewing a lexicon, and saving it as a dictionary that follows later decisions."""

from collections.abc import Iterator, Sequence

from glossbase.errors import BadInput, Busy, choose
from glossbase.formats.entries import STANDING, Entry, Term
from glossbase.ingest.dictionary import write_entries
from glossbase.progress import notes
from glossbase.projects.resolver import remembered, use
from glossbase.query.terms.lexicon_entries import LEXICON_STATUSES, find_term, settled, show_lexicon, term_entries
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.dictionaries import Pair, rewrite_source, write_dictionary
from glossbase.store.dictionary_senses import stored_entries
from glossbase.store.objects import Object

_GLOSSARY_PAIRS = 50_000  # adding a pair writes the glossary anew


def review(
    store: Store,
    name: str,
    source: str,
    targets: Sequence[str],
    status: str,
    *,
    note: str | None = None,
    expected: str | None = None,
    respell: bool = False,
) -> None:
    """Accept or reject translations, whether or not they were proposed; `proposed` takes a decision back.

    A `note` replaces the pair's. If the pair's status is not the `expected` one, `Busy` is raised.
    """
    choose("status", status, LEXICON_STATUSES)
    if not all(0 < len(text.strip()) <= 200 for text in (source, *targets)) or len(note or "") > 5000:
        raise BadInput("a term has 1 to 200 characters, and a note up to 5,000")
    with store.transaction():
        lexicon = objects.find(store, "lexicon", name)
        store.execute("SELECT pg_advisory_xact_lock(hashtext('review'), %s)", [lexicon.id])
        source_key, source_text = find_term(store, lexicon, "source", source)
        for target in targets:
            key, text = find_term(store, lexicon, "target", target)
            query = "DELETE FROM verdict WHERE (lexicon_id, source, key) = (%s, %s, %s) RETURNING *"
            [old] = store.rows(query, [lexicon.id, source_key, key]) or [{"status": "proposed", "note": None}]
            if expected and old["status"] not in (expected, status):
                raise Busy(
                    f"{source_text} → {text} was {old['status'].replace('proposed', 'reset')} elsewhere meanwhile"
                )
            kept, text = old["note"] if note is None else note or None, target if respell else old.get("target", text)
            if status != "proposed" or kept:
                store.execute(
                    "INSERT INTO verdict (lexicon_id, source, key, source_text, target, status, note)"
                    " VALUES (%s, %s, %s, %s, %s, %s, %s)",
                    [lexicon.id, source_key, key, source_text, text, status, kept],
                )
        _update_saved(store, lexicon, source_key, source_text)


def _update_saved(store: Store, lexicon: Object, key: str, text: str) -> None:
    for saved in objects.dependents(store, lexicon):
        if saved.kind == "dictionary" and saved.settings.get("lexicon") == lexicon.name:
            objects.outdate(store, saved, f"{saved} has followed a decision")
            rows = settled(term_entries(store, lexicon, key), saved.settings["top"])
            rewrite_source(store, saved, text, _pairs(rows))


def _pairs(rows: list[Row]) -> Iterator[Pair]:
    for row in rows:
        weight = max(row["score"] or 0, 1e-6) if row["status"] == "proposed" else 1.0
        standing = STANDING[LEXICON_STATUSES[row["status"]]]
        yield Pair(row["source"], row["target"], "NOUN", weight, weight, True, standing, standing)


def save_as_dictionary(store: Store, name: str, dictionary: str, *, top: int = 1, replace: bool = False) -> Object:
    """Accepted entries, and the `top` proposals of the other terms. It forbids the rejected ones."""
    with store.transaction():
        lexicon = objects.find(store, "lexicon", name)
        source, target = lexicon.settings["langs"]
        rows = settled(show_lexicon(store, name), top)
        if all(row["status"] == "rejected" for row in rows):
            raise BadInput(f"{lexicon} has no accepted entry; accept some, or raise --top")
        settings = {"source": source, "target": target, "lexicon": name, "top": top}
        with objects.creating(store, "dictionary", dictionary, settings, inputs=[lexicon], replace=replace) as draft:
            write_dictionary(draft, (source, target), _pairs(rows))
    return objects.find(store, "dictionary", dictionary)


def add_to_glossary(store: Store, glossary: str, langs: tuple[str, str], source: str, target: str) -> None:
    """Make a pair a glossary's preferred one. A glossary that is missing is begun, and joins those of `use`."""
    if not all(0 < len(text.strip()) <= 200 for text in (source, target)):
        raise BadInput("a term has 1 to 200 characters")
    entry = Entry((Term(source.strip()),), (Term(target.strip(), "preferred"),))
    with store.transaction():
        objects.claim(store, "dictionary", glossary, wait=True)
        old = objects.lookup(store, "dictionary", glossary)
        settings = old.settings if old else {"source": langs[0], "target": langs[1]}
        if old and (old.langs != set(langs) or old.summary["pairs"] > _GLOSSARY_PAIRS):
            raise BadInput(f"{old} is no glossary for {'-'.join(langs)} of up to {_GLOSSARY_PAIRS:,} pairs")
        if settings["source"] != langs[0]:
            entry = entry.reversed()
        if old and "lexicon" in settings:
            review(store, settings["lexicon"], entry.sources[0].text, [entry.targets[0].text], "accepted")
            return
        entries = list(stored_entries(store, old)) if old else []
        with objects.creating(store, "dictionary", glossary, settings, replace=True) as draft, notes(silent=True):
            write_entries(draft, (settings["source"], settings["target"]), entries + [entry] * (entry not in entries))
        if not old:
            use(store, glossaries=[*(g.name for g in remembered(store, "glossary") if g.langs == set(langs)), glossary])
