"""Folders and archives, which stand for the files in them. Archives are streamed, and never unpacked to disk."""

import os
import tarfile
import zipfile
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from operator import methodcaller
from pathlib import Path, PurePosixPath
from typing import IO, Any

from glossbase import limits
from glossbase.errors import BadInput
from glossbase.formats.sources import STDIN, Source

ARCHIVES = (".zip", ".tar", ".tgz", ".mqxlz")


def expand(inputs: Sequence[Source], wanted: Callable[[Source], bool], taken: Collection[str] = ()) -> Iterator[Source]:
    """Each file that is named, and the wanted ones inside folders and archives. Others are counted as skipped.

    Files of one name are told apart by their folders, from each other and from the names that are `taken`.
    """
    listed = [(source, found) for source in inputs for found in _walk(source)]
    names = Counter([*taken, *(path.name for path in {found.path for _, found in listed})])
    labels = set(taken)
    for source, found in listed:
        inside = _members(found, found, [0], 1) if found.suffix in ARCHIVES else [found]
        for file in inside:
            if file is not source and not wanted(file):
                file.skips.add("no file of the kind wanted", file.name)
                continue
            parts = (file.path if file.member else file.path.absolute()).parts
            choices = ["/".join(parts[-size:]) for size in range(1 + (names[file.path.name] > 1), len(parts) + 1)]
            label = next((choice for choice in choices if choice not in labels), file.name)
            labels.add(label)
            yield file if str(file.path) == STDIN else replace(file, label=label)


def _hidden(name: str) -> bool:
    """Hidden files, and what Word and macOS keep beside documents, are nobody's text."""
    return name.startswith((".", "~$", "__MACOSX")) and name != ".."


def _walk(source: Source) -> list[Source]:
    if not source.path.is_dir():
        return [source]
    found: list[Path] = []
    seen: set[Path] = set()

    def unreadable(error: OSError) -> None:
        raise BadInput(f"{error.filename}: cannot be read ({error.strerror})")

    for folder, folders, names in os.walk(source.path, onerror=unreadable, followlinks=True):
        if (real := Path(folder).resolve()) in seen:
            source.skips.add("a link to a folder that was read already", folder)
            folders.clear()
            continue
        seen.add(real)
        folders[:] = sorted(
            (name for name in folders if not _hidden(name)), key=lambda n: (Path(folder, n).is_symlink(), n)
        )
        for path in (Path(folder, name) for name in names if not _hidden(name)):
            found.append(path) if path.is_file() else source.skips.add("a broken link, or no plain file", str(path))
    return [replace(source, path=path) for path in sorted(found)]


def _members(archive: Source, outermost: Source, unpacked: list[int], depth: int) -> Iterator[Source]:
    if depth > limits.ARCHIVE_DEPTH:
        raise archive.error(None, f"lies deeper than the limit of {limits.ARCHIVE_DEPTH} archives in each other")
    for name, size, opener in (_tar if archive.suffix in (".tar", ".tgz") else _zip)(archive):
        unpacked[0] += size
        if unpacked[0] > max(limits.ARCHIVE_FREE_BYTES, limits.ARCHIVE_RATIO * outermost.size):
            raise outermost.error(None, f"unpacks to more than the limit of {limits.ARCHIVE_RATIO} times its size")
        if opener and not any(map(_hidden, PurePosixPath(name).parts)):
            member = replace(archive, path=archive.path / name.lstrip("/"), member=opener, label=None)
            yield from _members(member, outermost, unpacked, depth + 1) if member.suffix in ARCHIVES else [member]
    if archive.advance:
        archive.advance(archive.size)


Listing = Iterator[tuple[str, int, Any]]  # names and sizes, with functions that open them


def _opener(current: list[Any], reopen: Callable[[], Any], read: Callable[[Any], Any]) -> Any:
    """Opens a member in the archive that is being listed or, if that has moved on, in a new handle on it."""

    @contextmanager
    def opened() -> Iterator[IO[bytes]]:
        with nullcontext(current[0]) if current else reopen() as archive, read(archive) as stream:
            yield stream

    return opened


def _zip(source: Source) -> Listing:
    @contextmanager
    def opened() -> Iterator[zipfile.ZipFile]:
        with source.open() as stream, zipfile.ZipFile(stream) as archive:
            yield archive

    with opened() as archive:
        current, members = [archive], sorted(archive.infolist(), key=lambda member: member.filename)
        if any(member.flag_bits & 1 for member in members):
            raise source.error(None, "is protected by a password; unpack it first")
        yield "", sum(member.file_size for member in members), None  # so that too much is refused at once
        for member in members:
            if not member.is_dir():
                yield member.filename, 0, _opener(current, opened, methodcaller("open", member))
        current.clear()


def _tar(source: Source) -> Listing:
    @contextmanager
    def opened() -> Iterator[tarfile.TarFile]:
        with source.open() as stream, tarfile.open(fileobj=stream, mode="r:") as archive:
            yield archive

    with opened() as archive:
        for member in iter(archive.next, None):
            current = [archive]
            if member.isfile():
                yield member.name, member.size, _opener(current, opened, methodcaller("extractfile", member))
            elif not member.isdir():
                source.skips.add("a link, or no plain file", member.name)
            current.clear()
        # tarfile takes a file that is cut off between two members for a whole one.
        if archive.fileobj.tell() != archive.offset + tarfile.BLOCKSIZE:
            raise source.error(None, "is cut short or damaged")
