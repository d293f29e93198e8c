"""Cutting text into a model's pieces and joining them again, without the slow import of Transformers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from glossbase.engines.interface import Characters
from glossbase.errors import BadInput

_FILES = ("{side}.spm", "spiece.model", "sentencepiece.bpe.model")


class Pieces(Protocol):
    def cut(self, text: str) -> tuple[list[str], list[Characters]]: ...

    def join(self, pieces: Sequence[str]) -> str: ...


class _SentencePiece:
    def __init__(self, file: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._model = SentencePieceProcessor(model_file=str(file))

    def cut(self, text: str) -> tuple[list[str], list[Characters]]:
        found = self._model.encode(text, out_type="offset_mapping")
        return found["pieces"], found["offsets"]

    def join(self, pieces: Sequence[str]) -> str:
        # Marian's two sides share a vocabulary, and a piece that this side lacks comes back with its mark.
        return str(self._model.decode_pieces(list(pieces))).replace("▁", " ").lstrip() if pieces else ""


class _Tokenizer:
    def __init__(self, file: Path) -> None:
        from tokenizers import Tokenizer

        self._model = Tokenizer.from_file(str(file))
        self._model.encode_special_tokens = True  # </s> in a user's text is text

    def cut(self, text: str) -> tuple[list[str], list[Characters]]:
        found = self._model.encode(text, add_special_tokens=False)
        return found.tokens, found.offsets

    def join(self, pieces: Sequence[str]) -> str:
        return str(
            self._model.decode([number for number in map(self._model.token_to_id, pieces) if number is not None])
        )


def pieces_of(folder: Path, side: str) -> Pieces:
    """The tokenizer in a model's folder, for its `source` or its `target`."""
    for name in _FILES:
        if (file := folder / name.format(side=side)).is_file():
            return _SentencePiece(file)
    if (file := folder / "tokenizer.json").is_file():
        return _Tokenizer(file)
    raise BadInput(f"{folder} has no tokenizer: neither a SentencePiece model nor tokenizer.json", "engine")
