"""Languages: tokenising, tagging, and each language's rules in a module that is named after its code.

The rest of Glossbase asks `language(code)` and names no language. SQL gets the same rules as data.
"""

import importlib
import pkgutil
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any


@dataclass(frozen=True)
class Language:
    """The defaults serve a language without a module."""

    # Tokens
    clitics: str = ""  # a regular expression for what is split off the end of a word: 's, n't
    before_clitic: str = ""  # and one for a word that ends where no apostrophe shows it: do|n't
    elides: bool = False  # l'eau is two tokens
    dotted_ordinals: bool = False  # am 28. Oktober
    # Words
    model: str | None = None  # the spaCy model that Glossbase fetches
    endings: tuple[tuple[str, str], ...] = (("", "s"),)  # regular inflection: what goes, and what comes in its place
    infinitive_ending: str = ""
    capital_nouns: bool = False  # a capital tells a noun from a verb: Wagen, wagen
    lemmas_follow_pos: bool = False  # only the part of speech tells the lemma: a meeting, to meet
    respell: Callable[[str, str], str] | None = None  # mends a form's lemma
    cues: Callable[[Sequence[str], int], list[str] | None] | None = None  # a token's parts of speech, untagged
    # Compounds and phrases
    compounds: bool = False  # they are written as one word
    links: tuple[str, ...] = ("s", "-")  # what may stand between a compound's parts
    dropped: tuple[str, ...] = ()  # endings that its first part may lose: Schul(e)buch
    head_last: bool = True  # rotor blade, but pale de rotor
    of_words: tuple[str, ...] = ()  # they put a modifier after the head
    # Dictionaries
    articles: tuple[str, ...] = ()
    infinitive_marker: str = ""

    def for_sql(self) -> dict[str, Any]:
        """The fields of the SQL type language_rules."""
        names = ("endings", "capital_nouns", "compounds", "links", "dropped", "head_last", "of_words")
        return {name: getattr(self, name) for name in names}

    def stems(self, modifier: str) -> list[str]:
        """The words that a compound's first part may stand for. The SQL function compound_parts does the same."""
        unlinked = (modifier.removesuffix(link) for link in self.links)
        return list(dict.fromkeys([modifier, *unlinked, *(modifier + ending for ending in self.dropped)]))


@cache
def known_languages() -> tuple[str, ...]:
    """The codes that have a module. No other module here has so short a name."""
    return tuple(sorted(module.name for module in pkgutil.iter_modules(__path__) if len(module.name) <= 3))


@cache
def language(code: str) -> Language:
    if code not in known_languages():
        return Language()
    rules: Language = importlib.import_module(f"{__name__}.{code}").LANGUAGE
    return rules
