"""Structs, tables of pointers and plain numbers as arguments, laid out as ctypes lays them out."""

import ctypes
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pytest

import amdgpu_lab as lab

ONE = {"grid": 1, "block": 1}


def kernel(type, body):
    text = (
        f"define amdgpu_kernel void @k(ptr addrspace(1) %out, {type} %it) {{\n{body}\nret void }}"
    )
    return lab.parse(text, mcpu="gfx900")


def received(type, value, size):
    out = np.zeros(size, np.uint8)
    lab.launch(kernel(type, f"store {type} %it, ptr addrspace(1) %out"), [out, value], **ONE)
    return out.tobytes()


class Inner(ctypes.Structure):
    _fields_ = (("wide", ctypes.c_double), ("small", ctypes.c_int8))


class Outer(ctypes.Structure):
    _fields_ = (("first", ctypes.c_int16), ("inner", Inner), ("last", ctypes.c_int8))


@dataclass
class AsClass:
    wide: object
    small: object


class AsTuple(NamedTuple):
    wide: object
    small: object


@pytest.mark.parametrize(
    "make", [AsClass, AsTuple, lambda *two: two, lambda a, b: {"a": a, "b": b}]
)
def test_members_are_padded_as_in_c(make):
    value = np.int16(-2), make(np.array(1.5), np.int8(3)), np.int8(4)
    expected = bytes(Outer(-2, Inner(1.5, 3), 4))
    assert received("{ i16, { double, i8 }, i8 }", value, len(expected)) == expected


def test_a_struct_of_one_byte():
    assert received("{ i8 }", (np.int8(5),), 1) == b"\5"


@pytest.mark.parametrize(("value", "words"), [
    ((np.int32(1), np.int32(2), np.int32(3)), "has 8 bytes, and the members given make 12"),
    ((np.int32(1),), "has 8 bytes, and the members given make 4"),
    ({"n": np.int32(1), "m": 2}, r"how many bytes .*\.m has"),
    ((np.int32(1), np.array(None)), r"how many bytes .*\[1\] has"),
])  # fmt: skip
def test_members_that_do_not_make_the_struct(value, words):
    with pytest.raises(lab.LabError, match=words):
        received("{ i32, i32 }", value, 8)


FOLLOW = """%at = getelementptr i8, ptr addrspace(1) %it, i32 8
    %second = load ptr addrspace(1), ptr addrspace(1) %at
    store i32 9, ptr addrspace(1) %second
    %first = load i64, ptr addrspace(1) %it
    store i64 %first, ptr addrspace(1) %out"""


@pytest.mark.parametrize("wrap", [lambda array: array, lab.buffer])
def test_a_list_is_a_table_of_pointers_and_a_struct_may_hold_some(wrap):
    for first, expected in ((None, 0), (np.int8(7), 7)):
        out, target = np.ones(1, np.uint64), np.zeros(1, np.int32)
        table = [first, wrap(target)] if first is None else (first, wrap(target))
        assert not lab.launch(kernel("ptr addrspace(1)", FOLLOW), [out, table], **ONE).findings
        assert (out[0], target[0]) == (expected, 9)


def test_a_struct_behind_a_pointer_is_a_copy_and_cannot_be_written():
    writer = kernel("ptr addrspace(1)", "store i32 1, ptr addrspace(1) %it")
    assert lab.launch(writer, [np.zeros(1), {"n": np.int32(0)}], **ONE).findings


@pytest.mark.parametrize("value", [[1, 2], (np.int32(1),), [], 5])
def test_numbers_are_no_pointer(value):
    with pytest.raises(lab.LabError, match="is a pointer, and it was given"):
        lab.launch(kernel("ptr addrspace(1)", ""), [np.zeros(1), value], **ONE)


def test_a_struct_that_is_passed_by_reference():
    body = "%n = load i32, ptr addrspace(4) %it\nstore i32 %n, ptr addrspace(1) %out"
    out = np.zeros(1, np.int32)
    lab.launch(kernel("ptr addrspace(4) byref({ i32 })", body), [out, (np.int32(6),)], **ONE)
    assert out[0] == 6


@pytest.mark.parametrize("bits", [8, 16, 32, 64])
def test_a_whole_number_for_a_struct_is_taken_as_its_bits(bits):
    type, size = f"{{ i{bits} }}", bits // 8
    for value in (-(1 << bits - 1), -2, (1 << bits) - 1):
        assert received(type, value, size) == (value % (1 << bits)).to_bytes(size, "little")
    for value in (-(1 << bits - 1) - 1, 1 << bits):
        with pytest.raises(lab.LabError, match="cannot take"):
            received(type, value, size)


def test_a_number_for_a_bfloat():
    assert received("bfloat", 1.5, 2) == b"\xc0\x3f"


def test_the_types_of_a_mangled_name_are_checked():
    text = "define amdgpu_kernel void @_Z1kPKfj(ptr addrspace(1) %x, i32 %n) { ret void }"
    mangled = lab.parse(text, mcpu="gfx900")
    lab.launch(mangled, [np.zeros(1, np.float32), 3], **ONE)
    for arguments in ([np.zeros(1, np.int16), 3], [np.zeros(1, np.float32), -3]):
        with pytest.raises(lab.LabError, match="is declared as"):
            lab.launch(mangled, arguments, **ONE)


@pytest.mark.parametrize(("size", "alignment", "start"), [(3, 4, 32), (3, 64, 64), (0, 1, 16)])
def test_an_argument_in_lds_is_aligned_as_its_metadata_asks(size, alignment, start):
    text = f"""k:
          s_load_dwordx4 s[4:7], s[0:1], 0
          s_waitcnt 0
          v_mov_b32 v1, s7
          global_store_dword v0, v1, s[4:5]
          s_endpgm
        .amdhsa_kernel k
          .amdhsa_user_sgpr_kernarg_segment_ptr 1
          .amdhsa_group_segment_fixed_size 1
        .end_amdhsa_kernel
        .amdgpu_metadata
        amdhsa.kernels:
          - .name: k
            .args:
              - {{.offset: 0, .size: 8, .value_kind: global_buffer}}
              - {{.offset: 8, .size: 4, .value_kind: dynamic_shared_pointer, .pointee_align: 4}}
              - {{.offset: 12, .size: 4, .value_kind: dynamic_shared_pointer,
                  .pointee_align: {alignment}}}
        .end_amdgpu_metadata""".replace("\n        ", "\n")
    out = np.zeros(1, np.uint32)
    lab.launch(lab.parse(text, mcpu="gfx900"), [out, size, 4], **ONE)
    assert out[0] == start
