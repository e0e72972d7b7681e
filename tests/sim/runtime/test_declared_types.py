"""What a run is given is used as its caller meant it, or refused by name."""

import struct
import warnings

import numpy as np
import pytest
from snippets import LANES, run

import amdgpu_lab as lab
from amdgpu_lab.errors import AssumptionWarning

pytestmark = pytest.mark.filterwarnings("error")
ONE = {"global_size": 1, "local_size": 1}
# Copies the 16 bytes that follow its first argument to where that points.
ECHO = """
k:
  s_load_dwordx2 s[2:3], s[0:1], 0
  s_load_dwordx4 s[4:7], s[0:1], 8
  s_waitcnt lgkmcnt(0)
  v_mov_b32 v0, s4
  v_mov_b32 v1, s5
  v_mov_b32 v2, s6
  v_mov_b32 v3, s7
  v_mov_b32 v4, 0
  global_store_dwordx4 v4, v[0:3], s[2:3]
  s_endpgm
.amdhsa_kernel k
  .amdhsa_user_sgpr_kernarg_segment_ptr 1
  .amdhsa_next_free_vgpr 8
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
"""
METADATA = """.amdgpu_metadata
amdhsa.kernels:
  - .name: k
    .args:
      - {{.offset: 0, .size: 8, .value_kind: global_buffer}}
      - {{.name: it, .offset: 8, .size: {size}, .value_kind: {kind}, .type_name: '{type}'}}
.end_amdgpu_metadata
"""


def passed(type, size, value):
    """The bytes that the kernel sees. With no size, it has no metadata."""
    kind = "global_buffer" if "*" in type else "by_value"
    text = ECHO + (METADATA.format(type=type, size=size, kind=kind) if size else "")
    out = np.zeros(16, np.uint8)
    lab.launch(lab.parse(text, mcpu="gfx900"), [out, value], **ONE)
    return out.tobytes()[: size or 4]


@pytest.mark.parametrize(
    ("type", "value", "format", "expected"),
    [
        ("float", 2, "f", [2.0]),
        ("float", np.int32(-2), "f", [-2.0]),
        ("float", np.uint32(2**23 - 1), "f", [2**23 - 1]),
        ("float", np.uint32(0), "f", [0.0]),
        ("float", np.uint64(2**30), "f", [2**30]),
        ("float", np.float64(0.1), "f", [0.1]),
        ("float", float("inf"), "f", [float("inf")]),
        ("double", np.float32(1.5), "d", [1.5]),
        ("half", 3, "e", [3.0]),
        ("uint", 8.0, "I", [8]),
        ("uint", 2**32 - 1, "I", [2**32 - 1]),
        ("int", -(2**31), "i", [-(2**31)]),
        ("int", np.int64(-7), "i", [-7]),
        ("int", True, "i", [1]),
        ("long", np.int32(-1), "q", [-1]),
        ("ulong", 2**64 - 1, "Q", [2**64 - 1]),
        ("char", -128, "b", [-128]),
        ("ushort", 65535, "H", [65535]),
        ("i32", 2**32 - 1, "I", [2**32 - 1]),
        ("i32", -1, "i", [-1]),
        ("float2", [1, 2], "2f", [1.0, 2.0]),
        ("int3", np.array([1, -2, 3]), "3i4x", [1, -2, 3]),
        ("int3", np.int32([1, 2, 3, 4]), "4i", [1, 2, 3, 4]),
        ("float __attribute__((ext_vector_type(2)))", (1, 2), "2f", [1.0, 2.0]),
        ("uchar4", np.uint32(0x04030201), "4B", [1, 2, 3, 4]),
        ("struct pair", np.int32([5, 6]), "2i", [5, 6]),
        ("", 0, "i", [0]),
    ],
)
def test_a_number_arrives_in_the_declared_type(type, value, format, expected):
    assert passed(type, struct.calcsize(format), value) == struct.pack(format, *expected)


@pytest.mark.parametrize(
    ("type", "size", "value", "hint"),
    [
        ("int", 4, 2**31, "from -2147483648 to 2147483647"),
        ("uint", 4, -1, "from 0 to 4294967295"),
        ("uint", 4, np.int64(2**32), "whole number"),
        ("uint", 4, np.float32(2.5), "whole number"),
        ("i32", 4, 2**32, "whole number"),
        ("long", 8, 2**70, "whole number"),
        ("int", 4, float("nan"), "whole number"),
        ("float", 4, 1e39, "at most 3.4e"),
        ("float", 4, "2", "a number"),
        ("float", 4, None, "a number"),
        ("float", 4, np.ones(2, np.float32), "a number"),
        ("float2", 8, 1.0, "array of 2 np.float32"),
        ("float2", 8, [[1], [2, 3]], "array of 2"),
        ("float*", 8, np.ones(4), "dtype=np.float32"),
        ("float*", 8, lab.buffer(np.ones(4)), "dtype=np.float32"),
        ("float*", 8, np.zeros(4, np.int32), "dtype=np.float32"),
        ("float*", 8, np.ones(4, np.uint32), "dtype=np.float32"),
        ("float*", 8, np.zeros(4, np.uint8), "dtype=np.float32"),
        ("float4*", 8, np.ones(4, np.complex128), "dtype=np.float32"),
        ("int*", 8, np.arange(4), "dtype=np.int32"),
        ("int*", 8, np.float32([0.5]), "dtype=np.int32"),
        ("int*", 8, np.zeros(4, np.uint8), "dtype=np.int32"),
        ("uint*", 8, np.float32([1, 2]), "dtype=np.uint32"),
        ("uint*", 8, np.zeros(4, np.uint16), "dtype=np.uint32"),
        ("ushort*", 8, np.float32([0.5]), "dtype=np.uint16"),
        ("ulong*", 8, np.float64([0.5]), "dtype=np.uint64"),
        ("atomic_int*", 8, np.zeros(4, bool), "dtype=np.int32"),
        ("uchar*", 8, np.arange(4), "dtype=np.uint8"),
    ],
)
def test_what_would_change_is_refused(type, size, value, hint):
    with pytest.raises(lab.LabError, match="it is declared as") as caught:
        passed(type, size, value)
    assert hint in caught.value.hint


@pytest.mark.parametrize(
    ("type", "array"),
    [("uint*", np.int32([-1])), ("float2*", np.complex64([1])), ("uchar*", np.ones(1, bool)),
     ("float*", np.zeros(1, "f4,f4")), ("struct pair*", np.ones(1)), ("float*", None)],
)  # fmt: skip
def test_an_array_that_fits_is_passed(type, array):
    assert any(passed(type, 8, array)) == (array is not None)


@pytest.mark.parametrize(
    ("type", "array"),
    [("float*", np.uint32([0x3F800000])), ("half*", np.zeros(2, np.uint16)),
     ("uint*", np.float32([0.3, 1])), ("uint*", np.zeros(2, np.float16)),
     ("uint*", np.ones(4, np.uint8)), ("char*", np.ones(4, np.float32))],
)  # fmt: skip
def test_an_array_of_raw_bits_is_passed_with_a_warning(type, array):
    with pytest.warns(AssumptionWarning, match="bits are passed as they are") as caught:
        passed(type, 8, array)
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("type", "size", "value", "warning", "expected"),
    [
        ("float", 4, np.uint32(0x3F800000), "taken as its bits", struct.pack("f", 1)),
        ("float", 4, np.uint32(2**23), "taken as its bits", struct.pack("I", 2**23)),
        ("int", 4, np.uint32(2**32 - 2), "so 4294967294 is -2", struct.pack("i", -2)),
        ("", 4, 2, "it, so it is passed as an integer", struct.pack("i", 2)),
        ("", 0, 2.0, "argument 1, so it is passed as a float", struct.pack("f", 2)),
    ],
)
def test_a_value_that_is_taken_on_trust_gets_a_warning(type, size, value, warning, expected):
    with pytest.warns(AssumptionWarning, match=warning):
        assert passed(type, size, value) == expected


@pytest.mark.parametrize("stage", ["isel", "asm"])
def test_the_types_of_opencl_are_found_at_every_stage(stage):
    kernel, pixels = lab.example("brighten", stage), np.full(64, 0.25, np.float32)
    lab.launch(kernel, [pixels, 2, 3.0], global_size=64, local_size=64)
    assert pixels.tolist() == [0.5] * 3 + [0.25] * 61
    for arguments in [np.ones(64), 2, 3], [pixels, 2, -1]:
        with pytest.raises(lab.LabError, match="is declared as"):
            lab.launch(kernel, arguments, global_size=64, local_size=64)


@pytest.mark.parametrize("arguments", [{"x": 1}, "xy", {1, 2}, 7])
def test_arguments_go_in_a_list(arguments):
    with pytest.raises(lab.LabError, match="go in a list"):
        lab.launch(lab.example("brighten"), arguments, **ONE)


@pytest.mark.parametrize(("trace", "first_id"), [(False, None), (True, 0), (np.int64(1), 64)])
def test_trace_is_a_switch_or_a_wave(trace, first_id):
    kernel = lab.parse(ECHO.replace("k:", "k:\nv_mov_b32 v7, v0"), mcpu="gfx900")
    arguments = [np.zeros(4, np.uint32), 0]
    result = lab.launch(kernel, arguments, global_size=128, local_size=128, trace=trace)
    assert (None if result.trace is None else result.trace["v7"][0]) == first_id


@pytest.mark.parametrize("view", [np.s_[::2], np.s_[::-2], np.s_[5:69]])
def test_the_elements_of_a_view_are_found(view):
    rows = np.arange(384, dtype=np.int32).reshape(128, 3)
    for array in rows[view, 0], rows[view, :2]:
        address = lab.buffer(array).at(LANES)
        trace = run("global_load_dword v2, v[0:1], off\ns_waitcnt vmcnt(0)", {"v[0:1]": address})
        assert trace["v2"].tolist() == rows[view, 0].tolist()


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (np.full(64, 2**32 - 1), 2**32 - 1),
        (np.full(64, -(2**31)), 2**31),
        ([2, *[np.float32(0.5)] * 63], 0x40000000),
        ([2, *[0.5] * 63], 0x40000000),
        ([[7]] * 64, 7),
        (np.float16(1), 0x3C00),
    ],
)
def test_an_input_that_fits_its_register(value, expected):
    assert run("v_mov_b32 v1, v0", {"v0": value}).read("v1", np.uint32)[0] == expected


@pytest.mark.parametrize(
    ("slip", "message"),
    [
        (lambda: run("s_nop 0", {"v0": np.full(64, 2**32)}), "4294967296 does not fit in 32"),
        (lambda: run("s_nop 0", {"v0": np.full(64, -(2**31) - 1)}), "does not fit in 32"),
        (lambda: run("s_nop 0", {"v[0:1]": np.full((64, 2), 2**32)}), "does not fit in 32"),
        (lambda: run("s_nop 0", {"$vgpr0_lo16": 2**16}), "does not fit in 16"),
        (lambda: run("s_nop 0", {"v0": 1e39}), "does not fit in a 32-bit float"),
        (lambda: run("s_nop 0", {"v0": [[1, 2]] * 64}), "one value per lane"),
        (lambda: run("s_nop 0", exec=True), "lane 0 alone"),
        (lambda: run("s_nop 0", exec=[[1], [1, 2]]), "exec must be"),
        (lambda: lab.buffer([2**32]), "a list becomes 32-bit numbers"),
        (lambda: lab.buffer([1e39]), "a list becomes 32-bit numbers"),
        (lambda: lab.buffer([[1], [2, 3]]), "list of numbers"),
        (lambda: lab.buffer(np.array(["a"])), "a GPU cannot hold"),
        (lambda: lab.buffer(np.array([None])), "a GPU cannot hold"),
        (lambda: lab.buffer(np.ones(1, ">f4")), "swap its bytes"),
        (lambda: lab.buffer([1]).at(0.5), "whole number"),
        (lambda: lab.descriptors([], [0]), "no buffers"),
        (lambda: lab.descriptors([lab.buffer([1])], [0.0]), "from 0 to 0"),
        (lambda: lab.descriptors([lab.buffer([1])], [[0]]), "from 0 to 0"),
    ],
)
def test_an_input_that_does_not_fit_is_refused(slip, message):
    with pytest.raises(lab.LabError, match=message):
        slip()


def test_a_list_keeps_its_numbers():
    for values, dtype in ([2**31], np.uint32), ([2**31 - 1], np.int32), ([0.5], np.float32):
        array = lab.buffer(values).array
        assert (array.tolist(), array.dtype) == (values, dtype)


@pytest.mark.parametrize(
    ("size", "value", "message"),
    [
        (4, 2**32, "has 4 bytes, and cannot take 4294967296"),
        (4, -(2**31) - 1, "has 4 bytes, and cannot take"),
        (4, "7", "has 4 bytes, and cannot take '7'"),
        (4, np.float64(1), "in 4 bytes, and it was given float64"),
        (8, np.zeros(3, np.int32), "an array of 12 bytes"),
        (4, np.ones(1, ">u4"), "a GPU cannot hold"),
    ],
)
def test_a_value_of_no_declared_type_must_still_fit(size, value, message):
    with pytest.raises(lab.LabError, match=message), warnings.catch_warnings(action="ignore"):
        passed("", size, value)


@pytest.mark.parametrize(
    ("total", "each", "message"),
    [
        ([[1], [1, 2]], 1, "positive integers"),
        (1.5, 1, "positive integers"),
        ((1, 1), 1, "positive integers"),
        ((1, 1, 1, 1), (1, 1, 1, 1), "positive integers"),
        (1025, 1025, "1,?024"),
        (2**28 + 1, 1, "a launch has at most"),
    ],
)
def test_sizes_that_make_no_grid(total, each, message):
    kernel = lab.parse(ECHO, mcpu="gfx900")
    with pytest.raises(lab.LabError, match=message):
        lab.launch(kernel, [None, 0], global_size=total, local_size=each)


@pytest.mark.parametrize("wave", [-1, 2])
def test_a_wave_that_is_not_there_cannot_be_traced(wave):
    kernel = lab.parse(ECHO, mcpu="gfx900")
    with pytest.raises(lab.LabError, match="the waves are 0 to 1"):
        lab.launch(kernel, [None, 0], global_size=128, local_size=64, trace=wave)


@pytest.mark.parametrize(
    ("type", "size", "value"),
    [("float4", 16, np.ones(2)), ("float2", 8, np.float64(1)), ("int2", 8, np.int64(3))],
)
def test_numpy_default_types_are_not_taken_for_packed_bytes(type, size, value):
    with pytest.raises(lab.LabError, match=r"cannot take(?s:.*)an array of [24] np"):
        passed(type, size, value)


def test_halves_packed_in_an_integer_are_passed_with_a_warning():
    with pytest.warns(AssumptionWarning, match="the bits of its float16"):
        assert passed("uint", 4, np.float16([1, 2])) == struct.pack("2e", 1, 2)
