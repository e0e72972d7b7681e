"""How fast the simulator is, beside the same job written by hand in NumPy. Needs clang and llc.

    python tools/benchmarks/simulation.py

The job is divergent on purpose: counting Collatz steps, with a different trip count in each lane.
"""

from __future__ import annotations

import statistics
import time
from collections.abc import Callable
from functools import partial

import numpy as np

import amdgpu_lab as lab

KERNEL = """
kernel void steps_to_one(global const uint *starts, global uint *counts) {
  uint value = starts[get_global_id(0)], count = 0;
  while (value > 1) {
    value = value % 2 ? value * 3 + 1 : value / 2;
    count += 1;
  }
  counts[get_global_id(0)] = count;
}
"""


def in_numpy(values: np.ndarray) -> np.ndarray:
    counts = np.zeros_like(values)
    while (going := values > 1).any():
        values = np.where(going, np.where(values & 1, values * 3 + 1, values >> 1), values)
        counts += going
    return counts


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def main() -> None:
    kernel = lab.compile(KERNEL, mcpu="gfx900")["steps_to_one"]
    for waves in (1, 1024):
        starts = np.random.default_rng(0).integers(1, 100_000, 64 * waves, np.uint32)
        counts = np.zeros_like(starts)
        run = partial(lab.launch, kernel, [starts, counts], global_size=len(starts), local_size=64)
        run()
        assert np.array_equal(counts, in_numpy(starts))
        ratios = [seconds(run) / seconds(partial(in_numpy, starts)) for _ in range(9)]
        print(f"{waves:>5} waves: {statistics.median(ratios):.1f} times NumPy by hand")


if __name__ == "__main__":
    main()
