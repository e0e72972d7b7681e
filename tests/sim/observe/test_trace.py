import numpy as np
import pytest
from snippets import LANES, declared_kernel, run

import amdgpu_lab as lab

CODE = """\
    v_cmp_gt_u32 vcc, 4, v0
    s_and_saveexec_b64 s[0:1], vcc
    s_cbranch_execz done
    v_mul_f32_e64 v1, -v1, 2.0
    global_store_dword v[2:3], v1, off
    done:
    s_mov_b64 exec, s[0:1]"""


def traced():
    out = lab.buffer(np.zeros(64, np.float32), "out")
    return run(CODE, {"v0": LANES, "v1": 1.5, "v[2:3]": out.at(LANES)})


def test_sentences():
    trace = traced()
    assert [trace.sentence(step) for step in range(len(trace))] == [
        "Tests whether 4 > v0. vcc now has lanes 0-3.",
        "Saves exec, then sets it to vcc AND exec. s[0:1] now has all 64 lanes. "
        "Active now: lanes 0-3.",
        "Jumps to done if no lane is active. The jump is not taken.",
        "Multiplies -v1 by 2.0. The result goes to v1 in lanes 0-3.",
        "Stores 4 bytes of v1 to global memory at v[2:3].",
        "Copies s[0:1]. Active now: all 64 lanes.",
    ]


def test_any_step_can_be_looked_at():
    trace = traced()
    assert trace.read("v1", np.float32, step=2)[3:5].tolist() == [1.5, 1.5]
    assert trace.read("v1", np.float32, step=3)[3:5].tolist() == [-3, 1.5]
    assert [change.name for change in trace.changes(3)] == ["v1"]
    assert not any(trace.arrays(3)["out"])
    assert np.frombuffer(trace.arrays(4)["out"], np.float32)[3:5].tolist() == [-3, 0]


def test_utilisation_counts_vector_instructions_only():
    assert traced().utilisation == (64 + 4 + 4) / (3 * 64)


def test_arrays_follow_the_stores_step_by_step():
    code = """global_store_short v0, v1, s[0:1] offset:2
        global_load_dword v2, v0, s[0:1]
        global_store_dwordx2 v0, v[0:1], s[0:1] offset:4
        ds_write_b32 v0, v1"""
    given = {"v0": 0, "v1": 0x4030201, "s[0:1]": lab.buffer(np.full(13, 9, np.uint8), "bytes")}
    trace = run(code, given, exec=1)
    assert [list(trace.arrays(step)["bytes"]) for step in (-1, 0, 1, 3)] == [
        [9] * 13,
        *[[9, 9, 1, 2, *[9] * 9]] * 2,
        [9, 9, 1, 2, 0, 0, 0, 0, 1, 2, 3, 4, 9],
    ]
    events = [event for step in range(4) for event in trace.events[step]]
    assert [(e.kind, e.size, e.values[0], trace.place(e, int(e.addresses[0]))) for e in events] == [
        ("store", 2, 0x201, ("bytes", 2)),
        ("load", 4, 0x2010909, ("bytes", 0)),
        ("store", 4, 0, ("bytes", 4)),
        ("store", 4, 0x4030201, ("bytes", 8)),
        ("store", 4, 0x4030201, ("LDS", 0)),
    ]


def test_a_step_lists_what_it_wrote_with_the_values_on_either_side():
    code = """s_mov_b32 s0, 7
        scratch_store_dwordx2 off, v[0:1], s1 offset:4
        scratch_store_byte off, v1, s1 offset:5
        scratch_store_dword v2, v1, off
        s_mov_b32 s0, 8"""
    trace = run(code, {"s0": 6, "s1": 8, "v0": 1, "v1": 2, "v2": 64 + 4 * LANES}, exec=3)

    def changes(step):
        return [(c.name, np.ravel(c.after.word)[0], c.after.undefined) for c in trace.changes(step)]

    off = 2**64 - 4
    assert changes(1) == [("scratch+12", 1, off), ("scratch+16", 2, off)]
    assert changes(2) == [("scratch+12", 0x201, off)]
    assert changes(3) == []
    assert [(c.before.word, c.after.word) for step in (0, 4) for c in trace.changes(step)] == [
        (6, 7),
        (7, 8),
    ]
    assert trace.changes(1)[0].before.undefined == 2**64 - 1


def test_a_register_is_read_in_the_type_that_is_asked_for():
    trace = run("s_nop 0", {"v0": 0xFFFE0001, "v1": 2, "v2": 3, "s[0:1]": 2**40}, "gfx1100")
    assert (trace["v0.l"][0], trace["v0.h"][0], trace.read("v0.h", np.int16)[0]) == (1, 0xFFFE, -2)
    assert (trace["v[0:1]"][0], trace["v[0:2]"][0].tolist()) == (0x2FFFE0001, [0xFFFE0001, 2, 3])
    assert (trace["s[0:1]"], trace.read("s[0:1]", np.uint32).tolist()) == (2**40, [0, 256])
    assert (trace.undefined_lanes("v[0:2]"), trace.undefined_lanes("v[2:3]")) == (0, 2**32 - 1)
    with pytest.raises(lab.LabError, match="has 96 bits, so it is not float64"):
        trace.read("v[0:2]", np.float64)


def test_spill_slots_and_scratch_are_followed_like_registers():
    code = """---
name: f
stack: [{ id: 0, size: 16, alignment: 4, type: spill-slot }, { id: 1, size: 8, alignment: 4 }]
body: |
  bb.0:
    SI_SPILL_V64_SAVE $vgpr0_vgpr1, %stack.0, $sgpr32, 0
    BUFFER_STORE_DWORDX2_OFFEN $vgpr0_vgpr1, %stack.0, $private_rsrc_reg, 0, 8, 0, 0 \
:: (store (s64) into %stack.0 + 8, addrspace 5)
    BUFFER_STORE_DWORD_OFFEN $vgpr0, %stack.1, $private_rsrc_reg, 0, 4, 0, 0 \
:: (store (s32) into %stack.1 + 4, addrspace 5)
...
"""
    histories = run(code, {"v0": LANES, "v1": 7}).histories
    names = [name for name in histories if not name.startswith("$")]
    assert names == [*(f"%stack.0[{n}]" for n in range(4)), "scratch+20"]
    assert all(histories[name].is_vector for name in names)
    assert histories["%stack.0[2]"].at(1).word.tolist() == LANES.tolist()


def test_code_with_no_vector_instruction_uses_every_lane():
    assert run("s_nop 0", exec=1).utilisation == 1


@pytest.mark.parametrize("wave", range(3))
def test_a_traced_wave_has_its_own_values_and_findings(wave):
    code = """v_readfirstlane_b32 s4, v0
        s_cmp_eq_u32 s4, 64
        s_cbranch_scc0 on
        ds_write_b32 v0, v0
        on:
        v_add_u32 v1, 1, v0"""
    trace = lab.launch(declared_kernel(code), grid=1, block=192, trace=wave).trace
    assert (trace["s4"], trace["v1"].tolist()) == (64 * wave, (LANES + 64 * wave + 1).tolist())
    assert len(trace.findings) == (wave == 1)


@pytest.mark.parametrize(("code", "ending"), [
    ("s_cmp_eq_u32 0, 0\ns_cbranch_scc1 x\ns_nop 0\nx:\ny: s_nop 0", "The jump is taken."),
    ("s_cmp_eq_u32 0, 1\ns_cbranch_scc1 x\nx:", "if SCC is 1."),
    ("s_nop 0\nv_add_co_u32 v1, vcc, 1, v0", "The result goes to v1 in all 64 lanes."),
    ("s_nop 0\nv_writelane_b32 v0, 1, 2", "whether or not that lane is active."),
])  # fmt: skip
def test_how_the_sentence_of_the_second_step_ends(code, ending):
    assert run(code, {"v0": 0}).sentence(1).endswith(ending)


def test_a_trace_prints_its_findings_and_gives_its_state_at_a_step():
    trace = run("s_mov_b32 s0, 4\ns_mov_b32 s1, 5\ns_mov_b64 exec, s[2:3]")
    first, finding = repr(trace).splitlines()
    assert first == "<trace of snippet: 3 steps, wave64>"
    assert finding.startswith("  undefined: line 3")
    assert trace.state(1).keys() - trace.state(0).keys() == {"s1"}
