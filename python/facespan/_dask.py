"""Carries the library's tasks to Dask workers and their replies back. Both are only bytes."""

import asyncio
from collections import deque
from collections.abc import Iterator
from concurrent.futures import CancelledError
from contextlib import ExitStack, contextmanager, suppress
from functools import lru_cache
from threading import Lock
from time import monotonic, sleep
from typing import Any
from uuid import uuid4

from distributed import Client, Future, KilledWorker, Worker, get_worker
from distributed.client import ClosedClientError

from facespan import _core
from facespan._core import InputError

# The longest wait before looking for Ctrl-C.
_PATIENCE_SECONDS = 0.2

_opening = Lock()


@lru_cache(maxsize=2)
def _opened(kind: str, setup: bytes) -> _core.Job:
    return _core.open_job(kind, setup)


def _job(worker: Worker, version: str, kind: str, setup: bytes) -> _core.Job:
    """The worker's one copy of the job, with its networks loaded."""
    try:
        if version != _core.version:
            raise InputError(f"it runs facespan {_core.version}, and the client {version}")
        with _opening:
            _core.set_threads(worker.state.nthreads)
            return _opened(kind, setup)
    except (InputError, OSError) as error:
        raise InputError(f"the worker {worker.address} is refused: {error}") from None


async def _open_job(*job: Any, dask_worker: Worker) -> None:
    await asyncio.to_thread(_job, dask_worker, *job)  # The event loop must go on with heartbeats.


def _run_task(version: str, kind: str, setup: bytes, task: bytes) -> bytes:
    return _job(get_worker(), version, kind, setup).run(task)


class Cluster:
    """The library's Workers, on a Dask client. core/workers.h has the contract."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._job: tuple[str, str, bytes]
        self._under_way: deque[Future[bytes]] = deque()
        self._threads = 0
        self._counted_at = 0.0

    def start(self, kind: str, setup: bytes) -> None:
        self._job = (_core.version, kind, setup)
        self.threads()
        with self._reachable():
            outcomes = self._client.run(_open_job, *self._job, on_error="return")
        for outcome in outcomes.values():
            if isinstance(outcome, InputError):  # A worker that has just died is no matter.
                raise outcome

    def threads(self) -> int:
        if self._threads and monotonic() < self._counted_at + 2:
            return self._threads
        if not self._count_threads():
            _core.note("Waiting for a worker to join the scheduler")
        while not self._threads:
            _core.throw_if_stopped()
            sleep(_PATIENCE_SECONDS)
            self._count_threads()
        return self._threads

    def send(self, task: bytes) -> None:
        key = f"facespan_{self._job[1]}-{uuid4().hex}"
        with self._reachable():
            self._under_way.append(self._client.submit(_run_task, *self._job, task, key=key))

    def receive(self) -> bytes | None:
        oldest = self._under_way.popleft()
        while True:
            _core.throw_if_stopped()
            with self._reachable():
                with suppress(TimeoutError):
                    oldest.exception(_PATIENCE_SECONDS)
                if not oldest.done():
                    self.threads()  # Says so if the last worker has gone.
                    continue
                try:
                    return oldest.result()
                except KilledWorker:
                    return None

    def close(self) -> None:
        self._under_way.clear()  # The scheduler drops the tasks that nobody holds.

    def _count_threads(self) -> int:
        with self._reachable():
            self._threads = sum(self._client.nthreads().values())
        self._counted_at = monotonic()
        return self._threads

    @contextmanager
    def _reachable(self) -> Iterator[None]:
        try:
            yield
        except (OSError, CancelledError, ClosedClientError) as error:
            raise InputError(f"the scheduler was lost: {error}") from error


class _Client(Client):
    def start(self, **options: Any) -> None:
        try:
            super().start(**options)
        except BaseException:
            self.close()  # Left half open, it would hold up the interpreter's exit for a minute.
            raise


@contextmanager
def connected(scheduler: str | Client) -> Iterator[Cluster]:
    """A client that was given is left open."""
    with ExitStack() as stack:
        if isinstance(scheduler, str):
            try:
                client = stack.enter_context(_Client(scheduler, set_as_default=False))
            except (OSError, RuntimeError, TypeError, ValueError) as error:
                raise InputError(f"cannot reach the scheduler {scheduler}: {error}") from error
        else:
            client = scheduler
        cluster = Cluster(client)
        stack.callback(cluster.close)
        yield cluster
