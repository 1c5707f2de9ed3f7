"""Scans a folder alone and on two Dask workers, and compares the galleries and the rates.

build/release/bin/python bench/cluster_scan.py FOLDER [ROUNDS]
"""

import os
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from dask_cluster import DaskCluster, wait_until
from gallery_rows import files_in, rows_of

PROGRAM = Path(sys.executable).with_name("facespan")
SKIPPED_INPUTS = 3


def processor_seconds(process: subprocess.Popen[bytes]) -> float:
    fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def measured(cluster: DaskCluster, scan: subprocess.Popen[bytes]) -> tuple[float, str]:
    """How long a scan that has just started takes, and whose processor time."""
    before, start = list(map(processor_seconds, cluster.processes)), time.monotonic()
    os.waitid(os.P_PID, scan.pid, os.WEXITED | os.WNOWAIT)
    after = map(processor_seconds, cluster.processes)
    scheduler, *workers = (now - then for now, then in zip(after, before, strict=True))
    return time.monotonic() - start, (
        f"Processor seconds: client {processor_seconds(scan):.1f}, scheduler {scheduler:.1f}, "
        f"workers {sum(workers):.1f}"
    )


def measure_dispatch(cluster: DaskCluster, count: int = 32_000) -> None:
    """Workers refuse an empty file at once, so only Dask's own work is left."""
    folder = cluster.folder / "empty"
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.jpg").touch()
    line = [str(PROGRAM), "scan", ".", "--scheduler", cluster.address]
    with subprocess.Popen(line, cwd=folder, stderr=subprocess.DEVNULL) as scan:
        print(f"{count} empty files. {measured(cluster, scan)[1]}")


class Trial:
    def __init__(self, photos: Path, cluster: DaskCluster) -> None:
        torn = cluster.folder / "torn.jpg"
        torn.write_bytes(b"\xff\xd8\xff\xe0 and no more")
        self.inputs = sorted(photos.resolve().iterdir())
        self.inputs.insert(len(self.inputs) // 2, torn)
        self.cluster = cluster
        self.spread = ("--scheduler", cluster.address)
        self.gallery = cluster.folder / "gallery.db"
        self.expected: object = None
        self.files = 0

    def start(self, *options: str) -> subprocess.Popen[bytes]:
        line: list[str | Path] = [
            PROGRAM,
            "scan",
            *self.inputs,
            "--gallery",
            self.gallery,
            "--quiet",
        ]
        return subprocess.Popen([*line, *options], stdout=subprocess.DEVNULL)

    def finish(self, name: str, scan: subprocess.Popen[bytes]) -> None:
        if scan.wait() != SKIPPED_INPUTS:
            sys.exit(f"{name}: the scan ended with {scan.returncode}")
        rows, self.files = rows_of(self.gallery), files_in(self.gallery)
        self.expected = self.expected or rows
        if rows != self.expected:
            sys.exit(f"{name}: the gallery differs from the first")
        faces, megabytes = rows["faces"].total(), self.gallery.stat().st_size / 1e6
        print(f"{name}: {self.files} files, {faces} faces, {megabytes:.1f} MB; as the first")
        self.gallery.unlink()

    def timed(self, name: str, *options: str) -> None:
        seconds, costs = measured(self.cluster, scan := self.start(*options))
        self.finish(name, scan)
        print(f"  {self.files / seconds:.1f} files a second. {costs}", flush=True)

    def start_and_reach(self, share: float) -> subprocess.Popen[bytes]:
        scan = self.start(*self.spread)
        wait_until(lambda: files_in(self.gallery) > share * self.files, seconds=3600)
        return scan


def main(photos: Path, rounds: int) -> None:
    with TemporaryDirectory() as folder, closing(DaskCluster(Path(folder), os.environ)) as cluster:
        workers = [cluster.add_worker(), cluster.add_worker()]
        measure_dispatch(cluster)
        trial = Trial(photos, cluster)
        for _ in range(rounds):
            trial.timed("two local threads", "--threads", "2")
            trial.timed("two workers", *trial.spread)

        scan = trial.start_and_reach(0.3)
        scan.kill()
        scan.wait()
        trial.finish("the client killed and run again", trial.start(*trial.spread))

        scan = trial.start_and_reach(0.5)
        workers[0].kill()
        trial.finish("a worker killed midway", scan)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 2)
