"""Opening input: files, folders and standard input, compressed or not, as numbered lines of clean text."""

import codecs
import io
import lzma
import os
import re
import sys
import unicodedata
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO

from glossbase import limits
from glossbase.errors import BadInput, GlossbaseError, input_error
from glossbase.files import COMPRESSORS
from glossbase.progress import Advance, note

Lines = Iterator[tuple[int, str]]
PathLike = str | os.PathLike[str]

STDIN = "-"
_FOLDER_SUFFIXES = (".txt", ".text", ".md", ".docx", ".jsonl", ".conllu", ".vrt", ".vert")
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


@dataclass(frozen=True)
class Source:
    path: Path
    encoding: str = "utf-8"
    advance: Advance | None = None  # told how many bytes of the file were read

    def __str__(self) -> str:
        return "standard input" if str(self.path) == STDIN else str(self.path)

    @property
    def name(self) -> str:
        """The file's name as storable text."""
        return os.fsencode(self.path.name).decode(errors="replace")

    @property
    def suffix(self) -> str:
        """The suffix that tells the format: that before .gz, .bz2 or .xz."""
        path = self.path.with_suffix("") if self.path.suffix.lower() in COMPRESSORS else self.path
        return path.suffix.lower()

    @property
    def size(self) -> int:
        return self.path.stat().st_size if self.path.is_file() else 0

    def error(self, line: int | None, cause: str) -> GlossbaseError:
        return input_error(self, line, cause)

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self._open() as (_, stream):
            yield stream

    @contextmanager
    def _open(self) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        try:
            with ExitStack() as stack:
                raw = sys.stdin.buffer if str(self.path) == STDIN else stack.enter_context(self.path.open("rb"))
                opener = COMPRESSORS.get(self.path.suffix.lower())
                yield raw, stack.enter_context(opener(raw)) if opener else raw
        except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
            raise self.error(None, f"cannot be read ({getattr(error, 'strerror', None) or error})") from None

    def read(self) -> bytes:
        with self.open() as stream:
            data = stream.read(limits.WHOLE_FILE_BYTES + 1)
        if len(data) > limits.WHOLE_FILE_BYTES:
            raise self.error(None, f"is larger than the limit of {limits.WHOLE_FILE_BYTES:,} bytes")
        return data

    def lines(self, *, aligned: bool = False) -> Lines:
        """Numbered lines without their ends. Where lines are `aligned` with another file's, only LF ends one."""
        with self._open() as (raw, stream):
            text = io.TextIOWrapper(stream, self.encoding, "surrogateescape", "\n" if aligned else None)
            advance, done, number = self.advance if raw.seekable() else None, 0, 0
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

    def clean(self, line: int | None, text: str) -> str:
        """Composed text without byte-order marks. What PostgreSQL cannot hold is refused."""
        if found := _UNSTORABLE.search(text):
            if found[0] == "\0":
                raise self.error(line, "holds a NUL byte. If it is UTF-16, pass --encoding utf-16")
            raise self._undecodable(line)
        return text if text.isascii() else unicodedata.normalize("NFC", text.replace("\ufeff", ""))

    def _undecodable(self, line: int | None) -> GlossbaseError:
        return self.error(
            line, f"is not valid {self.encoding.upper()}; name its encoding, as in --encoding cp1252 or utf-16"
        )


def sources(paths: Iterable[PathLike] | PathLike, encoding: str = "utf-8", *, folders: bool = False) -> list[Source]:
    """Check the paths and the encoding before any work starts. With `folders`, those stand for their files."""
    try:
        io.TextIOWrapper(io.BytesIO(), codecs.lookup(encoding).name)
    except LookupError:
        raise BadInput(f"unknown encoding {encoding!r}; try utf-8, utf-16, cp1252 or latin-1") from None
    found: list[Source] = []
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if str(path) == STDIN:
            found.append(Source(path, encoding))
        elif not path.exists():
            raise BadInput(f"{path}: no such file")
        elif not path.is_dir():
            found.append(Source(path, encoding))
        elif folders:
            found += _folder(path, encoding)
        else:
            raise BadInput(f"{path} is a folder; name the files in it")
    if not found:
        raise BadInput("no input files")
    return found


def _folder(folder: Path, encoding: str) -> list[Source]:
    files = [
        Source(path, encoding)
        for path in sorted(folder.rglob("*"))
        # Hidden files, and the lock files that Word keeps beside open documents, are nobody's text.
        if path.is_file() and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
    ]
    wanted = [file for file in files if file.suffix in _FOLDER_SUFFIXES]
    if not wanted:
        raise BadInput(f"{folder} holds no {', '.join(_FOLDER_SUFFIXES)} files")
    if others := [file.name for file in files if file.suffix not in _FOLDER_SUFFIXES]:
        note(f"{folder}: passed over {len(others)} files of other types, such as {others[0]}.")
    return wanted


def peek(lines: Lines, count: int) -> tuple[list[str], Lines]:
    """The first lines' text, and all the lines again."""
    head: list[tuple[int, str]] = []
    size = 0
    for line in islice(lines, count):
        head.append(line)
        if (size := size + len(line[1])) > limits.LINE_CHARS:
            break
    return [text for _, text in head], chain(head, lines)
