"""What the benchmarks share: the store, the data, timing, and Markdown tables."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

from glossbase import api
from glossbase.store import objects

DING = Path(os.environ.get("DING", "/usr/share/trans/de-en"))
PLAIN = {"corpus": "german", "dictionaries": ["ding"], "lm": "none", "vectors": "none"}


@dataclass
class Bench:
    store: api.Store
    data: Path
    work: Path  # for files that the peers need

    def has(self, kind, name):
        found = objects.lookup(self.store, kind, name)
        return bool(found and not found.stale)

    def once(self, kind, name, *arguments):
        """Run the command that makes an object, unless the store has it. Returns what that cost at the time."""
        record = self.work / f"{kind}-{name}.cost"
        if not self.has(kind, name) or not record.exists():
            record.write_text("{} {}".format(*command(*arguments, "--replace")))
        return tuple(map(float, record.read_text().split()))

    def summary(self, kind, name):
        return objects.find(self.store, kind, name).summary

    def disk_bytes(self, kind, name):
        query = (
            "SELECT sum(pg_total_relation_size(name::regclass))::float8 FROM object_partition"
            " WHERE object_id = object_id(%s, %s)"
        )
        return self.store.value(query, [kind, name])

    def forget_caches(self):
        self.store.execute("TRUNCATE profile, candidate_cache")
        for found in objects.everything(self.store, "space"):
            api.drop(self.store, "space", found.name)

    def recalls(self, run, gold, **options):
        rows = api.score(self.store, run, gold, **options)
        return {(row["word"], row["metric"]): row["recall"] for row in rows}

    def totals(self, run, gold, **options):
        found = self.recalls(run, gold, **options)
        return f"{found['all', 'best']:.2f} / {found['all', 'oof']:.2f}"

    def german_files(self):
        return sorted(self.data.glob("monolingual/*.de.txt.xz"))

    def german(self):
        """The German corpus, Ding, and both tasks with their German and Spanish gold. Returns the two loads' costs."""
        if not DING.exists():
            sys.exit(f"{DING} is missing: install Debian's trans-de-en, or set DING")
        for part in ("trial", "test"):
            folder = self.data / "clwsd" / f"2010-{part}"
            self.once("task", part, "ingest", "task", part, *sorted(folder.glob("input/*")))
            for lang in ("de", "es"):
                self.once(
                    "gold",
                    f"{part}-{lang}",
                    "ingest",
                    "gold",
                    f"{part}-{lang}",
                    *sorted(folder.glob(f"gold/{lang}/*")),
                    "--task",
                    part,
                )
        return (
            self.once("corpus", "german", "ingest", "corpus", "german", *self.german_files(), "--lang", "de"),
            self.once("dictionary", "ding", "ingest", "dictionary", "ding", DING, "--source", "en", "--target", "de"),
        )


def measured(arguments, statuses=(0,), **options):
    """Seconds, and the peak memory in MB of a process with its children, sampled ten times a second."""
    started, peak = time.perf_counter(), 0
    process = subprocess.Popen(list(map(str, arguments)), stdout=subprocess.DEVNULL, **options)
    parent = psutil.Process(process.pid)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(p.memory_info().rss for p in (parent, *parent.children(recursive=True))))
        with suppress(subprocess.TimeoutExpired):
            process.wait(0.1)
    if process.returncode not in statuses:
        sys.exit(f"failed: {' '.join(map(str, arguments))}")
    return time.perf_counter() - started, peak / 1e6


def command(*arguments, **options):
    return measured([sys.executable, "-m", "glossbase", "--quiet", *arguments], **options)


def timed(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def typical(function, *arguments, repeats=5, **options):
    return median(timed(function, *arguments, **options) for _ in range(repeats))


def table(title, header, rows):
    print(f"\n### {title}\n")
    for row in (header, ["---"] * len(header), *rows):
        print(
            "| "
            + " | ".join(
                f"{cell:.2f}" if isinstance(cell, float) else f"{cell:,}" if isinstance(cell, int) else str(cell)
                for cell in row
            )
            + " |"
        )
    sys.stdout.flush()
