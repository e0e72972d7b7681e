"""Machine code and inputs that cannot be run are refused, with the reason."""

import ml_dtypes
import numpy as np
import pytest
from snippets import LANES, declared_kernel, run

import amdgpu_lab as lab

TABLE = lab.buffer(np.zeros(4, np.int32))
CALL = "$sgpr30_sgpr31 = SI_CALL {}, 0, csr_amdgpu"
CODE = [
    ("$vgpr0_vgpr1 = REG_SEQUENCE $vgpr2, $vgpr3", "a subregister index after each"),
    ("%0:_(s32) = COPY $vgpr0", "%0 has no register class"),
    ("$vgpr0 = V_MOV_B32_e32 %bb.0, implicit $exec", "it has too few sources"),
    ("$vgpr0 = EXTRACT_SUBREG $vgpr2_vgpr3, $vgpr4", "is not a subregister index"),
    ("bb.0:\nbb.1:\n$vgpr0 = PHI $vgpr1, %bb.0", "a PHI must define a virtual register"),
    ("$sgpr4 = S_BUFFER_LOAD_DWORD_IMM $sgpr0_sgpr1_sgpr2_sgpr3, -1, 0", "a negative offset"),
    ("SI_SPILL_S32_SAVE $sgpr0, 4, implicit $exec", "4 is not a stack slot"),
    ("$sgpr4_sgpr5 = S_MOV_B64 64\n" + CALL.format("$sgpr4_sgpr5"), "calls 0x40, which is not"),
    (CALL.format("%bb.0"), "cannot run SI_CALL: the operand %bb.0"),
    ("%0:sreg_64 = COPY $vgpr0_vgpr1\n" + CALL.format("%0"), "call different functions"),
    ("S_BRANCH 4", "this branch has no target"),
    ("$vgpr0 = GLOBAL_LOAD_DWORD $vgpr0_vgpr1, $vgpr1, 0", "its 'offset' must be a number"),
    ("$vgpr0 = V_MOV_B32_e32 $vgpr1, $vgpr2", "gives it 2 explicit operands, and it has 3"),
]


@pytest.mark.parametrize(("code", "words"), CODE, ids=range(len(CODE)))
def test_code_that_has_no_meaning(code, words):
    with pytest.raises(lab.LabError, match=words) as caught:
        run(code, {"v[0:1]": LANES})
    assert caught.value.location.line == code.count("\n") + 1


@pytest.mark.parametrize(
    ("inputs", "words"),
    [
        ({"v[0:1]": TABLE.descriptor}, "a descriptor is 128 bits, and the register is 64"),
        ({"v[0:4]": TABLE.descriptor}, "a descriptor is 128 bits, and the register is 160"),
        ({"v[0:2]": LANES}, r"an array of shape \(lanes, 3\)"),
        ({"v[0:1]": np.zeros((64, 3), np.int32)}, r"an array of shape \(lanes, 2\)"),
        ({"v[0:12]": 0}, r"there is no register v\[0:12\]"),
        ({"s200": 0}, "there is no register s200"),
    ],
)
def test_an_input_that_does_not_suit_its_register(inputs, words):
    with pytest.raises(lab.LabError, match=words):
        run("s_endpgm", inputs)


def test_a_buffer_holds_numbers():
    with pytest.raises(lab.LabError, match="a list of numbers"):
        lab.buffer(["1", "2"])


@pytest.mark.parametrize(("grid", "block"), [(1.5, 64), (2, 64.5), ((1, "2"), 64)])
def test_blocks_are_counted_in_whole_numbers(grid, block):
    with pytest.raises(lab.LabError, match="grid and block must each be"):
        lab.launch(declared_kernel("s_nop 0"), [], grid=grid, block=block)


def test_only_a_whole_kernel_is_launched():
    function = lab.parse("f:\ns_setpc_b64 s[30:31]", mcpu="gfx900")
    with pytest.raises(lab.LabError, match="f is not a kernel"):
        lab.launch(function, [], grid=1, block=64)
    with pytest.warns(UserWarning, match="code is missing"):
        part = declared_kernel("s_nop 0\n...\ns_nop 0")
    with pytest.raises(lab.LabError, match="some of the code of k is missing"):
        lab.launch(part, [], grid=1, block=64)


@pytest.mark.needs("clang-22", "llc-22")
def test_a_required_size_and_narrow_floats_are_held_to():
    source = """__attribute__((reqd_work_group_size(32, 2, 1)))
        kernel void k(global float *x, global ushort *y) { x[0] = y[0]; }"""
    kernel = lab.compile(source, mcpu="gfx900")
    x, y = np.zeros(1, np.float32), np.ones(1, ml_dtypes.bfloat16)
    assert lab.launch(kernel, [x, y], grid=1, block=(32, 2)).occupancy.waves == 10
    assert x[0] == 0x3F80
    with pytest.raises(lab.LabError, match=r"compiled for local_size=\(32, 2, 1\)"):
        lab.launch(kernel, [x, y], grid=1, block=64)
    with pytest.raises(lab.LabError, match=r"array of bfloat16\nhint: convert it to float32"):
        lab.launch(kernel, [y, y], grid=1, block=(32, 2))
