"""The lemma that follows from a form and its tag."""

from collections.abc import Iterable, Mapping

from glossbase.lang import language
from glossbase.lang.compounds import SHORTEST_PART, cuts
from glossbase.lang.morphology import is_verb, is_word, lemmatize
from glossbase.lang.tags import UNKNOWN, Word
from glossbase.lang.text import fold, plain

_PLURAL_MARGIN = 20
_NOUNS = ("NOUN", "PROPN")
_CONTENT = (*_NOUNS, "VERB", "ADJ")


def lemma_by_head(form: str, lang: str) -> str:
    """The lemma of a compound that no list has follows from its longest known head: Rotor|blätter."""
    for cut in () if is_word(form, lang) else cuts(form, lang, SHORTEST_PART + 1):
        head = cut.head.capitalize() if form[0].isupper() and language(lang).capital_nouns else cut.head
        if is_word(head, lang) and (lemma := lemmatize(head, lang))[0].isupper() == head[0].isupper():
            return cut.modifier + (cut.head[0] + lemma[1:] if lemma[0] == head[0] else lemma.lower())
    return lemmatize(form, lang)


def _listed(word: Word, lang: str) -> str:
    """simplemma's lemma, which knows no tags, where it can be of the word's part of speech."""
    rules, form = language(lang), plain(word.form) or word.form
    if word.pos == UNKNOWN or word.pos is None:
        return lemmatize(form, lang)
    if word.pos in _NOUNS:
        lemma = (
            form
            if form.lower() in rules.past_forms
            else (lemma_by_head if word.pos == "NOUN" else lemmatize)(form, lang)
        )
        wrong_kind = rules.capital_nouns and form[0].isupper() and lemma[0].islower()  # Liebe, lieben
        return (
            form
            if wrong_kind or word.tag in rules.base_tags or (word.pos == "PROPN" and not is_word(form, lang))
            else lemma
        )
    form = form.lower()
    lemma = form if word.tag in rules.base_tags else (lemma_by_head if word.pos == "ADJ" else lemmatize)(form, lang)
    if (
        word.pos == "VERB"
        and form.endswith(rules.infinitive_ending)
        and not lemma.endswith(rules.infinitive_ending[-1:])
    ):
        return form  # simplemma took the verb for an adjective: schicken, schick
    return form if rules.capital_nouns and lemma[0].isupper() else lemma


def _of_its_class(word: Word, lemmas: list[str], lang: str) -> str:
    """The first that is a verb if the word is one, and else the first that is none: il ferme, la ferme."""
    if word.pos == "VERB":
        form, endings = word.form.lower(), dict.fromkeys(old for old, _ in language(lang).tenses)
        lemmas += [form[:-cut] + ending for cut in (1, 2, 3) for ending in endings if len(form) > cut + 2]
    return next((lemma for lemma in lemmas if is_verb(lemma, lang) == (word.pos == "VERB")), lemmas[0])


def lemma_for(word: Word, lang: str, form_counts: Mapping[str, int] | None = None) -> str:
    """Choose between the dictionary's lemma and a model's, which `word` may have.

    The model's counts if it is a word, and agrees with the part of speech. Both err on nouns (Kutschen: Kutsch;
    Spanne: Spann), where the one that the text uses more often wins.
    """
    theirs, rules = word.lemma, language(lang)
    if theirs and rules.analyser:
        return theirs
    ours = _listed(word, lang)
    if theirs and word.pos in _CONTENT and not rules.base_tags:
        lemmas = [theirs, ours] if is_word(theirs, lang) else [ours]
        return _of_its_class(word, lemmas[:: -1 if fold(theirs) == fold(word.form) else 1], lang)
    if word.tag in rules.past_tags and word.form.lower() in rules.past_forms:
        return rules.past_forms[word.form.lower()]
    counts, name = form_counts or {}, word.form.removesuffix("s")
    if (
        word.pos == "PROPN"
        and rules.capital_nouns
        and 3 < len(name) < len(word.form)
        and counts.get(name, 0) >= counts.get(word.form, 1)
    ):
        return name  # a genitive: Obamas
    if theirs is None or fold(theirs) == fold(ours) or word.tag in rules.base_tags:
        return ours
    if word.pos not in _CONTENT:
        return theirs if rules.lemmas_from_model else ours
    if word.pos in _NOUNS:
        # A plural may well outnumber its singular, so a model that left the form as it is needs a wide margin.
        margin = _PLURAL_MARGIN if theirs == word.form and not rules.lemmas_from_model else 1
        better = counts.get(theirs, 0) > margin * (counts.get(ours, 0) + (margin > 1))
        return theirs if better or (ours == word.form and rules.lemmas_from_model and is_word(theirs, lang)) else ours
    if not is_word(theirs, lang) or not theirs.endswith(rules.infinitive_ending if word.pos == "VERB" else ""):
        return ours
    if word.pos == "VERB" and rules.infinitive_ending and ours.endswith(rules.infinitive_ending[-1]):
        return (
            ours if lemmatize(theirs, lang) != theirs or counts.get(ours, 0) > counts.get(theirs, 0) else theirs
        )  # fällt
    return theirs if rules.lemmas_from_model or word.pos == "VERB" else ours


def particle_verb(particle: str, verbs: Iterable[tuple[int, str]], lang: str) -> tuple[int, str] | None:
    """Of the places and lemmas of the verbs before a particle, nearest first, the one that it belongs to, joined."""
    joined = [(place, particle.lower() + lemma) for place, lemma in verbs]
    return next((verb for verb in joined if is_word(verb[1], lang)), None)
