"""A dump of llc's must read as the same code that llc writes as MIR at that point."""

import re
import subprocess
from pathlib import Path

import pytest
from oracle import llc, needs_llc

import amdgpu_lab as lab
from amdgpu_lab.analysis.spills import spill_slots

pytestmark = needs_llc
IR = (Path(__file__).parent / "cases/kernel.ll").read_text()


def dump(*flags):
    command = ["llc-22", "-mtriple=amdgcn-amd-amdhsa", "-mcpu=gfx900", *flags, "-filetype=null"]
    done = subprocess.run(command, input=IR, capture_output=True, text=True, check=True)
    return lab.parse(done.stderr, mcpu="gfx900")


@pytest.fixture(scope="module")
def stages():
    return dump("-print-after-all", "-enable-ipra=0")


def code(function):
    """A dump leaves out the probabilities that are unknown."""
    return [re.sub(r"\(0x\w+\)", "", line) for line in str(function).splitlines()]


@pytest.mark.parametrize("name", ["finalize-isel", "machine-scheduler", "prologepilog"])
def test_a_stage_equals_llcs_mir(stages, name):
    for theirs in lab.parse(llc(IR, "-enable-ipra=0", f"-stop-after={name}", language="ir")):
        ours = next(f for f in stages if (f.name, f.stage) == (theirs.name, f"after {name}"))
        assert code(ours) == code(theirs)
        assert (ours.is_entry, ours.is_ssa) == (theirs.is_entry, theirs.is_ssa)
        assert [(str(a), str(b)) for a, b in ours.live_ins] == [
            (str(a), str(b)) for a, b in theirs.live_ins
        ]
        assert [(s.size, s.offset) for s in ours.frame.slots if not s.is_dead] == [
            (s.size, s.offset) for s in theirs.frame.slots if not s.is_dead
        ]


def test_every_stage_verifies_and_the_name_gives_the_last(stages):
    lab.verify(stages)
    assert len(stages) > 100
    assert stages["kernel"] is [each for each in stages if each.name == "kernel"][-1]


def test_a_mask_worked_out_from_the_callee_is_not_taken_for_a_convention():
    kernel = dump("-print-after=prologepilog")["kernel"]
    (call,) = (each for each in kernel.instructions() if each.opcode.is_call)
    assert "csr_amdgpu" not in str(call)


def test_spills_are_found_in_a_dump():
    ours = dump("-O0", "-print-before=prologepilog")["kernel"]
    theirs = lab.parse(llc(IR, "-O0", "-stop-before=prologepilog", language="ir"))["kernel"]
    assert ours.stage == "before prologepilog"
    ours, theirs = ([(s.size, s.place, s.holds) for s in spill_slots(f)] for f in (ours, theirs))
    assert ours == theirs != []
