"""Reading, scoring, reviewing and exporting senses and lexicons."""

import csv
from collections.abc import Sequence
from itertools import groupby
from typing import IO

from glossbase.errors import GlossbaseError, choose
from glossbase.files import spreadsheet_safe, text_output
from glossbase.ingest.readers.dictionaries import read_pairs
from glossbase.ingest.sources import PathLike
from glossbase.language import fold, lemmatize
from glossbase.store import objects
from glossbase.store.connection import Row, Store
from glossbase.store.dictionaries import Pair, write_dictionary
from glossbase.store.objects import Object

_ENTRY = "source, target, rank, score, status, source_frequency, target_frequency"
_ORDER = 'ORDER BY source_key COLLATE "C", rank, target_key COLLATE "C"'
_TBX_STATUS = {
    "accepted": "preferredTerm-admn-sts",
    "proposed": "admittedTerm-admn-sts",
    "rejected": "deprecatedTerm-admn-sts",
}


def show_senses(store: Store, name: str, word: str) -> list[Row]:
    senses = objects.find(store, "senses", name)
    query = (
        "SELECT word, pos, number AS sense, translations, count, features FROM sense"
        " WHERE senses = %s AND word = %s ORDER BY pos, number"
    )
    rows = store.rows(query, [name, fold(word)]) or store.rows(
        query, [name, fold(lemmatize(word, senses.settings["source"]))]
    )
    if not rows:
        raise GlossbaseError(f"{senses} has no entry for {word!r}: no translation of it passed the filters")
    return rows


def _term(store: Store, lexicon: Object, side: str, text: str) -> tuple[str, str]:
    """A term's key and spelling: those of the lexicon if it has the term, in any inflection, else as typed."""
    lang, text = lexicon.settings["langs"][side == "target"], " ".join(text.split())
    keys = [fold(text), " ".join(fold(lemmatize(word, lang)) for word in text.split())]
    rows = store.rows(
        "SELECT key, text FROM lexicon_term WHERE lexicon_id = %s AND side = %s AND (key = ANY (%s) OR fold(text) = %s)"
        " ORDER BY key <> %s, fold(text) <> %s, id LIMIT 1",
        [lexicon.id, side, keys, keys[0], keys[0], keys[0]],
    )
    return (rows[0]["key"], rows[0]["text"]) if rows else (keys[0], text)


def show_lexicon(store: Store, name: str, word: str | None = None, *, top: int | None = None) -> list[Row]:
    """Every entry; or one term's, with the shared context words and an example from each corpus."""
    with store.transaction():
        lexicon = objects.find(store, "lexicon", name)
        where = "lexicon = %(name)s AND (rank <= coalesce(%(top)s::int, rank) OR status <> 'proposed')"
        if word is None:
            return store.rows(f"SELECT {_ENTRY} FROM lexicon_entry WHERE {where} {_ORDER}", {"name": name, "top": top})
        source, target = (objects.find(store, "corpus", lexicon.settings[side]).id for side in ("source", "target"))
        rows = store.rows(
            f"SELECT {_ENTRY}, shared_contexts(%(id)s, source_id, target_id) AS shared_contexts,"
            " (SELECT term_example(%(source)s, %(key)s)) AS source_example, term_example(%(target)s,"
            " target_key) AS target_example"
            f" FROM lexicon_entry WHERE {where} AND source_key = %(key)s {_ORDER}",
            {
                "name": name,
                "top": top or 10,
                "id": lexicon.id,
                "source": source,
                "target": target,
                "key": _term(store, lexicon, "source", word)[0],
            },
        )
    if not rows:
        raise GlossbaseError(
            f"{lexicon} has no entry for {word!r}; its terms are nouns seen {lexicon.settings['min_count']} times"
        )
    return rows


def _gold(store: Store, name: str, gold_file: PathLike, encoding: str) -> dict[str, object]:
    pairs = read_pairs(gold_file, tuple(objects.find(store, "lexicon", name).settings["langs"]), encoding)
    return {"lexicon": name, "sources": [source for source, _ in pairs], "targets": [target for _, target in pairs]}


def score_lexicon(store: Store, name: str, gold_file: PathLike, *, encoding: str = "utf-8") -> Row:
    return {"lexicon": name} | store.call("lexicon_score", **_gold(store, name, gold_file, encoding))[0]


def ranks(store: Store, name: str, gold_file: PathLike, *, encoding: str = "utf-8") -> list[Row]:
    return store.call("lexicon_ranks", **_gold(store, name, gold_file, encoding))


def compare_lexicons(
    store: Store,
    first: str,
    second: str,
    gold_file: PathLike,
    *,
    rounds: int = 1000,
    seed: int = 0,
    encoding: str = "utf-8",
) -> Row:
    """The difference in MRR, and its p-value by approximate randomisation."""
    from glossbase.query.significance import randomisation

    a, b = (
        [1 / row["rank"] if row["rank"] else 0 for row in ranks(store, name, gold_file, encoding=encoding)]
        for name in (first, second)
    )
    differences = [y - x for x, y in zip(a, b, strict=True)]
    means = {"first": sum(a) / len(a), "second": sum(b) / len(b), "difference": sum(differences) / len(a)}
    return means | {"p": randomisation(differences, rounds, seed)}


def review(store: Store, name: str, source: str, targets: Sequence[str], status: str) -> None:
    """Accept or reject translations, whether or not they were proposed; `proposed` takes a decision back."""
    choose("status", status, _TBX_STATUS)
    if not all(0 < len(text.strip()) <= 200 for text in (source, *targets)):
        raise GlossbaseError("a term has 1 to 200 characters")
    with store.transaction():
        lexicon = objects.find(store, "lexicon", name)
        source_key, source_text = _term(store, lexicon, "source", source)
        for key, text in (_term(store, lexicon, "target", target) for target in targets):
            if status == "proposed":
                store.execute(
                    "DELETE FROM verdict WHERE (lexicon_id, source, key) = (%s, %s, %s)", [lexicon.id, source_key, key]
                )
                continue
            store.execute(
                "INSERT INTO verdict (lexicon_id, source, key, source_text, target, status) VALUES (%s, %s,"
                " %s, %s, %s, %s)"
                " ON CONFLICT (lexicon_id, source, key) DO UPDATE SET status = excluded.status",
                [lexicon.id, source_key, key, source_text, text, status],
            )


def export_lexicon(
    store: Store, name: str, file: PathLike, *, file_format: str | None = None, top: int = 1, replace: bool = False
) -> None:
    """Write every decision, and the `top` proposals of each term, as TSV or TBX."""
    guessed = "tbx" if ".tbx" in str(file).lower() else "tsv"
    write = choose("format", file_format or guessed, {"tsv": _write_tsv, "tbx": _write_tbx})
    langs, rows = (objects.find(store, "lexicon", name).settings["langs"], _reviewed(show_lexicon(store, name), top))
    with text_output(file, replace=replace) as out:
        write(out, langs, rows)


def _reviewed(rows: list[Row], top: int) -> list[Row]:
    """Decisions, and the first proposals of the terms that have no accepted translation."""
    kept = []
    for _, group in groupby(rows, lambda row: row["source"]):
        entries = list(group)
        decided = sorted((row for row in entries if row["status"] != "proposed"), key=lambda row: row["status"])
        settled = any(row["status"] == "accepted" for row in decided)
        kept += decided + [row for row in entries if row["status"] == "proposed"][: 0 if settled else top]
    return kept


def _write_tsv(out: IO[str], langs: Sequence[str], rows: list[Row]) -> None:
    writer = csv.writer(out, delimiter="\t", lineterminator="\n")
    writer.writerow([*langs, "status", "rank", "score"])
    writer.writerows(
        [spreadsheet_safe(row["source"]), spreadsheet_safe(row["target"]), row["status"], row["rank"], row["score"]]
        for row in rows
    )


def _write_tbx(out: IO[str], langs: Sequence[str], rows: list[Row]) -> None:
    """TBX-Basic in the 2008 form, which translation tools read most widely."""
    from lxml import etree
    from lxml.builder import E

    def lang(code: str) -> dict[str, str]:
        return {"{http://www.w3.org/XML/1998/namespace}lang": code}

    def term(text: str, status: str | None = None) -> object:
        notes = [E.termNote(_TBX_STATUS[status], type="administrativeStatus"), E.note(status)] if status else []
        printable = "".join(letter for letter in text if letter >= " " and letter not in "\ufffe\uffff")
        return E.tig(E.term(printable), E.termNote("noun", type="partOfSpeech"), *notes)

    concepts = [
        E.termEntry(
            E.langSet(term(source), lang(langs[0])),
            E.langSet(*(term(row["target"], row["status"]) for row in group), lang(langs[1])),
            id=f"c{number}",
        )
        for number, (source, group) in enumerate(groupby(rows, lambda row: row["source"]), 1)
    ]
    header = E.martifHeader(E.fileDesc(E.sourceDesc(E.p("Extracted by Glossbase"))))
    root = E.martif(header, E.text(E.body(*concepts)), lang(langs[0]), type="TBX-Basic")
    out.write('<?xml version="1.0" encoding="UTF-8"?>\n' + etree.tostring(root, encoding="unicode", pretty_print=True))


def save_as_dictionary(store: Store, name: str, dictionary: str, *, top: int = 1, replace: bool = False) -> Object:
    """Accepted entries, and the `top` proposals of the other terms; rejected ones never."""
    from glossbase.ingest.taggers import stop_words

    with store.transaction():
        lexicon = objects.find(store, "lexicon", name)
        source, target = lexicon.settings["langs"]
        rows = [row for row in _reviewed(show_lexicon(store, name), top) if row["status"] != "rejected"]
        if not rows:
            raise GlossbaseError(f"{lexicon} has no accepted entry; accept some, or raise --top")
        weights = [1.0 if row["status"] == "accepted" else max(row["score"], 1e-6) for row in rows]
        pairs = [
            Pair(row["source"], row["target"], "NOUN", weight, weight)
            for row, weight in zip(rows, weights, strict=True)
        ]
        settings = {"source": source, "target": target, "lexicon": name, "top": top}
        with objects.creating(store, "dictionary", dictionary, settings, inputs=[lexicon], replace=replace) as draft:
            write_dictionary(draft, (source, target), pairs, {lang: stop_words(lang) for lang in (source, target)})
    return objects.find(store, "dictionary", dictionary)
