"""The papers' formulas on cases small enough to work out on paper."""

from math import log, log2

import numpy as np
import pytest
from scipy import sparse

from glossbase.evaluate.significance import interval, randomisation
from glossbase.store.tokens import Sentences
from glossbase.train import clustering, kneser_ney, logit, transforms
from glossbase.train.cooccurrence import Spans, cooccurrences
from glossbase.train.em import expected_counts
from glossbase.train.lexicon import article, spelling
from glossbase.train.space_settings import SpaceSettings


def test_global_and_local_weights():
    # The first feature: p = 3/4 and 2/4 over two translations. The third: p = 2/4 in one.
    first, third = 1 - (0.75 * log(0.75) + 0.5 * log(0.5)) / 2, 1 - 0.5 * log(0.5)
    expected = [[first * log(3), 0, 0], [first * log(2), 0, third * log(2)]]
    assert clustering.total_weights(np.array([[3, 1, 0], [2, 0, 2]])) == pytest.approx(np.array(expected))


def test_weighted_jaccard():
    assert clustering.weighted_jaccard(np.array([[1, 2, 0], [3, 1, 1]]))[0, 1] == pytest.approx((1 + 1) / (3 + 2 + 1))


def test_threshold_iterates_until_it_stays():
    # 0.4 splits off {0.9}, then (0.9 + 0.175) / 2 leaves the split as it is.
    assert clustering.local_threshold(np.array([0, 0.1, 0.25, 0.35, 0.9])) == pytest.approx(0.5375)
    # 0.5 splits off {0.6}; (0.6 + 0.08) / 2 = 0.34 moves 0.4 across; then (0.5 + 0) / 2.
    assert clustering.local_threshold(np.array([0, 0, 0, 0, 0.4, 0.6])) == pytest.approx(0.25)


def test_clusters_are_cliques_and_may_overlap():
    related = np.zeros((5, 5), bool)
    for a, b in [(0, 1), (0, 2), (1, 2), (2, 3)]:
        related[a, b] = related[b, a] = True
    assert clustering.cliques(related) == [[0, 1, 2], [2, 3], [4]]


def test_association_chooses_the_cluster():
    weights = [{"money": 2.0, "loan": 1.0}, {"money": 3.0}, {"x": 9.0}, {"river": 1.6}]
    assert article.association([weights[0], weights[1], {}]) == pytest.approx(6 / (2 * 2))
    entry = article.Entry("NOUN", list("abcd"), weights, [[0, 1, 2], [3]])
    assert entry.choose(["money", "loan", "river"]) == [3]
    assert entry.choose(["money", "river"]) == [0, 1, 2]
    assert entry.choose(["moon"]) is None


def test_context_windows_stop_at_the_sentence():
    text = Sentences(np.array([1, 2]), np.array([1, 0, 2, -1, 3, 4, 0]), np.array([5, 2]))
    counts = cooccurrences(text, Spans.of_words(np.where(text.tokens == 0, 0, -1)), (1, 5), 2)
    assert counts.toarray().tolist() == [[0, 1, 1, 0, 1]]
    assert article.tfidf(counts, np.array([1, 3, 0.3, 1, 6]), 0.2).toarray()[0] == pytest.approx([0, 1, 0, 0, 2])


def test_discounts():
    assert kneser_ney.estimate_discounts(np.array([10, 5, 3, 2])) == pytest.approx((0.5, 1.1, 3 - 4 * 0.5 * 2 / 3))
    assert kneser_ney.estimate_discounts(np.array([3, 0, 1, 1])) is None


def test_distinct_rows_wider_than_one_key():
    rows = np.random.default_rng(0).choice([1, 2**30, 2**31 - 1], (500, 5))
    grams, inverse = kneser_ney.distinct(rows)
    assert np.array_equal(grams, np.unique(rows, axis=0))
    assert np.array_equal(grams[inverse], rows)


def test_class_directed_weights():
    counts, labels = sparse.csr_matrix([[1, 1, 1], [2, 0, 0], [0, 1, 0], [0, 0, 0]]), np.array([0, 0, 1, 1])
    third = -(log2(1 / 3) / 3 + 2 * log2(2 / 3) / 3)
    assert transforms.information_gain(counts, labels) == pytest.approx([1, 0, 1 - 0.75 * third])
    assert transforms.gain_ratio(counts, labels)[2] == pytest.approx((1 - 0.75 * third) / (0.5 + 0.75 * log2(4 / 3)))


@pytest.mark.parametrize(("weighting", "value"), [("pmi", log(1.5)), ("ttest", 0.25 / 0.5**0.5)])
def test_association_weights(weighting, value):
    counts = sparse.csr_matrix([[3.0, 1], [1, 3]])
    weighted = transforms.weigh(counts, transforms.WEIGHTS[weighting](counts, None), weighting)
    assert weighted.toarray() == pytest.approx(np.array([[value, 0], [0, value]]))


def test_tfidf_equals_gensims():
    from gensim.matutils import Sparse2Corpus, corpus2dense
    from gensim.models import TfidfModel

    counts = sparse.csr_matrix(np.random.default_rng(1).poisson(0.7, (20, 8)).astype(float))
    stream = Sparse2Corpus(counts, documents_columns=False)
    ours = transforms.apply(
        counts, transforms.WEIGHTS["tfidf"](counts, None), None, "tfidf", SpaceSettings(weighting="tfidf")
    )
    assert ours.toarray() == pytest.approx(corpus2dense(TfidfModel(stream)[stream], 8).T, abs=1e-6)


@pytest.mark.parametrize("method", transforms.PROJECTIONS)
def test_projections_follow_their_seed(method):
    counts = sparse.csr_matrix(np.random.default_rng(1).poisson(0.2, (300, 200)).astype(np.float32))
    first, again, other = (transforms.PROJECTIONS[method](counts, 9, seed) for seed in (1, 1, 2))
    assert np.array_equal(first, again)
    assert not np.allclose(first, other)


def test_expectation_splits_a_pair_by_the_target_pairs():
    # Source word 0 may be target 0 or 1, and stands beside word 1 (target 2), as only target 0 does.
    source, target = (sparse.csr_matrix([[0, 10], [10, 0]]), sparse.csr_matrix([[0, 0, 2], [0, 4, 0], [2, 0, 0]]))
    counts = expected_counts(source, target, np.array([0, 0, 1]), np.array([0, 1, 2]), np.ones(3))
    first, second = 0.7 * 0.25 + 0.3 * 0.25 * 0.25, 0.3 * 0.5 * 0.25
    assert counts == pytest.approx([10 * first / (first + second), 10 * second / (first + second), 10])


def test_logit_recovers_the_log_odds():
    weights = logit.fit(
        np.tile([[1.0, 5], [0, 5]], (20_000, 1)), np.tile([0.75, 0.25], 20_000), np.repeat(np.arange(20_000), 2)
    )
    assert weights == pytest.approx([log(3), 0], abs=0.01)


def test_significance():
    assert randomisation([1, 1, 1, 1], 20_000, 0) == pytest.approx(2 / 16, abs=0.01)
    assert randomisation([0, 0], 100, 0) == 1
    assert interval([0, 1] * 50, 5000, 0) == pytest.approx((0.40, 0.60), abs=0.011)
    assert interval([0, 1, 5], 50, 3) == interval([0, 1, 5], 50, 3)


def test_loans_are_spelt_alike():
    assert spelling.similarity(["lymphocyte"], ["limfozit", "haus"])[0] == pytest.approx([16 / 17, 0])


def test_logit_converges_on_a_rare_strong_feature():
    features, credit = np.zeros((2000, 100, 1)), np.full((2000, 100), 0.01)
    features[:20, 0], credit[:20] = 1, [0.5] + [0.5 / 99] * 99
    weights = logit.fit(features.reshape(-1, 1), credit.ravel(), np.repeat(np.arange(2000), 100))
    assert weights == pytest.approx([log(99)], abs=0.01)
