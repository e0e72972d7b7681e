"""Some GPUs, as data for the timing model.

Units, caches, clocks and the bandwidth of memory are from AMD's specifications: the table "AMD GPU
specifications" of the ROCm manual, and each product's page. The bandwidths of the caches are their
widths in AMD's descriptions of each architecture, times the clock.
"""

from __future__ import annotations

from dataclasses import dataclass

from ..errors import TargetError
from .subtarget import Subtarget

_MIB = 1 << 20


@dataclass(frozen=True)
class GPU:
    """`dataclasses.replace` makes another from one of these. Bandwidths are in GB/s."""

    name: str
    cpu: str
    compute_units: int
    gigahertz: float
    memory_bandwidth: float
    l1_bytes: int  # For each compute unit. RDNA calls this cache L0.
    l2_bytes: int  # That one compute unit can reach.
    l2_bandwidth: float
    l3_bytes: int = 0  # The Infinity Cache.
    l3_bandwidth: float = 0
    # AMD publishes none of the following. They are round figures, and the same for every GPU. The
    # latency of L2 is the one that LLVM's scheduling models give for any access.
    latencies: tuple[int, int, int, int] = 120, 320, 480, 700  # In cycles: L1, L2, L3 and memory.
    lds_latency: int = 64
    scalar_latency: int = 64
    memory_efficiency: float = 0.85  # The share of the peak that a stream of accesses reaches.
    launch_seconds: float = 2e-6


GPUS = {
    gpu.name: gpu
    for gpu in [
        GPU("RX Vega 64", "gfx900", 64, 1.55, 484, 16 << 10, 4 * _MIB, 1590),
        GPU("MI100", "gfx908", 120, 1.5, 1229, 16 << 10, 8 * _MIB, 3070),
        GPU("MI210", "gfx90a", 104, 1.7, 1638, 16 << 10, 8 * _MIB, 6960),
        GPU("MI300X", "gfx942", 304, 2.1, 5300, 32 << 10, 4 * _MIB, 34400, 256 * _MIB, 17200),
        GPU("MI355X", "gfx950", 256, 2.4, 8000, 32 << 10, 4 * _MIB, 39300, 256 * _MIB, 17200),
        GPU("RX 6900 XT", "gfx1030", 80, 2.25, 512, 16 << 10, 4 * _MIB, 4600, 128 * _MIB, 1990),
        GPU("RX 7900 XTX", "gfx1100", 96, 2.5, 960, 32 << 10, 6 * _MIB, 7680, 96 * _MIB, 5300),
        GPU("RX 9070 XT", "gfx1201", 64, 2.97, 640, 32 << 10, 8 * _MIB, 6080, 64 * _MIB, 3000),
    ]
}


def gpu_named(name: str) -> GPU | None:
    """Spaces, case and a brand in front, as in "Radeon RX 7900 XTX", do not matter."""

    def plain(text: str) -> str:
        return "".join(text.lower().split())

    return next((gpu for gpu in GPUS.values() if plain(name).endswith(plain(gpu.name))), None)


def gpu_for(wanted: str | GPU | None, subtarget: Subtarget) -> GPU:
    """By default, the GPU that has the code's own processor."""
    known = ", ".join(f"{gpu.name} ({gpu.cpu})" for gpu in GPUS.values())
    if isinstance(wanted, GPU):
        found = [wanted]
    elif wanted is None:
        found = [gpu for gpu in GPUS.values() if gpu.cpu == subtarget.cpu]
    else:
        found = [named] if (named := gpu_named(wanted)) else []
    if not found:
        raise TargetError(
            f"no GPU is described for {wanted or subtarget.cpu}", hint=f"there are {known}"
        )
    # The gfx numbers of one family differ only in their last digit, but for gfx9.
    is_kin = subtarget.generation >= 10 and found[0].cpu[:-1] == subtarget.cpu[:-1]
    if found[0].cpu != subtarget.cpu and not is_kin:
        cause = f"this code is for {subtarget.cpu}, and the {found[0].name} is a {found[0].cpu}"
        raise TargetError(cause, hint=f"compile it with mcpu={found[0].cpu!r}")
    return found[0]
