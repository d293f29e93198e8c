"""Opening input: a file, an archive's member or standard input, compressed or not, as numbered lines of clean text."""

import codecs
import io
import lzma
import os
import re
import sys
import tarfile
import unicodedata
import zipfile
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

from glossbase import limits
from glossbase.errors import BadInput, GlossbaseError, NotFound, input_error
from glossbase.files import COMPRESSORS, format_suffix
from glossbase.progress import Advance, note

Lines = Iterator[tuple[int, str]]
PathLike = str | os.PathLike[str]

STDIN = "-"
UNREADABLE = (OSError, EOFError, lzma.LZMAError, zlib.error, zipfile.BadZipFile, tarfile.TarError, NotImplementedError)
_NAMED_SKIPS = 10
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class Skips:
    """What a load passed over, and why; and what else it had to decide."""

    def __init__(self) -> None:
        self.places: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        self.counts: Counter[tuple[str, str]] = Counter()

    def add(self, reason: str, place: str, deed: str = "Passed over") -> None:
        self.counts[deed, reason] += 1
        if self.counts[deed, reason] <= _NAMED_SKIPS:
            self.places[deed, reason].append(place)

    def tell(self) -> None:
        for (deed, reason), count in self.counts.items():
            more = f", and {count - _NAMED_SKIPS:,} more" if count > _NAMED_SKIPS else ""
            note(f"{deed} {count:,} ({reason}): {'; '.join(self.places[deed, reason])}{more}.")


@dataclass(frozen=True)
class Source:
    """An input, with what the user has said about it."""

    path: Path  # for an archive's member, the archive's path and then its own
    encoding: str = "utf-8"
    lang: str = ""  # of a corpus
    columns: str | None = None
    sheets: Sequence[str] = ()
    statuses: Mapping[str, str] = field(default_factory=dict)  # the meanings of a glossary's own words
    advance: Advance | None = None  # told how many bytes of the file were read
    skips: Skips = field(default_factory=Skips, compare=False)
    member: Callable[[], AbstractContextManager[IO[bytes]]] | None = None  # opens it inside its archive
    siblings: Sequence["Source"] = ()  # the archive's other members, if they have been listed
    label: str | None = None  # a name that tells it from others of its name

    def __str__(self) -> str:
        return "standard input" if str(self.path) == STDIN else str(self.path)

    @property
    def name(self) -> str:
        """The file's name as storable text."""
        return os.fsencode(self.label or self.path.name).decode(errors="replace")

    @property
    def suffix(self) -> str:
        return format_suffix(self.path)

    @property
    def size(self) -> int:
        return self.path.stat().st_size if not self.member and self.path.is_file() else 0

    def beside(self, name: str) -> "Source | None":
        """The file of that name in the same folder."""
        path = self.path.with_name(name)
        if self.member:
            return next((other for other in self.siblings if other.path == path), None)
        return replace(self, path=path) if path.exists() else None

    def skip(self, line: int | None, reason: str) -> None:
        self.skips.add(reason, f"{self.name}, line {line}" if line else self.name)

    def error(self, line: int | None, cause: str, *settings: str) -> GlossbaseError:
        return input_error(self, line, cause, *settings)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self._open() as (_, stream):
            yield stream

    @contextmanager
    def _open(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        try:
            with ExitStack() as stack:
                if self.member:
                    raw = stack.enter_context(self.member())
                else:
                    raw = sys.stdin.buffer if str(self.path) == STDIN else stack.enter_context(self.path.open("rb"))
                opener = COMPRESSORS.get(self.path.suffix.lower())
                yield raw, stack.enter_context(opener(raw)) if opener else raw
        except UNREADABLE as error:
            raise self.error(None, f"cannot be read ({getattr(error, 'strerror', None) or error})") from None

    def read(self) -> bytes:
        with self.open() as stream:
            data = b"" if self.size > limits.WHOLE_FILE_BYTES else stream.read(limits.WHOLE_FILE_BYTES + 1)
        if max(len(data), self.size) > limits.WHOLE_FILE_BYTES:
            raise self.error(None, f"is larger than the limit of {limits.WHOLE_FILE_BYTES:,} bytes")
        return data

    def lines(self, *, aligned: bool = False) -> Lines:
        """Numbered lines without their ends. Where lines are `aligned` with another file's, only LF ends one."""
        with self._open() as (raw, stream):
            text = io.TextIOWrapper(stream, self.encoding, "surrogateescape", "\n" if aligned else None)
            advance, done, number = self.advance if self.size else None, 0, 0
            try:
                while line := text.readline(limits.LINE_CHARS + 2):
                    number += 1
                    if number == 1 and "\n" not in line and "\r" in line.rstrip("\r"):
                        raise self.error(None, "ends its lines with CR alone; save it with LF or CRLF")
                    line = line.rstrip("\r\n")
                    if len(line) > limits.LINE_CHARS:
                        raise self.error(number, f"is longer than the limit of {limits.LINE_CHARS:,} characters")
                    yield number, self.clean(number, line)
                    if advance and number % 2000 == 0:
                        advance(raw.tell() - done)
                        done = raw.tell()
            except UnicodeError:
                raise self._undecodable(number + 1) from None
            finally:
                if not text.closed:
                    text.detach()

    def text(self, data: bytes | None = None) -> str:
        """The whole file, or these bytes of it."""
        try:
            return self.clean(None, (self.read() if data is None else data).decode(self.encoding))
        except UnicodeError:
            raise self._undecodable(None) from None

    def clean(self, line: int | None, text: str) -> str:
        """Composed text without byte-order marks. What PostgreSQL cannot hold is refused."""
        if found := _UNSTORABLE.search(text):
            if found[0] == "\0":
                raise self.error(line, "holds a NUL byte. If it is UTF-16, name that encoding", "encoding=utf-16")
            raise self._undecodable(line)
        return text if text.isascii() else unicodedata.normalize("NFC", text.replace("\ufeff", ""))

    def _undecodable(self, line: int | None) -> GlossbaseError:
        return self.error(
            line, f"is not valid {self.encoding.upper()}; name its encoding, such as cp1252 or utf-16", "encoding"
        )


def sources(
    paths: Iterable[PathLike] | PathLike, encoding: str = "utf-8", *, folders: bool = False, **said: Any
) -> list[Source]:
    """Check the paths and the encoding before any work starts."""
    try:
        io.TextIOWrapper(io.BytesIO(), codecs.lookup(encoding).name)
    except LookupError:
        raise BadInput(f"unknown encoding {encoding!r}; try utf-8, utf-16, cp1252 or latin-1") from None
    found, skips = list(map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths)), Skips()
    for path in found:
        if str(path) != STDIN and not path.exists():
            raise NotFound(f"{path}: no such file")
        if path.is_dir() and not folders:
            raise BadInput(f"{path} is a folder; name the files in it")
    if not found:
        raise BadInput("no input files")
    return [Source(path, encoding, skips=skips, **said) for path in found]


def peek(lines: Lines, count: int) -> tuple[list[str], Lines]:
    """The first lines' text, and all the lines again."""
    head: list[tuple[int, str]] = []
    size = 0
    for line in islice(lines, count):
        head.append(line)
        if (size := size + len(line[1])) > limits.LINE_CHARS:
            break
    return [text for _, text in head], chain(head, lines)
