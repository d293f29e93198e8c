"""German."""

import re
from collections.abc import Sequence

from glossbase.lang import Language


def _respell(form: str, lemma: str) -> str:
    """simplemma answers Flüsse with the old spelling Fluß. After ie and ei the ß is right: floss, fließen."""
    return re.sub("(?<!ie)(?<!ei)ß", "ss", lemma) if "ss" in form and "ß" not in form else lemma


def _cues(tokens: Sequence[str], index: int) -> list[str] | None:
    if index == 0:
        return None
    if tokens[index][0].isupper():
        return ["NOUN"] if tokens[index - 1][0].isalnum() else None
    # Someone who types without capitals has not said that this is no noun.
    return ["VERB", "ADJ", "ADV"] if any(token[0].isupper() for token in tokens[1:]) else None


LANGUAGE = Language(
    dotted_ordinals=True,
    model="de_core_news_sm",
    endings=(("", "e"), ("", "n"), ("", "en"), ("", "s")),
    infinitive_ending="en",
    capital_nouns=True,
    respell=_respell,
    cues=_cues,
    compounds=True,
    links=("s", "n", "en", "es", "e", "-"),
    dropped=("e", "en"),
    articles=("der", "die", "das"),
)
