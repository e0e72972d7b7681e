import re
import subprocess

import pytest
from crowded import crowded_mir
from oracle import mir_file, needs_llc

import amdgpu_lab as lab
from amdgpu_lab.analysis.frequency import BlockFrequencies
from amdgpu_lab.analysis.intervals import LiveIntervals, SlotIndexes
from amdgpu_lab.mir import build


def printed_by_llc(text, analysis):
    command = ["llc-22", "-x=mir", "-mtriple=amdgcn", "-mcpu=gfx900", "-filetype=null", "-"]
    command.append(f"-passes=print<{analysis}>")
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stderr


@needs_llc
@pytest.mark.parametrize("seed", [0, 4, 168])
def test_intervals_and_subranges_equal_llc(seed):
    text = crowded_mir(seed)
    function = lab.parse(text, mcpu="gfx900")[0]
    intervals = LiveIntervals(function)
    ours = [
        {"": intervals.format(live)}
        | {f"{p.lanes:016X}": intervals.format(p) for p in live.subranges}
        for live in map(intervals.__getitem__, function.virtual_registers)
    ]
    lines = re.findall(r"^%\d+ (.*)", printed_by_llc(text, "live-intervals"), re.M)
    ranges = (
        re.findall(r"(?:^|L(\w{16}) )(\[\S+)", re.sub(r":\d+\)", ")", line)) for line in lines
    )
    assert ours == list(map(dict, ranges))


@needs_llc
@pytest.mark.parametrize("seed", [0, 4, 168])
def test_block_frequencies_equal_llc_to_the_last_bit(seed):
    text = crowded_mir(seed)
    function = lab.parse(text, mcpu="gfx900")[0]
    frequencies = BlockFrequencies(function)
    theirs = re.findall(r"int = (\d+)", printed_by_llc(text, "machine-block-freq"))
    assert [frequencies[block] for block in function.blocks] == list(map(int, theirs))


@pytest.mark.parametrize("at_front", [True, False])
def test_slots_and_numbers_stay_in_order_however_much_is_inserted(at_front):
    function = lab.parse(mir_file("bb.0:\n  S_NOP 0\n  S_ENDPGM 0"), mcpu="gfx900")[0]
    slots, (first, last) = SlotIndexes(function), function.entry.instructions
    for _ in range(1000):
        slots.insert((first.insert_after if at_front else last.insert_before)(build("S_NOP", 1)))
    points = [slots.of(instruction) for instruction in function.entry]
    for sequence in (points, list(map(slots.number, points))):
        assert sequence == sorted(set(sequence))


def test_a_phi_is_refused_with_the_pass_that_removes_it():
    body = "bb.0:\n  %0:sreg_32 = S_MOV_B32 0\nbb.1:\n  %1:sreg_32 = PHI %0, %bb.0\n  S_ENDPGM 0"
    with pytest.raises(lab.LabError, match="phi-node-elimination"):
        LiveIntervals(lab.parse(mir_file(body), mcpu="gfx900")[0])
