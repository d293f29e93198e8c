"""The gender of a noun that is no entry of the word in question."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from glossbase.lang import language
from glossbase.lang.compound_parts import parts_of
from glossbase.lang.compounds import words_head_last
from glossbase.lang.text import fold
from glossbase.query.translate.lookup import Remarks, find_senses
from glossbase.store.connection import Store
from glossbase.store.objects import Object


def genders(
    store: Store,
    word_lists: Sequence[Object],
    lang: str,
    texts: Sequence[str],
    classes: Sequence[str] | None,
    said: Mapping[str, Remarks],
) -> dict[str, str]:
    """From any entry for it; or for its head, if it is a compound. Where entries differ, the word's own decides.

    `classes` are the source word's, and `said` is what its entries say of its translations.
    """
    if language(lang).capital_nouns:
        nouns = [text for text in texts if text.split()[-1][0].isupper()]
    else:
        nouns = [] if classes and "NOUN" not in classes else list(texts)
    heads = {noun: _heads(noun, lang) for noun in nouns}
    listed = defaultdict[str, set[str]](set)
    for sense in (
        find_senses(store, word_lists, lang, [key for keys in heads.values() for key in keys]) if nouns else ()
    ):
        for term in (term for term in sense.entry.sources if term.gender):
            listed[fold(term.text)].add(term.gender)
    own = {fold(text): {remarks.gender} for text, remarks in said.items() if remarks.gender}
    found = {}
    for noun, keys in heads.items():
        options = next((own.get(key) or listed[key] for key in keys if key in own or key in listed), set())
        if len(options := options - {"pl"} or options) == 1:  # many a noun is spelt like its plural
            [found[noun]] = options
    return found


def _heads(noun: str, lang: str) -> list[str]:
    """The noun itself, and then ever shorter heads."""
    key = fold(noun)
    head = next(reversed(words_head_last(key, lang)), key)
    return [key, head, *sorted(filter(head.endswith, parts_of(head, lang)), key=len, reverse=True)]
