"""Writing output files: whole or not at all, and never over an existing one unasked."""

import bz2
import gzip
import io
import lzma
import os
import sys
import tempfile
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

from glossbase.errors import BadInput, GlossbaseError

COMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".dz": gzip.open,
    ".tgz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}

_SUFFIXES = {"vrt": "vertical", "vert": "vertical", "xlf": "xliff"}


@contextmanager
def binary_output(file: str | os.PathLike[str], *, replace: bool = False, private: bool = False) -> Iterator[IO[bytes]]:
    """A stream that becomes `file` when the block ends well. `-` is standard output."""
    path = Path(file)
    if str(path) == "-":
        yield sys.stdout.buffer
        return
    if path.is_char_device() or path.is_fifo():
        with path.open("wb") as device:
            yield device
        return
    if path.exists() and not replace:
        raise BadInput(f"{path} exists already; choose another name, or replace it", "replace")
    try:
        with tempfile.TemporaryDirectory(prefix=".glossbase-", dir=path.resolve().parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(0o600 if private else 0o666)
            with draft.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            if path.exists():
                _inherit_access(draft, path.stat(), 0o600 if private else 0o777)
            draft.replace(path.resolve())
    except OSError as error:
        raise GlossbaseError(f"cannot write {path}: {error.strerror or error}") from None


def _inherit_access(draft: Path, old: os.stat_result, most: int) -> None:
    """Whoever could not read the file that is replaced cannot read the new one."""
    if (draft.stat().st_uid, draft.stat().st_gid) != (old.st_uid, old.st_gid):
        try:
            os.chown(draft, old.st_uid, old.st_gid)
        except PermissionError:
            most &= ~0o070
    draft.chmod(old.st_mode & most)


@contextmanager
def compressed_output(file: str | os.PathLike[str], *, replace: bool = False) -> Iterator[IO[bytes]]:
    """Compressed if the name ends in .gz, .bz2 or .xz."""
    compressor = COMPRESSORS.get(Path(file).suffix.lower())
    with (
        binary_output(file, replace=replace) as raw,
        compressor(raw, "wb") if compressor else nullcontext(raw) as stream,
    ):
        yield stream


@contextmanager
def text_output(file: str | os.PathLike[str], *, replace: bool = False) -> Iterator[IO[str]]:
    with compressed_output(file, replace=replace) as stream:
        text = io.TextIOWrapper(stream, "utf-8", newline="\n")
        try:
            yield text
        finally:
            text.detach()


def format_suffix(path: str | os.PathLike[str]) -> str:
    """The suffix that tells the format: that before .gz, .bz2 or .xz."""
    path = Path(path)
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSORS else path).suffix.lower()


def output_format(file: str | os.PathLike[str], named: str | None, formats: Collection[str]) -> str:
    """The format that is named, else the one that the suffix stands for; the first for standard output."""
    suffix = format_suffix(file)[1:]
    name = (
        named
        or _SUFFIXES.get(suffix, suffix)
        or (next(iter(formats)) if str(file) == "-" or (Path(file).exists() and not Path(file).is_file()) else "")
    )
    if name not in formats:
        cause = f"unknown format {named!r}" if named else f"{file}: its suffix names no format that can be written here"
        raise BadInput(f"{cause}; choose from {', '.join(formats)}, by the suffix or by name", "output_format")
    return name


def spreadsheet_safe(text: str) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    return "'" + text if text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@")) else text
