"""How frequent words are in general text, from the wordfreq library."""

from collections import Counter
from collections.abc import Mapping
from functools import cache
from itertools import islice

from glossbase.lang.morphology import lemmatize, library_code
from glossbase.lang.text import fold

_LEMMATISED = 40_000  # the rarer forms add little to their lemmas


@cache
def form_frequencies(lang: str) -> Mapping[str, float]:
    """Shares of all words, by case-folded form, the commonest first. Empty for a language that the library lacks."""
    import wordfreq

    code = library_code(lang, wordfreq.available_languages())
    return wordfreq.get_frequency_dict(code) if code else {}


@cache
def lemma_frequencies(lang: str) -> Counter[str]:
    """The commoner lemmas' shares."""
    summed: Counter[str] = Counter()
    for form, share in islice(form_frequencies(lang).items(), _LEMMATISED):
        summed[fold(lemmatize(form, lang)).casefold()] += share  # type: ignore[assignment]
    return summed


def per_million(key: str, lang: str) -> float:
    """A lemma's frequency, or else a form's."""
    from langcodes import Language
    from wordfreq.preprocess import preprocess_text

    # As the lists spell it: Serbian's is in Latin letters, and "z. B." is "z.b".
    if "." in key[:-1]:
        key = key.replace(". ", ".").removesuffix(".")
    key = key.casefold() if key.isascii() else preprocess_text(key, Language.get(lang))
    return 1e6 * max(lemma_frequencies(lang)[key], form_frequencies(lang).get(key, 0))
