"""CPU times, which a busy machine changes little, and how a ratio of them is reported."""

from __future__ import annotations

import os
import resource
import subprocess
import time
from collections.abc import Callable


def call_seconds(job: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    job(*arguments)
    return time.process_time() - start


def command_seconds(*command: str, runs: int = 3) -> float:
    # An installed package has its byte code cached.
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    times = []
    for _ in range(runs):
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, check=True, env=environment)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        times.append(after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
    return min(times)


def report(name: str, ratio: float, limit: float) -> bool:
    print(f"{name:<58}{ratio:6.2f}  (at most {limit})")
    return ratio <= limit
