"""Fused code does what its steps do one by one, which test_meanings.py checks against the model."""

import random

import numpy as np
import pytest

import amdgpu_lab as lab
from amdgpu_lab.sim.decode import decode
from amdgpu_lab.sim.engine.fusion import fuse
from amdgpu_lab.sim.engine.machine import Machine
from amdgpu_lab.sim.engine.program import Program
from amdgpu_lab.sim.memory.spaces import Global
from amdgpu_lab.sim.state.keys import EXEC, SCC, physical_key
from amdgpu_lab.sim.state.waves import Waves
from amdgpu_lab.target import register

# S and V stand for registers, P and W for pairs of them, and M for a lane mask.
LINES = [
    *("s_add_u32 S, S, S", "s_addc_u32 S, S, 5", "s_xor_b32 S, S, S", "s_mul_i32 S, S, 77"),
    *("s_xor_b64 P, P, P", "s_lshl_b64 P, P, 3", "s_cselect_b64 P, P, P", "s_cmp_lt_i32 S, S"),
    *("v_xad_u32 V, V, S, V", "v_lshlrev_b64 W, 3, W", "v_lshrrev_b64 W, V, P", "s_nop 0"),
    *("v_cmp_lt_i32_e64 M, V, V", "v_cndmask_b32_e64 V, V, V, M", "v_cvt_f32_i32 V, V"),
    *("v_readfirstlane_b32 S, V", "s_or_saveexec_bN M, M", "s_xor_bN E, E, M"),
    *("s_xor_b32 exec_lo, exec_lo, S", "v_add_f32_e64 V, -V, 1.0"),
]
NAMES = [f"sgpr{n}" for n in range(6)] + [f"vgpr{n}" for n in range(4)]
KEYS = [physical_key(register(name)) for name in NAMES]


def random_code(chance, size):
    def word(text):
        s, v, p, w = (chance.randrange(limit) for limit in (6, 4, 3, 3))
        pair = f"s[{2 * p}:{2 * p + 1}]"
        names = {"S": f"s{s}", "V": f"v{v}", "-V": f"-v{v}", "P": pair, "W": f"v[{w}:{w + 1}]"}
        names |= {"M": pair, "E": "exec"} if size == 64 else {"M": f"s{s}", "E": "exec_lo"}
        return names.get(text, text.replace("N", str(size)))

    lines = (line.replace(",", " ,").split() for line in chance.choices(LINES, k=25))
    return "\n".join(" ".join(map(word, line)) for line in lines)


def state_after(runs, program, seed, count, unset, kept):
    machine, numbers = Machine(program, Global(), groups=count), np.random.default_rng(seed)
    for key, name in zip([*KEYS, EXEC, EXEC + 1], [*NAMES, "s", "s"], strict=True):
        shape = (count, program.lanes.size if name[0] == "v" else 1)
        words = numbers.integers(0, 2**32, shape, np.uint32)
        if key not in unset:
            machine.set_register(key, words if count > 1 else words.squeeze())
    machine.set_register(SCC, 1)
    waves = Waves(machine, np.arange(count))
    with np.errstate(all="ignore"):
        for run in runs * 2:
            run(waves)
    cells = [waves.cell(key) for key in kept]
    words = [waves.exec, *(cell.value for cell in cells)]
    words += [0 if cell.undefined is None else cell.undefined for cell in cells]
    return [np.broadcast_to(word, waves.shape).tolist() for word in words]


@pytest.mark.parametrize("seed", range(36))
def test_fused_code_agrees_with_its_steps(seed):
    chance = random.Random(seed)
    mcpu, size = ("gfx900", 64) if seed % 2 else ("gfx1030", 32)
    code = random_code(chance, size) + "\ns_nop 0\ns_mov_b32 s9, s0\ns_mov_b64 s[10:11], s[2:3]"
    function = lab.parse(code, mcpu=mcpu)[0]
    program = Program(function)
    steps = [decode(each, program.entry.operands) for each in function.instructions()]
    # Nothing reads s9 or s10, but s11 is still wanted.
    s9, s10, s11 = (physical_key(register(f"sgpr{n}")) for n in (9, 10, 11))
    fused = fuse(steps, program.lanes, lambda key, step: key in (s9, s10))
    assert len(fused) < len(steps)
    unset = [chance.choice(KEYS)] * (seed % 3 == 0)
    arguments = program, seed, chance.choice((1, 3)), unset, [*KEYS, SCC, EXEC, EXEC + 1, s11]
    assert state_after(fused, *arguments) == state_after([step.run for step in steps], *arguments)


@pytest.mark.parametrize(
    ("code", "can_be_fused"),
    [
        ("s_add_u32 s0, s1, 77", True),
        ("s_cselect_b64 s[0:1], s[2:3], 0", True),
        ("v_fma_f32 v0, v1, s0, 1.0", True),
        ("v_cmp_lt_i32 vcc, v0, v1", True),
        ("v_cndmask_b32 v0, v0, v1, vcc", True),
        ("v_readfirstlane_b32 s0, v0", False),
        ("v_add_f32_e64 v0, -v1, v2", False),
        ("v_add_f16 v0, v1, v2", False),
        ("v_mov_b32_dpp v0, v1 row_shl:1", False),
        ("v_mov_b32_sdwa v0, v1", False),
        ("s_mov_b32 s0, src_scc", False),
    ],
)
def test_plain_arithmetic_on_whole_registers_can_be_fused(code, can_be_fused):
    function = lab.parse(code, mcpu="gfx900")[0]
    step = decode(next(function.instructions()), Program(function).entry.operands)
    assert (step.form is not None) == can_be_fused
