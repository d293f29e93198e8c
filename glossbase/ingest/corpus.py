"""Loading a corpus, and appending to one."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from glossbase.errors import BadInput
from glossbase.formats.corpora import read_files
from glossbase.formats.sources import PathLike, Source, sources
from glossbase.ingest.repeats import keep_first, possible_twins
from glossbase.ingest.spool import Spool
from glossbase.ingest.tagging import Tagging, analysed
from glossbase.ingest.vocabulary import LEMMA_COLUMNS, WORD_COLUMNS, Vocabulary, known_words
from glossbase.ingest.writing import write_corpus, write_sentences
from glossbase.lang.codes import language_code, language_tag
from glossbase.progress import note, progress
from glossbase.store import bulk, creation, objects, ownership
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.workers import Workers


def ingest_corpus(
    store: Store,
    name: str,
    files: Iterable[PathLike] | PathLike,
    *,
    lang: str,
    input_format: str | None = None,
    columns: str | None = None,
    encoding: str = "utf-8",
    tagger: str = "fast",
    spacy_model: str | None = None,
    drop_repeats: bool = False,
    seed: int = 0,
    processes: int | None = None,
    scheduler: str | None = None,
    replace: bool = False,
) -> Object:
    """Store files, folders, archives or standard input (`-`) as a new corpus."""
    inputs = sources(files, encoding, folders=True, lang=language_tag(lang), columns=columns)
    tagging = Tagging.chosen(lang, tagger, spacy_model, seed)
    settings: dict[str, Any] = asdict(tagging) | {
        "files": [],
        "input_format": input_format,
        "columns": columns,
        "drop_repeats": drop_repeats,
        "word_breaks": True,
    }
    with (
        creation.creating(store, "corpus", name, settings, replace=replace) as pending,
        Workers(processes, scheduler) as workers,
        closing(Spool(tagging.lang)) as spool,
    ):
        _read(spool, inputs, input_format, pending.settings["files"], workers)
        if drop_repeats:
            pending.summary["repeats_dropped"] = keep_first(spool, np.zeros(0, np.uint64))
        write_corpus(pending, spool, tagging, workers)
    return objects.find(store, "corpus", name)


def append_corpus(
    store: Store,
    name: str,
    files: Iterable[PathLike] | PathLike,
    *,
    lang: str | None = None,
    input_format: str | None = None,
    columns: str | None = None,
    encoding: str = "utf-8",
    drop_repeats: bool = False,
    processes: int | None = None,
    scheduler: str | None = None,
) -> Object:
    """Add files to a corpus, tagged as its first ones were. What was made from the corpus goes out of date."""
    with store.transaction():
        objects.claim(store, "corpus", name)
        corpus = objects.find(store, "corpus", name)
        objects.check_unowned(store, corpus)
        tagging = Tagging.of(corpus)
        if lang and language_code(lang) != tagging.lang:
            raise BadInput(f"{corpus} is in '{tagging.lang}', not '{lang}'")
        inputs = sources(files, encoding, folders=True, lang=language_tag(lang or tagging.lang), columns=columns)
        ownership.take_over(store, corpus)
        with (
            Workers(processes, scheduler) as workers,
            closing(Spool(tagging.lang, by_character=not corpus.has_words)) as spool,
        ):
            _read(spool, inputs, input_format, corpus.settings["files"], workers)
            repeats = {}
            if drop_repeats or corpus.settings.get("drop_repeats"):
                twins = possible_twins(store, corpus, spool, known_words(store, corpus.id, spool))
                repeats["repeats_dropped"] = keep_first(spool, twins)
                if not spool.counts().any():
                    note("The corpus has all these sentences already.")
                    return corpus
            extend_corpus(store, corpus, spool, workers, after=store.value(f"SELECT max(id) FROM sentence_{corpus.id}"))
        objects.outdate(store, corpus, f"{corpus} has grown")
        objects.update(store, corpus, **repeats)
    return objects.find(store, "corpus", name)


def extend_corpus(store: Store, corpus: Object, spool: Spool, workers: Workers, *, after: int) -> None:
    """Add a spool's sentences, numbered on from `after`. The caller outdates what was made from the corpus."""
    tagging, settings = Tagging.of(corpus), corpus.settings
    with analysed(spool, tagging, workers, known_words(store, corpus.id, spool)) as text:
        vocabulary = Vocabulary()
        vocabulary.recall(store, corpus, text.words)
        vocabulary.add(text.words, text.spool.counts(len(text.words)))
        described = vocabulary.described()
        settings["attributes"] = sorted({*settings["attributes"], *described["attributes"]})
        settings["classes"] = described["classes"]
        settings["tags"] = "file" if text.origin == "file" else settings["tags"]
        _merge(store, f"word_{corpus.id}", WORD_COLUMNS, vocabulary.word_rows())
        _merge(store, f"lemma_{corpus.id}", LEMMA_COLUMNS, vocabulary.lemma_rows(tagging.lang))
        tables = {table: f"{table}_{corpus.id}" for table in ("sentence", "document")}
        last_document = store.value(f"SELECT max(id) FROM document_{corpus.id}")
        added = write_sentences(store, tables, text.spool, vocabulary, after, last_document)
    if added["tokens"] > corpus.summary["tokens"] / 10:
        store.execute(f"ANALYZE {', '.join(tables.values())}, word_{corpus.id}, lemma_{corpus.id}")
    objects.update(store, corpus, **added)


def remove_sentence(store: Store, corpus: Object, number: int) -> int | None:
    """With its words' counts, and the words that no other sentence has. Returns its document."""
    query = f"DELETE FROM sentence_{corpus.id} WHERE id = %s RETURNING document_id, words, lemmas"
    for sentence in store.rows(query, [number]):
        for table in ("word", "lemma"):
            store.execute(
                f"MERGE INTO {table}_{corpus.id} t"
                " USING (SELECT id, count(*) AS n FROM unnest(%s::int[]) id GROUP BY id) gone ON t.id = gone.id"
                " WHEN MATCHED AND t.count <= n THEN DELETE WHEN MATCHED THEN UPDATE SET count = t.count - n",
                [sentence[f"{table}s"]],
            )
        objects.update(store, corpus, sentences=-1, tokens=-len(sentence["words"]))
        return int(sentence["document_id"])
    return None


def _read(spool: Spool, inputs: list[Source], input_format: str | None, names: list[str], workers: Workers) -> None:
    with progress("Reading", sum(source.size for source in inputs) or None) as advance:
        spool.fill(read_files([replace(source, advance=advance) for source in inputs], input_format, names), workers)
    if not spool.types:
        raise BadInput(f"{', '.join(map(str, inputs[:3]))}: no text found")


def _merge(store: Store, table: str, columns: Mapping[str, str], rows: Iterable[tuple[Any, ...]]) -> None:
    store.execute(f"CREATE TEMP TABLE addition (LIKE {table} INCLUDING DEFAULTS)")
    bulk.copy(store, "addition", columns, rows)
    updates = ", ".join(f"{name} = excluded.{name}" for name in columns)
    store.execute(
        f"INSERT INTO {table} AS old SELECT * FROM addition ON CONFLICT (id, corpus_id)"
        f" DO UPDATE SET {updates} WHERE old.count <> excluded.count; DROP TABLE addition"
    )
