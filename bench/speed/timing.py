"""How a peer times its work and reports to race.py. timing.h does the same for facespan."""

import json
import os
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any, TypeVar

Result = TypeVar("Result")
THREADS = int(os.environ["THREADS"])


def megabytes(field: str) -> float:
    return int(Path("/proc/self/status").read_text().partition(field)[2].split()[0]) / 1024


def report(work: Callable[[], Result], answer_of: Callable[[Result], Any]) -> None:
    """Quick work is repeated for a second, and gets its median time."""
    Path("/proc/self/clear_refs").write_text("5")  # The peak starts afresh.
    resting = megabytes("VmRSS:")
    times: list[float] = []
    while True:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
        if sum(times) >= 1:
            break
        del result  # Or it would count towards the next one's peak.
    document = {
        "seconds": median(times),
        "peak_mb": megabytes("VmHWM:"),
        "resting_mb": resting,
        "answer": answer_of(result),
    }
    print(json.dumps(document))
