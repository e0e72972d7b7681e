import subprocess
from pathlib import Path

import pytest
from error_cases import error_cases
from oracle import llc, mir_file, needs_llc

import amdgpu_lab as lab
from amdgpu_lab.errors import VerifyError
from amdgpu_lab.mir import build

HERE = Path(__file__).parent
CASES = error_cases(HERE / "verify_errors.txt")


@pytest.mark.parametrize(("text", "message"), CASES)
def test_messages(text, message):
    module = lab.parse(text, name="in.mir")
    with pytest.raises(VerifyError) as caught:
        lab.verify(module)
    assert str(caught.value) == message


@needs_llc
@pytest.mark.parametrize(("text", "message"), CASES)
def test_llc_refuses_them_too(text, message):
    flags = "-x=mir -mtriple=amdgcn -mcpu=gfx900 -run-pass=none -disable-symbolication"
    done = subprocess.run(["llc-22", *flags.split()], input=text, capture_output=True, text=True)
    assert "error: " in done.stderr or "Bad machine code" in done.stderr
    assert "YAML" not in done.stderr


ODD_BUT_LEGAL = [
    "$vgpr0 = IMPLICIT_DEF\nS_ENDPGM 0, implicit $vgpr0_vgpr1",
    "$vgpr0 = IMPLICIT_DEF\n$vgpr2 = COPY $vgpr1, implicit $vgpr0_vgpr1",
    "$vgpr0 = V_MOV_B32_e32 $m0, implicit $exec",
    "$vgpr0 = V_AND_B32_e64 undef $sgpr0, undef $sgpr0, implicit $exec",
    "$vgpr0 = IMPLICIT_DEF\n$vgpr0 = COPY killed $vgpr0\nS_ENDPGM 0, implicit $vgpr0",
    "undef %0.sub0:vreg_64 = IMPLICIT_DEF\nS_ENDPGM 0, implicit %0",
    "%0:sreg_32 = S_MOV_B32 1\n%0:sreg_32 = S_MOV_B32 2",
    "$sgpr0 = S_MUL_I32 1000, 1000",
]


@needs_llc
def test_what_llc_accepts_is_accepted():
    text = "".join(mir_file(f"bb.0:\n{body}", f"f{n}") for n, body in enumerate(ODD_BUT_LEGAL))
    llc(text, "-run-pass=none", "-verify-machineinstrs")
    lab.verify(lab.parse(text, mcpu="gfx900"))


def test_llcs_output_for_the_examples_verifies():
    paths = sorted((HERE.parents[1] / "data").glob("waterfall*/gfx*"))
    assert paths
    for path in paths:
        lab.verify(lab.load(path, mcpu=path.name.split(".")[0]))


def test_a_pasted_body_may_not_read_before_it_writes():
    with pytest.raises(VerifyError, match="%1 may be read here before it is defined"):
        lab.verify(lab.parse("%0:vgpr_32 = COPY %1\n%1:vgpr_32 = IMPLICIT_DEF"))


def test_a_new_instruction_is_shown_since_it_has_no_line():
    function = lab.parse("S_ENDPGM 0")[0]
    function.entry.append(build("S_NOP", 3))
    with pytest.raises(VerifyError, match=r"in bb\.0 of snippet: S_NOP 3"):
        lab.verify(function)
