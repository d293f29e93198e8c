"""Counting CQL matches in bundestag19, and the other large jobs. PEER names the Python of another Glossbase."""

import json
import os
import subprocess
import sys

from benchmarks.common import command, table

QUERIES = (
    '"die"',
    '".*ung"',
    '[pos="ADJ"] [pos="NOUN"]',
    '[pos="ADP"] [pos="DET"] [pos="NOUN"]',
    '[pos="DET"]? [pos="ADJ"]* [pos="NOUN"]',
    '[pos="ADJ"] [lemma="Bank"]',
)
_COUNTING = """
import json, sys, time
from glossbase import api
try:
    from glossbase.api import count_matches
except ImportError:  # version 0.1.0
    from glossbase.query.explore import count as count_matches

def seconds(query):
    started = time.perf_counter()
    count_matches(store, query, corpus="debates")
    return time.perf_counter() - started

with api.connect() as store:
    if not any(row["name"] == "debates" for row in api.list_objects(store, "corpus")):
        api.ingest_corpus(store, "debates", [sys.argv[1]], lang="de")
    print(json.dumps([first if (first := seconds(q)) > 5 else min(seconds(q), seconds(q)) for q in sys.argv[2:]]))
"""


def _counting(bench, python, home):
    """Each Glossbase loads the corpus into a store of its own."""
    arguments = [python, "-c", _COUNTING, bench.data / "monolingual/bundestag19.de.txt.xz", *QUERIES]
    environment = {key: value for key, value in os.environ.items() if key != "PYTHONPATH" or python == sys.executable}
    return json.loads(
        subprocess.check_output(arguments, env=environment | {"GLOSSBASE_HOME": str(home)}, cwd=bench.work)
    )


def main(bench):
    bench.german()
    ours = _counting(bench, sys.executable, bench.work.parent)
    theirs = ours
    if peer := os.environ.get("PEER"):
        theirs = _counting(bench, peer, bench.work / "peer")
        subprocess.run(
            [peer, "-m", "glossbase", "--home", bench.work / "peer", "db", "stop"], check=True, cwd=bench.work, env={}
        )
    rows = [[f"`{q}`", f"{a:.3f}", f"{b:.3f}", b / a] for q, a, b in zip(QUERIES, ours, theirs, strict=True)]
    table("Counting all matches, seconds", ["Query", "Glossbase", "Peer", "Times as fast"], rows)
    bench.once("lm", "debates", "lm", "train", "debates", "--corpus", "debates")
    jobs = {
        "`freq --ngram 3`, the German corpus": ("freq", "--ngram", 3, "--corpus", "german"),
        "`export corpus`, vertical, bundestag19": ("export", "corpus", "debates", bench.work / "out.vrt", "--replace"),
        "`lm perplexity`, bundestag19": ("lm", "perplexity", "debates", "--corpus", "debates"),
    }
    table("Whole processes", ["Command", "Seconds", "MB"], [[name, *command(*job)] for name, job in jobs.items()])
