"""Fault trials: kill the client or the server, or fill the disk, at seeded moments of every kind of write.

After each, the store must be as it was before the command or as it is after it, with nothing left over,
and the next command must work.
"""

import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager, nullcontext, suppress
from itertools import cycle, islice
from pathlib import Path

import psutil

from benchmarks.common import table
from benchmarks.playground import load_everything, sentence_pairs
from glossbase import api
from glossbase.schema.tables import metadata
from glossbase.store.server import EmbeddedServer

FAULTS = ("SIGINT", "SIGKILL", "server")
_TEXT = "--lang de --input-format tokenized"
OPERATIONS = {
    "ingest": f"ingest corpus new text.de {_TEXT} --spacy-model none",
    "append": f"ingest corpus de text.de {_TEXT} --append",
    "replace": f"ingest corpus demo text.de {_TEXT} --spacy-model none --replace",
    "train": "lm train new --corpus de --shard-tokens 100 --processes 2",
    "predict": "predict demo --run new --corpus demo --dictionary demo --method lsi",
    "drop": "drop corpus demo --cascade",
    "parallel": "ingest parallel pairs text.de text.de --source en --target de --input-format tokenized"
    " --source-model none --target-model none --replace",
    "migrate": "db upgrade",
    "restore": "db restore other.zip --replace",
}


def contents(store):
    """A digest of every named thing but the caches, whatever its id."""
    digests = {}
    for found in store.rows("SELECT id, kind, name, stale FROM object WHERE kind NOT IN ('space', 'encoding')"):
        digest = [found["stale"]]
        for stored in metadata.sorted_tables:
            owner = stored.columns.keys()[0]
            if owner.endswith("_id") and stored.name not in ("profile", "candidate_cache", "dependency", "listing"):
                query = f"SELECT sum(hashtext((to_jsonb(t) - '{owner}')::text)) FROM {stored.name} t WHERE {owner} = %s"
                digest.append(store.value(query, [found["id"]]))
        digests[found["kind"], found["name"]] = digest
    return digests


def orphans(store):
    return store.column(
        "SELECT relname FROM pg_class WHERE relnamespace = 'glossbase'::regnamespace AND relkind = 'r' AND"
        " relname ~ '_[0-9]+$'"
        " AND relname NOT IN (SELECT p.name FROM object_partition p JOIN object o ON o.id = p.object_id)"
        " UNION ALL SELECT kind FROM object WHERE name IS NULL"
    )


class Trials:
    def __init__(self, folder, home):
        self.folder, self.server = Path(folder), EmbeddedServer(Path(home))
        self.environment = {key: value for key, value in os.environ.items() if key != "GLOSSBASE_DB"} | {
            "GLOSSBASE_HOME": str(home)
        }
        (self.folder / "text.de").write_text("".join(" ".join(pair[1]) + "\n" for pair in sentence_pairs(20_000, 9)))
        with self.connect() as store:
            load_everything(store, self.folder)
            api.backup(store, self.folder / "base.zip")
            self.base = contents(store)
            api.drop(store, "parallel", "pairs", cascade=True, with_decisions=True)
            api.backup(store, self.folder / "other.zip")
        self.rehearsed = {}

    def connect(self, **options):
        return api.connect(home=self.server.home, **options)

    def start(self, command):
        arguments = [sys.executable, "-m", "glossbase", *command.split()]
        return subprocess.Popen(
            arguments,
            cwd=self.folder,
            env=self.environment,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell's background jobs ignore it
        )

    def begin(self, operation):
        """Reset the store, start the command, and return once it has written something."""
        with self.connect() as store:
            if operation == "migrate":
                store.execute("DROP SCHEMA glossbase CASCADE")
            elif contents(store) != self.base or store.value("SELECT count(*) FROM space_size WHERE method = 'lsi'"):
                api.restore(store, self.folder / "base.zip", replace=True)
            process = self.start(OPERATIONS[operation])
            writing = (
                "SELECT count(*) FROM pg_stat_activity WHERE application_name = 'glossbase' AND backend_xid IS NOT NULL"
            )
            # An append reads its input before it writes, so its lock on the name marks its start.
            locked = "SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND mode = 'ExclusiveLock'"
            while process.poll() is None and not store.value(f"SELECT ({writing}) + ({locked})"):
                time.sleep(0.002)
        return process

    def rehearse(self, operation):
        """The state that an undisturbed run leaves, and how long it writes."""
        if operation not in self.rehearsed:
            process, started = self.begin(operation), time.monotonic()
            with self.connect(migrate=False) as store:
                others = (
                    "SELECT count(*) FROM pg_stat_activity"
                    " WHERE application_name = 'glossbase' AND pid <> pg_backend_pid()"
                )
                while store.value(others):
                    time.sleep(0.002)
                seconds = time.monotonic() - started
            assert process.wait() == 0, process.stderr.read()
            with self.connect() as store:
                self.rehearsed[operation] = contents(store), seconds
        return self.rehearsed[operation]

    def trial(self, operation, fault, moment):
        """Returns `undone` or `done`."""
        after, seconds = self.rehearse(operation)
        process = self.begin(operation)
        time.sleep(moment * seconds)
        with self.full_disk() if fault == "disk" else nullcontext():
            if fault == "server":
                os.kill(self.server.pid(), signal.SIGKILL)
            elif fault != "disk":
                process.send_signal(getattr(signal, fault))
            errors = process.communicate(timeout=120)[1]  # ends only once every worker has closed the pipe too
        assert "Traceback" not in errors or fault == "SIGKILL", errors
        following = self.start("list")
        assert following.wait(120) == 0, following.stderr.read()
        with self.connect() as store:
            state, left = contents(store), orphans(store)
        before = {} if operation == "migrate" else self.base
        assert state in (before, after), f"{operation} under {fault} left a half-made state"
        assert state == after or process.returncode, f"{operation} under {fault} claimed success"
        assert not left, left
        assert not _survivors(process.pid), "a worker outlived its command"
        return "done" if state == after and (state != before or not process.returncode) else "undone"

    @contextmanager
    def full_disk(self):
        """Only for a home on a small file system of its own."""
        assert os.path.ismount(self.server.home)
        filler = self.server.home / "filler"
        with filler.open("wb", buffering=0) as file, suppress(OSError):
            room = os.statvfs(filler)
            os.posix_fallocate(file.fileno(), 0, max(room.f_bavail * room.f_frsize - (1 << 20), 1))
            while True:
                file.write(bytes(4096))
        try:
            yield
        finally:
            filler.unlink()


def _survivors(session):
    found = []
    for process in psutil.process_iter():
        with suppress(OSError, psutil.Error):
            if os.getsid(process.pid) == session and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
    return found


@contextmanager
def small_disk(folder):
    """A folder on a 600 MB file system, or None where this user may not mount one."""
    folder.mkdir()
    mounted = (
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=600m", "tmpfs", folder], capture_output=True).returncode
        == 0
    )
    try:
        yield folder if mounted else None
    finally:
        if mounted:
            EmbeddedServer(folder).stop()
            subprocess.run(["umount", folder], check=True)


def run(trials, faults, count, seed):
    """`count` trials that go round all operations and faults. Returns how each pair of them ended."""
    draw = random.Random(seed)
    combinations = cycle((operation, fault) for fault in faults for operation in OPERATIONS)
    return Counter(
        (fault, trials.trial(operation, fault, draw.uniform(0, 1.1)))
        for operation, fault in islice(combinations, count)
    )


def main(_bench):
    with tempfile.TemporaryDirectory() as folder, small_disk(Path(folder, "home")) as small:
        trials = Trials(folder, Path(folder, "home"))
        try:
            outcomes = run(trials, (*FAULTS, "disk") if small else FAULTS, 104, seed=0)
        finally:
            trials.server.stop()
    faults = dict.fromkeys(fault for fault, _ in outcomes)
    table(
        "Every trial left the store whole",
        ["Fault", "Write undone", "Write complete"],
        [[f, outcomes[f, "undone"], outcomes[f, "done"]] for f in faults],
    )
