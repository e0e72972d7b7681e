from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from oracle import llc, mir_file, needs_llc

import amdgpu_lab as lab
from amdgpu_lab.analysis.live_units import LiveUnits, registers_in
from amdgpu_lab.analysis.liveness import Liveness
from amdgpu_lab.analysis.loops import Loops
from amdgpu_lab.analysis.pressure import Pressure
from amdgpu_lab.target import register
from tools import compare_pressure

KERNEL = Path(__file__).parents[1] / "mir/cases/kernel.ll"
PIECES = """
bb.0:
  undef %0.sub0:vreg_128 = V_MOV_B32_e32 0, implicit $exec
  %1:sreg_64 = S_MOV_B64 0
  dead %2:vreg_64 = IMPLICIT_DEF
  %5:areg_64 = IMPLICIT_DEF
bb.1:
  %0.sub2:vreg_128 = V_MOV_B32_e32 %1.sub1, implicit $exec
  early-clobber %3:sreg_64_xexec = S_LOAD_DWORDX2_IMM_ec %1, 0, 0
  %1:sreg_64 = COPY %3
  S_CBRANCH_EXECZ %bb.1, implicit $exec
bb.2:
  %4:av_32 = COPY %0.sub2
  %6:vgpr_32 = COPY %4
  S_ENDPGM 0, implicit %0, implicit %6, implicit %5
"""


def assert_pressure_equals_llc(mir, mcpu):
    reports = compare_pressure.llc_pressure(mir, mcpu)
    for function, rows in zip(lab.parse(mir, mcpu=mcpu), reports, strict=True):
        compared, differences = compare_pressure.differences(function, rows)
        assert (compared > 0, differences) == (True, [])


@needs_llc
def test_pressure_of_pieces_equals_llc():
    assert_pressure_equals_llc(mir_file(PIECES), "gfx908")


@needs_llc
@pytest.mark.parametrize("stage", compare_pressure.STAGES)
@pytest.mark.parametrize("mcpu", ["gfx900", "gfx942", "gfx1100"])
def test_pressure_of_a_kernel_equals_llc(stage, mcpu):
    assert_pressure_equals_llc(llc(KERNEL.read_text(), stage, mcpu=mcpu, language="ir"), mcpu)


def test_live_values_name_the_live_parts():
    function = lab.parse(PIECES)[0]
    pressure, copy = Pressure(function), function.blocks[2].first
    assert [str(value) for value in pressure.live_before(copy)] == ["%0.sub0_sub2", "%5"]
    assert pressure.peak == (4, 4, 2)


def test_a_phi_reads_each_input_on_its_own_edge():
    function = lab.parse("""
        bb.0:
          %0:vgpr_32 = IMPLICIT_DEF
        bb.1:
          %1:vgpr_32 = PHI %0, %bb.0, %2, %bb.1
          %2:vgpr_32 = COPY %1
          S_BRANCH %bb.1
    """)[0]
    liveness = Liveness(function)
    assert [list(map(str, liveness.live_out[block])) for block in function.blocks] == [
        ["%0"],
        ["%2"],
    ]
    assert liveness.live_in[function.blocks[1]] == {}


def test_pressure_of_assembly():
    function = lab.parse("""
        v_mov_b32 v4, 1
        v_add_co_u32 v0, vcc, s8, v0
        v_addc_co_u32 v1, vcc, 0, v1, vcc
        global_store_dword v[0:1], v4, off
        s_endpgm
    """, mcpu="gfx900")[0]  # fmt: skip
    before = [point.before[:2] for point in Pressure(function).points]
    assert before == [(1, 2), (1, 3), (2, 3), (0, 3), (0, 0)]


def test_stepping_back_through_physical_registers():
    function = lab.parse("""
        bb.0:
          $sgpr30_sgpr31 = SI_CALL $sgpr4_sgpr5, 0, csr_amdgpu
          $vgpr1 = V_MOV_B32_e32 undef $sgpr9, implicit $exec
        bb.1:
          liveins: $vgpr0_vgpr1, $vgpr40_vgpr41:0xC
    """)[0]
    call, move = function.entry
    assert str(registers_in(LiveUnits.after(move).units)) == "[$vgpr0, $vgpr1, $vgpr41]"
    assert register("vgpr1") not in LiveUnits.before(move)
    assert register("sgpr9") not in LiveUnits.before(move)
    assert str(registers_in(LiveUnits.before(call).units)) == "[$sgpr4, $sgpr5, $vgpr41]"


def graph(edges):
    lines = (
        f"bb.{n}:\nsuccessors: {', '.join(f'%bb.{to}' for to in tos)}"
        for n, tos in enumerate(edges)
    )
    return lab.parse("\n".join(lines))[0]


def test_nested_loops():
    function = graph([[1], [2], [2, 3], [1, 4], []])
    entry, top, inside, latch, after = function.blocks
    loops = Loops(function)
    outer, inner = loops
    assert (outer.header, outer.latches, outer.exits, outer.preheader) == (
        top,
        [latch],
        [after],
        entry,
    )
    assert (inner.parent, outer.children, inner.exiting) == (outer, [inner], [inside])
    assert [loops.depth(block) for block in function.blocks] == [0, 1, 2, 1, 0]


@given(st.lists(st.sets(st.integers(1, 6), max_size=2), min_size=7, max_size=7))
def test_loops_meet_their_definition(edges):
    def reached(start, avoiding):
        found, pending = set(), [start]
        while pending:
            if (node := pending.pop()) != avoiding and node not in found:
                found.add(node)
                pending += edges[node]
        return found

    expected = {}
    for header in (reachable := reached(0, None)):
        dominated = reachable - reached(0, header)
        if latches := {node for node in dominated if header in edges[node]}:
            expected[header] = {header} | {n for n in reachable if reached(n, header) & latches}
    loops = Loops(graph(edges))
    assert {
        loop.header.number: {block.number for block in loop.blocks} for loop in loops
    } == expected
