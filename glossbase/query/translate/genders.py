"""The gender of a noun that is no entry of the word in question."""

from collections.abc import Sequence

from glossbase.lang import language
from glossbase.lang.compound_parts import parts_of
from glossbase.lang.compounds import words_head_last
from glossbase.lang.text import fold
from glossbase.query.translate.lookup import find_senses
from glossbase.store.connection import Store
from glossbase.store.objects import Object


def genders(
    store: Store, word_lists: Sequence[Object], lang: str, texts: Sequence[str], classes: Sequence[str] | None
) -> dict[str, str]:
    """From any entry for it; or for its head, if it is a compound. `classes` are the source word's."""
    if language(lang).capital_nouns:
        nouns = [text for text in texts if text.split()[-1][0].isupper()]
    else:
        nouns = [] if classes and "NOUN" not in classes else list(texts)
    heads = {noun: _heads(noun, lang) for noun in nouns}
    listed: dict[str, str] = {}
    for sense in (
        find_senses(store, word_lists, lang, [key for keys in heads.values() for key in keys]) if nouns else ()
    ):
        for term in (term for term in sense.entry.sources if term.gender):
            listed.setdefault(fold(term.text), term.gender)
    return {noun: listed[key] for noun, keys in heads.items() for key in reversed(keys) if key in listed}


def _heads(noun: str, lang: str) -> list[str]:
    """The noun itself, and then ever shorter heads."""
    key = fold(noun)
    head = next(reversed(words_head_last(key, lang)), key)
    return [key, head, *sorted(filter(head.endswith, parts_of(head, lang)), key=len, reverse=True)]
