"""The inputs and the memory that the validator makes up."""

import numpy as np
import pytest
from validating import GLOBAL, ID, LDS, STACK, function

from amdgpu_lab.check.validation.making import FLAVOURS, Facts, Maker
from amdgpu_lab.check.validation.memory import FIRST, NOW, PLACED, MadeUp, buffer_address, noise
from amdgpu_lab.check.validation.trial import Original
from amdgpu_lab.sim.memory.descriptors import Descriptor


def made(type, flavour):
    kernel = function(f"void @f({type} %x)", "ret void")
    (argument,) = kernel.arguments
    maker = Maker(Facts([kernel], kernel.subtarget, 0), 0, flavour)
    return maker.leaf(argument.type, 4096, argument).bits.ravel()


def test_each_flavour_of_input_is_what_its_name_says():
    assert set(made("i32", "small").tolist()) == set(range(32))
    floats = made("float", "small").astype(np.uint32).view(np.float32)
    assert set(floats[floats % 0.5 == 0]) >= set(np.arange(-8, 9) / 2)
    assert np.isin(floats, np.arange(-8, 9) / 2).mean() > 0.8
    assert set(np.diff(np.sort(made("i32", "spaced"))).tolist()) == {16}
    assert 9 < made("double", "spaced").view(np.float64).std() < 11
    for width in 64, 65, 130:
        numbers = made(f"i{width}", "random").tolist()
        shares = [np.mean([each >> bit & 1 for each in numbers]) for bit in range(width)]
        assert 0.45 < min(shares) < max(shares) < 0.55
    edges = {0, 1, 2, 0xFFFF, 0xFFFE, 127, 128, 255, 256, 0x7FFF, 0x8000, 0x8001}
    assert edges == {
        n
        for n, k in zip(*np.unique(made("i16", "edges"), return_counts=True), strict=True)
        if k > 100
    }


def test_the_shares_of_each_flavour_add_up():
    assert all(min(shares) >= 0 and sum(shares) == pytest.approx(1) for shares in FLAVOURS.values())


def often(numbers):
    values, counts = np.unique(numbers, return_counts=True)
    return set(values[counts > 40].tolist())


def test_the_edges_are_those_of_each_narrower_type_too():
    powers = {2**n + step for n in (7, 8, 15, 16, 23, 24, 31, 32, 63) for step in (-1, 0)}
    assert often(made("i64", "edges")) >= powers | {0, 1, 2, 2**64 - 1, 2**64 - 2, 2**63 + 1}
    assert often(made("i3", "edges")) >= {0, 1, 2, 3, 4, 5, 6, 7}
    limits = np.finfo(np.float32)
    sizes = [0, 0.5, 1, 2, 2.5, limits.tiny, limits.smallest_subnormal, limits.max, np.inf, np.nan]
    sizes += [1.5 * 2**n for n in (7, 15, 31, 63)]
    wanted = np.float32(sizes).view(np.uint32).tolist()
    found = often(made("float", "edges"))
    assert {each & 0x7FFFFFFF for each in found} >= set(wanted)
    assert found >= {each | 1 << 31 for each in wanted[:9]}


def test_spaced_numbers_differ_by_lane_and_narrow_ones_stay_small():
    numbers = made("i32", "spaced")
    assert not (numbers % 16).any()
    assert numbers.min() < 64
    assert (np.diff(numbers.astype(int)) < 0).any()
    assert made("i8", "spaced").max() == 31
    assert made("i9", "spaced").max() > 31


def arguments(head, body="ret void", mcpu="gfx900", seed=0, before=""):
    """Each one's elements by lanes."""
    trial = Original(function(head, body, mcpu, before)).trial(seed, "mixed")
    return [each.bits[:, 0] for each in trial.arguments]


def test_each_pointer_and_each_lane_has_a_place_of_its_own():
    a, b, pair = arguments(f"void @f({GLOBAL} %a, ptr inreg %b, <2 x ptr> %pair)")
    assert set(np.diff(a[0]).tolist()) == {65536}
    assert b.shape == (1, 1)
    assert [each[0] for each in (*a, *b, *pair)] == list(map(buffer_address, range(4)))
    head = f"void @f({LDS} %a, {LDS} %b, {STACK} %c, {STACK} %d, {LDS} %e)"
    firsts = [each[0, :2].tolist() for each in arguments(head)]
    assert firsts == [[0, 128], [0x2000, 0x2080], [0xC000] * 2, [0xE000] * 2, [0, 128]]
    own = {"before": "@v = addrspace(3) global i8 poison"}
    assert (
        arguments(f"void @f({LDS} %a)", f"store i8 0, {LDS} @v; ret void", **own)[0][0, 0] == 0x8000
    )


@pytest.mark.parametrize(
    ("call", "stride"),
    [
        ("%r = call i32 @llvm.amdgcn.raw.buffer.load(<4 x i32> %d, i32 0, i32 0, i32 0)", 0),
        ("call void @llvm.amdgcn.struct.buffer.store(<4 x i32> %other, <4 x i32> %d, "
         "i32 0, i32 0, i32 0, i32 0)", 16),
    ],
)  # fmt: skip
def test_four_dwords_that_are_used_as_a_descriptor_are_one(call, stride):
    head = "void @f(<4 x i32> %d, <4 x i32> %other, ptr addrspace(8) %r8, ptr addrspace(7) %r7)"
    given, other, resource, fat = arguments(head, f"{call}; ret void")
    target = function(head, "ret void").subtarget
    descriptor = Descriptor(list(given.astype(np.uint32)), target)
    assert descriptor.base[:2].tolist() == [buffer_address(0), buffer_address(0) + 65536]
    assert (descriptor.stride[0], descriptor.records[0]) == (stride, 1 << 26)
    assert len(set(other[3].tolist())) > 9
    assert (resource[0, 0] >> 64, fat[0, 0] >> 96) == ((int(given[3, 0]) << 32 | 1 << 26),) * 2
    assert fat[0, 0] % 2**32 == 0


def test_matrices_get_operands_that_the_hardware_defines():
    head = "void @f(<16 x half> %a, <8 x half> %s, <8 x float> %c, i16 %index)"
    dense = "%r = call <8 x float> @llvm.amdgcn.wmma.f32.16x16x16.f16(<16 x half> %a, "
    a, _, c, _ = arguments(head, dense + "<16 x half> %a, <8 x float> %c); ret void", "gfx1100")
    assert [(each[:, :16] == each[:, 16:]).all() for each in (a, c)] == [True, False]
    assert len(set(a[0, :16].tolist())) > 8
    sparse = "%r = call <8 x float> @llvm.amdgcn.swmmac.f32.16x16x32.f16(<8 x half> %s, "
    a, *_, index = arguments(
        head, sparse + "<16 x half> %a, <8 x float> %c, i16 %index); ret void", "gfx1201"
    )
    assert (a[:, :16] != a[:, 16:]).any()
    pairs = {(n >> at & 3, n >> at + 2 & 3) for n in index[0].tolist() for at in range(0, 16, 4)}
    assert pairs == {(low, high) for high in range(4) for low in range(high)}


@pytest.mark.parametrize(
    ("head", "body", "shape"),
    [
        ("void @f()", "", (64, 1, 1)),
        ("void @f()", ID.replace("id.x", "id.z"), (8, 4, 2)),
        ('void @f() "amdgpu-flat-work-group-size"="1,12"', ID.replace("id.x", "id.y"), (12, 1, 1)),
        ('void @f() "amdgpu-flat-work-group-size"="128,256"', "", (128, 1, 1)),
    ],
)
def test_the_shape_of_the_work_group(head, body, shape):
    original = Original(function(f"amdgpu_kernel {head}", body + "ret void"))
    trials = [original.trial(seed, "small") for seed in range(12)]
    assert {each.grid.local_size for each in trials} == {shape}
    assert {each.grid.groups for each in trials} == {(3, 2, 2), *[(5, 1, 1)] * (not body)}
    assert {int(each.active.sum()) for each in trials} == {min(np.prod(shape), 64)}
    assert len({each.group for each in trials}) > 6


def test_a_function_is_called_with_some_lanes_off_in_every_third_trial():
    original = Original(function('void @f() "amdgpu-max-num-workgroups"="1,1,1"', "ret void"))
    trials = [original.trial(seed, "small") for seed in range(60)]
    assert [each.active.all() for each in trials] == [True, False, True] * 20
    assert np.mean([each.active for each in trials[1::3]]) == pytest.approx(0.7, abs=0.04)
    assert {(each.grid.groups, each.group) for each in trials} == {((1, 1, 1), 0)}


def test_noise_is_even_and_depends_on_the_place_and_the_seed():
    words = np.array([noise(np.arange(2048) * 4, seed) for seed in range(3)])
    assert len(np.unique(words)) == words.size
    shares = (words[..., None] >> np.arange(32, dtype=np.uint32) & 1).mean(axis=1)
    assert 0.44 < shares.min() < shares.max() < 0.56


@pytest.mark.parametrize(("name", "owners"), [(MadeUp.name, 1), ("LDS", 1), ("scratch", 64)])
def test_a_fresh_memory_holds_what_the_first_one_made_up(name, owners):
    memory, who = MadeUp(name, 5, owners), owners - 1
    start = buffer_address(0) if name == MadeUp.name else 0
    at = np.uint64([start + 126, start + 4000])  # The first lies across two pages.
    keys = memory.keys(at, who, 4)
    memory.settle(keys[:1], lambda: np.uint8([[1, 2, 3, 4]]))
    memory.settle(keys[:1], lambda: np.uint8([[9, 9, 9, 9]]))
    first = memory.read(at, who, 4)[0].tolist()
    assert first[0] == 0x04030201
    memory.write(at + np.uint64(1), who, 2, np.uint32([0xAABB, 7]), np.uint32([0, 0xFF00]))
    values, undefined, _ = memory.read(at, who, 4)
    assert (values[0], undefined.tolist()) == (0x04AABB01, [0, 0xFF0000])
    assert sorted(memory.written().tolist()) == keys[:, 1:3].ravel().tolist()
    assert (memory.at(keys[0], NOW).tolist(), memory.at(keys[0], FIRST)[1]) == (
        [1, 0xBB, 0xAA, 4],
        2,
    )
    twin = memory.fresh()
    twin.settle(keys[:1], lambda: np.uint8([[9, 9, 9, 9]]))
    assert (twin.read(at, who, 4)[0].tolist(), twin.read(at, who, 4)[1]) == (first, None)
    assert not len(twin.written())
    assert MadeUp(name, 6, owners).read(at, who, 4)[0][1] != first[1]


@pytest.mark.parametrize(("name", "owners"), [("LDS", 1), ("scratch", 64)])
def test_the_function_s_own_variables_start_undefined_in_every_run(name, owners):
    memory, at = MadeUp(name, 0, owners), np.uint64([PLACED - 4, PLACED])
    for _ in range(2):
        memory.settle(memory.keys(at, owners - 1, 4), lambda: np.zeros((2, 4), np.uint8))
        assert memory.read(at, owners - 1, 4)[1].tolist() == [0, 0xFFFFFFFF]
        memory.write(at, owners - 1, 4, np.uint32([1, 2]))
        memory = memory.fresh()


def test_a_variable_holds_its_initial_value_and_an_address_is_named_by_the_nearest_buffer():
    memory = MadeUp(MadeUp.name, 0)
    address = memory.add("@table", bytes(range(200)))
    at = np.uint64([address, address + 126, address + 196])
    memory.settle(memory.keys(at, 0, 4), lambda: np.zeros((3, 4), np.uint8))
    assert memory.read(at, 0, 4)[0].view(np.uint8)[::4].tolist() == [0, 126, 196]
    assert memory.keys(at[:1], 0, 200)[0, -1] == address + 199
    memory.names = {buffer_address(0): "%a", buffer_address(1): "%b"}
    assert memory.describe(buffer_address(1) - 8) == ("%b", -8)
    assert memory.describe(buffer_address(0) + 2**35) == ("%a", 2**35)
    assert memory.describe(address + 3) == ("@table", 3)
