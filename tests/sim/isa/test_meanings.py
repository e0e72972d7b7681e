"""Every meaning, in every encoding that LLVM's tables list, against the model of the manuals.

Each instruction is run with a value per lane (or, if it is scalar, per wave), with values that are
the same everywhere, and as the straight-line code that a hot loop becomes.
"""

import random
import re

import numpy as np
import pytest
from isa_manual import model_of
from isa_manual.encodings import Case, Place
from isa_manual.opcodes import OPCODES, WHOLE_WAVE

from amdgpu_lab import target
from amdgpu_lab.mir import Function, build
from amdgpu_lab.sim.decode import decode
from amdgpu_lab.sim.engine.fusion import fuse
from amdgpu_lab.sim.engine.machine import Machine
from amdgpu_lab.sim.engine.program import Program
from amdgpu_lab.sim.isa import DEFINITIONS, base_name
from amdgpu_lab.sim.memory.spaces import Global
from amdgpu_lab.sim.state.keys import EXEC, MODE, SCC, physical_key
from amdgpu_lab.sim.state.waves import Waves

PROCESSORS = "600 700 803 900 90a 950 1030 1100 1200 1250"
SUBTARGETS = [target.subtarget(f"gfx{number}") for number in PROCESSORS.split()]
CASES_PER_MEANING = 12


def key_of(name):
    return physical_key(target.register(name))


class Bench:
    """A case's instruction, decoded, with waves to run it in."""

    def __init__(self, case):
        self.case, mode = case, case.mode
        function = Function("case", case.subtarget)
        block = function.new_block()
        operands = [target.register(o.name) if isinstance(o, Place) else o for o in case.operands]
        self.instruction = block.append(build(case.opcode, *operands))
        if case.maybe(0.3):  # Then MODE is known only as the code runs.
            block.append(build("S_SETREG_IMM32_B32", 0, 0xF801))
        else:
            function.info["descriptor"] = {
                "float_round_mode_32": mode.rounding & 3,
                "float_round_mode_16_64": mode.rounding >> 2,
                "float_denorm_mode_32": mode.denormals & 3,
                "float_denorm_mode_16_64": mode.denormals >> 2,
                "dx10_clamp": mode.dx10_clamp,
                "ieee_mode": mode.ieee,
                "fp16_overflow": mode.fp16_overflow,
            }
        self.program = Program(function)
        self.step = decode(self.instruction, self.program.entry.operands)
        self.lanes = self.program.lanes
        self.registers, self.flags = case.expected()
        if case.is_scalar and "PSEUDO" not in case.opcode.name:
            self.flags.setdefault("scc", [bool(each) for each in case.flags["scc"]])
        self.inputs = {n: np.array(words, np.uint32) for n, words in case.registers.items()}

    def waves(self, count):
        machine = Machine(self.program, Global(), groups=count)
        for key in (EXEC, EXEC + 1):
            machine.set_register(key, 0xFFFFFFFF)
        machine.set_register(MODE, self.case.mode.bits)
        return Waves(machine, np.arange(count))

    def set_flags(self, waves, name, flags):
        if name == "scc":
            return waves.set(SCC, flags)
        mask = np.uint64(self.lanes.pack(flags))
        for n in range(self.lanes.size // 32):
            waves.set(key_of(name) + n, np.uint32(mask >> 32 * n & 0xFFFFFFFF))
        if name == "exec":
            waves.use_exec(self.lanes.mask_type(mask))
        return None

    def get_flags(self, waves, name):
        if name == "scc":
            return waves[SCC] != 0
        dwords = (np.uint64(waves[key_of(name) + n]) for n in range(self.lanes.size // 32))
        flags = self.lanes.unpack(
            self.lanes.mask_type(sum(d << 32 * n for n, d in enumerate(dwords)))
        )
        return flags[..., :1] if self.case.is_scalar else flags

    def check(self, run, waves, rows):
        """`rows` is all of them, or one whose values every lane is given."""
        case = self.case
        is_all = isinstance(rows, slice)
        pick = (rows, None) if is_all and case.is_scalar else rows
        for name, words in self.inputs.items():
            waves.set(key_of(name), words[pick])
        for name, flags in case.flags.items():
            self.set_flags(waves, name, np.array(flags, bool)[pick])
        self.set_flags(waves, "exec", np.array(case.active) if is_all else np.True_)
        with np.errstate(all="ignore"):
            run(waves)
        for name, pairs in self.registers.items():
            wanted, care = np.array(pairs, np.uint32).T
            got = waves[key_of(name)]
            assert got.dtype == np.uint32
            self.compare(name, got & care[pick], (wanted & care)[pick], rows)
        for name, flags in self.flags.items():
            self.compare(name, self.get_flags(waves, name), np.array(flags)[pick], rows)

    def compare(self, name, got, wanted, rows):
        if not (wrong := got != wanted).any():
            return
        at = int(np.flatnonzero(wrong)[0])
        got, wanted = (int(np.broadcast_to(x, wrong.shape).flat[at]) for x in (got, wanted))
        row, case = at if isinstance(rows, slice) else rows, self.case
        sources = [hex(source.words[row]) for half in case.halves for source in half.sources]
        pytest.fail(
            f"{name} is {got:#x}, not {wanted:#x}, from {sources} on {case.subtarget.cpu} "
            f"(row {row} of {rows}): {self.instruction} in {case.mode}"
        )


def check(case, uniform_rows):
    bench = Bench(case)
    runs = [bench.step.run]
    if bench.step.form:
        runs += fuse([bench.step], bench.lanes, lambda key, step: False)
    waves = bench.waves(case.rows if case.is_scalar else 1)
    for run in runs:
        bench.check(run, waves, slice(None))
    if not case.halves[0].is_shuffled:
        for row in np.flatnonzero(case.active)[:uniform_rows].tolist():
            bench.check(runs[row % len(runs)], waves, row)


def owners(name):
    """The processors that encode it; for a pseudo, one of each wave size."""
    real = [each for each in SUBTARGETS if each.mnemonics.get(name, "")[:1].islower()]
    is_pseudo = name == base_name(name) or "PSEUDO" in name or name.endswith("_term")
    return real or [SUBTARGETS[3], SUBTARGETS[7]] * is_pseudo


def test_every_meaning_has_a_model():
    assert [name for name in OPCODES if not (WHOLE_WAVE.fullmatch(name) or model_of(name))] == []
    assert len(OPCODES) > 800


@pytest.mark.parametrize("meaning", [name for name in OPCODES if not WHOLE_WAVE.fullmatch(name)])
def test_meaning(meaning):
    chance = random.Random(meaning)
    names = [name for name in OPCODES[meaning] if owners(name)] or OPCODES[meaning][:1]
    is_compare = meaning.startswith("V_CMP") and "CLASS" not in meaning
    is_scalar_integer = meaning[0] == "S" and "F16" not in meaning and "F32" not in meaning
    count = 1 if is_compare else 3 if is_scalar_integer else CASES_PER_MEANING
    for n in range(max(count, len(names))):
        name = names[n % len(names)]
        subtarget = chance.choice(owners(name) or SUBTARGETS[-1:])
        case = Case(target.opcode(name), subtarget, chance, [meaning])
        check(case, uniform_rows=1 if is_compare else 8 if is_scalar_integer else 3)


def _saturates(meaning):
    has_clamp = any("clamp" in target.opcode(name).positions for name in OPCODES[meaning])
    return has_clamp and DEFINITIONS[meaning].saturating


@pytest.mark.parametrize("meaning", [name for name in OPCODES if _saturates(name)])
def test_integer_clamp(meaning):
    chance = random.Random(meaning)
    for name in OPCODES[meaning]:
        opcode = target.opcode(name)
        if "clamp" in opcode.positions and not opcode.is_sdwa and "dpp" not in name:
            for subtarget in owners(name)[-4:]:
                check(Case(opcode, subtarget, chance, [meaning], clamps=True), uniform_rows=2)


def _duals():
    """Enough opcodes that each operation is seen as X and as Y, in each family of encodings."""
    chosen, seen = [], set()
    names = [name for name in target.opcode_names(encoded=True) if name.startswith("V_DUAL_")]
    for name in random.Random(0).sample(names, len(names)):
        x, y, family = re.fullmatch(r"V_DUAL_(\w+?)_X_(\w+?)_((?:e96_)?gfx\d+)", name).groups()
        halves = [base_name(f"V_{half}") for half in (x, y)]
        roles = {(side, half, family) for side, half in enumerate(halves)}
        if roles - seen and "BF16" not in name:
            seen |= roles
            chosen.append(pytest.param(name, halves, family[family.index("g") :], id=name))
    return chosen


@pytest.mark.parametrize(("name", "halves", "family"), _duals())
def test_dual(name, halves, family):
    subtarget = target.subtarget(family.ljust(7, "0"))
    check(Case(target.opcode(name), subtarget, random.Random(name), halves), uniform_rows=1)


def test_every_opcode_that_the_manual_models_has_a_meaning():
    names = {base_name(name) for each in SUBTARGETS for name in each.mnemonics}
    assert {name for name in names if model_of(name)} - DEFINITIONS.keys() == set()
