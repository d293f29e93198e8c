"""Loading a corpus, and appending to one."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import numpy as np
from psycopg.types.json import Jsonb

from glossbase.errors import BadInput, choose
from glossbase.formats.corpora import read_corpus
from glossbase.formats.records import CorpusRecord, Document
from glossbase.formats.sources import PathLike, Source, sources
from glossbase.ingest.spool import Chunk, Spool
from glossbase.ingest.vocabulary import LEMMA_COLUMNS, WORD_COLUMNS, Vocabulary, analyse_types, known_words
from glossbase.lang import taggers
from glossbase.lang.codes import language_code
from glossbase.lang.tags import Word
from glossbase.progress import note, progress
from glossbase.store import bulk, objects, tokens, wire
from glossbase.store.connection import Store
from glossbase.store.objects import Draft, Object
from glossbase.store.wire import Array
from glossbase.workers import Workers

_PROBES = 2000  # beyond so many words, reading the whole corpus is quicker than its index
_SENTENCE_COLUMNS = {
    "id": "int8",
    "document_id": "int8",
    **dict.fromkeys(("words", "lemmas", "glued"), "bytea"),
    "metadata": "jsonb",
}


@dataclass(frozen=True)
class Tagging:
    """How untagged text gets its lemmas and parts of speech."""

    lang: str
    tagger: str
    spacy_model: str | None
    seed: int

    @classmethod
    def chosen(cls, lang: str, tagger: str, spacy_model: str | None, seed: int) -> "Tagging":
        lang = language_code(lang)
        model = taggers.model_for(lang, spacy_model)
        if choose("tagger", tagger, {"fast": False, "spacy": True}) and not model:
            raise BadInput(f"--tagger spacy needs a model for '{lang}': install one and name it with --spacy-model")
        if model and spacy_model and (found := taggers.load_model(model).lang) not in (lang, "xx"):
            raise BadInput(f"the spaCy model {model!r} is for '{found}', not '{lang}'")
        return cls(lang, tagger, model, seed)

    @classmethod
    def of(cls, corpus: Object) -> "Tagging":
        return cls(*(corpus.settings[field.name] for field in fields(cls)))

    def spool(self) -> "closing[Spool]":
        return closing(Spool(self.lang, self.spacy_model if self.tagger == "spacy" else None))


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
    """Store files, folders or standard input (`-`) as a new corpus."""
    inputs = sources(files, encoding, folders=True)
    tagging = Tagging.chosen(lang, tagger, spacy_model, seed)
    settings = asdict(tagging) | {
        "files": [source.name for source in inputs],
        "input_format": input_format,
        "columns": columns,
        "drop_repeats": drop_repeats,
    }
    with (
        objects.creating(store, "corpus", name, settings, replace=replace) as draft,
        Workers(processes, scheduler) as workers,
        tagging.spool() as spool,
    ):
        _read(spool, inputs, input_format, columns, workers)
        if drop_repeats:
            draft.summary["repeats_dropped"] = _drop_repeats(spool, np.zeros(0, np.uint64))
        write_corpus(draft, spool, tagging, workers)
    return objects.find(store, "corpus", name)


def write_corpus(draft: Draft, spool: Spool, tagging: Tagging, workers: Workers) -> None:
    vocabulary = Vocabulary()
    vocabulary.add(analyse_types(spool, tagging.spacy_model, workers, tagging.seed), spool.counts())
    draft.copy("word", WORD_COLUMNS, vocabulary.word_rows())
    draft.copy("lemma", LEMMA_COLUMNS, vocabulary.lemma_rows(tagging.lang))
    tables = {table: draft.partition(table) for table in ("sentence", "document")}
    draft.summary |= _write_sentences(draft.store, tables, spool, vocabulary, 0, 0)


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
    inputs = sources(files, encoding, folders=True)
    with store.transaction():
        objects.claim(store, "corpus", name)
        corpus = objects.find(store, "corpus", name)
        objects.check_unowned(store, corpus)
        tagging = Tagging.of(corpus)
        if lang and language_code(lang) != tagging.lang:
            raise BadInput(f"{corpus} is in '{tagging.lang}', not '{lang}'")
        with Workers(processes, scheduler) as workers, tagging.spool() as spool:
            _read(spool, inputs, input_format, columns, workers)
            known, added = known_words(store, corpus.id, spool), {}
            if drop_repeats or corpus.settings.get("drop_repeats"):
                added["repeats_dropped"] = _drop_repeats(spool, _possible_twins(store, corpus, spool, known))
                if not spool.counts().any():
                    note("The corpus has all these sentences already.")
                    return corpus
            words = analyse_types(spool, tagging.spacy_model, workers, tagging.seed, list(known))
            vocabulary = Vocabulary()
            vocabulary.recall(store, corpus.id, words)
            vocabulary.add(words, spool.counts())
            _merge(store, f"word_{corpus.id}", WORD_COLUMNS, vocabulary.word_rows())
            _merge(store, f"lemma_{corpus.id}", LEMMA_COLUMNS, vocabulary.lemma_rows(tagging.lang))
            tables = {table: f"{table}_{corpus.id}" for table in ("sentence", "document")}
            last = [store.value(f"SELECT max(id) FROM {table}") for table in tables.values()]
            added |= _write_sentences(store, tables, spool, vocabulary, *last)
        if added["tokens"] > corpus.summary["tokens"] / 10:
            store.execute(f"ANALYZE {', '.join(tables.values())}, word_{corpus.id}, lemma_{corpus.id}")
        objects.outdate(store, corpus, f"{corpus} has grown")
        summary = corpus.summary | {key: corpus.summary.get(key, 0) + value for key, value in added.items()}
        settings = corpus.settings | {"files": corpus.settings["files"] + [source.name for source in inputs]}
        store.execute(
            "UPDATE object SET summary = %s, settings = %s WHERE id = %s", [Jsonb(summary), Jsonb(settings), corpus.id]
        )
    return objects.find(store, "corpus", name)


def _read(spool: Spool, inputs: list[Source], input_format: str | None, columns: str | None, workers: Workers) -> None:
    def records() -> Iterator[CorpusRecord]:
        with progress("Reading", sum(source.size for source in inputs) or None) as advance:
            for source in inputs:
                origin = {"file": source.name}
                yield Document(origin)
                for record in read_corpus(replace(source, advance=advance), input_format, columns):
                    yield Document(origin | record.metadata) if isinstance(record, Document) else record

    spool.fill(records(), workers)
    if not spool.types:
        raise BadInput(f"{', '.join(map(str, inputs[:3]))}: no text found")


def _write_sentences(
    store: Store,
    tables: Mapping[str, str],
    spool: Spool,
    vocabulary: Vocabulary,
    last_sentence: int,
    last_document: int,
) -> dict[str, int]:
    totals = {"sentences": 0, "tokens": int(spool.counts().sum()), "documents": 0}

    def documents() -> Iterator[tuple[int, Jsonb]]:
        written = 0
        for chunk in spool:
            for number in np.unique(chunk.documents[chunk.documents > written]).tolist():
                totals["documents"] += 1
                written = number
                yield last_document + number, Jsonb(chunk.document_metadata[number])

    def sentences() -> Iterator[tuple[Any, ...]]:
        with progress("Storing", totals["tokens"]) as advance:
            for chunk in spool:
                yield from _sentence_rows(chunk, vocabulary, last_sentence, last_document)
                totals["sentences"] += len(chunk.documents)
                advance(len(chunk.glued))

    bulk.copy(store, tables["document"], {"id": "int8", "metadata": "jsonb"}, documents())
    bulk.copy(store, tables["sentence"], _SENTENCE_COLUMNS, sentences())
    return totals


def _sentence_rows(chunk: Chunk, vocabulary: Vocabulary, last_sentence: int, last_document: int) -> Iterator[Any]:
    found = chunk.sentences
    words, bounds = vocabulary.word_of_type[found.tokens], wire.offsets(found.lengths)
    unspaced = np.flatnonzero(chunk.glued)
    positions = unspaced - bounds[found.rows[unspaced]] + 1
    described = chunk.sentence_metadata
    return zip(
        (found.ids + last_sentence).tolist(),
        (chunk.documents + last_document).tolist(),
        wire.arrays(words, bounds),
        wire.arrays(vocabulary.lemma_of_type[found.tokens], bounds),
        wire.arrays(positions, np.searchsorted(unspaced, bounds), ">i2"),
        (Jsonb(described[number]) if number in described else None for number in found.ids.tolist()),
        strict=True,
    )


def _merge(store: Store, table: str, columns: Mapping[str, str], rows: Iterable[tuple[Any, ...]]) -> None:
    store.execute(f"CREATE TEMP TABLE addition (LIKE {table} INCLUDING DEFAULTS)")
    bulk.copy(store, "addition", columns, rows)
    updates = ", ".join(f"{name} = excluded.{name}" for name in columns)
    store.execute(
        f"INSERT INTO {table} AS old SELECT * FROM addition ON CONFLICT (id, corpus_id)"
        f" DO UPDATE SET {updates} WHERE old.count <> excluded.count; DROP TABLE addition"
    )


def _possible_twins(store: Store, corpus: Object, spool: Spool, known: Mapping[Word, int]) -> Array:
    """The hashes of the stored sentences that have the rarest form of a new one."""
    ids: defaultdict[str, list[int]] = defaultdict(list)
    for word, number in known.items():
        ids[word.form].append(number)
    forms = [word if isinstance(word, str) else word.form for word in spool.types]
    # Ids were given by falling frequency; a form that the corpus lacks is the rarest of all.
    rarity = np.array([min(ids.get(form) or [2**31]) for form in forms])
    rarest = {int(rarity[sentence].max()) for chunk in spool for sentence in chunk.sentences.split()}
    wanted = [number for numbers in ids.values() if min(numbers) in rarest for number in numbers]
    hashes = np.zeros(max(known.values(), default=0) + 2, np.uint64)
    hashes[list(known.values())] = _form_hashes(word.form for word in known)
    if len(wanted) > _PROBES:
        chunks = tokens.read(store, corpus.id)
    else:
        query = f"SELECT id, words AS tokens FROM sentence_{corpus.id} WHERE words && %s::int[]"
        chunks = iter([tokens.fetch(store, query, [wanted])])
    return np.concatenate([replace(c, tokens=hashes.take(c.tokens, mode="clip")).hashes() for c in chunks])


def _form_hashes(forms: Iterable[str]) -> Array:
    return np.fromiter(map(hash, forms), np.int64).view(np.uint64)


def _drop_repeats(spool: Spool, known: Array) -> int:
    forms = _form_hashes(word if isinstance(word, str) else word.form for word in spool.types)
    hashes = np.concatenate([known, *(chunk.sentences.mapped(forms).hashes() for chunk in spool.everything())])
    spool.keep = tokens.first_occurrences(hashes)[len(known) :]
    return int(np.count_nonzero(~spool.keep & (spool.lengths() > 0)))
