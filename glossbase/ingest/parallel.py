"""Loading parallel text: its units whole, and their words as two corpora, NAME.en and NAME.de, under the same ids."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import asdict, replace as with_fields
from functools import partial
from typing import Any, Literal

from glossbase.errors import BadInput
from glossbase.formats.bitext import UNTRANSLATED, Segment, read_segments
from glossbase.formats.plain import sentence
from glossbase.formats.records import CorpusRecord, Document, Text
from glossbase.formats.sources import PathLike, Source, sources
from glossbase.ingest.corpus import extend_corpus
from glossbase.ingest.spool import Spool
from glossbase.ingest.tagging import Tagging
from glossbase.ingest.writing import write_corpus
from glossbase.lang.codes import language_pair
from glossbase.lang.tokenizer import readable
from glossbase.progress import note, progress
from glossbase.projects.memory_units import MemoryUnit, append_units, copy_units, sides
from glossbase.projects.unit_fingerprints import write_fingerprints
from glossbase.store import creation, objects, ownership
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.workers import Workers

_SAMPLES = 3


def ingest_parallel(
    store: Store,
    name: str,
    files: Iterable[PathLike] | PathLike,
    *,
    source: str | None = None,
    target: str | None = None,
    input_format: str | None = None,
    encoding: str = "utf-8",
    tagger: str = "fast",
    source_model: str | None = None,
    target_model: str | None = None,
    max_ratio: float = 3.0,
    seed: int = 0,
    processes: int | None = None,
    scheduler: str | None = None,
    replace: bool = False,
    append: bool = False,
    overwrite: bool = False,
) -> Object:
    """Store pairs of line-aligned files (source, target, source, ...), TMX, XLIFF or PO, as a memory.

    A unit's number is that of its pair in the input, so untranslated ones leave gaps. `max_ratio` only keeps pairs
    out of word alignment. With `append`, the units that a memory lacks are added to it, or begin it. To
    `replace` one whose units have been edited needs `overwrite`.
    """
    if append and replace:
        raise BadInput("append to a memory or replace it, not both", "append", "replace")
    inputs = sources(files, encoding, folders=True)
    with store.transaction(), Workers(processes, scheduler) as workers:
        objects.claim(store, "parallel", name)
        old = objects.lookup(store, "parallel", name)
        if old and replace and "edits" in old.summary and not overwrite:
            raise BadInput(
                f"{old} has {old.summary['edits']:,} edits of units, which would be lost; append, or overwrite them",
                "append",
                "overwrite",
            )
        old = old if append else None
        reader = _Reader(inputs, ownership.language_tags(store, source, target, old), input_format)
        if old:
            _append(store, objects.find(store, "parallel", name), reader, workers)
        else:
            taggings = [
                Tagging.chosen(lang, tagger, model, seed)
                for lang, model in zip(reader.tags, (source_model, target_model), strict=True)
            ]
            settings = {"input_format": input_format, "max_ratio": max_ratio}
            create_memory(store, name, reader.tags, taggings, settings, reader.units, workers, replace=replace)
    return objects.find(store, "parallel", name)


def create_memory(
    store: Store,
    name: str,
    tags: tuple[str, str],
    taggings: list[Tagging],
    settings: dict[str, Any],
    units: Callable[[dict[str, Any], Counter[str]], Iterable[MemoryUnit]],
    workers: Workers,
    *,
    replace: bool = False,
) -> None:
    """`units` gets the memory's settings and its counts, to add to."""
    langs = language_pair(*tags)
    settings = {"source": langs[0], "target": langs[1], "tags": tags, "files": []} | settings
    with creation.creating(store, "parallel", name, settings, replace=replace) as pending:
        counts = Counter(sentences=0, read=0, dropped_empty=0)
        copy_units(store, pending.partition("memory_unit"), units(pending.settings, counts))
        if not store.value(f"SELECT EXISTS (SELECT FROM memory_unit_{pending.id} WHERE '' NOT IN (source, target))"):
            raise BadInput(f"no usable pairs: all {counts['read']:,} have an empty or untranslated side")
        pending.summary = dict(counts)
        memory = Object(pending.id, "parallel", name, pending.settings, pending.summary)
        for side, tagging, other in zip(("source", "target"), taggings, reversed(langs), strict=True):
            about = asdict(tagging) | {
                "files": pending.settings["files"],
                "aligned_with": f"{name}.{other}",
                "word_breaks": True,
            }
            with (
                creation.creating(
                    store, "corpus", f"{name}.{tagging.lang}", about, replace=replace, owner=pending
                ) as part,
                closing(Spool(tagging.lang)) as spool,
            ):
                read_side(store, memory, side, 1, counts["read"], spool, workers)
                write_corpus(part, spool, tagging, workers)


def _append(store: Store, memory: Object, reader: "_Reader", workers: Workers) -> None:
    ownership.take_over(store, memory)
    if set(langs := language_pair(*reader.tags)) != memory.langs:
        raise BadInput(f"{memory} is for {'-'.join(memory.settings['tags'])}, not {'-'.join(langs)}")
    if (is_tokenized := memory.settings["input_format"] == "tokenized") != (reader.input_format == "tokenized"):
        holds = "tokenized" if is_tokenized else "running"
        raise BadInput(f"{memory} holds {holds} text, and only such text can be appended", "input_format")
    counts = Counter(read=memory.summary["read"])
    added = append_units(store, memory, reader.units(memory.settings, counts))
    note(f"Added {added:,} units; the memory has had the other {counts['sentences'] - added:,} already.")
    if added:
        index_units(store, memory, memory.summary["read"] + 1, counts["read"], workers)
        changed(store, memory, "has grown", sentences=added, read=counts["read"] - memory.summary["read"])


def index_units(store: Store, memory: Object, first: int, last: int, workers: Workers) -> None:
    """Give the two corpora the words of these units."""
    for side, corpus in zip(("source", "target"), sides(store, memory), strict=True):
        corpus.settings["files"] = memory.settings["files"]
        with closing(Spool(corpus.settings["lang"], by_character=not corpus.has_words)) as spool:
            read_side(store, memory, side, first, last, spool, workers)
            if spool.types:
                extend_corpus(store, corpus, spool, workers, after=first - 1)


def changed(store: Store, memory: Object, how: str, **counts: int) -> None:
    """Adds to its counts: `sentences` are its units, and `read` the numbers used."""
    objects.outdate(store, memory, f"{memory} {how}")
    objects.update(store, memory, **counts)


def read_side(store: Store, memory: Object, side: str, first: int, last: int, spool: Spool, workers: Workers) -> None:
    """Into the spool, and into the memory's fingerprints. The units keep the entities and keys that this leaves out."""

    def as_read(record: CorpusRecord) -> CorpusRecord:
        if not isinstance(record, Text) or record.kind == "tokens" or spool.by_character:
            return record
        text = readable(record.text, spool.lang)
        return record if text == record.text else with_fields(record, text=text)

    spool.fill(map(as_read, _records(store, memory, side, first, last)), workers)
    batches = (chunk.sentences for chunk in spool)
    write_fingerprints(store, memory, spool.lang, map(str, spool.types), batches, after=first - 1)


def _records(store: Store, memory: Object, side: str, first: int, last: int) -> Iterator[CorpusRecord]:
    """One side's sentences. A spool numbers them in turn, so each gap gets an empty one."""
    kind: Literal["sentence", "tokens"] = "tokens" if memory.settings["input_format"] == "tokenized" else "sentence"
    expected, document = first, None
    for number, text, file, metadata in store.stream(
        f"SELECT id, {side}, metadata ->> 'file', nullif(metadata - 'file', '{{}}') FROM memory_unit_{memory.id}"
        " WHERE id BETWEEN %s AND %s AND '' NOT IN (source, target) ORDER BY id",
        [first, last],
    ):
        if file != document:
            document = file
            yield Document({"file": file} if file else {})
        yield from [Text("", kind)] * (number - expected)
        yield Text(text, kind, metadata)
        expected = number + 1


class _Reader:
    def __init__(self, inputs: list[Source], tags: tuple[str, str], input_format: str | None) -> None:
        self.inputs, self.tags, self.input_format = inputs, tags, input_format

    def units(self, settings: dict[str, Any], counts: Counter[str]) -> Iterator[MemoryUnit]:
        """In the direction of the memory with these settings, which get the files' names. It counts on from `read`."""
        step, file = 1 if language_pair(*self.tags)[0] == settings["source"] else -1, None
        with progress("Reading", sum(source.size for source in self.inputs) or None) as advance:
            inputs = list(map(partial(with_fields, advance=advance), self.inputs))
            for segment in read_segments(inputs, self.tags, self.input_format):
                if segment.file is not file:
                    file, name = segment.file, segment.file.name
                    names = (name, (segment.partner or file).name)
                    settings["files"] = list(dict.fromkeys([*settings["files"], *names]))
                    if segment.unit and segment.unit.header:
                        settings.setdefault("header", segment.unit.header)
                if segment.unusable not in (None, UNTRANSLATED):
                    file.skip(segment.line, segment.unusable)
                    continue
                counts["read"] += 1
                if not (texts := self._texts(segment, settings["input_format"] == "tokenized")):
                    counts["dropped_empty"] += 1
                    continue
                counts["sentences"] += 1
                if counts["sentences"] <= _SAMPLES:
                    note(f"  {self.tags[0]}: {texts[0][:70]}  →  {self.tags[1]}: {texts[1][:70]}")
                source, target = texts[::step]
                codes, tmx = (
                    list(segment.codes[::step]) if any(segment.codes) else None,
                    segment.unit.tmx if segment.unit else None,
                )
                yield MemoryUnit(counts["read"], source, target, {"file": name} | segment.metadata, codes, tmx)
        self.inputs[0].skips.tell()
        if counts["dropped_empty"]:
            note(f"Left out {counts['dropped_empty']:,} pairs with an empty or untranslated side.")

    @staticmethod
    def _texts(segment: Segment, tokenized: bool) -> list[str] | None:
        """None if it is untranslated. What a TMX file has on both sides is translated, be it a copy or codes alone."""
        texts = [
            text.strip(" \t\r\f\v") if tokenized else " ".join(text.split())
            for text in (segment.source, segment.target)
        ]
        for file, text in zip((segment.file, segment.partner or segment.file), texts, strict=True):
            sentence(file, segment.line, text, "tokens" if tokenized else "sentence")
        if (
            segment.unit
            and segment.unit.tmx
            and all(t or "><" in (c or "") for t, c in zip(texts, segment.codes, strict=True))
        ):
            return texts
        if segment.unusable:
            segment.file.skip(segment.line, segment.unusable)
        return texts if all(texts) and not segment.unusable else None
