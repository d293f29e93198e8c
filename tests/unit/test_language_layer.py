"""Term matching, term candidates and compounds, which need no store."""

import numpy as np
import pytest

from glossbase.lang.compounds import cuts, joining_forms, stems
from glossbase.lang.passage import passages
from glossbase.lang.term_candidates import LINK, MODIFIER, NOUN, OTHER, phrases
from glossbase.lang.term_matching import ListedTerm, Rule, TermMatcher, beginnings
from glossbase.lang.text import fold

MATCHES = [
    (ListedTerm("goods"), "The goods arrived late.", ["goods"]),
    (ListedTerm("goods"), "This is a good pump.", []),
    (ListedTerm("goods"), "They work for the common good.", []),
    (ListedTerm("light", "NOUN"), "We had a very light meal.", []),
    (ListedTerm("light", "NOUN"), "Both lights are red.", ["lights"]),
    (ListedTerm("drain", "VERB"), "Drain the tank, and then clean the drain.", ["Drain"]),
    (ListedTerm("build"), "The building is old, and we built it.", ["built"]),
    (ListedTerm("track"), "Try switching off Tracking Defence, or they track you", ["track"]),
    (ListedTerm("load"), "Error loading file", ["loading"]),
    (ListedTerm("print"), "Printing page 3", ["Printing"]),
    (ListedTerm("Word", case_sensitive=True), "Type a word in Word.", ["Word"]),
    (ListedTerm("pH value", case_sensitive=True), "The pH values and the PH value.", ["pH values"]),
    (ListedTerm("IT"), "Ask IT about it.", ["IT"]),
    (ListedTerm("wind farm"), "A windfarm and two wind-farms.", ["windfarm", "wind-farms"]),
    (ListedTerm("organisation"), "Both organizations agree.", ["organizations"]),
    (ListedTerm("switch off"), "Switch the pump off.", ["Switch off"]),
]


@pytest.mark.parametrize(("term", "sentence", "expected"), MATCHES)
def test_a_term_matches_where_it_really_is(term, sentence, expected):
    [passage] = passages([sentence], "en")
    matches = TermMatcher({term: Rule()}, "en").matches(passage)
    assert [" ".join(passage.tokens[place] for place in span) for span in matches] == expected
    assert all(fold(term.text).startswith(tuple(beginnings(passage, span[:1]))) for span in matches)


def test_phrases_follow_the_languages_order_and_stay_in_their_sentence():
    roles, sentences = np.array([MODIFIER, NOUN, LINK, NOUN, NOUN, MODIFIER, OTHER]), np.array([0, 0, 0, 0, 1, 1, 1])

    def found(lang):
        return {(start, size) for size, _, starts in phrases(roles, sentences, lang, 3) for start in starts.tolist()}

    assert found("en") == {(0, 2), (1, 3)}
    assert found("fr") == {(4, 2), (1, 3)}


def test_cutting_undoes_joining():
    for word in ("schule", "arbeit", "sonne"):
        for shape in joining_forms(word, "de"):
            assert any(cut.head == "buch" and word in stems(cut.modifier, "de") for cut in cuts(shape + "buch", "de"))
    assert not list(cuts("carpet", "en"))
