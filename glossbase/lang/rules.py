"""What may be said of a language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Language:
    """The defaults serve a language without an entry."""

    # Tokens
    clitics: str = ""  # a regular expression for what is split off the end of a word: 's, n't
    before_clitic: str = ""  # and one for a word that ends where no apostrophe shows it: do|n't
    elides: bool = False  # l'eau is two tokens
    dotted_ordinals: bool = False  # am 28. Oktober
    abbreviations: tuple[str, ...] = ()  # without their full stop; spaCy's list stands in for sentence ends
    final_abbreviations: tuple[str, ...] = ()  # those that may end a sentence as well
    starters: tuple[str, ...] = ()  # words whose capital shows that a sentence begins
    word_tail: str = ""  # a regular expression for what stays on a word despite its punctuation: Kund:innen
    unspaced: bool = False  # words are written without spaces, so tokens say nothing of a text's length
    # Words
    lemmas_of: str | None = None  # the code under which simplemma knows the language, if another
    model: str | None = None  # the spaCy model that Glossbase fetches
    endings: tuple[tuple[str, str], ...] = (("", "s"),)  # regular inflection: what goes, and what comes in its place
    other_endings: tuple[str, ...] = ()  # those that a word which no list has may take as well
    infinitive_ending: str = ""
    capital_nouns: bool = False  # a capital tells a noun from a verb: Wagen, wagen
    lemmas_from_model: bool = False  # the model's follow from rules, and beat the dictionary's
    base_tags: tuple[str, ...] = ()  # a form with one of these tags is its own lemma
    particle_tag: str | None = None  # the tag of a verb's separated particle
    joins_particles: tuple[str, ...] = ()  # the tags of the verbs whose lemma takes it in: fängt ... an, anfangen
    respell: Callable[[str, str], str] | None = None  # mends a form's lemma
    past_forms: Mapping[str, str] = field(default_factory=dict)  # those that are other words too: bore, of bear
    modifier_tags: tuple[str, ...] = ()  # those of verb forms that may stand before a noun: rated power
    respellings: tuple[tuple[str, str], ...] = ()  # regular expressions that make variants one: colour, color
    noun_markers: tuple[str, ...] = ()  # no verb follows them
    past_tags: tuple[str, ...] = ()
    # Compounds and phrases
    compounds: bool = False  # they are written as one word
    links: tuple[str, ...] = ("s", "-")  # what may stand between a compound's parts
    dropped: tuple[str, ...] = ()  # endings that its first part may lose: Schul(e)buch
    usual_links: tuple[tuple[str, str], ...] = ()  # a regular expression for a first part, and its link
    adjective_endings: Mapping[str, str] = field(default_factory=dict)  # before a noun, by its gender
    head_last: bool = True  # rotor blade, but pale de rotor
    of_words: tuple[str, ...] = ()  # they put a modifier after the head
    # A word sketch's relations by the lemma's part of speech, in CQL: {} is the lemma, and @ its collocate
    relations: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # Dictionaries
    articles: tuple[str, ...] = ()
    infinitive_marker: str = ""
    placeholders: str = ""  # a regular expression for what stands for an object: sth., etw.
    possessive: tuple[str, str] = ("", "")  # one for a possessive placeholder, and that spelt out
    prepositions: tuple[str, ...] = ()  # those that a word may govern
    reflexive: tuple[str, ...] = ()  # pronouns that stand before a verb's infinitive
    copula: str = ""
    marked_labels: tuple[str, ...] = ()  # those of obsolete, regional and slang words
    conjunctions: tuple[str, ...] = ()  # a hyphen before them stands for a word's end: Ein- und Ausgang

    def for_sql(self) -> dict[str, Any]:
        """The fields of the SQL type language_rules."""
        names = (
            "endings",
            "capital_nouns",
            "compounds",
            "links",
            "dropped",
            "head_last",
            "of_words",
            "marked_labels",
            "infinitive_ending",
        )
        return {name: getattr(self, name) for name in names}


def words(text: str) -> tuple[str, ...]:
    return tuple(text.split())
