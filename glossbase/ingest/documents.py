"""A document as sentences, for the commands that read one without storing it."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from glossbase.formats.archives import ARCHIVES
from glossbase.formats.corpora import NOT_TEXT, SUFFIXES, read_files
from glossbase.formats.records import Document, Text
from glossbase.formats.sources import PathLike, Source, sources
from glossbase.ingest.segment import Job, segment
from glossbase.lang.codes import language_code, language_tag
from glossbase.lang.taggers import abbreviations


def split_sentences(texts: Sequence[Text], lang: str) -> Iterator[str]:
    batch = segment(Job(list(texts), lang, abbreviations(lang)))
    spelt = (
        f"{batch.types[token]}{'' if glued else ' '}" for token, glued in zip(batch.tokens, batch.glued, strict=True)
    )
    return filter(None, ("".join(islice(spelt, length)).strip() for length in batch.lengths.tolist()))


def document_sentences(files: Iterable[PathLike] | PathLike, lang: str, encoding: str = "utf-8") -> list[str]:
    """The sentences of files, folders and archives, in any format that a corpus may have."""
    texts = [
        record if isinstance(record, Text) else Text(" ".join(word.form for word in record.words), "sentence")
        for record in read_files(sources(files, encoding, folders=True, lang=language_tag(lang)), None, [])
        if not isinstance(record, Document)
    ]
    return list(split_sentences(texts, language_code(lang))) if texts else []


def is_document(source: Source) -> bool:
    """Whether it is anything but plain lines."""
    return source.path.is_dir() or source.suffix in (*SUFFIXES, *ARCHIVES, *NOT_TEXT)
