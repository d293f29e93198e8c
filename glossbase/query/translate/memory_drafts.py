"""A similar unit's translation as a draft: what translates the unit's other words is set aside."""

from collections.abc import Mapping, Sequence
from typing import Any

from glossbase.lang.morphology import lemmatize
from glossbase.lang.text import fold
from glossbase.query.translate.ranker import RESOURCES, Ranker

_TRANSLATIONS = f"""
SELECT squeezed(form) || ARRAY(
    SELECT squeezed(key) FROM unnest(ARRAY[form, lemma]) term, LATERAL (
        SELECT key FROM entries(r, term, (r).lang)
        UNION ALL SELECT key FROM rulers(r), rulings(owners, (r).lang, ARRAY[term])) listed)
FROM (SELECT {RESOURCES} AS r OFFSET 0) chosen, unnest(%(forms)s::text[], %(lemmas)s::text[]) word (form, lemma)
WHERE NOT is_stop_word(r, form)
"""


def without_replaced(ranker: Ranker, analysis: Mapping[str, Any], replaced: Sequence[str]) -> dict[str, Any]:
    """If no whole word translates a `replaced` one, any unlisted word may do so, and the draft `is_fuzzy`."""
    if not replaced:
        return dict(analysis)
    params = {
        "r": ranker.resources.literal,
        "forms": [fold(word) for word in replaced],
        "lemmas": [fold(lemmatize(word, ranker.lang)) for word in replaced],
    }
    words, result = [dict(word) for word in analysis["words"]], dict(analysis)
    for keys in map(set, ranker.store.column(_TRANSLATIONS, params)):
        theirs = [word for word in words if keys.intersection(word["keys"])]
        for word in theirs:
            word["pos"] = "X"  # as a function word, it is proposed for nothing
        if not theirs:
            result["is_fuzzy"] = True
    return result | {"words": words}
