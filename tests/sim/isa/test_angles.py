"""LLVM can work these out at compile time, so its constant folder gives the expected values."""

import re
import subprocess

import numpy as np
import pytest
from snippets import run

import amdgpu_lab as lab

pytestmark = pytest.mark.needs("opt-22")


def folded(result_type, calls):
    """The value of each call to an intrinsic."""
    text = "".join(
        f"define {result_type} @f{n}() {{\n"
        f"  %r = call {result_type} @llvm.amdgcn.{call}\n"
        f"  ret {result_type} %r\n}}\n"
        for n, call in enumerate(calls)
    )
    command = ["opt-22", "-mtriple=amdgcn", "-passes=instcombine", "-S"]
    output = subprocess.check_output(command, input=text, text=True)
    return [
        np.uint64(int(word, 16)).view(np.float64) if word[:2] == "0x" else float(word)
        for word in re.findall(r"ret \w+ (\S+)", output)
    ]


def constant(number):
    return f"0x{np.float64(number).view(np.uint64):016X}"


def test_trig_preop():
    angles, indices = 1.5 * 2.0 ** np.linspace(-20, 1023, 64).round(), np.arange(64) % 3
    pairs = zip(angles, indices, strict=True)
    expected = folded("double", [f"trig.preop(double {constant(a)}, i32 {i})" for a, i in pairs])
    code = lab.parse("v_trig_preop_f64 v[0:1], v[0:1], v2")
    trace = lab.simulate(code, {"v[0:1]": angles, "v2": indices})
    assert trace.read("v[0:1]", np.float64).tolist() == expected


@pytest.mark.parametrize("name", ["cubeid", "cubema", "cubesc", "cubetc"])
def test_cube_maps(name):
    directions = np.random.default_rng(1).integers(-3, 4, (64, 3)).astype(np.float32)
    arguments = (", ".join(f"float {constant(each)}" for each in row) for row in directions)
    expected = folded("float", [f"{name}({each})" for each in arguments])
    inputs = {f"v{axis}": directions[:, axis].copy() for axis in range(3)}
    trace = lab.simulate(lab.parse(f"v_{name}_f32 v0, v0, v1, v2"), inputs)
    assert trace.read("v0", np.float32).tolist() == expected


def test_sines_and_cosines_of_turns_in_every_octant():
    turns = np.linspace(-2, 2, 64, endpoint=False, dtype=np.float32) + np.float32(1 / 128)
    trace = run("v_sin_f32 v1, v0\nv_cos_f32 v2, v0", {"v0": turns})
    for name, function in (("v1", np.sin), ("v2", np.cos)):
        assert np.allclose(trace.read(name, np.float32), function(2 * np.pi * turns), atol=1e-6)


def test_every_half_turn_has_a_sine_of_exactly_zero():
    halves = np.arange(-32, 32, dtype=np.float32) / 2
    trace = run("v_sin_f32 v1, v0\nv_cos_f32 v2, v2", {"v0": halves, "v2": halves + 0.25})
    assert not trace.read("v1", np.float32).any()
    assert not trace.read("v2", np.float32).any()
