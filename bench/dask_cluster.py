"""A Dask scheduler and single-thread workers on loopback, for the tests and the benchmark."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path


def wait_until(condition: Callable[[], object], seconds: float = 300) -> None:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {seconds} seconds for {condition}")
        time.sleep(0.02)


class DaskCluster:
    def __init__(self, folder: Path, environment: Mapping[str, str]) -> None:
        self.folder = folder
        self.environment = environment
        self.processes: list[subprocess.Popen[bytes]] = []
        contact = folder / "scheduler.json"
        self._start("Scheduler at", "scheduler", "--port=0", f"--scheduler-file={contact}")
        wait_until(lambda: contact.exists() and contact.read_text().endswith("}"))
        self.address: str = json.loads(contact.read_text())["address"]

    def add_worker(self, **environment: str) -> subprocess.Popen[bytes]:
        """With no nanny, so that one that is killed stays dead."""
        options = ("--nthreads=1", "--no-nanny", f"--local-directory={self.folder}")
        return self._start("Registered to", "worker", self.address, *options, **environment)

    def close(self) -> None:
        for process in self.processes:
            process.kill()
            process.wait()

    def _start(self, ready: str, *arguments: str, **environment: str) -> subprocess.Popen[bytes]:
        log = self.folder / f"dask-{len(self.processes)}.log"
        local = ("--host=127.0.0.1", "--no-dashboard", "--dashboard-address=127.0.0.1:0")
        with log.open("w") as output:
            process = subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *local],
                cwd=self.folder,
                env={**self.environment, **environment},
                stdout=output,
                stderr=output,
            )
        self.processes.append(process)
        wait_until(lambda: ready in log.read_text() or process.poll() is not None)
        if process.poll() is not None:
            raise RuntimeError(log.read_text())
        return process
