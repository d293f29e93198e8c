"""Loading parallel text: two corpora, NAME.en and NAME.de, whose sentences share their ids."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import asdict, replace as with_fields
from typing import Literal

import numpy as np

from glossbase.errors import BadInput
from glossbase.formats.bitext import UNTRANSLATED, read_segments
from glossbase.formats.plain import sentence
from glossbase.formats.records import CorpusRecord, Document
from glossbase.formats.sources import PathLike, Source, sources
from glossbase.ingest.spool import Spool
from glossbase.ingest.tagging import Tagging
from glossbase.ingest.writing import write_corpus
from glossbase.lang import language
from glossbase.lang.codes import language_pair, language_tag
from glossbase.progress import note, progress
from glossbase.store import objects
from glossbase.store.connection import Store
from glossbase.store.objects import Object
from glossbase.workers import Workers

_SAMPLES = 3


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
    """Store pairs of line-aligned files (source, target, source, ...), TMX, XLIFF or PO.

    A sentence's id is its pair's number in the input, so dropped pairs leave gaps.
    """
    inputs, langs = sources(files, encoding, folders=True), language_pair(source, target)
    taggings = [
        Tagging.chosen(lang, tagger, model, seed)
        for lang, model in zip(langs, (source_model, target_model), strict=True)
    ]
    names: list[str] = []
    settings = {"source": langs[0], "target": langs[1], "tags": [language_tag(source), language_tag(target)]}
    with (
        objects.creating(
            store, "parallel", name, settings | {"input_format": input_format, "max_ratio": max_ratio}, replace=replace
        ) as draft,
        Workers(processes, scheduler) as workers,
        closing(Spool(langs[0])) as left,
        closing(Spool(langs[1])) as right,
        tempfile.TemporaryFile() as waiting,  # the target side, while the source side is spooled
    ):

        def source_side() -> Iterator[CorpusRecord]:
            for first, second in _pairs(inputs, (source, target), input_format, names):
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
        comparable = not any(language(lang).unspaced for lang in langs)
        left.keep = right.keep = keep = (shorter > 0) & ((longer <= max_ratio * shorter) | (not comparable))
        draft.settings["files"] = names
        empty, kept = int((shorter == 0).sum()), int(keep.sum())
        unequal = len(keep) - kept - empty
        if not kept:
            raise BadInput(f"no usable pairs: {empty:,} have an empty side, and {unequal:,} differ too much in length")
        draft.summary = {"sentences": kept, "read": len(keep), "dropped_empty": empty, "dropped_length": unequal}
        if empty or unequal:
            note(
                f"Of {len(keep):,} pairs, dropped {empty:,} with an empty or untranslated side and "
                f"{unequal:,} of unequal length."
            )
        for spool, tagging, other in zip((left, right), taggings, reversed(langs), strict=True):
            side = asdict(tagging) | {"files": names, "aligned_with": f"{name}.{other}"}
            with objects.creating(
                store, "corpus", f"{name}.{tagging.lang}", side, replace=replace, owner=draft
            ) as part:
                write_corpus(part, spool, tagging, workers)
    return objects.find(store, "parallel", name)


def _pairs(
    inputs: list[Source], tags: tuple[str, str], input_format: str | None, names: list[str]
) -> Iterator[tuple[CorpusRecord, CorpusRecord]]:
    kind: Literal["sentence", "tokens"] = "tokens" if input_format == "tokenized" else "sentence"
    current, shown = None, 0
    with progress("Reading", sum(source.size for source in inputs) or None) as advance:
        for found in read_segments([with_fields(source, advance=advance) for source in inputs], tags, input_format):
            files = found.file, found.partner or found.file
            if found.file is not current:
                current = found.file
                names += dict.fromkeys(file.name for file in files)
                yield Document({"file": files[0].name}), Document({"file": files[1].name})
            if found.unusable:
                found.file.skip(found.line, found.unusable)
                if found.unusable != UNTRANSLATED:
                    continue
            elif shown < _SAMPLES and found.source.strip() and found.target.strip():
                shown += 1
                note(f"  {tags[0]}: {found.source[:70]}  →  {tags[1]}: {found.target[:70]}")
            left, right = (
                with_fields(
                    sentence(file, found.line, "" if found.unusable else text, kind), metadata=found.metadata or None
                )
                for file, text in zip(files, (found.source, found.target), strict=True)
            )
            yield left, right
    inputs[0].skips.tell()
