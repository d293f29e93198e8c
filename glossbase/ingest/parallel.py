"""Loading parallel text: two corpora, NAME.en and NAME.de, whose sentences share their ids."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import asdict, replace as with_fields

import numpy as np

from glossbase.errors import BadInput, choose
from glossbase.formats import bitext
from glossbase.formats.records import CorpusRecord, Document
from glossbase.formats.sources import PathLike, Source, sources
from glossbase.ingest.corpus import Tagging, write_corpus
from glossbase.lang.codes import language_pair
from glossbase.progress import note, progress
from glossbase.store import objects
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.workers import Workers

_KINDS: dict[str, bitext.Kind] = {
    "sentences": "sentence",
    "tokenized": "tokens",
    "tmx": "sentence",
    "xliff": "sentence",
}


def ingest_parallel(
    store: Store,
    name: str,
    files: Iterable[PathLike] | PathLike,
    *,
    source: str,
    target: str,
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
) -> Object:
    """Store pairs of line-aligned files (source, target, source, ...), TMX or XLIFF.

    A sentence's id is its pair's number in the input, so dropped pairs leave gaps.
    """
    inputs, langs = sources(files, encoding), language_pair(source, target)
    taggings = [
        Tagging.chosen(lang, tagger, model, seed)
        for lang, model in zip(langs, (source_model, target_model), strict=True)
    ]
    settings = {"source": langs[0], "target": langs[1], "files": [found.name for found in inputs]}
    with (
        objects.creating(
            store, "parallel", name, settings | {"input_format": input_format, "max_ratio": max_ratio}, replace=replace
        ) as draft,
        Workers(processes, scheduler) as workers,
        taggings[0].spool() as left,
        taggings[1].spool() as right,
        tempfile.TemporaryFile() as waiting,  # the target side, while the source side is spooled
    ):

        def source_side() -> Iterator[CorpusRecord]:
            for first, second in _pairs(inputs, langs, input_format):
                pickle.dump(second, waiting)
                yield first

        def target_side() -> Iterator[CorpusRecord]:
            end = waiting.tell()
            waiting.seek(0)
            while waiting.tell() < end:
                yield pickle.load(waiting)

        left.fill(source_side(), workers)
        right.fill(target_side(), workers)
        shorter, longer = np.sort([left.lengths(), right.lengths()], axis=0)
        left.keep = right.keep = keep = (shorter > 0) & (longer <= max_ratio * shorter)
        empty, kept = int((shorter == 0).sum()), int(keep.sum())
        unequal = len(keep) - kept - empty
        if not kept:
            raise BadInput(f"no usable pairs: {empty:,} have an empty side, and {unequal:,} differ too much in length")
        draft.summary = {"sentences": kept, "read": len(keep), "dropped_empty": empty, "dropped_length": unequal}
        if empty or unequal:
            note(f"Of {len(keep):,} pairs, dropped {empty:,} with an empty side and {unequal:,} of unequal length.")
        for spool, tagging, other in zip((left, right), taggings, reversed(langs), strict=True):
            side = asdict(tagging) | {"files": settings["files"], "aligned_with": f"{name}.{other}"}
            with objects.creating(
                store, "corpus", f"{name}.{tagging.lang}", side, replace=replace, owner=draft
            ) as part:
                write_corpus(part, spool, tagging, workers)
    return objects.find(store, "parallel", name)


def _pairs(
    inputs: list[Source], langs: tuple[str, str], input_format: str | None
) -> Iterator[tuple[CorpusRecord, CorpusRecord]]:
    kind = choose("input format", input_format or "sentences", _KINDS)
    with progress("Reading", sum(source.size for source in inputs) or None) as advance:
        files = (with_fields(source, advance=advance) for source in inputs)
        for first in files:
            xml_format = input_format if input_format in bitext.XML_FORMATS else bitext.XML_SUFFIXES.get(first.suffix)
            if xml_format:
                yield Document({"file": first.name}), Document({"file": first.name})
                yield from bitext.XML_FORMATS[xml_format](first, langs, kind)
                continue
            second = next(files, None)
            if second is None or second.suffix in bitext.XML_SUFFIXES:
                raise first.error(None, "has no partner; line-aligned files come in pairs: source, then target")
            if (_named_language(first, langs), _named_language(second, langs)) == langs[::-1]:
                raise first.error(None, f"is named as '{langs[1]}', but each pair's '{langs[0]}' file comes first")
            yield Document({"file": first.name}), Document({"file": second.name})
            yield from bitext.read_aligned(first, second, kind)


def _named_language(source: Source, langs: tuple[str, str]) -> str | None:
    return next((part for part in reversed(source.name.lower().split(".")) if part in langs), None)
