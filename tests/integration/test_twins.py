"""What is done in two places gives one result."""

import numpy as np
import pytest

from glossbase import api
from glossbase.evaluate import in_context, shipped_weights
from glossbase.evaluate.fitting import Examples, describing
from glossbase.formats.in_context import Item
from glossbase.lang.compounds import cuts, joining_forms
from glossbase.lang.passage import passages
from glossbase.query.translate.ranker import Ranker
from glossbase.schema.methods import FITTED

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


def test_the_fitting_ranks_and_scores_as_sql_does(sample):
    asked = [("the river [bank]", None), ("We saw the [coach].", "Wir sahen den Bus."), ("a [horse river]", None)]
    items = [Item(sentence, sentence, "", frozenset(), frozenset(), draft) for sentence, draft in asked]
    api.translate(sample, "[bank]")
    with sample.transaction():
        ranker = describing(Ranker(sample, api.Settings(lm="none")))
        answers = in_context.answer_items(ranker, items, 1)
        examples = shipped_weights.for_any_corpus(ranker, Examples.of(sample, answers, lambda *_: 1))
    rows, weights = [row for answer in answers for row in answer.candidates], FITTED["ranker"]
    assert any(row.loose for row in rows) and any(row.guess for row in rows)
    sums = examples.features @ np.array([weights.get(name, 0) for name in examples.names])
    ranked = examples.ranked(sums, {name: weight for name, weight in weights.items() if name.startswith("belief")})
    for ours, theirs in zip(ranked, answers, strict=True):
        scores = {row.key: row.score for row in theirs.candidates}
        assert {row.key: row.score for row in ours.candidates} == pytest.approx(scores, abs=1e-4)
