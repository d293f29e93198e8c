"""Vectors from a multilingual encoder. The only module that needs torch."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from glossbase.errors import BadInput, missing_extra

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_BATCH_CHARS = 6000
_MOST_TOKENS = 256


@cache
def _load(name: str) -> tuple[Any, Any]:
    try:
        import torch
        import transformers
    except ImportError:
        raise missing_extra("The encoder", "encoder") from None
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model = transformers.AutoModel.from_pretrained(name).to(torch.float32).eval()
        return transformers.AutoTokenizer.from_pretrained(name), model
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot load the encoder {name!r}: {str(error).splitlines()[0]}") from None


def embed(name: str, texts: Sequence[str]) -> NDArray[np.float32]:
    """The mean in the last layer of each text's tokens."""
    tokenizer, model = _load(name)
    import torch

    # Some models keep two positions for themselves.
    most = min(_MOST_TOKENS, getattr(model.config, "max_position_embeddings", _MOST_TOKENS) - 2)
    result = np.zeros((len(texts), model.config.hidden_size), np.float32)
    order = np.argsort([len(text) for text in texts], kind="stable")
    batches = np.cumsum([len(texts[row]) + 8 for row in order]) // _BATCH_CHARS
    for rows in np.split(order, np.flatnonzero(np.diff(batches)) + 1) if len(texts) else ():
        batch = tokenizer(
            [texts[row] for row in rows],
            padding=True,
            truncation=True,
            max_length=most,
            return_tensors="pt",
        )
        own = batch["attention_mask"]
        with torch.inference_mode():
            summed = (model(**batch).last_hidden_state * own.unsqueeze(-1)).sum(1)
            result[rows] = (summed / own.sum(1, keepdim=True).clamp(min=1)).numpy()
    return result


def unit(vectors: NDArray[Any]) -> NDArray[Any]:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-9))
