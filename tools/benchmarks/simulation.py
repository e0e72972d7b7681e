"""The simulator beside the same job written by hand in NumPy, and long traces. Needs LLVM.

    python tools/benchmarks/simulation.py

The job is divergent on purpose: counting Collatz steps, with a different trip count in each lane.
"""

from __future__ import annotations

import statistics
import time
import tracemalloc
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


LOOP = """
again:
  v_add_u32 v0, v0, v1
  v_xor_b32 v1, v0, v1
  s_sub_u32 s0, s0, 1
  s_cbranch_scc0 again
"""


def traced(steps: int) -> object:
    inputs = {"v0": np.arange(64), "v1": 3, "s0": steps // 4 - 1}
    return lab.simulate(lab.parse(LOOP, mcpu="gfx900"), inputs, max_steps=2 * steps)


def peak_megabytes(steps: int) -> float:
    tracemalloc.start()
    traced(steps)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def long_traces() -> None:
    traced(100)
    short, long = (seconds(partial(traced, steps)) for steps in (100_000, 1_000_000))
    small, large = peak_megabytes(100_000), peak_megabytes(1_000_000)
    print(f"A trace of 100,000 steps takes {small:.0f} MB")
    print(f"Ten times the steps: time × {long / short:.1f}, memory × {large / small:.1f}")


def against_numpy() -> None:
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
    against_numpy()
    long_traces()
