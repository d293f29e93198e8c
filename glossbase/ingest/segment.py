"""Text to sentences of tokens, a batch at a time. This is the work that runs on the workers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from glossbase import limits
from glossbase.formats.plain import split_tokens
from glossbase.formats.records import Tagged, Text
from glossbase.lang import language
from glossbase.lang.tags import Word
from glossbase.lang.tokenizer import tokens_by_character, written_tokens
from glossbase.store.wire import Array, offsets

_TERMINAL = re.compile(r"[.!?…。！？।؟]+")
_CLOSERS = frozenset("\"'“”‘’«»)]")
_OPENERS = frozenset("\"'„“‘‚«»([¿¡–—-")


@dataclass(frozen=True)
class Job:
    records: list[Text | Tagged]
    lang: str
    abbreviations: frozenset[str]  # for a language whose entry has none
    by_character: bool = False


@dataclass(frozen=True)
class Batch:
    """Sentences end to end. A record that is one sentence yields exactly one, even if that is empty."""

    types: Sequence[Word | str]  # a bare form is yet to be tagged
    tokens: Array  # indexes into types
    glued: Array  # per token: no space follows
    lengths: Array  # per sentence
    records: Array  # per sentence: the index of its record in the job


def segment(job: Job) -> Batch:
    # Tokens are numbered with their trailing space, so that only the distinct ones need stripping.
    numbers: defaultdict[str | tuple[Word, bool], int] = defaultdict(count().__next__)
    number, cut = numbers.__getitem__, tokens_by_character if job.by_character else written_tokens
    stream: list[int] = []
    ends = []
    for record in job.records:
        if isinstance(record, Tagged):
            unspaced = set(record.glued)
            stream += (number((word, index in unspaced)) for index, word in enumerate(record.words))
        elif record.kind == "tokens":
            stream += (number(token + " ") for token in split_tokens(record.text))
        else:
            stream += map(number, cut(record.text, job.lang))
        ends.append(len(stream))

    distinct: defaultdict[Word | str, int] = defaultdict(count().__next__)
    type_of, is_glued = np.zeros(len(numbers), np.int32), np.zeros(len(numbers), bool)
    for index, key in enumerate(numbers):
        if isinstance(key, str):
            type_of[index], is_glued[index] = distinct[key.rstrip(" ")], key[-1] != " "
        else:
            word, is_glued[index] = key
            type_of[index] = distinct[word.form if word.tag is None else word]
    raw = np.array(stream, np.int32)
    types, tokens, glued = list(distinct), type_of[raw], is_glued[raw]

    record_ends = np.array(ends, np.int64)
    paragraph = np.array([isinstance(record, Text) and record.kind == "paragraph" for record in job.records])
    cuts = np.zeros(0, np.int64)
    if paragraph.any() and len(tokens):
        cuts = np.setdiff1d(_sentence_ends(types, tokens, glued, job), record_ends)
        cuts = np.union1d(cuts, _forced_cuts(np.union1d(cuts, record_ends)))
        cuts = cuts[paragraph[np.searchsorted(record_ends, cuts)]]
    sentence_ends = np.concatenate([cuts, record_ends])
    records = np.concatenate([np.searchsorted(record_ends, cuts), np.arange(len(record_ends))])
    order = np.lexsort((sentence_ends, records))
    return Batch(types, tokens, glued, np.diff(sentence_ends[order], prepend=0).astype(np.int32), records[order])


def _sentence_ends(types: Sequence[Word | str], tokens: Array, glued: Array, job: Job) -> Array:
    """Offsets after a full stop, with its closing quotes, that a space and a capital or an opening mark follow."""
    forms = [word if isinstance(word, str) else word.form for word in types]
    rules = language(job.lang)
    final = {f"{text}." for text in rules.final_abbreviations}
    terminal = np.array([form in final or _TERMINAL.fullmatch(form) is not None for form in forms])
    ends, last = [], len(tokens) - 1
    ids, unspaced = tokens.tolist(), glued.tolist()
    for at in np.flatnonzero(terminal[tokens]).tolist():
        mark = forms[ids[at]]
        if mark == "." and at and unspaced[at - 1] and forms[ids[at - 1]] in job.abbreviations:
            continue
        while at < last and unspaced[at] and forms[ids[at + 1]] in _CLOSERS:
            at += 1
        if at < last and (not unspaced[at] or mark in "。！？"):
            following = forms[ids[at + 1]]
            if following in _OPENERS and at + 2 <= last:
                following = forms[ids[at + 2]]
            if following in rules.starters if mark in final else following[0].isalnum() and not following[0].islower():
                ends.append(at + 1)
    return np.array(ends, np.int64)


def _forced_cuts(ends: Array) -> Array:
    """Cuts that keep text without sentence ends, such as a list or a transcript, in pieces of bounded length."""
    step, bounds = limits.RAW_SENTENCE_TOKENS, offsets(np.diff(ends, prepend=0))
    long = np.flatnonzero(np.diff(bounds) > step)
    return np.concatenate([ends[:0], *(np.arange(bounds[i] + step, bounds[i + 1], step) for i in long)])
