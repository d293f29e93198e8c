"""The report's Tables 2, 4 to 9 and 12 on 2010-trial, with its own figures in brackets; and bayes on both sets."""

from benchmarks.common import PLAIN, table, timed
from glossbase import api
from glossbase.evaluate.scoring import frequency_bins

WORDS = ("bank", "movement", "occupation", "passage", "plant")
PUBLISHED = {
    ("aligned", "best"): (2.49, 3.91, 13.45, 4.58, 11.70),
    ("perfect", "best"): (42.71, 28.78, 30.40, 37.29, 29.58),
    ("aligned", "oof"): (23.23, 20.34, 32.78, 27.35, 21.06),
    ("perfect", "oof"): (95.60, 82.62, 93.58, 89.57, 81.97),
    ("form", "best"): (0.50, 0.42, 3.83, 1.50, 0.42),
    ("form-10", "best"): (0.06, 0.05, 0.43, 0.17, 0.05),
    ("form", "oof"): (8.91, 3.37, 7.28, 9.11, 2.54),
    ("lemma", "best"): (0.50, 0.87, 3.83, 1.50, 0.42),
    ("lemma-10", "best"): (0.06, 0.10, 0.43, 0.17, 0.05),
    ("lemma", "oof"): (16.57, 2.99, 7.69, 8.66, 2.54),
    ("vsm", "best"): (8.57, 3.37, 6.92, 3.75, 5.42),
    ("tfidf", "best"): (6.71, 1.36, 10.92, 4.17, 5.42),
    ("rp", "best"): (13.51, 3.52, 5.14, 4.35, 6.70),
    ("lsi", "best"): (11.86, 3.94, 4.72, 2.92, 6.74),
    ("vsm", "oof"): (40.70, 15.90, 34.75, 15.77, 32.39),
    ("tfidf", "oof"): (43.68, 18.40, 26.30, 23.85, 24.28),
    ("rp", "oof"): (36.34, 20.06, 44.07, 20.45, 26.44),
    ("lsi", "oof"): (51.49, 14.54, 34.25, 22.81, 26.78),
}
BINS = {"lemma": (40, 21, 52, 130), "form": (39, 27, 55, 122)}
SIZES = (
    (83_507, 11_525, 0.155),
    (161_936, 19_176, 0.097),
    (81_202, 11_804, 0.166),
    (128_150, 15_550, 0.122),
    (103_863, 13_893, 0.130),
)
COVERAGE = (("48/186", "2/41"), ("22/225", "1/75"), ("90/220", "3/28"), ("54/195", "5/43"), ("72/237", "4/61"))
METHODS = ("vsm", "tfidf", "rp", "lsi", "lda", "prior", "bayes")


def loading(bench):
    corpus, dictionary = bench.german()
    tokens = bench.summary("corpus", "german")["tokens"]
    table(
        "Loading",
        ["What", "Size", "Seconds", "Client MB, workers included", "On disk"],
        [
            [
                "German corpus",
                f"{tokens:,} tokens",
                *map(round, corpus),
                f"{bench.disk_bytes('corpus', 'german') / tokens:.1f} bytes a token",
            ],
            [
                "Ding",
                f"{bench.summary('dictionary', 'ding')['pairs']:,} pairs",
                *map(round, dictionary),
                f"{bench.disk_bytes('dictionary', 'ding') / 1e6:.0f} MB",
            ],
        ],
    )


def main(bench):
    loading(bench)
    store, scores, seconds = bench.store, {}, {}
    bench.forget_caches()

    def run(name, guesses=1, **options):
        settings = api.Settings(**PLAIN, candidates="gold:trial-de", **options)
        seconds[name] = timed(api.predict, store, "trial", f"trial-{name}", settings, guesses=guesses, replace=True)
        scores[name] = bench.recalls(f"trial-{name}", "trial-de")

    scores["perfect"], scores["aligned"] = bench.recalls(None, "trial-de", perfect=True), {}
    for kind in ("best", "oof"):
        files = sorted(bench.data.glob(f"clwsd/2010-trial/baselines/*_de_{kind}.*"))
        api.ingest_answers(store, f"aligned-{kind}", files, answer_type=kind, task="trial", replace=True)
        scores["aligned"] |= bench.recalls(f"aligned-{kind}", "trial-de")
    for by in ("form", "lemma"):
        run(by, method="frequency", space=api.SpaceSettings(by=by))
        run(f"{by}-10", 10, method="frequency", space=api.SpaceSettings(by=by))
    for method in METHODS:
        run(method, method=method)

    def by_word(title, rows):
        lines = []
        for label, name, metric in rows:
            theirs = PUBLISHED.get((name, metric))
            notes = [f" ({value:.2f})" for value in (*theirs, sum(theirs) / 5)] if theirs else [""] * 6
            lines.append(
                [
                    label,
                    *(
                        f"{scores[name][word, metric]:.2f}{note}"
                        for word, note in zip((*WORDS, "all"), notes, strict=True)
                    ),
                ]
            )
        table(title, ["", *WORDS, "mean"], lines)

    by_word(
        "Table 2: the Europarl baseline and the perfect system",
        [(f"{name}, {metric}", name, metric) for name, metric in list(PUBLISHED)[:4]],
    )
    bins = frequency_bins(store, "german", "trial-de")
    table(
        "Table 4: gold terms by corpus frequency",
        list(bins[0]),
        [
            [r["unit"], *(f"{a} ({b})" for a, b in zip(list(r.values())[1:], BINS[r["unit"]], strict=True))]
            for r in bins
        ],
    )
    table_rows = [
        (f"{by}, {label}", by + suffix, metric)
        for by in BINS
        for label, suffix, metric in (
            ("top-1 Best", "", "best"),
            ("top-10 Best", "-10", "best"),
            ("out-of-five", "", "oof"),
        )
    ]
    by_word("Tables 5 and 6: frequency baselines, gold candidates", table_rows[3:] + table_rows[:3])
    sizes = store.rows("SELECT * FROM space_size WHERE method = 'vsm' ORDER BY word")
    table(
        "Table 7: training matrices",
        ["Word", "Samples", "Features", "Density, %"],
        [
            [r["word"], f"{r['samples']:,} ({a:,})", f"{r['features']:,} ({b:,})", f"{r['density']:.3f} ({c:.3f})"]
            for r, (a, b, c) in zip(sizes, SIZES, strict=True)
        ],
    )
    by_word("Table 8: Best, gold candidates", [(method, method, "best") for method in METHODS])
    by_word("Table 9: out-of-five, gold candidates", [(method, method, "oof") for method in METHODS])
    table(
        "Table 12: coverage by Ding",
        ["Word", "Votes", "Words"],
        [
            [r["word"], f"{r['votes_covered']}/{r['votes']} ({a})", f"{r['words_covered']}/{r['words']} ({b})"]
            for r, (a, b) in zip(api.coverage(store, "trial-de", "ding"), COVERAGE, strict=False)
        ],
    )
    table("Seconds for the 100 instances, from cold", list(METHODS), [[f"{seconds[method]:.1f}" for method in METHODS]])

    rows = []
    for method in ("vsm", "prior", "bayes"):
        rows.append([method])
        for task in ("trial", "test"):
            for candidates in (f"gold:{task}-de", "dictionary"):
                api.predict(
                    store, task, "scratch", api.Settings(**PLAIN, method=method, candidates=candidates), replace=True
                )
                rows[-1].append(bench.totals("scratch", f"{task}-de"))
    api.drop(store, "run", "scratch")
    table(
        "Best / out-of-five by set and candidates",
        ["Method", "trial, gold", "trial, dictionary", "test, gold", "test, dictionary"],
        rows,
    )
