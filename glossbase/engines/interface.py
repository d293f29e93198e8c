"""What every engine takes and gives."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from glossbase.errors import BadInput, GlossbaseError, missing_extra

Characters = tuple[int, int]  # from, and up to


class NotCovered(BadInput):
    """The engine does not translate between these languages."""


class EngineDown(GlossbaseError):
    """The engine gave no draft this time. A later try may succeed."""


def lacks_extra() -> GlossbaseError:
    return GlossbaseError(str(missing_extra("A local engine", "engine")), "engine")


def is_folder(name: str) -> bool:
    return Path(name).is_absolute() and Path(name).is_dir()


def edition(name: str) -> str:
    """It changes with the files in an engine's folder. Of any other engine, only the name is known."""
    files = sorted(filter(Path.is_file, Path(name).glob("[!.]*"))) if is_folder(name) else []
    state = repr([name, *((file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files)])
    return hashlib.sha256(state.encode()).hexdigest()[:12]


def is_translation(text: str, sentence: str) -> bool:
    """Not so a text without letters, nor the sentence itself, which translation tools copy into an empty target."""
    letters, own = ("".join(filter(str.isalpha, one.casefold())) for one in (text, sentence))
    return letters not in ("", own)


class GlossaryLine(NamedTuple):
    term: str
    translation: str
    forbidden: bool


@dataclass(frozen=True)
class Request:
    """All that an engine may see."""

    sentence: str
    around: Sequence[str] = ()
    glossary: Sequence[GlossaryLine] = ()


@dataclass(frozen=True)
class Attention:
    """Where in the sentence a model looked for each piece of its translation."""

    sources: Sequence[Characters]
    targets: Sequence[Characters]
    weights: NDArray[np.float32]  # a row for each target, which sums to 1


@dataclass(frozen=True)
class Hypothesis:
    text: str
    share: float = 1  # of the engine's belief in all that it gives for the sentence
    attention: Attention | None = None


class Engine(Protocol):
    """It is opened for one direction."""

    batch_size: int
    reads_context: bool  # whether it has a use for more of a request than the sentence

    def translate(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        """For each request, the best first; or none, if the engine has nothing to say of it."""
        ...
