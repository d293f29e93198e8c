"""Writing output files: whole or not at all, and never over an existing one unasked."""

import bz2
import gzip
import io
import lzma
import os
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

from glossbase.errors import BadInput, GlossbaseError

COMPRESSORS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".dz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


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
        raise BadInput(f"{path} exists already; choose another name, or pass --replace")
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
def text_output(file: str | os.PathLike[str], *, replace: bool = False) -> Iterator[IO[str]]:
    """UTF-8, compressed if the name ends in .gz, .bz2 or .xz."""
    compressor = COMPRESSORS.get(Path(file).suffix.lower())
    with (
        binary_output(file, replace=replace) as raw,
        compressor(raw, "wb") if compressor else nullcontext(raw) as stream,
    ):
        text = io.TextIOWrapper(stream, "utf-8", newline="\n")
        try:
            yield text
        finally:
            text.detach()


def spreadsheet_safe(text: str) -> str:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    return "'" + text if text.startswith(("\t", "\r")) or text.lstrip().startswith(("=", "+", "-", "@")) else text
