"""The embedded server: a private PostgreSQL cluster that listens on a Unix socket only."""

import hashlib
import os
import shutil
import stat
import subprocess
import sys
import time
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from urllib.parse import quote

from glossbase import programs
from glossbase.errors import GlossbaseError
from glossbase.programs import is_root, postgres_bin
from glossbase.progress import note

ACCOUNT = "glossbase"  # the system account that runs root's server, and the database role
SOCKET_FOLDER_BYTES = 85  # a socket's whole path may have about 104
START_SECONDS = 600  # recovery after a crash replays up to max_wal_size

# The socket lies in the cluster's own folder, which only its owner can enter.
CONFIGURATION = """
listen_addresses = ''
port = 5432
unix_socket_directories = '.'
unix_socket_permissions = 0700
fsync = on
wal_level = minimal
max_wal_senders = 0
max_wal_size = 2GB
shared_buffers = 1GB
maintenance_work_mem = 512MB
max_locks_per_transaction = 1024
dynamic_shared_memory_type = mmap
log_checkpoints = off
log_min_error_statement = panic
"""

# Glossbase is no superuser in its own cluster, so SQL cannot reach files or run programs.
BOOTSTRAP = f"""
CREATE ROLE {ACCOUNT} LOGIN
CREATE EXTENSION vector
CREATE DATABASE glossbase OWNER {ACCOUNT}
"""


def default_home() -> Path:
    if home := os.environ.get("GLOSSBASE_HOME"):
        return Path(home)
    from platformdirs import user_data_path

    return user_data_path("glossbase")


class EmbeddedServer:
    def __init__(self, home: Path | None = None) -> None:
        if sys.platform == "win32":
            raise GlossbaseError("the embedded server needs Unix sockets; name a PostgreSQL of your own", "db=URL")
        self.home = (home or default_home()).expanduser().resolve()
        self.cluster = self.home / "cluster"
        self.log = self.home / "server.log"

    def url(self, role: str = ACCOUNT, database: str = "glossbase") -> str:
        return f"postgresql://{role}@/{database}?host={quote(str(self.socket_folder()))}&port=5432"

    def programs(self) -> Path:
        """The binaries of the major version that wrote the cluster: no other can open it."""
        written = self.cluster / "PG_VERSION"
        return postgres_bin(int(written.read_text()) if written.exists() else programs.POSTGRES_MAJOR)

    def socket_folder(self) -> Path:
        """The cluster's folder, or a short link to it where libpq could not use that path."""
        path = os.fsencode(self.cluster)
        if len(path) <= SOCKET_FOLDER_BYTES and b"," not in path:
            return self.cluster
        links = Path(f"/tmp/glossbase-{os.geteuid()}")
        links.mkdir(mode=0o700, exist_ok=True)
        found = links.lstat()
        if found.st_uid != os.geteuid() or found.st_mode & 0o077 or not stat.S_ISDIR(found.st_mode):
            raise GlossbaseError(f"{links} is not private to you; remove it, or use a shorter GLOSSBASE_HOME")
        link = links / hashlib.sha256(path).hexdigest()[:16]
        with suppress(FileExistsError):
            link.symlink_to(self.cluster)
        return link

    def pid(self) -> int | None:
        """The server's process id, if it lives. A pid file alone may be left from a crash or a reboot."""
        import psutil

        try:
            process = psutil.Process(int((self.cluster / "postmaster.pid").read_text().split()[0]))
            if process.status() == psutil.STATUS_ZOMBIE or process.name() != "postgres":
                return None
        except (FileNotFoundError, IndexError, ValueError, psutil.NoSuchProcess):
            return None
        try:
            return process.pid if Path(process.cwd()) == self.cluster else None
        except psutil.AccessDenied:
            return process.pid
        except psutil.NoSuchProcess:
            return None

    def start(self) -> None:
        """Create the cluster if need be, and return once it takes connections."""
        with self._lock():
            if not self.cluster.exists():
                self._create()
            if is_root() and self.cluster.stat().st_uid == 0:  # a home that root copied
                self._hand_over(self.cluster)
            deadline, launches = time.monotonic() + START_SECONDS, 0
            while not self._ready():
                if self.pid() is None:
                    # The backends of a killed server take a moment to leave, and block a new one till then.
                    self._launch()
                    launches += 1
                if launches > 15 or time.monotonic() > deadline:
                    raise self._failure("start", self.log.read_text(errors="replace"))
                time.sleep(0.05 * (1 + launches))

    def stop(self) -> bool:
        """Stop the server, and say whether it was running."""
        if not self.cluster.exists():
            return False
        with self._lock():
            if self.pid() is None:
                return False
            result = self._run(self.cluster, "pg_ctl", "stop", "--mode=fast", "--timeout=120")
            if result.returncode:
                raise self._failure("stop", result.stderr)
            return True

    def _lock(self) -> AbstractContextManager[object]:
        from filelock import FileLock

        self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.home / "server.lock")

    def _ready(self) -> bool:
        from psycopg import pq

        return pq.PGconn.ping(self.url().encode()) == pq.Ping.OK

    def _launch(self) -> None:
        for stale in ("postmaster.pid", ".s.PGSQL.5432.lock"):
            (self.cluster / stale).unlink(missing_ok=True)
        with self.log.open("a") as log:
            options = ("start", "--silent", "--no-wait")
            self._run(self.cluster, "pg_ctl", *options, output=log.fileno())
        for _ in range(50):
            time.sleep(0.02)
            if self.pid():
                return

    def _create(self) -> None:
        """Build the cluster beside its place and rename it, so that it is there whole or not at all."""
        import tempfile

        self.programs()
        note(f"Creating the store in {self.home}.")
        for leftover in self.home.glob("cluster-draft-*"):
            shutil.rmtree(leftover, ignore_errors=True)
        draft = Path(tempfile.mkdtemp(prefix="cluster-draft-", dir=self.home))
        if is_root():
            self._hand_over(draft)
        result = self._run(
            draft,
            *("initdb", "--username=postgres", "--auth-local=trust", "--auth-host=reject", "--encoding=UTF8"),
            *("--locale=C", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"),
        )
        if not result.returncode:
            with (draft / "postgresql.conf").open("a") as configuration:
                configuration.write(CONFIGURATION)
            result = self._run(draft, "postgres", "--single", "-c", "exit_on_error=on", "template1", script=BOOTSTRAP)
        if result.returncode:
            shutil.rmtree(draft, ignore_errors=True)
            raise self._failure("be created", result.stderr)
        draft.rename(self.cluster)

    def _hand_over(self, folder: Path) -> None:
        """PostgreSQL refuses root. An account of its own keeps other daemons out; `nobody` is the last resort."""
        import pwd

        useradd = shutil.which("useradd", path="/usr/sbin:/sbin:/usr/bin")
        if useradd and ACCOUNT not in {user.pw_name for user in pwd.getpwall()}:
            options = ["--system", "--no-create-home", "--home-dir=/nonexistent", "--shell=/bin/false"]
            subprocess.run([useradd, *options, ACCOUNT], capture_output=True)
        users = {user.pw_name: user for user in pwd.getpwall()}
        user = users.get(ACCOUNT) or users["nobody"]
        for path in (folder, *folder.rglob("*")):
            os.chown(path, user.pw_uid, user.pw_gid, follow_symlinks=False)

    def _run(
        self, folder: Path, program: str, *arguments: str, script: str = "", output: int = subprocess.PIPE
    ) -> subprocess.CompletedProcess[str]:
        owner, root = folder.stat(), is_root()
        # The account may be unable to pass the folders above, such as /root. The child enters the
        # cluster while still root, and /proc/self/cwd then reaches it with no path to walk.
        data = "/proc/self/cwd" if sys.platform == "linux" else str(folder)
        try:
            return subprocess.run(
                [self.programs() / program, *arguments],
                cwd=folder,
                env={"PGDATA": data, "PATH": os.defpath, "LC_ALL": "C"},
                user=owner.st_uid if root else None,
                group=owner.st_gid if root else None,
                extra_groups=[] if root else None,
                input=script,
                stdout=output,
                stderr=output,
                text=True,
                start_new_session=True,
            )
        except OSError as error:
            raise self._failure("run", f"{error}; GLOSSBASE_PROGRAMS chooses another folder for it") from None

    def _failure(self, action: str, output: str) -> GlossbaseError:
        tail = "\n".join(output.strip().splitlines()[-4:])
        return GlossbaseError(
            f"the embedded server in {self.home} could not {action}:\n{tail}\n"
            "Where it cannot run, use your own PostgreSQL with pgvector",
            "db=URL",
        )
