"""Building and querying n-gram models, beside Debian's irstlm and the kenlm package."""

import lzma
import subprocess

import kenlm
import numpy as np

from benchmarks.common import command, measured, table, timed
from benchmarks.scale import sized
from glossbase import api
from glossbase.store import objects, tokens


def write_tokens(bench, corpus, path):
    found = objects.find(bench.store, "corpus", corpus)
    forms = np.array(
        ["", *bench.store.column("SELECT form FROM word WHERE corpus_id = %s ORDER BY id", [found.id])], object
    )
    with path.open("w") as out:
        for chunk in tokens.read(bench.store, found.id):
            out.writelines(f"<s> {' '.join(sentence)} </s>\n" for sentence in chunk.mapped(forms).split())


def main(bench):
    store, rows, seconds = bench.store, [], {}
    bench.german()
    for corpus in (*(sized(bench, millions)[0] for millions in (4, 10, 40)), "german"):
        if bench.has("lm", "forms"):
            api.drop(store, "lm", "forms")
        seconds[corpus], memory = command("lm", "train", "forms", "--corpus", corpus)
        summary = bench.summary("lm", "forms")
        grams = sum(summary["ngrams"])
        rows.append(
            [
                summary["tokens"],
                grams,
                f"{seconds[corpus]:.1f}",
                1e6 * seconds[corpus] / summary["tokens"],
                round(memory),
                f"{bench.disk_bytes('lm', 'forms') / grams:.1f}",
            ]
        )
        if corpus == "german-10M":
            write_tokens(bench, corpus, bench.work / "tokens.txt")
            peer = ["irstlm", "tlm", "-tr=tokens.txt", "-n=3", "-lm=ikn", "-ps=no", "-o=irstlm.arpa"]
            theirs, _ = measured(peer, cwd=bench.work, stderr=subprocess.DEVNULL)
            scoring = score_beside_kenlm(bench)
    table(
        "`lm train --order 3`, the whole process",
        ["Tokens", "N-grams", "Seconds", "Seconds a million tokens", "Client MB", "Bytes an n-gram"],
        rows,
    )
    table(
        "10M tokens beside IRSTLM",
        ["Glossbase, s", "`irstlm tlm`, s", "Times as fast"],
        [[seconds["german-10M"], theirs, theirs / seconds["german-10M"]]],
    )
    table(
        "Scoring TED with the 10M model",
        ["`lm_scores`, tokens/s", "`kenlm`, tokens/s", "Largest difference in a sentence's log probability"],
        [scoring],
    )
    api.drop(store, "lm", "forms")


def score_beside_kenlm(bench):
    api.export_lm(bench.store, "forms", bench.work / "ours.arpa", replace=True)
    config = kenlm.Config()
    config.show_progress, config.arpa_complain = False, kenlm.ARPALoadComplain.NONE
    peer = kenlm.Model(str(bench.work / "ours.arpa"), config)
    sentences = lzma.decompress((bench.data / "parallel/ted.en-de.de.txt.xz").read_bytes()).decode().split("\n")[:-1]
    ours, theirs = [], []
    times = (
        timed(lambda: ours.extend(api.score_sentences(bench.store, "forms", sentences))),
        timed(lambda: theirs.extend(map(peer.score, sentences))),
    )
    count = sum(row["tokens"] for row in ours)
    return [
        *(int(round(count / seconds, -3)) for seconds in times),
        f"{max(abs(row['logp'] - logp) for row, logp in zip(ours, theirs, strict=True)):.5f}",
    ]
