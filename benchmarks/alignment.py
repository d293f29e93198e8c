"""Alignment error rates on XL-WA, English-Slovene senses, and our time beside eflomal's own."""

import lzma

import eflomal

from benchmarks.common import table, timed
from benchmarks.lexicon import seed
from glossbase import api
from glossbase.evaluate.alignments import score_alignment
from glossbase.lang.tokenizer import tokenize
from glossbase.store import objects, tokens


def quality(bench):
    store, rows = bench.store, []
    for other in ("es", "sl"):
        name, gold = f"en-{other}", bench.data / f"alignment/xl-wa.en-{other}.test.tsv"
        files = [bench.work / f"{name}.{lang}" for lang in ("en", other)]
        for column, (file, lang) in enumerate(zip(files, ("en", other), strict=True)):
            # The test pairs come first, and keep their tokens.
            lines = [line.split("\t")[column] for line in gold.read_text().splitlines()]
            for path in sorted(bench.data.glob(f"parallel/*.{name}.{lang}.txt.xz")):
                lines += [
                    " ".join(tokenize(line, lang))
                    for line in lzma.decompress(path.read_bytes()).decode().split("\n")[:-1]
                ]
            file.write_text("\n".join(lines) + "\n")
        bench.once(
            "parallel",
            name,
            "ingest",
            "parallel",
            name,
            *files,
            "--source",
            "en",
            "--target",
            other,
            "--input-format",
            "tokenized",
        )
        bench.once("alignment", name, "align", "run", name)
        rates = score_alignment(store, name, gold)
        rows.append(
            [name, bench.summary("parallel", name)["sentences"], *(f"{row['error_rate']:.3f}" for row in rates)]
        )
    table("Alignment error rate", ["Languages", "Pairs", *(row["links"] for row in rates)], rows)

    bench.once("senses", "en-sl", "senses", "induce", "en-sl", "--parallel", "en-sl")
    senses = [
        row
        for word in ("address", "figure", "field", "table", "right")
        for row in api.show_senses(store, "en-sl", word)
    ]
    table(
        "English-Slovene senses",
        ["Word", "Translations", "MarkedText by"],
        [[f"{r['word']} ({r['pos']})", ", ".join(r["translations"]), ", ".join(r["features"][:5])] for r in senses],
    )


def main(bench):
    quality(bench)
    store, ((ours, memory), _) = bench.store, seed(bench)
    sides = [
        tokens.joined(list(tokens.read(store, objects.find(store, "corpus", f"en-de.{lang}").id, "lemmas")))
        for lang in ("en", "de")
    ]
    lines = [[" ".join(map(str, sentence.tolist())) for sentence in side.split()] for side in sides]
    theirs = timed(
        eflomal.Aligner().align,
        *lines,
        links_filename_fwd=str(bench.work / "forward"),
        links_filename_rev=str(bench.work / "reverse"),
    )
    table(
        "Aligning the 293,000 English-German pairs",
        ["`align run`, s", "eflomal alone, s", "Ratio", "Client MB"],
        [[round(ours), round(theirs), ours / theirs, round(memory)]],
    )
