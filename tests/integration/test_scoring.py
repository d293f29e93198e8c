import pytest

from glossbase.api import (
    GlossbaseError,
    Settings,
    answer_lines,
    compare,
    coverage,
    ingest_answers,
    list_objects,
    predict,
    score,
    score_files,
)
from glossbase.evaluate.scoring import frequency_bins
from tests.messages import refused

GOLD = "a.n.de 1 :: Ärger 3;west-bank 2;Teil 0;x 9;x 1;\na.n.de 2 :: y 2;z 2;\na.n.de 3 :: y 1;\nb.v.de 1 :: k 1;\n"


def figures(store, write, answers, kind):
    rows = score_files(store, write("answers", answers), write("gold", GOLD), kind, metrics=["all"])
    return {(row["word"], row["metric"]): pytest.approx((row["precision"] / 100, row["recall"] / 100)) for row in rows}


def test_best_by_hand(store, write):
    found = figures(store, write, "a.n.de 1 :: west bank;ÄRGER;teil;nein\na.n.de 2 :: z\nb.v.de 1 :: k\n", "best")
    first = (2 + 3 + 1 + 0) / 4 / 6  # x counts once, with its last votes; Teil earns 1 and adds none
    assert found["a", "best"] == ((first + 0.5) / 2, (first + 0.5) / 3)
    assert found["all", "best"] == (((first + 0.5) / 2 + 1) / 2, ((first + 0.5) / 3 + 1) / 2)
    assert found["a", "normalised_best"] == ((0.5 + 1) / 2, (0.5 + 1) / 3)
    assert found["a", "best1"] == ((2 / 3 + 1) / 2, (2 / 3 + 1) / 3)
    assert found["a", "best_mode"] == (1, 1 / 2)  # the second instance has no single mode
    assert found["a", "best_extended_mode"] == (1, 2 / 3)
    assert not list_objects(store)


def test_out_of_five_and_ten_by_hand(store, write):
    answers = "a.n.de 1 ::: x;x;p;q;west-bank;Ärger\n"
    found = figures(store, write, answers, "oof")
    assert found["a", "oof"] == (4 / 6, 4 / 6 / 3)
    assert found["a", "oof_mode"] == (0, 0)
    assert found["a", "votes"] == (3 / (3 + 2), 3 / 6 / 3)
    assert figures(store, write, answers, "oot")["a", "oot"] == (7 / 6, 7 / 6 / 3)


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        ("c.n.de 1 :: x", "line 1: names c.n 1, which the gold does not have"),
        ("a.n.es 1 :: x", "answers are in es, but the gold is in de"),
        ("a.n.de 1 ::: x", "--type"),
        ("a.n.de 1 :: x\na.n.de 1 :: y", "line 2: .*twice"),
        ("a.n.de 1 x", "line 1: expected"),
    ],
)
def test_wrong_answer_files_get_no_score(store, write, answers, message):
    with refused(GlossbaseError, message):
        figures(store, write, answers, "best")


def totals(rows):
    return [row["recall"] for row in rows if row["word"] == "all"]


def test_exported_answers_score_as_the_run_does(sample, write):
    predict(sample, "demo", "run", guesses=2)
    for kind in ("best", "oof"):
        ingest_answers(
            sample, kind, write(kind, "\n".join(answer_lines(sample, "run", kind))), answer_type=kind, task="demo"
        )
    assert totals(score(sample, "best")) + totals(score(sample, "oof")) == pytest.approx(totals(score(sample, "run")))


def test_perfect_system_and_a_runs_ceiling(sample):
    predict(sample, "demo", "run", Settings(method="prior"))
    ideal, ceiling = (
        {row["metric"]: row["recall"] for row in score(sample, run, "demo", perfect=True) if row["word"] == "bank"}
        for run in (None, "run")
    )
    assert ideal["best"] == pytest.approx(100 * (4 / 5 + 4 / 6 + 4 / 6 + 1) / 4)
    assert ceiling["best"] == pytest.approx(100 * (4 / 5 + 4 / 6 + 1 / 6 + 1) / 4)


def test_coverage_and_frequency_bins(sample):
    assert coverage(sample)[0] == {"word": "bank", "votes_covered": 12, "votes": 21, "words_covered": 2, "words": 6}
    assert frequency_bins(sample, "demo")[0] == {"unit": "lemma", "0-10": 19, "11-100": 0, "101-1000": 0, "1001+": 0}


def test_compare(sample):
    for method in ("prior", "bayes"):
        predict(sample, "demo", method, Settings(method=method))
    total = compare(sample, "prior", "bayes", metrics=["best"], rounds=2000)[-1]
    assert total["difference"] == pytest.approx(totals(score(sample, "bayes"))[0] - totals(score(sample, "prior"))[0])
    assert 0 < total["low"] < total["difference"] < total["high"]
    assert total["p"] == pytest.approx(2 / 2**4, abs=0.03)  # all four words gain
    assert {(row["difference"], row["p"]) for row in compare(sample, "prior", "prior", rounds=10)} == {(0, 1)}
