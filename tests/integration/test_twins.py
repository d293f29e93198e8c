"""What is done in two places gives one result."""

import pytest

from glossbase.lang.compounds import cuts, joining_forms
from glossbase.lang.passage import passages

TEXTS = {
    "en": ["He gave her a red rose.", "THE PRICES ROSE SHARPLY .", "We found two valves."],
    "de": ["Er fängt heute mit der Arbeit an.", "die pumpen laufen wieder", "Die Rotorblätter sind vereist."],
}


@pytest.mark.parametrize("lang", TEXTS)
def test_a_corpus_and_a_question_are_tagged_alike(store, add_corpus, lang):
    add_corpus(store, "c", "\n".join(TEXTS[lang]), lang=lang, input_format="sentences", spacy_model=None)
    stored = store.rows("SELECT form, fold(lemma) AS lemma, tag FROM token ORDER BY sentence, position")
    for asked in (passages(TEXTS[lang], lang), [passages([text], lang)[0] for text in TEXTS[lang]]):
        words = [word for passage in asked for word in zip(passage.tokens, passage.lemmas, passage.tags, strict=True)]
        assert words == [tuple(row.values()) for row in stored]
    lemmas = {row["form"]: row["lemma"] for row in stored}
    expected = {"en": {"rose": "rose", "ROSE": "rise"}, "de": {"fängt": "anfangen", "Rotorblätter": "rotorblatt"}}
    assert expected[lang].items() <= lemmas.items()


@pytest.mark.parametrize("lang", ["de", "nl", "sv", "en", "fr"])
def test_sql_cuts_and_joins_compounds_as_python_does(store, lang):
    for word in ("arbeitsplatz", "sonnenschein", "wind-energie", "kirche", "ei"):
        assert set(store.column("SELECT joining_forms(rules_of(%s), %s)", [lang, word])) == set(
            joining_forms(word, lang)
        )
        in_sql = store.stream("SELECT * FROM compound_cuts(rules_of(%s), %s)", [lang, word])
        assert set(in_sql) == set(cuts(word, lang))
