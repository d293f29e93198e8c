import random
import re
from math import log, log2

import pytest

from glossbase.api import GlossbaseError, collocates, freq, keywords, kwic, run_sql
from glossbase.query.explore import cql
from glossbase.query.explore.concordance import count_matches, kwic_sql


def matches(store, query, **options):
    return [row["match"] for row in kwic(store, query, **options)]


def random_condition(draw, depth=0):
    """CQL, and the same condition as a Python function of a token."""
    if depth < 2 and draw.random() < 0.35:
        (left, f), (right, g) = random_condition(draw, depth + 1), random_condition(draw, depth + 1)
        return draw.choice(
            [
                (f"({left} & {right})", lambda t: f(t) and g(t)),
                (f"({left} | {right})", lambda t: f(t) or g(t)),
                (f"!({left})", lambda t: not f(t)),
            ]
        )
    name = draw.choice(["word", "lemma", "pos"])
    value = draw.choice(
        ["NOUN", "ADJ", "N.*|V.*"]
        if name == "pos"
        else ["ä", "Ä", "b", "äb", "ä.*", "b|c", "[Äc]b?", "%", "x.*", "nie"]
    )
    negated, flag = draw.random() < 0.2, draw.choice(["", "", "%c"])
    return (
        f'{name}{"!=" if negated else "="}"{value}"{flag}',
        lambda t: bool(re.fullmatch(value, t[name], re.I if flag else 0)) != negated,
    )


REPEATS = [("", 1, 1)] * 4 + [
    ("?", 0, 1),
    ("*", 0, 100),
    ("+", 1, 100),
    ("{0,3}", 0, 3),
    ("{2}", 2, 2),
    ("{2,}", 2, 100),
]


def random_pattern(draw, depth=0):
    """CQL, and a function from a sentence and a set of starts to the set of ends."""
    texts, steps = [], []
    for _ in range(draw.randint(1, 2 if depth else 4)):
        if not depth and draw.random() < 0.2:
            (left, f), (right, g) = random_pattern(draw, 1), random_pattern(draw, 1)
            text, once = f"({left} | {right})", lambda s, at, f=f, g=g: f(s, at) | g(s, at)
        else:
            condition, test = ("", lambda _: True) if draw.random() < 0.2 else random_condition(draw)
            text, once = f"[{condition}]", lambda s, at, test=test: {i + 1 for i in at if i < len(s) and test(s[i])}
        repeat, fewest, most = draw.choice(REPEATS[:4] if depth and not texts else REPEATS)
        texts.append(text + repeat)
        steps.append((once, fewest, most))

    def ends(sentence, places):
        for once, fewest, most in steps:
            rounds = [places]
            while rounds[-1] and len(rounds) <= most:
                rounds.append(once(sentence, rounds[-1]))
            places = set().union(*rounds[fewest:])
        return places

    return " ".join(texts), ends


def standard_matches(sentence, ends):
    """CQP's standard strategy: the shortest match from each token, unless it lies inside an earlier one."""
    reached = 0
    for start in range(len(sentence)):
        if (end := min(ends(sentence, {start}), default=0)) > reached:
            reached = end
            yield " ".join(token["word"] for token in sentence[start:end])


@pytest.mark.parametrize("seed", range(2))
def test_patterns_equal_a_naive_matcher(store, add_corpus, seed):
    draw, forms = random.Random(seed), ["ä", "Ä", "b", "äb", "c", "Äb", "%"]

    def token():
        # With thousands of rare words, some conditions are too broad to be tested by a list of ids.
        word = f"x{draw.randrange(10**6)}" if seed and draw.random() < 0.75 else draw.choice(forms)
        return {"word": word, "lemma": draw.choice(forms), "pos": draw.choice(["NOUN", "ADJ", "VERB"])}

    sentences = [[token() for _ in range(draw.randint(1, 9))] for _ in range(800 if seed else 60)]
    text = "\n".join("".join("\t".join(t.values()) + "\n" for t in sentence) for sentence in sentences)
    add_corpus(store, "c", text, input_format="vertical", columns="form,lemma,pos")
    found = 0
    for _ in range(120):
        query, ends = random_pattern(draw)
        if ends([], {0}):
            continue
        expected = [(number, text) for number, own in enumerate(sentences, 1) for text in standard_matches(own, ends)]
        assert [(row["sentence"], row["match"]) for row in kwic(store, query, limit=15)] == expected[:15], query
        assert count_matches(store, query) == len(expected), query
        found += bool(expected)
    assert found > 50


def test_words_phrases_and_context(sample):
    assert matches(sample, "streichholz") == ["Streichholz"] * 3 + ["Streichholzes", "Streichholz"]
    [row] = kwic(sample, "goldene Kutsche", width=2)
    assert (row["left"], row["match"], row["right"]) == ("Die", "goldene Kutsche", "hält vor")
    assert matches(sample, '[pos="ADJ"] [lemma="Kutsche"]') == ["goldene Kutsche", "alte Kutsche"]
    assert [row["match"] for row in run_sql(sample, kwic_sql(sample, '"alte" "Kutsche"'))[1]] == ["alte Kutsche"]


def test_sorting_and_sampling(store, add_corpus):
    add_corpus(store, "c", "b z X a\na ä X c\nc b X B\n")
    assert [[row["sentence"] for row in kwic(store, "X", sort=sort)] for sort in ("left", "right")] == [
        [2, 3, 1],
        [1, 3, 2],
    ]
    first, again, other = (kwic(store, "[]", sample=4, seed=seed) for seed in (1, 1, 2))
    assert first == again != other
    assert len(first) == 4


@pytest.mark.parametrize(
    ("query", "message", "column"),
    [
        ('[lemma="a" & case="b"]', "the attributes are", 13),
        ('[word="a"%x]', "the flags are", 9),
        ('[word="a("]', "not a regular expression", 6),
        ('[pos="NN"]', "own tags are in tag", 5),
        ("[]{1,999}", "100 at most", 2),
        ('[word="a"', "ends too soon", 9),
    ],
)
def test_unsupported_cql_is_pointed_at(query, message, column):
    with pytest.raises(GlossbaseError, match=message) as refusal:
        cql.parse(query)
    assert str(refusal.value).splitlines()[-1] == "  " + " " * column + "^"


@pytest.mark.parametrize(
    "query", ["[]" * 33, '"' + "a" * 2000 + '"', "[" + "!" * 1500 + 'word="a"]'], ids=["tokens", "length", "depth"]
)
def test_pattern_limits(query):
    with pytest.raises(GlossbaseError, match=r"limit|32 tokens"):
        cql.parse(query)


@pytest.fixture
def years(store, add_corpus):
    documents = [("1", "rot Wein .\nrot Wein Wein\nWasser kalt"), ("2", "rot Rose\nrot Haus Baum Dach")]
    text = "".join(
        f'<doc year="{year}">\n'
        + "".join("<s>\n" + "".join(f"{w}\tNN\t{w}\n" for w in line.split()) + "</s>\n" for line in lines.split("\n"))
        + "</doc>\n"
        for year, lines in documents
    )
    add_corpus(store, "c", text, input_format="vertical")
    return store


def test_frequencies(years):
    assert freq(years, limit=1) == [{"item": "rot", "count": 4, "per_million": pytest.approx(4e6 / 14)}]
    assert freq(years, limit=1, where={"year": "1"}) == [{"item": "Wein", "count": 3, "per_million": 3e6 / 8}]
    assert freq(years, n=2, unit="form", limit=1) == [
        {"item": "rot Wein", "count": 2, "per_million": pytest.approx(2e6 / 14)}
    ]
    assert freq(years, n=3, unit="pos")[0]["count"] == 4
    assert count_matches(years, "rot", where={"year": "2"}) == 2
    with pytest.raises(GlossbaseError, match=r"no metadata called 'jahr'.*year"):
        freq(years, where={"jahr": "1"})


def test_collocates_use_the_filters_own_totals(years):
    [row] = collocates(years, "rot", before=0, after=1, min_count=2, where={"year": "1"})
    expected = 2 * 3 / 8  # two window tokens, three of Wein, eight tokens
    g2 = 2 * (2 * log(2 / expected) + 1 * log(1 / (6 * 3 / 8)) + 5 * log(5 / (6 * 5 / 8)))
    assert row == pytest.approx(
        {
            "collocate": "Wein",
            "count": 2,
            "frequency": 3,
            "log_likelihood": g2,
            "log_dice": 14 + log2(4 / 5),
            "pmi": log2(2 / expected),
            "t_score": (2 - expected) / 2**0.5,
        }
    )
    assert collocates(years, "rot", before=0, after=1, min_count=2)[0]["pmi"] == pytest.approx(log2(2 / (4 * 3 / 14)))
    assert {row["collocate"]: row["count"] for row in collocates(years, "Wein", min_count=1)} == {
        "rot": 2
    }  # overlapping windows


def test_keywords(years, add_corpus):
    add_corpus(years, "reference", "rot " * 27 + "Wein")
    [row] = keywords(years, "c", "reference")
    assert (row["keyword"], row["count"], row["reference_count"], row["log_ratio"]) == (
        "Wein",
        3,
        1,
        pytest.approx(log2(6)),
    )


@pytest.mark.parametrize(
    "query", ["DELETE FROM gold", "COMMIT; DELETE FROM gold", "DO $$ BEGIN COMMIT; DELETE FROM gold; END $$"]
)
def test_sql_is_read_only_unless_asked(sample, query):
    with pytest.raises(GlossbaseError):
        run_sql(sample, query)
    assert run_sql(sample, "SELECT count(*) > 0, 'a%' FROM gold")[1] == [{"?column?": True, "?column?_2": "a%"}]
    run_sql(sample, "DELETE FROM gold", write=True)
    assert sample.value("SELECT count(*) FROM gold") == 0
