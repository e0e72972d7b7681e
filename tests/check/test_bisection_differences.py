"""What the bisector counts as a difference, and how it tells of one. These need no compiler."""

import numpy as np
import pytest

import amdgpu_lab as lab
from amdgpu_lab.errors import AssumptionWarning
from amdgpu_lab.mir import Imm, build
from amdgpu_lab.mir.pipeline import Pipeline
from amdgpu_lab.views.passes.bisection import bisection_html

LANES = np.arange(64, dtype=np.uint32)


def chain(*functions):
    pipeline = Pipeline.starting_with(functions[0])
    for number, function in enumerate(functions[1:], 1):
        pipeline.add(f"pass{number}", function)
    return pipeline


def assembly(text):
    return lab.parse("f:\n" + text.replace(";", "\n") + "\ns_setpc_b64 s[30:31]", mcpu="gfx900")[0]


def returning(type, *values, mcpu="gfx900"):
    """A function that returns these dwords. None is undefined."""
    moves = ["IMPLICIT_DEF" if v is None else f"V_MOV_B32_e32 {v}, implicit $exec" for v in values]
    body = "".join(f"    $vgpr{number} = {move}\n" for number, move in enumerate(moves))
    uses = ", ".join(f"implicit $vgpr{number}" for number in range(len(values)))
    ir = f"--- |\n  %pair = type {{ i8, float }}\n  define {type} @f() {{ unreachable }}\n...\n"
    text = f"{ir}---\nname: f\nbody: |\n  bb.0:\n{body}    SI_RETURN {uses}\n...\n"
    return lab.parse(text, mcpu=mcpu)[0]


@pytest.mark.parametrize(
    ("type", "old", "harmless", "wrong", "story"),
    [
        (
            "i1",
            [1],
            [3],
            [2],
            "$vgpr0 comes back wrong in lanes 0-63: in lane 0 it is 0, and was 1",
        ),
        ("i8", [0x81], [0x181], [1], "it is 1, and was 129"),
        ("noundef range(i8 0, 9) i8", [1], [0x101], [2], "it is 2, and was 1"),
        ("zeroext i8", [1], None, [0x80000001], "it is 2147483649, and was 1"),
        ("signext i16", [1], None, [0x10001], "it is 65537"),
        ("i48", [1, 2], [1, 0x10002], [1, 0x8002], "$vgpr0:$vgpr1 comes back wrong"),
        ("i64", [1, 2], None, [1, 3], f"it is {3 << 32 | 1}, and was {2 << 32 | 1}"),
        ("i72", [1, 2, 3], [1, 2, 0x103], [1, 2, 0x83], "$vgpr2 comes back wrong"),
        ("half", [0x7C01], [0x1FE00], [0x7C00], "it is inf, and was nan"),
        ("bfloat", [0x7F81], [0x1FFC0], [0x7F80], "it is inf, and was nan"),
        ("bfloat", [0x3F80], [0x13F80], [0x4000], "it is 2.0, and was 1.0"),
        ("float", [0x7F800001], [0xFFC00000], [0x7F800000], "it is inf, and was nan"),
        ("float", [0], None, [0x80000000], "it is -0.0, and was 0.0"),
        ("float", [0x3F800000], None, [0x7FC00000], "it is nan, and was 1.0"),
        ("i32", [0x7F800001], None, [0x7FC00000], "$vgpr0"),
        ("i32", [0], None, [None], "it is undefined, and was 0"),
        ("double", [1, 0x7FF00000], [0, 0xFFF80000], [0, 0x7FF00000], "it is inf, and was nan"),
        ("<3 x i16>", [0x20001, 3], [0x20001, 0x70003], [0x80020001, 3], "$vgpr0_hi16"),
        ("<2 x half>", [0x7E000000], [0x7F000000], [0x3C000000], "it is 1.0, and was nan"),
        ("<2 x i8>", [1, 2], [0x101, 0x102], [1, 3], "$vgpr1"),
        ("[2 x i16]", [1, 2], [0x10001, 0x10002], [1, 3], "$vgpr1"),
        ("{ i8, ptr addrspace(3) }", [1, 2], [0x101, 2], [1, 0x80000002], "$vgpr1"),
        ("<{ i8, %pair }>", [1, 2, 0], [0x101, 0x102, 0], [1, 2, 0x3F800000], "it is 1.0"),
        ("i8", [1, 2], None, [0x101, 2], "$vgpr0"),  # The type does not fit, so all bits count.
        ("<2 x i8>", [1], None, [0x101], "$vgpr0"),
        ("void", [1], None, [0x101], "$vgpr0"),
    ],
)
def test_the_return_type_says_which_bits_count(type, old, harmless, wrong, story):
    versions = [returning(type, *values) for values in (old, harmless or old, wrong)]
    result = lab.bisect(chain(*versions), {})
    assert (result.culprit, result.agreed) == ("pass2", ["pass1"] * bool(harmless))
    assert story in result.difference.cause


def test_without_16_bit_instructions_each_element_has_a_register():
    def verdict(type, old, new):
        versions = (returning(type, *values, mcpu="gfx700") for values in (old, new))
        return lab.bisect(chain(*versions), {}).verdict

    assert verdict("<2 x i16>", [1, 2], [0x10001, 0x10002]) == "same"
    assert verdict("half", [0x3F800000], [0x40000000]) == "different"
    assert verdict("float", [0x7FC00000], [0x7FC00001]) == "same"


def test_the_last_write_of_a_wrong_result_is_shown_in_the_lanes_that_were_on():
    result = lab.bisect(chain(returning("i64", 1, 2), returning("i64", 1, 3)), {}, exec=0b1010)
    found = result.difference
    assert (found.lanes, found.wave, found.step, found.instruction.line) == ((1, 3), 0, 1, 10)
    assert "in lane 1 it is" in found.cause
    first = lab.bisect(chain(returning("i32", 1), returning("i32", 2)), {}).difference
    assert (first.step, first.instruction.line) == (0, 9)


def test_what_starts_undefined_may_become_anything_and_change_again():
    versions = [returning("<2 x i32>", 1, second) for second in (None, 5, 6)]
    result = lab.bisect(chain(*versions), {})
    assert repr(result) == (
        "same: the result holds after each of the 2 passes that changed the code\n"
        "note: lanes that leave $vgpr1 undefined are not compared"
    )
    assert "Note: lanes that leave" in bisection_html(result)


def test_a_virtual_register_is_followed_under_another_name():
    def ending(name, value, uses):
        text = f"{name}:vgpr_32 = V_MOV_B32_e32 {value}, implicit $exec\nS_ENDPGM 0{uses}"
        return lab.parse(text, mcpu="gfx900")[0]

    first, second = ending("%1", 5, ", implicit %1"), ending("%2", 5, ", implicit %2")
    result = lab.bisect(chain(first, second, ending("%3", 6, ", implicit %3")), {})
    assert (result.agreed, result.culprit) == (["pass1"], "pass2")
    for uses in "", ", implicit %1, implicit %1":
        assert lab.bisect(chain(first, ending("%1", 5, uses)), {}).verdict == "cannot tell"
    assert lab.bisect(chain(first, ending("%1", 5, "")), {}, observe="%1").verdict == "same"


def test_a_run_that_leaves_nothing_tells_nothing():
    undefined, five = returning("i32", None), returning("i32", 5)
    assert lab.bisect(chain(undefined, five), {}).verdict == "cannot tell"
    assert repr(lab.bisect(chain(five), {})) == "same: no pass changed the code"


def test_an_edit_of_assembly_is_run_and_shown():
    def add_three(function, log):
        function.entry.first["src0"] = 3

    edited = lab.run_pass(assembly("v_add_u32 v0, 0x2, v0; v_xor_b32 v0, 0x1, v0"), add_three)
    assert edited.changed
    assert "v_add_u32_e32 v0, 3, v0\n  v_xor_b32 v0, 0x1, v0" in str(edited.after)
    result = lab.bisect(edited, {"v0": LANES})
    assert result.culprit == "add_three"
    assert "in lane 0 it is 2, and was 3" in result.difference.cause
    assert result.caveats == ["v0 is taken to hold the result; `observe` can name others"]


STORE = "global_store_dword v[2:3], v0, off"


@pytest.mark.parametrize(
    ("code", "registers"),
    [
        ("v_mov_b32 v0, 1; v_mov_b32 v1, 2", "v0, v1 is"),
        ("v_mov_b32 v1, 2; v_add_u32 v0, 1, v1", "v0 is"),
        ("v_mov_b32 v0, 2; v_add_u32 v1, 1, v0", "v0, v1 is"),
        ("v_add_u32 v0, 1, v0; v_add_u32 v1, 1, v1", "v0, v1 is"),
        ("v_mov_b32 v1, 2", "no register is"),
        (f"v_mov_b32 v0, 1; {STORE}; v_mov_b32 v1, 2", "no register is"),
        (f"{STORE}; v_mov_b32 v0, 1", "v0 is"),
        ("v_mov_b32 v0, 1; s_endpgm", "no register is"),
    ],
)
def test_where_assembly_is_taken_to_leave_its_result(code, registers):
    inputs = {"v0": 7, "v1": 7, "v[2:3]": lab.buffer([0])}
    assert lab.bisect(chain(assembly(code)), inputs).caveats[0].startswith(registers)


def test_returns_names_the_result():
    versions = chain(*(assembly(f"v_mov_b32 v0, 1; s_mov_b32 s5, {n}") for n in (1, 2)))
    assert lab.bisect(versions, {}).verdict == "same"
    assert "s5 comes back" in repr(lab.bisect(versions, {}, observe="s5"))
    assert lab.bisect(versions, {}, observe=["v0"]).caveats == []


def test_a_result_that_is_no_longer_written_has_no_instruction():
    found = lab.bisect(
        chain(assembly("v_mov_b32 v0, 1"), assembly("s_nop 0")), {"v0": 9}
    ).difference
    assert (found.instruction, found.step, found.wave) == (None, None, 0)
    assert repr(found).endswith("it is 9, and was 1.")


def test_floats_in_memory_are_compared_as_floats():
    def verdict(dtype, *bits):
        versions = chain(*(assembly(f"v_mov_b32 v0, {each}; {STORE}") for each in bits))
        return lab.bisect(versions, {"v[2:3]": lab.buffer(np.zeros(2, dtype), "x").at(1)})

    assert verdict(np.float32, 0x7FC00000, 0x7FC00001).verdict == "same"
    assert verdict(np.uint32, 0x7FC00000, 0x7FC00001).verdict == "different"
    assert verdict(np.float32, 0x7FC00000, 0).verdict == "different"
    assert verdict(np.float32, 0, 0x7FC00000).verdict == "different"
    assert verdict(np.float32, 0, 0x80000000).difference.cause == (
        "Element 1 of x is -0.0, and was 0.0. Wave 0 stores the wrong value in lanes 0-63."
    )


def test_a_store_to_the_callers_lds_counts():
    versions = (assembly(f"v_mov_b32 v1, {n}; ds_write_b16 v0, v1 offset:6") for n in (1, 2))
    found = lab.bisect(chain(*versions), {"v0": LANES * 8}, exec=0b110).difference
    assert found.cause.startswith("Element 3 of LDS is 131072, and was 65536. In all, 2 of its")
    assert found.lanes == (1, 2)


def kernel(middle, end=""):
    """out[id] = id, over several waves. `middle` runs just before the store."""
    text = f"""
--- |
  @seen = addrspace(1) global i32 0
  @table = addrspace(1) constant i32 0
  define amdgpu_kernel void @k(ptr addrspace(1) %out) {{ ret void }}
...
---
name: k
machineFunctionInfo:
  isEntryFunction: true
  argumentInfo:
    kernargSegmentPtr: {{ reg: '$sgpr4_sgpr5' }}
    workItemIDX: {{ reg: '$vgpr0' }}
body: |
  bb.0:
    $sgpr0_sgpr1 = S_LOAD_DWORDX2_IMM $sgpr4_sgpr5, 0, 0
    $vgpr1 = V_LSHLREV_B32_e32 2, $vgpr0, implicit $exec
    {middle}
    GLOBAL_STORE_DWORD_SADDR $vgpr1, $vgpr0, $sgpr0_sgpr1, 0, 0, implicit $exec
  bb.1:
    {end}
    S_ENDPGM 0
...
"""
    return lab.parse(text.replace(";", "\n   "), mcpu="gfx900")[0]


def launched(*kernels, size=256):
    out = np.full(size, 999, np.uint32)
    result = lab.bisect(chain(kernel(""), *kernels), [out], global_size=size, local_size=size)
    assert (out == 999).all()
    return result


ALL_BUT_130 = "V_CMP_NE_U32_e32 130, $vgpr0, implicit-def $vcc, implicit $exec"
NONE_FROM_128 = "V_CMP_GT_U32_e32 128, $vgpr0, implicit-def $vcc, implicit $exec"


def test_a_wrong_store_in_a_later_wave():
    found = launched(kernel("$vgpr0 = V_MIN_U32_e32 189, $vgpr0, implicit $exec")).difference
    assert found.cause == (
        "Element 190 of argument 0 is 189, and was 190. In all, 66 of its elements differ. "
        "Wave 2 stores the wrong value in lanes 62-63."
    )
    assert (found.wave, found.lanes, found.step) == (2, (62, 63), 3)


def test_the_replay_of_a_lane_that_is_off_is_the_faulty_run():
    result = launched(kernel(f"{ALL_BUT_130}; $exec = S_MOV_B64 $vcc"))
    found = result.difference
    assert found.cause.endswith("and was 130. Wave 2 no longer makes this store in lane 2.")
    assert (found.trace.function, found.step) == (result.after, 4)
    assert found.trace.exec_before[4] == 2**64 - 1 - 4


@pytest.mark.parametrize(
    ("skip", "step", "story"),
    [
        (
            "$exec = S_MOV_B64 $vcc; S_CBRANCH_EXECZ %bb.1, implicit $exec",
            3,
            "0 is off from here on",
        ),
        ("S_CBRANCH_VCCZ %bb.1, implicit $vcc", 4, "lanes 0-63 before it ends here"),
    ],
)
def test_a_store_that_is_jumped_over(skip, step, story):
    result = launched(kernel(f"{NONE_FROM_128}; {skip}\n  bb.2:"))
    found = result.difference
    assert (found.trace.function, found.wave, found.step) == (result.after, 2, step)
    assert "no longer makes the GLOBAL_STORE_DWORD_SADDR of lanes 0-63" in found.cause
    assert story in found.cause


def test_a_wrong_value_that_is_overwritten_is_not_the_one_shown():
    store = "GLOBAL_STORE_DWORD_SADDR $vgpr1, $vgpr1, $sgpr0_sgpr1, 0, 0, implicit $exec"
    found = launched(kernel(f"{store}; $vgpr0 = V_MOV_B32_e32 1, implicit $exec")).difference
    assert (found.step, found.lanes) == (4, (0, *range(2, 64)))


def test_a_new_trap_is_a_difference():
    guard = f"{NONE_FROM_128}; S_CBRANCH_VCCNZ %bb.2, implicit $vcc\n  bb.3:; S_TRAP 2\n  bb.2:"
    result = launched(kernel("S_NOP 0"), kernel(guard))
    found = result.difference
    assert (result.culprit, found.cause) == (
        "pass2",
        "Wave 2 traps, and it used to run to its end.",
    )
    assert (found.instruction.name, found.wave, found.step) == ("S_TRAP", 2, 4)
    assert found.lanes == tuple(range(64))
    assert "S_NOP" in str(result.before)
    trapped = lab.bisect(chain(assembly("s_trap 2"), assembly("s_nop 0")), {})
    assert trapped.verdict == "cannot tell"
    assert "does not run even before the first pass" in trapped.reason


def test_a_new_finding_can_be_replayed():
    far = "GLOBAL_STORE_DWORD_SADDR $vgpr1, $vgpr0, $sgpr0_sgpr1, 1024, 0, implicit $exec"
    found = launched(kernel("", f"{ALL_BUT_130}; $exec = S_NOT_B64 $vcc, implicit-def $scc; {far}"))
    found = found.difference
    assert found.cause.startswith("The values are the same here")
    assert (found.wave, found.lanes, found.step) == (2, (2,), 5)
    assert found.trace.instruction(5) is found.instruction


@pytest.mark.parametrize(("rounds", "verdict"), [(1500, "same"), (3000, "different")])
def test_how_much_longer_a_run_may_get(rounds, verdict):
    loop = f"s_mov_b32 s4, {rounds}; again:; s_sub_u32 s4, s4, 1; s_cmp_eq_u32 s4, 0"
    slow = assembly(f"{loop}; s_cbranch_scc0 again; v_mov_b32 v0, 1")
    assert lab.bisect(chain(assembly("v_mov_b32 v0, 1"), slow), {}).verdict == verdict


def test_passes_whose_code_cannot_run_share_the_blame():
    odd = "s_rfe_b64 vcc"
    codes = "v_mov_b32 v0, 1", odd, "v_mov_b32 v0, 1; s_nop 0", odd, f"{odd}; s_nop 0", "s_nop 0"
    versions = list(map(assembly, codes))
    assert lab.bisect(chain(*versions), {}).reason == (
        "pass5 changes the result of f, or else pass3 or pass4 does"
    )
    assert lab.bisect(chain(*versions[:5]), {}).reason == "the code cannot be run from pass3 on"
    assert repr(lab.bisect(chain(*versions[:3]), {})).startswith(
        "same: the result holds after the one pass that changed the code\nnot run after pass1: "
    )


def test_same_names_the_variables_that_it_did_not_look_at():
    assert launched(kernel("S_NOP 0")).caveats == ["the variable seen is not compared"]


def test_an_edit_between_two_passes_is_blamed_on_neither():
    def pad(function, log):
        function.entry.first.insert_before(build("S_NOP", 0))

    results = [lab.run_pass(returning("i32", value), pad) for value in (1, 2)]
    assert lab.bisect(results, {}).culprit == "an edit before pad"


def test_a_pass_that_changes_only_the_settings_is_run():
    def move_the_ids(function, log):
        function.info["argumentInfo"]["workItemIDX"]["reg"] = "$vgpr9"

    results = [lab.run_pass(kernel(""), lambda function, log: None)]
    results.append(lab.run_pass(results[0].after, move_the_ids))
    result = lab.bisect(results, [np.zeros(64, np.uint32)], global_size=64, local_size=64)
    assert (result.culprit, result.agreed) == ("move_the_ids", [])


def test_buffers_with_no_name_are_told_apart():
    versions = chain(kernel(""), kernel("$vgpr0 = V_MOV_B32_e32 0, implicit $exec"))
    for name, shown in ("", "argument 0"), ("out", "out"):
        out = lab.buffer(np.zeros(64, np.uint32), name)
        assert f"Element 1 of {shown} is" in repr(
            lab.bisect(versions, [out], global_size=64, local_size=64)
        )


@pytest.mark.parametrize(
    ("inputs", "keywords", "message"),
    [
        (LANES, {"global_size": 64, "local_size": 64}, "a kernel's arguments go in a list"),
        ([LANES], {"global_size": 64}, "needs global_size and local_size"),
        ([LANES], {"local_size": 64}, "needs global_size and local_size"),
        ({}, {"mcpu": "gfx900"}, "are for source code"),
        ({}, {"llc_flag": "-O0"}, "did you mean llc_flags"),
    ],
)
def test_arguments_are_checked(inputs, keywords, message):
    with pytest.raises(lab.LabError, match=message):
        lab.bisect(chain(kernel("")), inputs, **keywords)


def test_arguments_that_are_not_used_are_named():
    sizes = {"global_size": 64, "local_size": 64}
    for unused in {"exec": 1}, {"observe": "v0"}:
        with pytest.warns(AssumptionWarning, match="a launch does not use them"):
            lab.bisect(chain(kernel("")), [LANES], **sizes, **unused)
    for name in sizes:
        with pytest.warns(AssumptionWarning, match="the sizes are not used"):
            lab.bisect(chain(returning("i32", 1)), {}, **{name: 64})
    with pytest.raises(lab.LabError, match="a list of results"):
        lab.bisect(kernel(""), {})


def test_lanes_that_are_off_at_the_end_still_count():
    old, new = (assembly(f"v_mov_b32 v0, {n}; s_mov_b64 exec, 1") for n in (1, 2))
    assert lab.bisect(chain(old, new), {}, exec=0b110).difference.lanes == (1, 2)


def test_a_trap_names_the_lanes_that_reach_it():
    old, new = assembly("v_mov_b32 v0, 1"), assembly("s_nop 0; s_mov_b64 exec, 6; s_trap 2")
    assert lab.bisect(chain(old, new), {}).difference.lanes == (1, 2)


def test_the_spare_bits_of_a_narrow_result_may_be_undefined():
    old, keep_low_byte = returning("i8", 1), "V_PERM_B32_e64 undef $vgpr7, 1, 117835008,"
    new = lab.parse(old.module.to_mir().replace("V_MOV_B32_e32 1,", keep_low_byte), mcpu="gfx900")[
        0
    ]
    assert lab.bisect(chain(old, new), {}).verdict == "same"


def test_a_function_s_own_lds_may_be_laid_out_anew():
    def version(offset):
        text = f"""--- |
  @own = addrspace(3) global [2 x i32] poison
  define i32 @f() {{ ret i32 0 }}
...
---
name: f
body: |
  bb.0:
    DS_WRITE_B32_gfx9 $vgpr1, $vgpr0, {offset}, 0, implicit $exec
    SI_RETURN implicit $vgpr0
...
"""
        return lab.parse(text, mcpu="gfx900")[0]

    assert lab.bisect(chain(version(0), version(4)), {"v0": 1, "v1": 0}).verdict == "same"


def test_of_two_stores_the_one_that_lost_its_lanes_is_shown():
    other = "GLOBAL_STORE_DWORD_SADDR $vgpr1, $vgpr0, $sgpr0_sgpr1, 0, 0, implicit $exec"
    old = kernel(f"{NONE_FROM_128}; $exec = S_MOV_B64 1; {other}; $exec = S_MOV_B64 -1")
    new = old.copy()
    list(new.instructions())[-3][1] = Imm(-3)
    out = np.full(64, 999, np.uint32)
    found = lab.bisect(chain(old, new), [out], global_size=64, local_size=64).difference
    assert (found.lanes, found.step) == ((1,), 6)
