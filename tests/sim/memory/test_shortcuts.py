"""Large launches take shortcuts through memory. Each must give what NumPy's indexing gives."""

import random

import numpy as np
import pytest
from snippets import ONE_POINTER, declared_kernel

import amdgpu_lab as lab
from amdgpu_lab.sim.state import legs

GROUPS, SIZE = 20, 128
ID, GROUP = np.meshgrid(np.arange(SIZE), np.arange(GROUPS))
# Each gives every lane of a work-group a place of its own.
PLACES = {
    "add i32 %id, 0": ID,
    "add i32 %id, 3": ID + 3,
    "mul i32 %id, 3": ID * 3,
    "sub i32 127, %id": 127 - ID,
    "xor i32 %id, %swap": ID ^ (ID >> 1 & 1) & (ID >> 2 & 1 ^ 1),  # Only the middle is uneven.
    "add i32 %id, %group": ID + GROUP,
}
GUARDS = {
    "uge i32 %id, 0": ID >= 0,
    "ugt i32 %id, 9": ID > 9,
    "ne i32 %id, 9": ID != 9,
    "ne i32 %group, 2": GROUP != 2,
    "ugt i32 %id, %group": ID > GROUP,
}
ROOM = 16 * 400  # The bytes that each work-group has.


def kernel(space, size, shift, places, guard, stride):
    """It copies its input to `space` at one place, and back to its output from another."""
    pointer, type = f"ptr addrspace({space})", f"<{size} x i8>"
    base, rows = "@held" if space == 3 else "%base", f"[{SIZE} x [{size} x i8]]"
    text = f"""@held = addrspace(3) global [{ROOM} x i8] poison, align 16
        define amdgpu_kernel void @k(
            ptr addrspace(1) %in, ptr addrspace(1) %via, ptr addrspace(1) %out) {{
          %id = call i32 @llvm.amdgcn.workitem.id.x()
          %group = call i32 @llvm.amdgcn.workgroup.id.x()
          %bits = and i32 %id, 6
          %is = icmp eq i32 %bits, 2
          %swap = zext i1 %is to i32
          %base = getelementptr [{stride} x i8], ptr addrspace(1) %via, i32 %group
          %start = getelementptr i8, {pointer} {base}, i32 {shift}
          %i = {places[0]}
          %j = {places[1]}
          %to = getelementptr [{size} x i8], {pointer} %start, i32 %i
          %from = getelementptr [{size} x i8], {pointer} %start, i32 %j
          %own.in = getelementptr {rows}, ptr addrspace(1) %in, i32 %group, i32 %id
          %own.out = getelementptr {rows}, ptr addrspace(1) %out, i32 %group, i32 %id
          store {type} zeroinitializer, {pointer} %from, align 1
          call void @llvm.amdgcn.s.barrier()
          %c = icmp {guard}
          br i1 %c, label %put, label %wait
        put:
          %v = load {type}, ptr addrspace(1) %own.in, align 1
          store {type} %v, {pointer} %to, align 1
          br label %wait
        wait:
          call void @llvm.amdgcn.s.barrier()
          br i1 %c, label %get, label %end
        get:
          %w = load {type}, {pointer} %from, align 1
          store {type} %w, ptr addrspace(1) %own.out, align 1
          br label %end
        end:
          ret void
        }}"""
    return lab.parse(text, mcpu="gfx900")


@pytest.mark.parametrize("seed", range(60))
def test_a_copy_through_memory(seed):
    chance = random.Random(seed)
    space, size = (1, 3)[seed % 2], [1, 2, 3, 4, 6, 8, 16][seed % 7]
    places, guard = chance.choices(list(PLACES), k=2), chance.choice([*GUARDS, *[*GUARDS][:1] * 3])
    shift = chance.choice([0, 0, 0, 1, 2, 4])
    given = np.random.default_rng(seed).integers(1, 256, (GROUPS, SIZE, size), np.uint8)
    via, out = np.zeros(GROUPS * ROOM, np.uint8), np.zeros_like(given)
    sizes = {"global_size": GROUPS * SIZE, "local_size": SIZE}
    run = lab.launch(kernel(space, size, shift, places, guard, ROOM), [given, via, out], **sizes)

    held, on = np.zeros((GROUPS, 400, size), np.uint8), GUARDS[guard]
    held[GROUP[on], PLACES[places[0]][on]] = given[on]
    assert run.findings == []
    assert np.array_equal(out, held[GROUP, PLACES[places[1]]] * on[..., None])
    if space == 1:
        through = via.reshape(GROUPS, ROOM)[:, shift:][:, : 399 * size]
        assert np.array_equal(through, held[:, :399].reshape(GROUPS, -1))


@pytest.mark.parametrize("space", [1, 3])
@pytest.mark.parametrize("size", [1, 4, 8])
def test_the_last_byte_is_in_bounds_and_the_next_is_not(space, size):
    for excess in 0, 1, size:
        shift = excess + (ROOM - SIZE * size) * (space == 3)
        code = kernel(space, size, shift, ["add i32 %id, 0"] * 2, "uge i32 %id, 0", SIZE * size)
        arrays = [np.ones(GROUPS * SIZE * size, np.uint8) for _ in range(3)]
        run = lab.launch(code, arrays, global_size=GROUPS * SIZE, local_size=SIZE, races=False)
        faulty = {each.lanes for each in run.findings if each.kind == "out-of-bounds"}
        assert faulty == ({(63,)} if excess else set())


@pytest.mark.parametrize("space", [1, 3])
@pytest.mark.parametrize("size", [1, 2, 4, 16])
@pytest.mark.parametrize("guard", ["uge i32 %id, 0", "ugt i32 %id, 9"])
def test_the_usual_accesses_need_no_general_path(space, size, guard, monkeypatch):
    monkeypatch.delattr(legs.Scattered, "read")
    monkeypatch.delattr(legs.Scattered, "write")
    code = kernel(space, size, 0, ["add i32 %id, 3", "add i32 %id, 3"], guard, ROOM)
    given, via, out = np.ones((3, GROUPS * ROOM), np.uint8) * np.uint8([[7], [0], [0]])
    arrays = [each.copy() for each in (given, via, out)]
    lab.launch(code, arrays, global_size=GROUPS * SIZE, local_size=SIZE)
    assert np.count_nonzero(arrays[2] == 7) == GUARDS[guard].sum() * size


@pytest.mark.parametrize("load", ["ds_read_b32", "ds_read_u16", "ds_read_u8"])
def test_lds_when_only_some_work_groups_are_running(load):
    code = f"""s_load_dwordx2 s[4:5], s[0:1], 0
        v_lshlrev_b32 v1, 2, v0
        v_add_u32 v2, s2, v0
        ds_write_b32 v1, v2
        s_waitcnt 0
        s_bitcmp1_b32 s2, 0
        s_cbranch_scc0 done
        v_xor_b32 v3, 4, v1
        {load} v2, v3
        v_lshl_add_u32 v1, s2, 8, v1
        s_waitcnt 0
        global_store_dword v1, v2, s[4:5]
        done:"""
    out = np.zeros((6, 64), np.uint32)
    lab.launch(
        declared_kernel(code, group_segment_fixed_size=256, **ONE_POINTER), [out], grid=6, block=64
    )
    lanes, groups = np.meshgrid(np.arange(64), np.arange(6))
    assert np.array_equal(out, ((lanes ^ 1) + groups) * (groups % 2))
