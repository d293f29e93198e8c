"""From what a user names to an engine."""

from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from glossbase.engines.chat_server import ChatServer, checked_address, is_address
from glossbase.engines.interface import Engine, NotCovered, edition
from glossbase.errors import BadInput, NotFound
from glossbase.progress import note

BEST = "best"
# In the order of their merit on a CPU. OPUS-MT is small, quick, and made for the pair; M2M-100 has 100 languages.
_MODELS = (
    "Helsinki-NLP/opus-mt-{source}-{target}",
    "Helsinki-NLP/opus-mt-tc-big-{source}-{target}",
    "google-t5/t5-base",
    "facebook/m2m100_418M",
)


def engine_name(named: str, source: str, target: str) -> str:
    return _best_model(source, target) if named == BEST else spelt_as_stored(named)


def is_named(stored: str, named: str) -> bool:
    """Whether the user means this engine. `best` is any model that it may have chosen."""
    if named == BEST:
        return any(fnmatchcase(stored, model.format(source="*", target="*")) for model in _MODELS)
    return stored == spelt_as_stored(named)


def spelt_as_stored(named: str) -> str:
    """The one spelling under which an engine and its drafts are stored."""
    if not named.strip() or not named.isprintable():
        raise BadInput("an engine is a Hugging Face model, a folder, a chat server's address, or best", "engine")
    if is_address(named):
        return checked_address(named)
    if (path := Path(named).expanduser()).is_dir() or path.is_absolute() or named.startswith("."):
        return str(path.resolve())
    if ":" in named:
        raise BadInput("an engine's address begins with http:// or https://", "engine")
    return named


@cache
def _best_model(source: str, target: str) -> str:
    from glossbase.engines.directions import direction
    from glossbase.engines.model_files import model_files

    names = [name.format(source=source, target=target) for name in _MODELS]
    for number, name in enumerate(names):
        try:
            direction(model_files(name).small, name, source, target)
        except (NotFound, NotCovered):
            continue
        if number:
            note(f"Taking {name}, since {', '.join(names[:number])} cannot be had for {source}-{target}.")
        return name
    raise NotCovered(f"none of {', '.join(names)} can be had for {source}-{target}; name another engine", "engine")


def destination(name: str) -> str | None:
    """What to tell the user, if text leaves the program for this engine."""
    if not is_address(name):
        return None
    return f"Each sentence is sent to {name.partition('#')[0]}, with its neighbours and its glossary entries."


def open_engine(name: str, source: str, target: str) -> Engine:
    """By the name that `engine_name` gives. A local model is fetched and converted if it must be."""
    return _opened(name, edition(name), source, target)


@cache
def _opened(name: str, _edition: str, source: str, target: str) -> Engine:
    if is_address(name):
        return ChatServer(name, source, target)
    from glossbase.engines.local_model import LocalModel

    return LocalModel(name, source, target)
