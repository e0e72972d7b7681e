"""The inputs and the memory that `equivalent` makes up, and how it shrinks them."""

import numpy as np
import pytest

import amdgpu_lab as lab
from amdgpu_lab.check.equivalence.compare import show
from amdgpu_lab.check.equivalence.memory import Endless, buffer_address
from amdgpu_lab.check.equivalence.roles import DescriptorPart, Input, find_inputs
from amdgpu_lab.check.equivalence.shrink import shrink
from amdgpu_lab.check.equivalence.trials import Trial, Trials
from amdgpu_lab.check.equivalence.values import STYLES, Source, edge_values
from amdgpu_lab.sim.memory.descriptors import Descriptor

KEYS, ALL = np.arange(4096), 2**64 - 1


def parsed(code):
    return lab.parse(code.replace("; ", "\n"), mcpu="gfx900")[0]


@pytest.mark.parametrize(
    ("style", "dtype", "numbers"),
    [
        ("zero", "u4", [0]),
        ("small", "u4", range(8)),
        ("byte", "u4", range(256)),
        ("signed", "i4", range(-16, 17)),
        ("floats", "f4", np.arange(-64, 65) / 16),
    ],
)
def test_a_style_gives_all_of_its_numbers_and_no_others(style, dtype, numbers):
    assert set(Source(style, 1)(KEYS).view(dtype).tolist()) == set(numbers)


def test_any_number_depends_on_every_bit_of_its_key_and_its_seed():
    keys = np.uint64(1) << np.arange(64, dtype=np.uint64)
    words = np.concatenate([Source("any", seed)(keys) for seed in (0, 7, 7 << 60)])
    assert len(set(words.tolist())) == len(words)
    shares = (Source("any")(KEYS)[:, None] >> np.arange(32, dtype=np.uint32) & 1).mean(axis=0)
    assert 0.46 < shares.min() < shares.max() < 0.54


def test_the_edges_lie_around_the_limits_of_types_and_the_code_s_constants():
    edges = edge_values(parsed("v_add_u32 v0, 1000, v0"))
    centres = [0, 1, 2, 31, 32, 63, 64, 255, 1000, 0x7FFF, 0x8000, 0xFFFF, 2**16, 2**24, 2**31]
    assert set(edges) == {(n + step) % 2**32 for n in centres for step in (-1, 0, 1)}
    assert set(Source("edges", 0, edges)(KEYS).tolist()) == set(edges)


@pytest.fixture(scope="module")
def trials():
    code = "s_cselect_b32 s1, s0, m0; buffer_load_dword v1, v0, s[4:7], 0 idxen; "
    source = Trials(parsed(code + "buffer_load_dword v2, off, s[8:11], 0"), 0)
    return [source.draw(number) for number in range(240)]


def test_trials_go_through_the_styles_in_turn(trials):
    assert [each.memory.style for each in trials[:12:2]] == [
        "any",
        *STYLES[1:3],
        "any",
        *STYLES[4:],
    ]
    assert {each.memory.style for each in trials[1::2]} == set(STYLES)
    assert all(each.registers["$sgpr0"] < 8 for each in trials[::12])
    assert {int(each.registers["$scc"]) for each in trials} == {0, 1}
    assert {np.ndim(each.registers["$m0"]) for each in trials} == {0}


def test_a_vector_input_may_be_uniform_spaced_out_or_of_few_values(trials):
    values = [each.registers["$vgpr0"] for each in trials[10::12]]  # Their style is "any".
    counts = {len(np.unique(each)) for each in values}
    assert {1, 64} < counts <= {1, 2, 3, 4, 64}
    assert any(np.ndim(each) and (np.diff(each) == 16).all() for each in values)


def test_exec_takes_every_telling_shape(trials):
    masks = {each.exec for each in trials}
    assert (trials[0].exec, 0 in masks, ALL - 1 in masks) == (ALL, False, True)
    partial = [each for each in masks if 1 < each.bit_count() < 63]
    assert any(each.bit_count() == 1 for each in masks)
    assert any(each & each + 1 == 0 for each in partial)
    assert any((each | each - 1) == ALL for each in partial)
    ragged = [each.bit_count() for each in partial if (each ^ each >> 1).bit_count() > 4]
    assert min(ragged) < 10 < 28 < max(ragged)


def test_each_descriptor_is_well_formed_and_has_a_buffer_of_its_own(trials):
    for first, stride, buffer in (4, 16, 0), (8, 0, 4):
        words = [trials[0].registers[f"$sgpr{first + n}"] for n in range(4)]
        descriptor = Descriptor(words, parsed("s_nop 0").subtarget)
        assert (descriptor.base, descriptor.stride) == (buffer_address(buffer), stride)
        assert descriptor.records == 1 << 20


def test_inputs_are_followed_through_copies_to_their_roles():
    code = """%0:vreg_64 = COPY $vgpr2_vgpr3
        %1:vreg_128 = REG_SEQUENCE %0, %subreg.sub2_sub3, $vgpr0_vgpr1, %subreg.sub0_sub1
        %2:sgpr_128 = COPY %1
        %3:sreg_32 = COPY $vgpr4
        %4:vgpr_32 = BUFFER_LOAD_DWORD_OFFSET %2, %3, 0, 0, 0, implicit $exec
        %5:vgpr_32 = V_NOT_B32_e32 $vgpr5, implicit $exec
        %6:sreg_32 = COPY %5
        %7:sreg_32 = S_BREV_B32 %6
        S_NOP 0, implicit %8:vreg_64, implicit undef %9:vgpr_32"""
    inputs = {each.name: each for each in find_inputs(parsed(code))}
    assert [inputs[f"$vgpr{n}"].part for n in range(5)] == [
        *(DescriptorPart(0, n, False) for n in range(4)),
        None,
    ]
    assert [name for name, each in inputs.items() if each.is_uniform] == ["$vgpr5"]
    assert [name for name in inputs if "%" in name] == ["%8.sub0", "%8.sub1"]


def test_endless_memory_holds_what_was_written_over_what_was_there():
    memory = Endless("global memory", Source("any", 3))
    array = memory.add("given", b"abcd")
    memory.seal()
    at = np.uint64([8, 12, array])
    before = memory.read(at, 0, 4)[0].tolist()
    assert before == [*Source("any", 3)(np.uint64([2, 3])).tolist(), 0x64636261]
    memory.write(np.uint64([11]), 0, 2, np.uint32([0x2211]), np.uint32([0x0F00]))
    values, undefined, _ = memory.read(at, 0, 4)
    assert values.tolist() == [
        before[0] & 0xFFFFFF | 0x11 << 24,
        before[1] & ~255 | 0x22,
        before[2],
    ]
    assert undefined.tolist() == [0, 0x0F, 0]
    memory.write(np.uint64([8, 8]), 0, 2, np.uint32([0x0501, 0x0502]))  # Either lane may win.
    assert memory.read(at[:1], 0, 4)[1].tolist() == [0xFF]
    places = [buffer_address(0), buffer_address(2) + 5, buffer_address(0) - 1, array + 1]
    assert list(map(memory.describe, places)) == [
        ("buffer 0", 0), ("buffer 2", 5), ("global memory", places[2]), ("given", 1)
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("lanes", "value_fails", "value"),
    [
        (1 << 40, lambda x: True, 0),
        (1 << 63 | 1 << 5, lambda x: x > 0, 1),
        (0b110, lambda x: x > 1, 2),
        (1, lambda x: x >> 31, 0xFFFFFFFF),
        (1, lambda x: x & 7 == 5, 5),
        (1, lambda x: x & 255 == 0x8D, 0x8D),
        (1, lambda x: x >> 31 and x & 15 == 13, 0xFFFFFFFD),
        (1, lambda x: x >> 31 and x & 255 == 0x8D, 0xFFFFFF8D),
    ],
)
def test_a_trial_is_shrunk_to_what_its_fault_needs(lanes, value_fails, value):
    def fails(trial):
        has_memory = trial.memory.style != "zero"
        return (
            trial.exec & lanes == lanes and has_memory and bool(value_fails(trial.registers["x"]))
        )

    trial = Trial(ALL, {"x": np.uint32(0x9234568D)}, Source("any"))
    small = shrink(trial, (), [Input("x", False)], fails)
    assert (small.exec, small.registers["x"], small.memory.style) == (lanes, value, "small")


def test_a_kernel_s_lanes_have_no_gaps():
    trial = Trial(ALL, {}, Source(), Source())
    assert shrink(trial, (9,), [], lambda each: bool(each.exec >> 9 & 1)).exec == 2**10 - 1


def test_small_numbers_are_shown_in_decimal():
    numbers = [65535, 65536, 2**32 - 4097, 2**32 - 4096]
    assert list(map(show, numbers)) == ["65535", "0x00010000", "0xffffefff", "-4096"]
