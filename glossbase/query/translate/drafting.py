"""Giving each word a draft of its sentence: the user's, or else a close match in the memory, or else an engine's."""

import unicodedata
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import accumulate, groupby

from glossbase import limits
from glossbase.engines.interface import Hypothesis, Request, is_translation
from glossbase.errors import BadInput
from glossbase.lang.tokenizer import located, marked_parts, tokenize
from glossbase.progress import note
from glossbase.projects.stored_drafts import Draft
from glossbase.query.memory.close_match import CloseMatch, close_match
from glossbase.query.translate.draft_analysis import analysis, offsets
from glossbase.query.translate.engine_drafts import engine_drafts
from glossbase.query.translate.marked_word import MarkedText, MarkedWord
from glossbase.query.translate.memory_drafts import without_replaced
from glossbase.query.translate.ranker import Answer, Ranker
from glossbase.query.translate.settings import Settings
from glossbase.query.translate.suggestions import Suggestion
from glossbase.store.connection import Store

_SENTENCE_ENDS = frozenset(".!?。！？")


@dataclass(frozen=True)
class _Sentence:
    """One of a passage's, with its offsets there."""

    request: Request
    start: int
    end: int


def tidied(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def own_draft(ranker: Ranker, sentence: str, text: str | None) -> Draft | None:
    """The user's translation of a sentence. A blank one is none."""
    if not text or not text.strip():
        return None
    if not ranker.settings.how.fitted:
        raise BadInput("a draft goes with the default method", "draft", "method")
    if "\0" in text:
        raise BadInput("the draft holds a NUL byte")
    if not is_translation(text, sentence):
        note("A draft that is just its sentence again, or has no words, is passed over.", once=True)
        return None
    if not (draft := _plain_draft(ranker, "user", sentence, text)):
        raise BadInput(f"a sentence and its draft may have {limits.DRAFT_TOKENS} tokens each; give one sentence")
    return draft


def _plain_draft(ranker: Ranker, origin: str, sentence: str, text: str) -> Draft | None:
    """None if either is too long."""
    langs = ranker.lang, ranker.resources.target
    for side, lang in zip((sentence, text), langs, strict=True):
        if len(side) > limits.CONTEXT_CHARS or len(tokenize(side, lang)) > limits.DRAFT_TOKENS:
            return None
    return Draft(origin, tidied(text), analysis(tidied(sentence), [Hypothesis(tidied(text))], *langs))


def with_drafts(ranker: Ranker, words: Sequence[MarkedWord]) -> list[MarkedWord]:
    """Fills `draft` where it is empty. The engine is asked once for all of them."""
    if not ranker.settings.how.fitted or not (ranker.resources.memories or ranker.resources.engine):
        return list(words)
    drafted, waiting = list(words), dict[int, _Sentence]()
    for number, sentence, draft in _from_memory(ranker, words):
        if draft:
            drafted[number] = _given(words[number], sentence, draft)
        else:
            waiting[number] = sentence
    drafts = engine_drafts(ranker, [sentence.request for sentence in waiting.values()])
    for number, sentence in waiting.items():
        if draft := drafts.get(sentence.request.sentence):
            drafted[number] = _given(words[number], sentence, draft)
    return drafted


def _given(word: MarkedWord, sentence: _Sentence, draft: Draft) -> MarkedWord:
    return replace(word, draft=replace(draft, analysis={**draft.analysis, "start": sentence.start}))


def _from_memory(ranker: Ranker, words: Sequence[MarkedWord]) -> Iterator[tuple[int, _Sentence, Draft | None]]:
    """For each word that lacks a draft: its number, its sentence, and a close match that has the word too."""
    lacking = [(number, word) for number, word in enumerate(words) if not word.draft]
    for passage, group in groupby(lacking, lambda pair: pair[1].passage):
        own, starts = list(group), offsets(passage.tokens)
        for sentence in _sentences(passage.text, passage.lang, own[0][1].neighbours):
            inside = [(n, word) for n, word in own if sentence.start <= starts[word.first - 1] < sentence.end]
            text = sentence.request.sentence
            match = close_match(ranker.store, ranker.resources.memories, ranker.lang, text) if inside else None
            draft = _memory_draft(ranker, text, match) if match else None
            tokens = located(text, ranker.lang) if match else []
            changed = [
                sentence.start + start
                for token, start in zip(tokens, offsets([token.text for token in tokens]), strict=False)
                if match and match.lacks(token)
            ]
            for number, word in inside:
                differs = any(starts[word.first - 1] <= start < starts[word.last] for start in changed)
                yield number, sentence, None if differs else draft


def _memory_draft(ranker: Ranker, sentence: str, match: CloseMatch) -> Draft | None:
    if not is_translation(match.translation, sentence):
        return None
    draft = _plain_draft(ranker, "memory", sentence, match.translation)
    return draft and replace(draft, analysis=without_replaced(ranker, draft.analysis, match.replaced))


def _split(text: str, lang: str) -> list[str]:
    text = tidied(text[: 2 * limits.CONTEXT_CHARS + limits.TOKEN_CHARS])
    if _SENTENCE_ENDS.isdisjoint(tokenize(text, lang)[:-2]):
        return [text]
    from glossbase.formats.records import Text
    from glossbase.ingest.documents import split_sentences

    return list(split_sentences([Text(text, "paragraph")], lang))


def _sentences(text: str, lang: str, around: Sequence[str]) -> list[_Sentence]:
    """Each with the one before and after it. The last two of `around` are the texts before and after."""
    before, after = ("", "", *around)[-2:]
    own = _split(text, lang)
    padded = [_split(before, lang)[-1], *own, _split(after, lang)[0]]
    bounds = [0, *accumulate(offsets(tokenize(sentence, lang))[-1] for sentence in own)]
    return [
        _Sentence(Request(sentence, list(filter(None, padded[number : number + 3 : 2]))), *bounds[number : number + 2])
        for number, sentence in enumerate(own)
    ]


def _marked_sentence(text: MarkedText, lang: str) -> list[_Sentence]:
    start = offsets(tokenize(text.text[: text.start], lang))[-1]
    return [sentence for sentence in _sentences(text.text, lang, ()) if sentence.start <= start < sentence.end]


def draft_sentences(
    store: Store,
    lines: Sequence[str],
    settings: Settings | None = None,
    *,
    marked: bool = False,
    without: Collection[int] = (),
) -> None:
    """Have the engine draft a text's lines in batches, ahead of the questions about them.

    They are a document's, in its order; or `marked`, they stand alone, and each has a word in brackets. `without` are
    the indexes of those that need no draft.
    """
    with store.transaction():
        ranker, requests = Ranker(store, settings or Settings()), list[Request]()
        padded = ["", *lines, ""]
        for number, line in enumerate(lines if ranker.resources.engine else ()):
            if number in without or len(line) > limits.CONTEXT_CHARS or "\0" in line:
                continue
            with suppress(BadInput):  # its own answer will say so
                own = (
                    _marked_sentence(MarkedText.parse(line), ranker.lang)
                    if marked
                    else _sentences(line, ranker.lang, padded[number : number + 3 : 2])
                )
                requests += [sentence.request for sentence in own]
        memories = ranker.resources.memories
        requests = [one for one in requests if not close_match(store, memories, ranker.lang, one.sentence)]
    engine_drafts(ranker, requests)


def note_forbidden(answer: Answer) -> None:
    if answer.forbidden:
        note(f"The draft has {answer.forbidden!r} for {answer.word.head!r}, which is or holds a forbidden term.")


def marked_draft(draft: Draft, suggestion: Suggestion | None) -> list[str]:
    """The draft as plain and marked text in turn. Marked is the suggestion, or else what stands in its place."""
    numbers = suggestion.features.get("draft_words", ()) if suggestion else ()
    words = draft.analysis["words"]
    between = range(min(numbers, default=1), max(numbers, default=0))
    if all(number in numbers or len(words[number - 1]["form"]) < 4 for number in between):  # pomme de terre
        numbers = [*numbers, *between]
    marks = {tuple(mark) for number in numbers for mark in words[number - 1].get("marks", ())}
    spans: list[tuple[int, int]] = []
    for start, end in sorted(marks):
        joins = spans and not draft.text[spans[-1][1] : start].strip()
        spans.append((spans.pop()[0] if joins else start, end))
    return marked_parts(draft.text, spans)
