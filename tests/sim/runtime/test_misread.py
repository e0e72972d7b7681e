"""An input that the code takes for another kind of number is warned of, and no other is."""

import warnings

import ml_dtypes
import numpy as np
import pytest
from snippets import run

ADD = "v_add_f32 v2, v0, v1"
MISREAD = {
    "an int for a float": (ADD, {"v0": 2}, "v0 is given small integers, and v_add_f32 reads"),
    "a range, as the second source": (ADD, {"v1": np.arange(64)}, "v1 is given small .* a float"),
    "a negative int": (ADD, {"v0": -1}, "give it np.float32"),
    "the largest denormal": (ADD, {"v0": 2**23 - 1}, "small integers"),
    "a scalar": ("v_mul_f32 v0, s4, v0", {"s4": 3}, "s4 is given small"),
    "after a move": (f"v_mov_b32 v0, s4\n{ADD}", {"s4": 3}, "s4 is given small"),
    "after a copy": (
        "%0:vreg_64 = COPY $vgpr0_vgpr1\n"
        "%1:vgpr_32 = V_FRACT_F32_e32 %0.sub1, implicit $mode, implicit $exec",
        {"v1": 3, "v0": 1.0},
        "v1 is given small integers, and v_fract_f32",
    ),
    "a float for a half": ("v_add_f16 v2, v0, v1", {"v0": 1.0}, "as a float, .* np.float16"),
    "a half for a float": (ADD, {"v0": np.float16(1)}, "as a half, .* as a float"),
    "a bfloat for a half": ("v_pk_add_f16 v2, v0, v1", {"v0": ml_dtypes.bfloat16(1)}, "a bfloat"),
    "a double for a float": (ADD, {"v[0:1]": 1.0}, "as a double"),
    "floats for a double": ("v_rcp_f64 v[2:3], v[0:1]", {"v[0:1]": np.ones((64, 2))}, "float64"),
    "an int for a double": ("v_rcp_f64 v[2:3], v[0:1]", {"v[0:1]": 2**40}, "small integers"),
}
AS_MEANT = {
    "floats": (ADD, {"v0": 2.0, "v1": np.arange(64.0)}),
    "zero": (ADD, {"v0": 0}),
    "the bits of a normal float": (ADD, {"v0": 2**23, "v1": -(2**31)}),
    "the bits of a half": ("v_add_f16 v2, v0, v1", {"v0": 0x3C00}),
    "unsigned bits": (ADD, {"v0": np.uint32(2)}),
    "a float's bits": ("v_and_b32 v0, 255, v0", {"v0": 1.5}),
    "a conversion": (f"v_cvt_f32_i32 v0, v0\n{ADD}", {"v0": 2}),
    "an overwritten move": (f"v_mov_b32 v0, 1.0\n{ADD}", {"v0": 2}),
    "an exponent": ("v_ldexp_f32 v0, v0, v1", {"v0": 1.0, "v1": 2}),
    "a choice": ("v_cndmask_b32 v0, v0, v1, vcc", {"v0": 1, "v1": 2, "vcc": 5}),
    "a double": ("v_rcp_f64 v[2:3], v[0:1]", {"v[0:1]": 2.0}),
    "a branch not taken": (f"s_branch .Lend\n{ADD}\n.Lend:\ns_endpgm", {"v0": 2}),
}


def warnings_of(code, inputs):
    with warnings.catch_warnings(record=True, action="always") as caught:
        run(code, inputs)
    return [str(each.message) for each in caught]


@pytest.mark.parametrize("name", MISREAD)
def test_a_misread_input_is_named(name):
    code, inputs, expected = MISREAD[name]
    with pytest.warns(UserWarning, match=expected):
        run(code, inputs)


@pytest.mark.parametrize("name", AS_MEANT)
def test_an_input_that_is_read_as_given_is_left_alone(name):
    assert warnings_of(*AS_MEANT[name]) == []


def test_each_input_is_named_once():
    assert len(warnings_of(f"{ADD}\n{ADD}", {"v0": 1, "v1": 2})) == 2
