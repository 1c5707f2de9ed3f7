"""Runs each job by facespan and by its peers, in turns, and prints how they compare.

race.py DATA [JOB...] [--threads N] [--rounds N] [--float32]
"""

import argparse
import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

from job import FFMPEG, HERE, INPUTS, PROGRAM, PYTHON, RELEASED, Job
from jobs import GROWTH, JOBS


@dataclass
class Run:
    seconds: float
    peak_mb: float
    added_mb: float  # Over what the process held once its libraries and input were loaded.
    answer: Any


def run(command: list[str], threads: int, whole_process: bool = False, **variables: str) -> Run:
    environment = (
        os.environ
        | variables
        | {
            "OMP_NUM_THREADS": str(threads),
            "OPENBLAS_NUM_THREADS": str(threads),
            "THREADS": str(threads),
        }
    )
    start = time.perf_counter()
    process = subprocess.Popen(command, cwd=INPUTS, env=environment, stdout=subprocess.PIPE)
    assert process.stdout
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"{' '.join(command)} failed")
    if whole_process:
        return Run(seconds, usage.ru_maxrss / 1024, usage.ru_maxrss / 1024, output)
    report = json.loads(output)
    peak = report["peak_mb"]
    return Run(report["seconds"], peak, peak - report["resting_mb"], report["answer"])


def ratio(slower: list[Run], quicker: list[Run]) -> str:
    """The median over the rounds, and their range."""
    ratios = [a.seconds / b.seconds for a, b in zip(slower, quicker, strict=True)]
    return f"{median(ratios):.2f}x ({min(ratios):.2f} to {max(ratios):.2f})"


def print_row(name: str, runs: list[Run], comparison: str, accuracy: str = "") -> None:
    seconds = median(one.seconds for one in runs)
    memory = f"{runs[-1].peak_mb:.0f} MB (+{runs[-1].added_mb:.0f})"
    print(f"  {name:<24}{seconds:>9.4f} s {memory:>17}  {comparison:<44}{accuracy}", flush=True)


def race(job: Job, threads: int, rounds: int, float32: bool) -> None:
    print(job.title, flush=True)
    ours: list[Run] = []
    alone: list[Run] = []
    theirs: dict[str, list[Run]] = {peer.name: [] for peer in job.peers}

    def turn(command: list[str], count: int) -> Run:
        job.before(RELEASED if RELEASED in command else PROGRAM)
        result = run(command, count, job.whole_process, **job.environment)
        result.answer = job.answer_of(result.answer)
        return result

    for _ in range(rounds):
        ours.append(turn(job.ours(threads), threads))
        for peer in job.peers:
            limit = ["--threads", str(threads)] if RELEASED in peer.command else []
            theirs[peer.name].append(turn(peer.command + limit, threads))
        if threads > 1 and job.also_on_one_thread:
            alone.append(turn(job.ours(1), 1))

    answer = ours[-1].answer
    print_row("facespan", ours, "", job.judge(answer, answer))
    if alone:
        print_row(
            "facespan on one thread", alone, ratio(alone, ours), job.judge(alone[-1].answer, answer)
        )
    for peer in job.peers:
        runs = theirs[peer.name]
        target = (peer.float32_target if float32 else None) or peer.target
        comparison = f"{ratio(runs, ours)}, target {target}x"
        print_row(peer.name, runs, comparison, job.judge(runs[-1].answer, answer))


def grow(threads: int) -> None:
    for gallery in INPUTS.glob("scanned-*.db"):
        gallery.unlink()
    for title, (command, whole_process) in GROWTH.items():
        print(title, flush=True)
        usual, larger = (run(command(times, threads), threads, whole_process) for times in (1, 10))
        print_row("usual size", [usual], "")
        print_row("ten times that", [larger], f"{larger.seconds / usual.seconds:.1f}x the time")


def start_up() -> None:
    runs = [run([PROGRAM, "--help"], os.cpu_count() or 1, whole_process=True) for _ in range(21)]
    print_row("facespan --help", runs, "target 0.15 s")


def main() -> None:
    others = ["help", "growth", "survey"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the public data sets; see docs/speed.md")
    parser.add_argument("jobs", nargs="*", choices=[*JOBS, *others], help="by default, all")
    parser.add_argument("--threads", type=int, default=2)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--float32", action="store_true", help="as on a processor without bfloat16")
    options = parser.parse_args()
    os.environ["FACESPAN_PRECISION"] = "float32" if options.float32 else ""

    # Settings that hold OpenBLAS to an old processor's kernels would slow the sides unevenly.
    for name in ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"):
        os.environ.pop(name, None)
    os.environ["XDG_CACHE_HOME"] = str(INPUTS / "cache")
    # In a process of its own, as Linux starts a child's peak memory from its parent's.
    subprocess.run([sys.executable, HERE / "inputs.py", options.data, INPUTS], check=True)

    print(f"{options.threads} threads, {options.rounds} rounds. A ratio is that time over ours.")
    for name in options.jobs or [*JOBS, *others]:
        if name == "help":
            start_up()
        elif name == "survey":
            survey = [PYTHON, str(HERE / "survey.py"), sys.executable, FFMPEG]
            subprocess.run(survey, cwd=INPUTS, check=True)
        elif name == "growth":
            grow(options.threads)
        else:
            race(JOBS[name], options.threads, options.rounds, options.float32)


if __name__ == "__main__":
    main()
