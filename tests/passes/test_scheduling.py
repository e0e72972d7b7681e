"""Whatever the priorities are, the scheduler keeps the meaning."""

import random

import pytest
from oracle import needs_pocl

import amdgpu_lab as lab
from tools.kernels import written_cases


def at_random(seed):
    chance = random.Random(seed)
    return lambda candidate: chance.random()


@needs_pocl
@pytest.mark.needs("clang-22")
@pytest.mark.parametrize(
    "name", ["blend", "local_atomics", "row_scan", "any_address_space", "crc32"]
)
@pytest.mark.parametrize("stage", ["ssa", "pre-ra"])
def test_a_kernel_in_any_order_gives_what_pocl_gives(name, stage):
    case = written_cases()[name]
    result = lab.schedule(case.compile("gfx900").module_at(stage)[case.name], at_random(name))
    assert result.changed
    lab.verify(result.after)
    assert case.problems(result.after) == []


def test_a_load_stays_between_the_stores_around_it():
    code = """%p:vreg_64 = COPY $vgpr0_vgpr1
        %x:vgpr_32 = COPY $vgpr2
        GLOBAL_STORE_DWORD %p, %x, 0, 0, implicit $exec
        %y:vgpr_32 = GLOBAL_LOAD_DWORD %p, 0, 0, implicit $exec
        GLOBAL_STORE_DWORD %p, %x, 4, 0, implicit $exec"""
    after = lab.schedule(lab.parse(code, mcpu="gfx900"), lambda each: each.position).after
    assert [each.name[7:11] for each in after.instructions()][2:] == ["STOR", "LOAD", "STOR"]


def test_cycles_are_traded_for_registers():
    given = lab.example("long_product")
    versions = {"time": lab.schedule(given), "room": lab.schedule(given, lambda c: -c.pressure)}
    time, room = lab.schedules(versions).itertuples()
    assert room.cycles > 15 * 80 * 4 > 2 * 80 * 4 > time.cycles  # A load takes 80 slots of 4.
    assert time.VGPRs >= 16 * 4 > room.VGPRs
    assert time.waves < room.waves
    assert lab.equivalent(given, versions["time"].after, runs=5)


CHAIN = """%p:vreg_64 = COPY $vgpr0_vgpr1
    %s:sreg_32 = COPY $sgpr4
    bb.1:
    %a:vgpr_32 = GLOBAL_LOAD_DWORD %p, 0, 0, implicit $exec
    %b:vgpr_32 = V_ADD_U32_e32 %s, %a, implicit $exec
    %c:vreg_128 = GLOBAL_LOAD_DWORDX4 %p, 4, 0, implicit $exec
    %d:vgpr_32 = V_XOR_B32_e32 %c.sub0, %b, implicit $exec
    bb.2:
    SI_RETURN implicit %d"""


def offered(priority):
    """The candidates of bb.1, each as it was when it was last offered, and the result."""
    last = {}

    def noting(each):
        last[str(each.instruction[0])] = each
        return priority(each)

    return last, lab.schedule(lab.parse(f"bb.0:\n{CHAIN}", mcpu="gfx900"), noting)


def test_a_priority_function_is_told_the_stall_and_the_registers():
    last, result = offered(lambda each: 0)
    assert not result.changed
    # A load takes 80 slots and an add one, as llvm-mca has them.
    assert [last[name].stall for name in ("%a", "%b", "%c", "%d")] == [0, 79, 0, 79]
    assert [last[name].pressure for name in ("%a", "%b", "%c", "%d")] == [1, 0, 4 - 2, 1 - 4 - 1]
    assert [last[name].live for name in ("%a", "%b", "%c", "%d")] == [2, 3, 3, 5]


def test_a_load_that_goes_ahead_shortens_the_stalls_after_it():
    last, result = offered(lambda each: -each.stall)
    assert [last[name].stall for name in ("%a", "%c", "%b", "%d")] == [0, 0, 78, 0]
    (moved,) = result.decisions
    assert moved.reason.startswith("GLOBAL_LOAD_DWORDX4 goes ahead of V_ADD_U32_e32. Of 2 that")
    assert moved.reason.endswith("stall 0 and pressure +2.")
