"""python -m benchmarks DATA [PART ...]: prints Markdown tables. The store in GLOSSBASE_HOME is loaded once and kept."""

import argparse
import importlib
import os
from pathlib import Path

from benchmarks.common import Bench
from glossbase import api

PARTS = (
    "in_context",
    "drafting",
    "technical",
    "terms",
    "check",
    "editing",
    "report",
    "taggers",
    "ranker",
    "spaces",
    "languages",
    "lm",
    "lexicon",
    "alignment",
    "speed",
    "search",
    "workbench",
    "scale",
    "faults",
    "concurrency",
)

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("data", type=Path)
parser.add_argument("parts", nargs="+", choices=[*PARTS, "weights", "networks", "all"])
arguments = parser.parse_args()
if not (arguments.data / "clwsd").is_dir() or "GLOSSBASE_HOME" not in os.environ or "GLOSSBASE_DB" in os.environ:
    parser.error(
        "name the folder of the benchmark data, set GLOSSBASE_HOME to the benchmark's own store, and unset GLOSSBASE_DB"
    )

with api.connect() as store:
    work = Path(os.environ["GLOSSBASE_HOME"], "work")
    work.mkdir(exist_ok=True)
    for part in PARTS if "all" in arguments.parts else arguments.parts:
        print(f"\n## {part}", flush=True)
        importlib.import_module(f"benchmarks.{part}").main(Bench(store, arguments.data.resolve(), work))
