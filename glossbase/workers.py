"""Running a function over a stream of jobs: in this process, on local processes, or on Dask."""

import gc
import os
import secrets
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from typing import Any, Self, TypeVar

from glossbase.errors import GlossbaseError, missing_extra

Job = TypeVar("Job")
Result = TypeVar("Result")

MAX_DEFAULT_PROCESSES = 8  # each holds a tagger or a shard in memory
PATIENCE = 60  # seconds to wait for a cluster that has no worker
_ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


def cores() -> int:
    import loky

    return min(int(loky.cpu_count()), MAX_DEFAULT_PROCESSES)


def _follow(parent: int) -> None:
    """End this worker and the programs it runs with its parent, even one that was killed outright."""
    import psutil

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        try:
            for child in psutil.Process().children(recursive=True):
                child.kill()
        finally:
            os._exit(1)

    gc.set_threshold(500_000)  # as in the command line
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()


class Workers:
    """An ordered map with few jobs in flight, so that memory stays flat however long the stream is."""

    def __init__(self, processes: int | None = None, scheduler: str | None = None) -> None:
        self.processes = processes or cores()
        self.scheduler = scheduler
        self._pool: Any = None
        self._plugins: list[str] = []

    def __enter__(self) -> Self:
        if self.scheduler:
            try:
                from distributed import Client
            except ImportError:
                raise missing_extra("A scheduler", "cluster") from None
            try:
                self._pool = Client(self.scheduler, timeout=10, set_as_default=False)
            except (OSError, ValueError) as error:
                raise GlossbaseError(f"no Dask scheduler answers at {self.scheduler}: {error}") from None
        return self

    def __exit__(self, *_: object) -> None:
        if self.scheduler:
            with suppress(Exception):  # the cluster may be gone, which the work has reported
                for name in self._plugins:
                    self._pool.unregister_worker_plugin(name)
            self._pool.close()
        self.rest()

    def provide(self, make: Callable[[], Job], take: Callable[[Job], None]) -> None:
        """Have each of a cluster's workers, later ones too, take what is made here. Local ones share our files."""
        if self.scheduler:
            from distributed import WorkerPlugin

            data = make()
            plugin = type("Provision", (WorkerPlugin,), {"setup": lambda _self, worker: take(data)})
            self._plugins.append(f"glossbase-{secrets.token_hex(8)}")
            self._pool.register_plugin(plugin(), name=self._plugins[-1])

    def rest(self) -> None:
        """End the local processes and free their memory. The next map starts new ones."""
        if self._pool and not self.scheduler:
            self._pool.shutdown(kill_workers=True)
            self._pool = None

    def map(self, function: Callable[[Job], Result], jobs: Iterable[Job]) -> Iterator[Result]:
        jobs = iter(jobs)
        first = list(islice(jobs, 2))
        here = not self.scheduler and (self.processes == 1 or len(first) < 2)
        jobs = chain(iter(first), jobs)
        del first
        if here:
            yield from map(function, jobs)
            return
        pending: deque[Any] = deque()
        for job in jobs:
            pending.append(self._submit(function, job))
            if len(pending) > self._slots():
                yield self._result(pending.popleft())
        while pending:
            yield self._result(pending.popleft())

    def run(self, function: Callable[[Job], Result], job: Job) -> Result:
        """One job, always on a worker, so that a program which it starts cannot outlive this process."""
        result: Result = self._result(self._submit(function, job))
        return result

    def start(self, function: Callable[[Job], Result], job: Job) -> Callable[[], Result]:
        """Begin one job on a worker, while this process does another. Returns the function that waits for it."""
        return partial(self._result, self._submit(function, job, beside=True))

    def _slots(self) -> int:
        return max(2, sum(self._pool.nthreads().values())) if self.scheduler else self.processes

    def _submit(self, function: Callable[[Job], Result], job: Job, *, beside: bool = False) -> Any:
        if self.scheduler:
            # A closure hides the job from Dask, which would search it for futures and task tuples.
            return self._pool.submit(lambda: function(job), pure=False)
        if self._pool is None:
            import loky

            self._pool = loky.ProcessPoolExecutor(
                self.processes,
                initializer=_follow,
                initargs=(os.getpid(),),
                # A tagger that loads its model is no leak, for which loky would restart the worker.
                env={"LOKY_MAX_MEMORY_LEAK_SIZE": "1e12"} | (_ONE_THREAD if self.processes > 1 or beside else {}),
            )
        try:
            return self._pool.submit(function, job)
        except BrokenExecutor:
            raise _died() from None

    def _result(self, future: Any) -> Any:
        if not self.scheduler:
            try:
                return future.result()
            except BrokenExecutor:
                raise _died() from None
        while True:
            try:
                return future.result(timeout=PATIENCE)
            except GlossbaseError:
                raise
            except TimeoutError:
                if not self._pool.nthreads():
                    raise GlossbaseError("the Dask cluster has no workers; nothing was stored") from None
            except Exception as error:
                raise GlossbaseError(f"the Dask cluster failed ({error!r}); nothing was stored") from error


def _died() -> GlossbaseError:
    return GlossbaseError("a worker process died, perhaps for lack of memory; nothing was stored")
