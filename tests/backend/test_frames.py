"""prologepilog where llc is no guide: the expected addresses come from the frame's layout."""

import re
import subprocess

import numpy as np
import pytest
from families import module_text
from oracle import llc, needs_llc

import amdgpu_lab as lab
from amdgpu_lab import target
from amdgpu_lab.errors import PassError
from amdgpu_lab.passes.common.scratch import buffer_offset_fits, scratch_offset_fits

INFO = "scratchRSrcReg: 's[0:3]', frameOffsetReg: 's33', stackPtrOffsetReg: 's32'"
ALL_SGPRS = ["s[4:19]", "s[20:27]", "s[28:29]", "$vcc"]
ALL_SGPRS += [f"s[{first}:{first + 7}]" for first in (40, 56, 72, 88)]
FRAME = 48  # Where it begins, in bytes of one lane.


def functions(code, mcpu="gfx900", sizes="<4|100>", **family):
    header = (
        f"tracksRegLiveness: true\nmachineFunctionInfo: {{ {INFO} }}\n"
        f"stack: [{{ id: 0, size: {sizes}, alignment: 4 }}, {{ id: 1, size: 4, alignment: 4 }}]"
    )
    return lab.parse(module_text({"header": header, "code": code} | family, mcpu, ""), mcpu=mcpu)


def keeping(registers, instruction):
    uses = ", ".join(f"implicit {name}" for name in registers)
    return f"liveins: {', '.join(registers)}\n{instruction}\nSI_RETURN {uses}"


@pytest.mark.parametrize(
    ("code", "mcpu", "result", "slot"),
    [
        (keeping(["v0"], "v1 = V_ADD_U32_e<32|64> 0, %stack.0"), "gfx900", "v1", 0),
        (keeping([*ALL_SGPRS, "$scc"], "v1 = V_MOV_B32_e32 %stack.1"), "gfx803", "v1", 1),
        (keeping(["$scc"], "s5 = S_CSELECT_B32 %stack.1, 0"), "gfx803", "s5", 1),
        (keeping(["$scc"], "s5 = S_CSELECT_B32 %stack.1, 0"), "gfx900", "s5", 1),
        (keeping(["$scc"], "s5 = S_CSELECT_B32 %stack.1, 0"), "gfx942", "s5", 1),
    ],
    ids=["plus zero", "no mask for a carry", "SCC on gfx803", "SCC on gfx900", "SCC on gfx942"],
)
def test_an_address_is_the_frames_base_plus_the_slots_offset(code, mcpu, result, slot):
    for function in functions(code, mcpu):
        after = lab.run_pass(function, "prologepilog").after
        lab.verify(after)
        pointer = FRAME * (1 if mcpu == "gfx942" else 64)
        trace = lab.simulate(after, {"s32": pointer, "$scc": 1})
        assert np.all(trace[result] == FRAME + after.frame.slots[slot].offset)
        assert (trace["s32"], trace["$scc"]) == (pointer, 1)


def test_a_function_whose_frame_is_only_its_calls_arguments_keeps_its_frame_pointer():
    header = (
        "tracksRegLiveness: true\nframeInfo: { hasCalls: true, adjustsStack: true }\n"
        f"machineFunctionInfo: {{ {INFO} }}"
    )
    family = {"header": header, "code": "ADJCALLSTACKUP 20; ADJCALLSTACKDOWN 20; SI_RETURN"}
    function = lab.parse(module_text(family, "gfx900", ""), mcpu="gfx900")[0]
    trace = lab.simulate(lab.run_pass(function, "prologepilog").after, {"s32": 640, "s33": 64})
    assert (trace["s32"], trace["s33"]) == (640, 64)


@pytest.mark.parametrize(
    ("code", "family", "words"),
    [
        ("SI_RETURN", {"signature": "amdgpu_cs_chain void @f()"}, "amdgpu_cs_chain"),
        ("SI_SPILL_V16_SAVE undef $vgpr0_lo16, %stack.0, s32", {}, "only whole physical"),
        (keeping([*ALL_SGPRS], "s4 = S_BREV_B32 %stack.1"), {}, "needs a free sreg_32_xm0"),
    ],
    ids=["a chain function", "half a register", "no free SGPR"],
)
def test_what_cannot_be_done_is_refused(code, family, words):
    with pytest.raises(PassError, match=words):
        lab.run_pass(functions(code, **family)[0], "prologepilog")


@needs_llc
@pytest.mark.parametrize("mcpu", ["gfx600", "gfx700", "gfx803", "gfx900", "gfx1030"])
def test_with_no_runtime_a_kernel_builds_the_descriptor_that_llc_builds(mcpu):
    header = (
        "tracksRegLiveness: true\nstack: [{ id: 0, size: 4, alignment: 4 }]\nmachineFunctionInfo: "
        f"{{ {INFO}, isEntryFunction: true, "
        "argumentInfo: { privateSegmentWaveByteOffset: { reg: 's4' } } }"
    )
    family = {"header": header, "code": "S_ENDPGM 0", "signature": "amdgpu_cs void @f()"}
    text = module_text(family, mcpu, "").replace("--- |\n", '--- |\n  target triple = "amdgcn--"\n')
    ours = lab.run_pass(lab.parse(text, mcpu=mcpu)[0], "prologepilog").after.to_mir()
    theirs = llc(text, "-mtriple=amdgcn--", "-run-pass=prologepilog", mcpu=mcpu)
    words = [re.findall(r"S_MOV_B32 (\S+),", each) for each in (ours, theirs)]
    assert words[0] == words[1]
    assert len(words[0]) == 4


@pytest.mark.needs("llvm-mc-22")
@pytest.mark.parametrize("mcpu", ["gfx900", "gfx1030", "gfx1100", "gfx1201"])
def test_an_offset_fits_just_where_the_assembler_takes_it(mcpu):
    subtarget = target.subtarget(mcpu)
    edges = [side * 2**bits + step for bits in (11, 12, 23) for side in (1, -1) for step in (-4, 0)]
    for fits, line, offsets in (
        (scratch_offset_fits, "scratch_load_dword v0, off, s0 offset:{}", edges),
        (buffer_offset_fits, "buffer_load_dword v0, off, s[0:3], s4 offset:{}", [0, 4095]),
    ):
        offsets = [n for n in offsets if n >= 0 or not subtarget.has("negative-scratch-offset-bug")]
        command = ["llvm-mc-22", "-triple=amdgcn", f"-mcpu={mcpu}"]
        text = "\n".join(map(line.format, offsets))
        printed = subprocess.run(command, input=text, capture_output=True, text=True).stderr
        assert [fits(subtarget, n) for n in offsets] == [f":{n}\n" not in printed for n in offsets]
    last = (
        2**23 - 1 if mcpu == "gfx1201" else 4095
    )  # The assembler cuts off larger ones in silence.
    assert [buffer_offset_fits(subtarget, n) for n in (-1, last, last + 1)] == [False, True, False]
