"""Where MODE comes from and how code changes it. test_meanings.py checks what each field does.

The bits are those of the ISA manuals: rounding in 3:0, denormals in 7:4, DX10_CLAMP in 8, IEEE in 9
and FP16_OVFL in 23.
"""

import numpy as np
import pytest
from snippets import ONE_POINTER, declared_kernel, run

import amdgpu_lab as lab

READ = "s_getreg_b32 s9, hwreg(HW_REG_MODE)"
READ_IN_MIR = "$sgpr9 = S_GETREG_B32 63489"


@pytest.mark.parametrize(
    ("mcpu", "fields", "mode"),
    [
        ("gfx900", {}, 0x3C0),
        ("gfx1200", {}, 0x0C0),
        ("gfx900", {"float_round_mode_32": 1, "float_round_mode_16_64": 2}, 0x3C9),
        ("gfx900", {"float_denorm_mode_32": 2, "float_denorm_mode_16_64": 1}, 0x360),
        ("gfx1100", {"dx10_clamp": 0}, 0x2C0),
        ("gfx900", {"ieee_mode": 0, "fp16_overflow": 1}, 0x8001C0),
    ],
)
def test_from_the_descriptor(mcpu, fields, mode):
    assert lab.simulate(declared_kernel(READ, mcpu, **fields))["s9"] == mode


def mir(convention="", attributes="nounwind", info=""):
    return (
        f"--- |\n  define {convention} void @f() #0 {{ ret void }}\n"
        f"  attributes #0 = {{ {attributes} }}\n...\n---\nname: f\n{info}\n"
        f"body: |\n  bb.0:\n    {READ_IN_MIR}\n...\n"
    )


@pytest.mark.parametrize(
    ("key", "bit"),
    [
        ("fp32-input-denormals", 4),
        ("fp32-output-denormals", 5),
        ("fp64-fp16-input-denormals", 6),
        ("fp64-fp16-output-denormals", 7),
        ("dx10-clamp", 8),
        ("ieee", 9),
    ],
)
def test_from_the_function_info(key, bit):
    info = f"machineFunctionInfo:\n  mode:\n    {key}: false"
    assert run(mir(info=info))["s9"] == 0x3F0 - 2**bit


@pytest.mark.parametrize(
    ("convention", "attributes", "mode"),
    [
        ("", "nounwind", 0x3F0),
        ("amdgpu_ps", "nounwind", 0x1F0),
        ("amdgpu_ps", '"amdgpu-ieee"="true"', 0x3F0),
        ("", '"amdgpu-ieee"="false" "amdgpu-dx10-clamp"="false"', 0x0F0),
        ("", '"denormal-fp-math"="preserve-sign"', 0x300),
        ("", '"denormal-fp-math-f32"="preserve-sign,ieee"', 0x3D0),
        ("", '"denormal-fp-math"="ieee,preserve-sign" "denormal-fp-math-f32"="ieee"', 0x3B0),
    ],
)
def test_from_the_attributes(convention, attributes, mode):
    assert run(mir(convention, attributes))["s9"] == mode


@pytest.mark.parametrize(
    ("code", "mode"),
    [
        ("s_round_mode 0xd", 0x3FD),
        ("s_denorm_mode 0x6", 0x360),
        ("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 7, 2), 0xfd", 0x2F0),
        ("s_setreg_b32 hwreg(HW_REG_MODE, 23, 1), s0", 0x8003F0),
        ("s_setreg_b32 hwreg(HW_REG_MODE, 27, 1), s0", 0x80003F0),
        ("s_setreg_b32 hwreg(HW_REG_MODE), s0", 0x8000_0003),
        (
            "s_setreg_b32 hwreg(20), s0\ns_setreg_b32 hwreg(21), s0",
            0x3F0,
        ),
    ],
)
def test_instructions_that_set_it(code, mode):
    field = "s_getreg_b32 s8, hwreg(HW_REG_MODE, 3, 5)"
    trace = run(f"{code}\n{READ}\n{field}", {"s0": 0x8000_0003}, "gfx1030")
    assert (trace["s9"], trace["s8"]) == (mode, mode >> 3 & 31)


def test_a_change_counts_from_where_it_is_made():
    add = "v_add_f32 v{}, 1.0, v0"
    code = "\n".join(
        [add.format(1), "s_round_mode 1", add.format(2), "s_round_mode 4", add.format(3)]
    )
    trace = run(code, {"v0": 2.0**-30}, "gfx1030")
    assert [trace[f"v{n}"][0] for n in (1, 2, 3)] == [0x3F800000, 0x3F800001, 0x3F800000]


def test_a_change_in_inline_assembly_counts():
    code = 'INLINEASM &"s_denorm_mode 0", 1\n$vgpr1 = V_MUL_F32_e32 $vgpr0, $vgpr2'
    assert run(code, {"v0": 1, "v2": 1.0}, "gfx1030")["v1"][0] == 0


@pytest.mark.parametrize(
    ("code", "mode", "way"),
    [
        ("v_div_fmas_f64 v[0:1], v[0:1], v[0:1], v[0:1]", 4, "up"),
        ("v_add_f32_e64 v0, v0, v1 mul:2", 1, "up"),
    ],
)
def test_rounding_that_is_not_simulated_is_refused(code, mode, way):
    inputs = {"v0": 1, "v1": 2, "vcc_lo": 0}
    run(f"s_round_mode {15 - (12 if mode > 3 else 3)}\n{code}", inputs, "gfx1030")
    with pytest.raises(lab.LabError, match=f"MODE says to round {way}"):
        run(f"s_round_mode {mode}\n{code}", inputs, "gfx1030")


def test_waves_of_one_launch_can_be_in_different_modes():
    code = """
        s_setreg_b32 hwreg(HW_REG_MODE, 0, 2), s2
        s_load_dwordx2 s[4:5], s[0:1], 0
        v_mov_b32 v1, 0x30800000
        v_add_f32 v1, 1.0, v1
        v_lshlrev_b32_e64 v0, 2, s2
        s_waitcnt lgkmcnt(0)
        global_store_dword v0, v1, s[4:5]
    """
    out = np.zeros(4, np.uint32)
    function = declared_kernel(code, **ONE_POINTER)
    lab.launch(function, [out], global_size=(256,), local_size=(64,))
    assert out.tolist() == [0x3F800000, 0x3F800001, 0x3F800000, 0x3F800000]


@pytest.mark.parametrize(
    ("way", "ulps", "zero"),
    [
        ("up", [1, 0, 0, -1], 0.0),
        ("down", [0, -1, 1, 0], -0.0),
        ("toward zero", [0, -1, 0, -1], 0.0),
    ],
)
def test_doubles_are_rounded_in_the_direction_that_is_set(way, ulps, zero):
    mode = 4 * (1 + ["up", "down", "toward zero"].index(way))
    a = np.resize([1, 1, -1, -1, 3, 0, 2, np.inf], 32)
    b = np.resize([1e-30, -1e-30, -1e-30, 1e-30, -3, 0, 2, 1], 32)
    code = f"s_round_mode {mode}\nv_add_f64 v[0:1], v[0:1], v[2:3]"
    got = run(code, {"v[0:1]": a, "v[2:3]": b}, "gfx1030").read("v[0:1]", np.int64).ravel()
    assert (got[:4] - a[:4].view(np.int64)).tolist() == ulps
    assert got[4:8].tolist() == np.array([zero, 0, 4, np.inf]).view(np.int64).tolist()


@pytest.mark.parametrize(
    ("rounding", "tiny", "huge"),
    [(0, (2, 2**31 + 2), (0x7F800000, 0xFF800000)), (1, (2, 2**31 + 1), (0x7F800000, 0xFF7FFFFF)),
     (2, (1, 2**31 + 2), (0x7F7FFFFF, 0xFF800000)), (3, (1, 2**31 + 1), (0x7F7FFFFF, 0xFF7FFFFF))],
)  # fmt: skip
def test_ldexp_rounds_as_mode_says(rounding, tiny, huge):
    """1.5 and -1.5 times the least denormal, and then times far too much."""
    code = f"s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), {rounding}\nv_ldexp_f32 v0, v0, v1"
    inputs = {"v0": np.resize([1.5, -1.5], 64), "v1": np.resize([-149, -149, 5000, 5000], 64)}
    assert run(code, inputs)["v0"][:4].tolist() == [*tiny, *huge]


def test_a_fused_sum_just_beside_a_tie_is_rounded_once():
    """Each product is within a few doubles of half a unit of the addend, 1 + 2**-23."""
    a = np.float32(1 + np.arange(300, 556, 4) * 2.0**-23)
    b = np.float32(2.0**-24 * (1 - np.arange(300, 556, 4) * 2.0**-23))
    result = run("v_fma_f32 v0, v0, v1, v2", {"v0": a, "v1": b, "v2": 1 + 2.0**-23})["v0"]
    assert (a.astype(float) * b < 2.0**-24).all()
    assert (result == 0x3F800001).all()
