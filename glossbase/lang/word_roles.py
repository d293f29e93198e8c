"""What a word does in its sentence, as far as that decides whether a glossary's entry is meant."""

from glossbase.lang import language
from glossbase.lang.passage import Passage, is_headline
from glossbase.lang.text import fold

_LEAST_ODDS = 0.02  # of a part of speech. They are low, so that a tagger's slip does not silence a glossary
_LEAST_VERB_ODDS = 0.25  # but most verbs are spelt like a noun that means something else
_ALIKE = {"NOUN": {"NOUN"}, "PROPN": {"NOUN"}, "ADJ": {"ADJ", "ADV"}, "ADV": {"ADJ", "ADV"}}
_BEGINS_NOUN_PHRASE = ("DET", "ADJ", "NOUN", "NUM", "PRON", "SYM")
QUOTES = frozenset("\"'“”„‘’«»)")
_CLAUSE_ENDS = frozenset(".!?:;•-–—(")


def _neighbour(passage: Passage, place: int, step: int) -> int | None:
    """The next token in a direction that is no quotation mark, closing bracket or markup."""
    for other in range(place + step, place + 4 * step, step):
        if not 0 <= other < len(passage.tokens):
            break
        if (token := passage.tokens[other]) not in QUOTES and not (token[0] == "<" and token[-1] == ">"):
            return other
    return None


def _pos(passage: Passage, place: int | None) -> str | None:
    return None if place is None else passage.pos[place]


def starts_clause(passage: Passage, place: int) -> bool:
    before = _neighbour(passage, place, -1)
    return before is None or passage.tokens[before] in _CLAUSE_ENDS or passage.tokens[before] == "\\n"


def may_be(passage: Passage, place: int, pos: str | None) -> bool:
    """Whether the token may have this part of speech."""
    if pos == "VERB":
        return _may_be_verb(passage, place)
    wanted = _ALIKE.get(pos or "")
    if not wanted or passage.pos[place] in wanted or "-" in passage.tokens[place]:
        return True
    if "NOUN" in wanted and _is_plain_command(passage, place):
        return False
    return not wanted.isdisjoint(passage.classes(place, _LEAST_ODDS) or wanted)


def _is_plain_command(passage: Passage, place: int) -> bool:
    """As in "Bolt the cover". Only an article shows that: "Cost this month" is none."""
    has_article = " ".join(passage.tokens[place + 1 : place + 2]) in language(passage.lang).article_forms
    return has_article and passage.pos[place] == "VERB" and _takes_object(passage, place)


def is_only_noun(passage: Passage, place: int) -> bool:
    return passage.classes(place, _LEAST_ODDS) == ["NOUN"]


def _may_be_verb(passage: Passage, place: int) -> bool:
    if place == passage.settled:
        return passage.pos[place] == "VERB"
    if is_gerund_noun(passage, place):
        return False
    if passage.pos[place] in ("VERB", "AUX"):
        return True
    if "VERB" in (passage.classes(place, _LEAST_VERB_ODDS) or ["VERB"]):
        return _pos(passage, _neighbour(passage, place, -1)) not in ("DET", "ADJ")
    is_participle = passage.pos[place] == "ADJ" and fold(passage.tokens[place]) != passage.lemmas[place]
    return is_participle or _takes_object(passage, place) or may_be_command(passage, place)


def _takes_object(passage: Passage, place: int) -> bool:
    before, after = (_pos(passage, _neighbour(passage, place, step)) for step in (-1, 1))
    is_free = before == "SYM" or starts_clause(passage, place)
    return is_free and not language(passage.lang).capital_nouns and after in ("DET", "PRON")


def may_be_command(passage: Passage, place: int) -> bool:
    """Taggers learn from prose, and take "Import bookmarks" for two nouns. But no verb follows a command's object."""
    before = _neighbour(passage, place, -1)
    if before is not None and passage.pos[before] == "CCONJ" and before and starts_clause(passage, before - 1):
        return passage.pos[before - 1] == "VERB"  # Save and print
    is_plural = passage.tags[place] in language(passage.lang).plural_tags
    if is_plural or language(passage.lang).capital_nouns or not starts_clause(passage, place):
        return False
    classes = passage.pos[place + 1 : place + 4]
    if classes[:2] == ["VERB", "NOUN"] and passage.tags[place + 1] in language(passage.lang).past_tags:
        return True  # Report broken site
    following = next((pos for pos in classes if pos != "NOUN"), None)
    return following not in ("VERB", "AUX") and passage.tokens[place + 1 : place + 2] not in ([":"], ["#"])


def _modifies_noun(passage: Passage, place: int) -> bool:
    """As in "tracking protection". A verb's object would be a plural, or have an article."""
    after, plural_tags = _neighbour(passage, place, 1), language(passage.lang).plural_tags
    return after is not None and passage.pos[after] == "NOUN" and passage.tags[after] not in plural_tags


def begins_noun_term(passage: Passage, place: int) -> bool:
    """Not by its tag alone, which is a noun's in "Error loading file" too: by an article before it, or its capital."""
    if passage.pos[place] != "NOUN" or not _modifies_noun(passage, place):
        return False
    has_capital = passage.tokens[place].istitle() and not starts_clause(passage, place)
    return _pos(passage, _neighbour(passage, place, -1)) in ("DET", "ADJ") or (
        has_capital and not is_headline(passage.tokens)
    )


def is_gerund_noun(passage: Passage, place: int) -> bool:
    """Whether a verb's form in -ing modifies a noun, or ends a term: "text encoding"."""
    rules, after = language(passage.lang), _neighbour(passage, place, 1)
    if passage.tags[place] != rules.gerund_tag or not rules.gerund_tag:
        return False
    before = _pos(passage, _neighbour(passage, place, -1))
    goes_on = before == "AUX" or passage.tokens[-1] in ("…", "...")
    if after is None or passage.pos[after] in ("PUNCT", "AUX"):
        return before == "NOUN" and not goes_on
    return _modifies_noun(passage, place) and not goes_on


def is_other_verb(passage: Passage, place: int) -> bool:
    """Whether a particle makes another verb of the word: sign in, stellt … ein."""
    rules, following = language(passage.lang), place + 1
    if rules.joins_particles:
        particle = passage.particle(place)
        return particle is not None and passage.lemmas[place].startswith(fold(passage.tokens[particle]))
    has_object = passage.pos[following : following + 1] == ["PRON"]  # sign you out
    following += has_object
    if following >= len(passage.tokens) or fold(passage.tokens[following]) not in rules.particles:
        return False
    if not _may_be_verb(passage, place):
        return False
    has_noun = _pos(passage, _neighbour(passage, following, 1)) in _BEGINS_NOUN_PHRASE
    is_preposition = has_noun and fold(passage.tokens[following]) in rules.prepositions
    return not is_preposition or passage.tags[following] == rules.particle_tag


def modifier_of(passage: Passage, first: int, last: int) -> str | None:
    """What stands beside a term that a translator may well write in one word with it.

    NOUN for another noun, or a phrase with "of"; ADJ for an adjective alone; and VERB for a sentence's first word,
    which may be a command or a noun.
    """
    rules, tokens = language(passage.lang), passage.tokens
    before, after = _neighbour(passage, first, -1), _neighbour(passage, last, 1)
    beside = [place for place in (before, after) if place is not None]
    if any("-" in token or "/" in token for token in tokens[first : last + 1]) or passage.pos[first] == "VERB":
        return "NOUN"
    leading = [fold(token) for token in tokens[max(first - 2, 0) : first]]
    if not {*rules.of_words, *rules.links_nouns}.isdisjoint([*leading, *(fold(tokens[place]) for place in beside)]):
        return "NOUN"
    if not any(passage.pos[max(first - 1, 0) : last + 2]):  # without a tagger, any longer word may be a noun
        shortest = 1 if rules.word_breaks else 4
        return "NOUN" if any(len(tokens[n]) >= shortest and tokens[n][0].isalpha() for n in beside) else None
    if after is not None and _may_be_head(passage, after):
        return "NOUN"
    return "ADJ" if not rules.head_last and _pos(passage, after) == "ADJ" else _left(passage, before)


def _may_be_head(passage: Passage, place: int) -> bool:
    """Of a compound that the word before it begins: data import, data loading, data and file names."""
    if passage.pos[place] == "CCONJ":
        return passage.pos[place + 1 : place + 3] == ["NOUN", "NOUN"]
    is_gerund = passage.tags[place] == (language(passage.lang).gerund_tag or "")
    return is_gerund or passage.pos[place] == "NOUN" or "NOUN" in (passage.classes(place) or ())


def _left(passage: Passage, before: int | None) -> str | None:
    if before is None:
        return None
    if starts_clause(passage, before) and passage.pos[before] in ("NOUN", "VERB", "ADJ"):
        return "VERB"
    if passage.pos[before] in ("NOUN", "SYM", "NUM") or passage.tokens[before] in ("-", "/"):
        return "NOUN" if passage.pos[before] != "NUM" else "ADJ"
    if passage.pos[before] == "ADJ" or passage.tags[before] in language(passage.lang).modifier_tags:
        return "ADJ"
    return "NOUN" if passage.pos[before] == "VERB" and "NOUN" in (passage.classes(before) or ()) else None
