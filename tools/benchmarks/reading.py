"""How fast we read MIR and start up, as ratios to llc and NumPy measured in the same run.

    python tools/benchmarks/reading.py

Times are CPU times of whole processes, the least of several runs, so a busy machine matters little.
"""

from __future__ import annotations

import os
import sys
import tempfile
from pathlib import Path

from measuring import command_seconds, report

BLOCK = """\
  bb.{block}:
    %{0}:vgpr_32 = GLOBAL_LOAD_DWORD %0, {offset}, 0, implicit $exec :: (load (s32), addrspace 1)
    %{1}:sreg_32 = S_ADD_I32 %1, {offset}, implicit-def dead $scc
    %{2}:vgpr_32 = V_ADD_U32_e64 %{1}, killed %{0}, 0, implicit $exec
    %{3}:vgpr_32 = nofpexcept V_MUL_F32_e64 0, %{2}, 0, %{2}, 0, 0, implicit $mode, implicit $exec
    %{4}:vreg_64 = REG_SEQUENCE %{2}, %subreg.sub0, %{3}, %subreg.sub1
    %{5}:sreg_64_xexec = V_CMP_LT_U32_e64 %{4}.sub0, %{4}.sub1, implicit $exec
    %{6}:vgpr_32 = V_CNDMASK_B32_e64 0, 0, 0, %{3}, killed %{5}, implicit $exec
    %{7}:vgpr_32 = COPY %{6}
    GLOBAL_STORE_DWORD %0, killed %{7}, {offset}, 0, implicit $exec :: (store (s32), addrspace 1)
    S_BRANCH %bb.{next}
"""
START = """\
---
name: large
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $vgpr0_vgpr1, $sgpr4
    %0:vreg_64 = COPY $vgpr0_vgpr1
    %1:sreg_32 = COPY $sgpr4
"""
LLC_FLAGS = "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", "-run-pass=none", "-o", os.devnull


def large_function(instructions: int) -> str:
    count = instructions // 10
    blocks = (
        BLOCK.format(*range(8 * n, 8 * n + 8), block=n, next=n + 1, offset=4 * n % 4096)
        for n in range(1, count + 1)
    )
    return f"{START}{''.join(blocks)}  bb.{count + 1}:\n    S_ENDPGM 0\n...\n"


def python_seconds(code: str, *arguments: str, runs: int = 3) -> float:
    return command_seconds(sys.executable, "-c", code, *arguments, runs=runs)


def main() -> int:
    load = "import sys, amdgpu_lab; amdgpu_lab.load(sys.argv[1])"
    with tempfile.TemporaryDirectory() as folder:
        paths = {size: str(Path(folder, f"{size}.mir")) for size in (0, 12_500, 50_000)}
        for size, path in paths.items():
            Path(path).write_text(large_function(size))
        ours = {size: python_seconds(load, path) for size, path in paths.items()}
        llc = command_seconds("llc-22", *LLC_FLAGS, paths[50_000])
        start = command_seconds(
            sys.executable, "-m", "amdgpu_lab", "llc", *LLC_FLAGS, paths[0], runs=7
        )
    numpy, lab = (python_seconds(f"import {name}", runs=7) for name in ("numpy", "amdgpu_lab"))
    growth = (ours[50_000] - ours[0]) / (ours[12_500] - ours[0]) / 4
    met = [
        report("loading 50,000 instructions / llc -run-pass=none", ours[50_000] / llc, 10),
        report("time per instruction at 50,000 / at 12,500", growth, 1.3),
        report("import amdgpu_lab / import numpy", lab / numpy, 2),
        report("amdgpu-lab llc on three instructions / import numpy", start / numpy, 2),
    ]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
