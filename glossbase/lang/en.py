"""English."""

from collections.abc import Sequence

from glossbase.lang import Language
from glossbase.lang.text import fold, lemmatize

_QUOTES = frozenset('"“”„«»')
_DETERMINERS = frozenset("a an the my your his its our their".split())
_PREPOSITIONS = frozenset("of in on at for with from by into about under between without through against".split())
_BEFORE_NOUN = _DETERMINERS | _PREPOSITIONS | set("every each another no any some many several".split())
_MODALS = frozenset("will would shall should must might may can cannot could 'll 'd ca wo".split())
_BEFORE_VERB = _MODALS | {"i", "we", "they", "he", "she", "who", "please"}
_BE = frozenset("be is are am was were been being 'm 're".split())
_HAVE = frozenset("have has had having 've".split())
_DO = frozenset("do does did".split())
_OBJECTS = frozenset("me him us them".split())
_DEGREES = frozenset("very too quite rather extremely fairly".split())
_ADVERBS = frozenset("not n't never also always often just still already even only now ever really well".split())
_AFTER_PHRASE = _PREPOSITIONS | _BE | _HAVE | _MODALS | {"to", "and", "or", "that", "which"}


def _cues(tokens: Sequence[str], index: int) -> list[str] | None:
    """From the spelling and the function words beside it. Cues rule out only what is unlikely."""
    before, after = (
        [fold(token) for token in part if token not in _QUOTES] for part in (tokens[:index], tokens[index + 1 :])
    )
    found = _english([*before, fold(tokens[index]), *after], len(before))
    return found.split() if found else None


def _english(forms: list[str], index: int) -> str | None:
    padded = [".", *forms, "."]
    previous, word, following = padded[index : index + 3]
    governor = next(form for form in reversed(padded[: index + 1]) if form not in _ADVERBS)
    bare = fold(lemmatize(word, "en")) == word
    # It looks like a past form or a participle; so do the nouns "ground" and "building".
    verbal = word.endswith("ing") or not (bare or word.endswith(("s", "a", "i", "men", "ren", "er", "est")))
    ends_phrase = following in _AFTER_PHRASE or not following[0].isalnum()
    if previous in _DEGREES and not verbal:
        return "ADJ ADV"
    if previous in _BEFORE_NOUN and not verbal:
        return "NOUN" if ends_phrase and following not in (",", "and", "or") else "NOUN ADJ"
    if previous in _DETERMINERS:
        return "NOUN ADJ" if ends_phrase else None
    if word.endswith("ly") or word in _ADVERBS:
        return None
    if governor in _BEFORE_VERB or (governor == "you" and not word.endswith("s")):
        return "VERB"
    infinitive = not ends_phrase if governor == "to" else governor in _DO and previous in ("not", "n't")
    if infinitive and bare and not verbal:
        return "VERB"
    if following in _OBJECTS or (verbal and governor in _HAVE):
        return "VERB"
    if verbal:
        return "VERB ADJ" if governor in _BE or following in _DETERMINERS or word.endswith("ed") else None
    if following == "of" or following in _BE | _MODALS:
        return "NOUN"
    if governor in _BE and bare and ends_phrase and "there" not in forms[:index][-3:]:
        return "ADJ VERB"
    return "VERB ADV" if following in _DETERMINERS else None


LANGUAGE = Language(
    clitics=r"(?i:['’](?:s|ll|re|ve|d|m)|n['’]t)\b",
    before_clitic=r"[A-Za-z]{2,6}?(?=[nN]['’][tT]\b)",
    model="en_core_web_sm",
    endings=(("", "s"), ("", "es"), ("y", "ies")),
    lemmas_follow_pos=True,
    cues=_cues,
    of_words=("of",),
    articles=("the",),
    infinitive_marker="to",
)
