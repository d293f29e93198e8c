"""A translation model on this machine's CPU, under CTranslate2."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from glossbase.engines.directions import direction
from glossbase.engines.interface import Attention, Characters, Hypothesis, Request, edition, is_translation, lacks_extra
from glossbase.engines.model_files import model_files
from glossbase.engines.pieces import pieces_of
from glossbase.errors import BadInput
from glossbase.workers import cores

HYPOTHESES = 8  # for a single sentence, they take hardly longer than four
_MOST_PIECES = 250
_BATCH_PIECES = 400
_TEMPERATURE = 3  # the rivals of a model's first choice are right more often than it believes


@lru_cache(2)
def _translator(folder: Path, _edition: str) -> Any:
    from ctranslate2 import Translator

    try:
        # Two batches at once gain more than threads within one, which on two cores even slow a sentence down.
        return Translator(str(folder), compute_type="int8", inter_threads=2, intra_threads=max(cores() // 2, 1))
    except (RuntimeError, ValueError) as error:
        raise BadInput(f"cannot load the engine in {folder}: {error}", "engine") from None


class LocalModel:
    batch_size = 32
    reads_context = False

    def __init__(self, name: str, source: str, target: str) -> None:
        try:
            import ctranslate2  # noqa: F401
        except ImportError:
            raise lacks_extra() from None
        files = model_files(name)
        self._direction = direction(files.small, name, source, target)
        self._source, self._target = pieces_of(files.small, "source"), pieces_of(files.small, "target")
        self._folder, self._edition, self._has_alignment = files.converted(), edition(name), files.has_alignment
        self._lead = self._source.cut(self._direction.instruction.strip())[0]
        self._lead += filter(None, [self._direction.source_token])

    def translate(self, requests: Sequence[Request]) -> list[list[Hypothesis]]:
        cut = [self._source.cut(request.sentence) for request in requests]
        fitting = [number for number, (pieces, _) in enumerate(cut) if 0 < len(pieces) <= _MOST_PIECES]
        if not fitting:
            return [[] for _ in requests]
        first = self._direction.target_token
        results = _translator(self._folder, self._edition).translate_batch(
            [[*self._lead, *cut[number][0], "</s>"] for number in fitting],
            [[first]] * len(fitting) if first else None,
            max_batch_size=_BATCH_PIECES,
            batch_type="tokens",
            beam_size=HYPOTHESES,
            num_hypotheses=HYPOTHESES,
            max_decoding_length=min(3 * max(len(cut[number][0]) for number in fitting) + 20, 2 * _MOST_PIECES),
            disable_unk=True,
            return_scores=True,
            return_attention=self._has_alignment,
        )
        by_number = dict(zip(fitting, results, strict=True))
        return [
            [one for one in self._hypotheses(by_number[number], places) if is_translation(one.text, request.sentence)]
            if number in by_number
            else []
            for number, (request, (_, places)) in enumerate(zip(requests, cut, strict=True))
        ]

    def _hypotheses(self, result: Any, sources: Sequence[Characters]) -> list[Hypothesis]:
        # A score is the mean of the pieces' log probabilities.
        logs = np.array(result.scores) * np.mean([len(pieces) + 1 for pieces in result.hypotheses]) / _TEMPERATURE
        odds, skipped, hypotheses = np.exp(logs - logs.max()), bool(self._direction.target_token), []
        for number, whole in enumerate(result.hypotheses):
            pieces, attention = whole[skipped:], None
            if self._has_alignment and pieces:
                ends = [len(self._target.join(pieces[:size])) for size in range(len(pieces) + 1)]
                rows = np.array(result.attention[number], np.float32)[: len(whole)][skipped:]
                weights = rows[:, len(self._lead) : len(self._lead) + len(sources)] + 1e-9
                attention = Attention(sources, list(pairwise(ends)), weights / weights.sum(axis=1, keepdims=True))
            hypotheses.append(Hypothesis(self._target.join(pieces), float(odds[number] / odds.sum()), attention))
        return hypotheses
