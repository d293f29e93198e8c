"""Whether a model translates between two languages, and how it is told to. Its own small files say so."""

import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from langcodes import Language, closest_supported_match, tag_is_valid

from glossbase.engines.interface import NotCovered
from glossbase.errors import BadInput

_SAME_LANGUAGE = 9  # langcodes' distance, up to which only the region differs
_BOTH_SIDES = r"__[a-z]{2,3}__|[a-z]{3}_[A-Z][a-z]{3}"  # M2M-100's tokens for languages, and NLLB's
_TARGET_ONLY = r">>[a-z]{2,3}(?:_\w+)?<<|<2[a-z]{2,3}(?:_\w+)?>"  # Marian's, and MADLAD's
_LANGUAGE_TOKEN = re.compile(f'"({_BOTH_SIDES}|{_TARGET_ONLY})"')


@dataclass(frozen=True)
class Direction:
    instruction: str = ""  # text before the sentence
    source_token: str | None = None  # a piece before the sentence
    target_token: str | None = None  # the piece that the translation must begin with


def direction(folder: Path, name: str, source: str, target: str) -> Direction:
    texts = {file.name: file.read_text("utf-8", "replace") for file in folder.glob("*.json")}
    config, tokenizer = (_parsed(texts, file, name) for file in ("config.json", "tokenizer_config.json"))
    tokens = sorted({token for text in texts.values() for token in _LANGUAGE_TOKEN.findall(text)})
    tasks = {
        (found[1], found[2]): task.get("prefix", "")
        for key, task in (config.get("task_specific_params") or {}).items()
        if (found := re.fullmatch(r"translation_(\w+)_to_(\w+)", key))
    }
    ours, theirs = _token_for(source, tokens), _token_for(target, tokens)
    declared = tokenizer.get("source_lang"), tokenizer.get("target_lang")
    if any(re.fullmatch(_BOTH_SIDES, token) for token in tokens):
        if ours and theirs:
            return Direction(source_token=ours, target_token=theirs)
        covered = f"it lacks {_named(target if ours else source)}"
    elif tasks:
        if (source, target) in tasks:
            return Direction(instruction=tasks[source, target])
        covered = "it has " + ", ".join(f"{_named(one)} to {_named(other)}" for one, other in tasks)
    elif tokens or "source.spm" in {file.name for file in folder.iterdir()}:
        if _may_include(declared[0], source) and (theirs if tokens else _may_include(declared[1], target)):
            return Direction(instruction=theirs) if theirs and theirs[0] == "<" else Direction(source_token=theirs)
        covered = f"it has {declared[0]} to {declared[1]}" if all(declared) else f"it lacks {_named(target)}"
    else:
        raise BadInput(
            f"{name} is no translation model that Glossbase knows: those are OPUS-MT, T5, MADLAD, M2M-100 and NLLB",
            "engine",
        )
    raise NotCovered(f"the engine {name} does not translate {_named(source)} to {_named(target)}; {covered}", "engine")


def _parsed(texts: dict[str, str], file: str, name: str) -> dict[str, Any]:
    try:
        return dict(json.loads(texts.get(file, "{}")))
    except (ValueError, TypeError):
        raise BadInput(f"the {file} of {name} is damaged", "engine") from None


def _named(code: str) -> str:
    return Language.get(code).display_name() if tag_is_valid(code) else code


def _token_for(lang: str, tokens: Iterable[str]) -> str | None:
    by_tag = {tag: token for token in tokens if tag_is_valid(tag := token.strip("_<>2").replace("_", "-"))}
    return by_tag.get(closest_supported_match(lang, list(by_tag), _SAME_LANGUAGE) or "")


def _may_include(declared: str | None, lang: str) -> bool:
    """OPUS-MT names a language, several with + between them, or a family, whose members it does not list."""
    codes = (declared or "mul").split("+")
    families = [code for code in codes if not tag_is_valid(code) or "languages" in _named(code).lower()]
    return bool(families or _token_for(lang, codes))
