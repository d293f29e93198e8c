"""Gold for any word: items from a file or from a memory, answering them, and judging the answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from glossbase.errors import BadInput
from glossbase.evaluate.runs import Answer
from glossbase.formats.in_context import Item
from glossbase.lang import language
from glossbase.lang.passage import tagged
from glossbase.progress import note, progress
from glossbase.query.translate.answers import answers
from glossbase.query.translate.drafting import own_draft
from glossbase.query.translate.glossing import content_words
from glossbase.query.translate.marked_word import MarkedText, analyse
from glossbase.query.translate.ranker import Ranker
from glossbase.query.translate.suggestions import Suggestion
from glossbase.store.objects import Object
from glossbase.workers import cores

SENSE_DEPTH = 40  # the answers among which a sense is looked for
_MEMORY_PAIRS = 400
_PAIRS = """
SELECT ARRAY(SELECT (SELECT form FROM word w WHERE w.corpus_id = s.corpus_id AND w.id = i)
             FROM unnest(s.words) i) AS tokens,
       ARRAY(SELECT key FROM lemma WHERE corpus_id = t.corpus_id AND id = ANY (t.lemmas) AND content) AS theirs
FROM (SELECT * FROM sentence WHERE corpus_id = object_id('corpus', %s) AND cardinality(words) BETWEEN 5 AND 50
      ORDER BY hashint8(id) LIMIT %s) s JOIN sentence t ON t.corpus_id = object_id('corpus', %s) AND t.id = s.id
"""


def memory_items(ranker: Ranker, memory: Object) -> Iterator[Item]:
    """The content words of a sample of pairs. Any content lemma of the other side is right."""
    sides = [f"{memory.name}.{ranker.lang}", _MEMORY_PAIRS, f"{memory.name}.{ranker.resources.target}"]
    for pair in ranker.store.rows(_PAIRS, sides):
        [passage] = tagged([[token for token in pair["tokens"] if not set("[]") & set(token)]], ranker.lang)
        for word in content_words(ranker, passage):
            text = f"{word.text.text[: word.text.start]}[{word.text.marked}]{word.text.text[word.text.end :]}"
            yield Item(text, word.word, "", frozenset(pair["theirs"]), frozenset())


def answer_items(ranker: Ranker, items: Sequence[Item], connections: int | None = None) -> list[Answer]:
    """In the items' order. The ranker sees the sentence alone, as `translate` would."""
    asked, unreadable = {}, 0
    for number, item in enumerate(items):
        try:
            text = MarkedText.parse(item.sentence)
            asked[number] = replace(analyse(text, ranker.lang), draft=own_draft(ranker, text.text, item.draft))
        except BadInput:
            unreadable += 1
    if unreadable:
        note(f"{unreadable:,} sentences do not mark exactly one word, or are too long, and have no answer.")
    order = sorted(asked, key=lambda number: asked[number].word)
    results = [Answer(item.word, str(number), []) for number, item in enumerate(items)]
    with progress("Ranking", len(order)) as advance:
        for number, answer in zip(
            order, answers(ranker, [asked[n] for n in order], connections or cores()), strict=True
        ):
            pos = next(iter(answer.word.pos or ()), None)
            results[number] = Answer(items[number].word, str(number), answer.suggestions, pos, bool(answer.word.draft))
            advance(1)
    return results


def credit(item: Item, suggestion: Suggestion, lang: str) -> float:
    """1 for a right answer, 0 for a wrong one, and NaN for one that the gold says nothing of."""
    key = suggestion.key
    for pronoun in language(lang).reflexive:
        key = key.removeprefix(pronoun if pronoun.endswith("'") else pronoun + " ")
    return 1 if key in item.right else 0 if key in item.wrong or not item.wrong else float("nan")


def is_right(item: Item, rows: Sequence[Suggestion], lang: str) -> bool:
    """The first answer that the gold has an opinion on is right."""
    return next((found for row in rows[:SENSE_DEPTH] if (found := credit(item, row, lang)) in (0, 1)), 0) == 1
