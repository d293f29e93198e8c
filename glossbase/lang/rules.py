"""What may be said of a language."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Model(NamedTuple):
    """A spaCy model that conda-forge has. The licence is the one that the model itself states."""

    name: str
    megabytes: int
    licence: str

    @property
    def is_non_commercial(self) -> bool:
        return "-NC" in self.licence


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
    word_breaks: str = ""  # where words are written without spaces: what finds them, a key of BREAKERS
    spaces_vary: bool = False  # a compound may be written as one word or as several
    # Words
    other_codes: tuple[str, ...] = ()  # under which libraries may know the language
    analyser: str = ""  # a library of its own for lemmas and tags, a key of ANALYSERS
    model: Model | None = None  # the tagger that Glossbase can fetch
    without_clitics: Callable[[str], Iterable[str]] | None = None  # what a token may be without those written on it
    suffixed: str = ""  # a regular expression for what may be written on a word's end: guárde|lo, Lehrer|*innen
    lost_to_suffix: str = ""  # an ending that gives way to it: talo(n)|ni
    small_letters: Mapping[int, str] = field(default_factory=dict)  # of the capitals whose own differ
    endings: tuple[tuple[str, str], ...] = (("", "s"),)  # regular inflection: what goes, and what comes in its place
    further_endings: tuple[tuple[str, str], ...] = ()  # likewise of verbs and adjectives, to find examples by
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
    gerund_tag: str | None = None
    plural_tags: tuple[str, ...] = ()
    past_tags: tuple[str, ...] = ()
    # Terms
    infinitive: str = ""  # a regular expression for the ending that is cut off a listed verb to leave its stem
    has_plain_infinitives: bool = False  # hardly any other word has that ending
    tenses: tuple[tuple[str, str], ...] = ()  # else, as `endings`: forms by which the dictionary shows a verb
    negation: str = ""  # a prefix that negates any form of a verb
    verb_root: Callable[[str], str] | None = None  # where a verb's forms do not begin alike: what they share
    feminine: str = ""  # in such a language, which a stemmer serves badly: the ending of a feminine form
    stem_changes: tuple[tuple[str, str], ...] = ()  # regular expressions that give a verb's other stems: cierr, of cerr
    verbal_nouns: str = ""  # one for the endings that make a noun of a stem
    aspect: tuple[tuple[str, ...], str] = ((), "")  # the prefixes that only change the aspect of verbs with this ending
    light_verbs: tuple[str, ...] = ()  # those that only make a verb of another word, and may be left out
    has_cases: bool = False  # nouns inflect for case, and a phrase's words may change places
    fleeting: str = ""  # a regular expression for a noun's vowel that its other forms lack: dodat(e)k
    particles: tuple[str, ...] = ()  # after a verb, they may make another verb of it: sign in
    sure_particles: tuple[str, ...] = ()  # and those that always do: låsa upp
    prefixes: tuple[str, ...] = ()  # they make another word, and no compound: Vor|teil
    loose_affixes: str = ""  # a regular expression for the function words that word breaks may leave on a word
    suffixes: tuple[str, ...] = ()  # likewise: Partner|schaft
    separates_verbs: bool = False  # a verb's prefix may stand at the end of its clause
    links_nouns: tuple[str, ...] = ()  # beside `of_words`, those that join nouns which a translator may write as one
    pronouns: str = ""  # a regular expression for one that stands for a noun, in folded tokens between spaces
    # Numbers
    number_words: Mapping[int, tuple[str, ...]] = field(default_factory=dict)  # beside those that ICU spells out
    scales: Mapping[str, int] = field(default_factory=dict)  # likewise, words for thousands and more: bn
    dual: str = ""  # a regular expression for the ending of a noun that there are two of
    marks_vary: bool = False  # some regions have a decimal point, and some a comma
    capital_months: bool = False  # may is no month
    year_shift: int = 0  # of its usual calendar
    percent_first: bool = False  # %5 is five per cent
    # Compounds and phrases
    compounds: bool = False  # they are written as one word
    links: tuple[str, ...] = ("s", "-")  # what may stand between a compound's parts
    dropped: tuple[str, ...] = ()  # endings that its first part may lose: Schul(e)buch
    usual_links: tuple[tuple[str, str], ...] = ()  # a regular expression for a first part, and its link
    adjective_endings: Mapping[str, str] = field(default_factory=dict)  # before a noun, by its gender
    head_last: bool = True  # rotor blade, but pale de rotor
    inflects_last: bool = False  # a phrase's other words stay as they are
    of_words: tuple[str, ...] = ()  # they put a modifier after the head
    article_forms: tuple[str, ...] = ()  # definite and indefinite, as a sentence has them
    # A word sketch's relations by the lemma's part of speech, in CQL: {} is the lemma, and @ its collocate
    relations: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    # Dictionaries
    articles: tuple[str, ...] = ()  # only those that a noun is listed with: ein wenig and a little keep theirs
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
            "word_breaks",
            "inflects_last",
            "reflexive",
            "copula",
            "prepositions",
            "further_endings",
            "prefixes",
            "suffixes",
            "article_forms",
        )
        return {name: getattr(self, name) for name in names}


def words(text: str) -> tuple[str, ...]:
    return tuple(text.split())
