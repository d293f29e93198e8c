"""An engine's drafts: those that are stored, and new ones. Without them, the answer goes on and says so."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import replace

from glossbase.engines.choice import destination, open_engine
from glossbase.engines.interface import EngineDown, GlossaryLine, Request, edition, is_folder
from glossbase.errors import GlossbaseError
from glossbase.lang.passage import passages
from glossbase.progress import note, progress
from glossbase.projects.stored_drafts import Draft, DraftShelf
from glossbase.query.translate.draft_analysis import analysis
from glossbase.query.translate.listed_terms import with_terms
from glossbase.query.translate.marked_word import word_at
from glossbase.query.translate.ranker import Ranker

_LONGEST = 1500  # characters of a sentence


def engine_drafts(ranker: Ranker, requests: Sequence[Request]) -> dict[str, Draft]:
    """By sentence. An engine that is named and cannot work is an error; one that is listed is passed over."""
    name = ranker.resources.engine
    if not name or not requests:
        return {}
    shelf = DraftShelf(ranker.store, name, ranker.lang, ranker.resources.target)
    distinct = {request.sentence: request for request in reversed(requests)}
    drafts = shelf.find(list(distinct))
    if is_folder(name) and {draft.analysis.get("edition") for draft in drafts.values()} - {edition(name)}:
        shelf.clear()
        drafts = {}
        note(f"The files in {name} have changed, so its drafts are made anew.", once=True)
    new = sorted((one for text, one in distinct.items() if text not in drafts), key=lambda one: len(one.sentence))
    try:
        for batch in _batches(ranker, shelf, [request for request in new if len(request.sentence) <= _LONGEST]):
            shelf.keep(batch)
            drafts |= batch
    except EngineDown as error:
        note(f"Going without the engine {name}: {error}.", once=True)
    except GlossbaseError as error:
        if ranker.names_engine or "engine" not in error.settings:
            raise
        note(f"Going without a draft: {error}.", command=error.command, once=True)
    else:
        if lacking := len(distinct) - len(drafts):
            which = "the sentence" if len(distinct) == 1 else f"{lacking:,} of {len(distinct):,} sentences"
            note(f"The engine has no draft of {which}: too long, or its reply was no translation.", once=True)
    return drafts


def _batches(ranker: Ranker, shelf: DraftShelf, requests: list[Request]) -> Iterator[dict[str, Draft]]:
    if not requests:
        return
    engine = open_engine(shelf.engine, shelf.source, shelf.target)
    made_by = {"edition": edition(shelf.engine)}
    if (warning := destination(shelf.engine)) and shelf.is_empty():
        note(warning, once=True)
    with progress("Drafting", len(requests)) if requests[1:] else nullcontext(float) as advance:
        for start in range(0, len(requests), engine.batch_size):
            ranker.store.check()
            batch = requests[start : start + engine.batch_size]
            if engine.reads_context:
                batch = [replace(request, glossary=_glossary(ranker, request.sentence)) for request in batch]
            yield {
                request.sentence: Draft(
                    shelf.engine,
                    hypotheses[0].text,
                    analysis(request.sentence, hypotheses, shelf.source, shelf.target) | made_by,
                )
                for request, hypotheses in zip(batch, engine.translate(batch), strict=True)
                if hypotheses
            }
            advance(len(batch))


def _glossary(ranker: Ranker, sentence: str) -> list[GlossaryLine]:
    if not ranker.resources.glossaries:
        return []
    [passage] = passages([sentence], ranker.lang)
    words = with_terms(ranker, [word_at(passage, place, place) for place in range(1, len(passage.tokens) + 1)])
    terms = (term for word in words for term in word.terms if term["origin"] == "glossary")
    return list(dict.fromkeys(GlossaryLine(term["term"], term["translation"], term["forbidden"]) for term in terms))
