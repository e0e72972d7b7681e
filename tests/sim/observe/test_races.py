"""Races between waves: those that are found, and the sharing that is none."""

import itertools
import random
import re
from collections import defaultdict

import numpy as np
import pytest
from snippets import ONE_POINTER, declared_kernel

import amdgpu_lab as lab
from amdgpu_lab.course.examples import example_source

REVERSE = example_source("reverse").with_name("gfx900.asm.s").read_text()
KERNEL = """@held = addrspace(3) global [128 x i32] poison
define amdgpu_kernel void @k(ptr addrspace(1) %data) {{
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %group = call i32 @llvm.amdgcn.workgroup.id.x()
  %own = getelementptr i32, ptr addrspace(1) %data, i32 %id
  %flag = getelementptr i32, ptr addrspace(1) %data, i32 128
  {}
  ret void
}}"""
HANDED_OVER = """%is_giver = icmp eq i32 %group, 1
  br i1 %is_giver, label %give, label %spin
give:
  store i32 7, ptr addrspace(1) %data
  {release}
  %was = atomicrmw xchg ptr addrspace(1) %flag, i32 1 syncscope("agent") monotonic
  ret void
spin:
  %seen = load atomic i32, ptr addrspace(1) %flag syncscope("agent") monotonic, align 4
  %waits = icmp eq i32 %seen, 0
  br i1 %waits, label %spin, label %take
take:
  {acquire}
  %given = load i32, ptr addrspace(1) %data
  %copy = getelementptr i32, ptr addrspace(1) %data, i32 1
  store i32 %given, ptr addrspace(1) %copy"""
FENCES = {kind: f'fence syncscope("agent") {kind}' for kind in ("release", "acquire")}


def races(kernel, size=128, group=128, **options):
    data = np.arange(129, dtype=np.int32) % 128
    run = lab.launch(kernel, [data], global_size=size, local_size=group, **options)
    return [each for each in run.findings if each.kind == "race"], data


def test_a_missing_barrier_names_both_accesses():
    assert races(lab.parse(REVERSE))[0] == []
    (race,), _ = races(lab.parse(REVERSE.replace("s_barrier", "")))
    assert {race.instruction.name[:7], race.origin.name[:7]} == {"DS_READ", "DS_WRIT"}
    assert {race.wave, race.other_wave} == {0, 1}
    assert "two steppers" in repr(lab.step(race))
    assert races(lab.parse(REVERSE.replace("s_barrier", "")), races=False)[0] == []


def test_a_barrier_orders_only_what_was_waited_for():
    (race,), _ = races(lab.parse(REVERSE.replace("s_waitcnt lgkmcnt(0)\n\ts_barrier", "s_barrier")))
    assert "lgkmcnt" in race.cause


@pytest.mark.parametrize("stage", ["ir", pytest.param("asm", marks=pytest.mark.needs("clang-22"))])
@pytest.mark.parametrize(
    ("body", "is_race"),
    [
        ("store i32 %group, ptr addrspace(1) %own", True),
        ("store i32 5, ptr addrspace(1) %own", False),
        ("%old = atomicrmw add ptr addrspace(1) %own, i32 1 monotonic", False),
        (HANDED_OVER.format(**FENCES), False),
        (HANDED_OVER.format(**FENCES | {"release": ""}), True),
        (HANDED_OVER.format(**FENCES | {"acquire": ""}), True),
    ],
)
def test_sharing_between_work_groups(body, is_race, stage):
    text = KERNEL.format(body)
    kernel = (lab.parse if stage == "ir" else lab.compile)(text, mcpu="gfx942")
    found, data = races(kernel, group=64)
    assert bool(found) == (
        is_race and (stage == "asm" or "spin" not in body)
    )  # Fences: see the manual.
    assert data[1] == 7 or "spin" not in body


PLACES = {
    "add i32 %id, 0": lambda id: id,
    "xor i32 %id, 1": lambda id: id ^ 1,
    "xor i32 %id, 64": lambda id: id ^ 64,
    "add i32 %id, 1": lambda id: id + 1,
    "lshr i32 %id, 1": lambda id: id >> 1,
    "shl i32 %id, 1": lambda id: id << 1,
    "and i32 %id, 64": lambda id: id & 64,
    "sub i32 127, %id": lambda id: 127 - id,
}
GUARDS = {
    "uge i32 %id, 0": range(128),
    "ult i32 %id, 63": range(63),
    "ugt i32 %id, 70": range(71, 128),
}


VERBS = {"reads": "load", "writes": "store", "atomically updates": "atomic"}
RACE = re.compile(r"wave (\d) (.*) byte (\d+) of (.*), which lane (\d+) of wave (\d) (.*) on line")


def random_sharing(seed):
    """A kernel for three groups of two waves, and the races that a plain search finds in it."""
    chance, lines, made, phase = random.Random(seed), [], [], 0
    space, usual = chance.choice([1, 3]), (chance.choice([1, 4, 8]), chance.choice(list(PLACES)))
    stride = chance.choice([0, 1024, 4096, 4096, 4096]) * (space == 1)
    pointer, base = f"ptr addrspace({space})", "%data" if space == 1 else "@held"
    for n in range(chance.randint(1, 4)):
        other = chance.choice([1, 2, 4, 8]), chance.choice(list(PLACES))
        size, place = usual if chance.random() < 0.5 else other
        kind = chance.choice(["load", "load", "store", "store"] + ["atomic"] * (size == 4))
        guard, type = chance.choice([*GUARDS, "uge i32 %id, 0"]), f"i{8 * size}"
        # No two stores write the same byte value, since such a pair is let off.
        access = {
            "load": f"%r{n} = load {type}, {pointer} %p{n}",
            "store": f"store {type} %v{n}, {pointer} %p{n}",
            "atomic": f"%r{n} = atomicrmw add {pointer} %p{n}, i32 0 monotonic",
        }[kind]
        lines.append(f"""%i{n} = {place}
            %g{n} = mul i32 %group, {stride}
            %b{n} = getelementptr i8, {pointer} {base}, i32 %g{n}
            %p{n} = getelementptr {type}, {pointer} %b{n}, i32 %i{n}
            %t{n} = add i64 %wave, {8 * n + 1}
            %u{n} = mul i64 %t{n}, u0x0101010101010101
            %v{n} = {"bitcast" if size == 8 else "trunc"} i64 %u{n} to {type}
            %c{n} = icmp {guard}
            br i1 %c{n}, label %do{n}, label %next{n}
            do{n}: {access}
            br label %next{n}
            next{n}:""")
        for group, id in itertools.product(range(3), GUARDS[guard]):
            start = size * PLACES[place](id) + group * (stride if space == 1 else 4096)
            made += [
                (start + byte, (group, id // 64, phase, kind, id % 64)) for byte in range(size)
            ]
        if chance.random() < 0.3:
            lines.append("call void @llvm.amdgcn.s.barrier()")
            phase += 1
    by_byte = defaultdict(set)
    for byte, who in made:
        by_byte[byte].add(who)
    pairs = {
        (byte % 4096 if space == 3 else byte, 2 * a[0] + a[1], a[3], 2 * b[0] + b[1], b[3])
        for byte, users in by_byte.items()
        for a, b in itertools.permutations({each[:4]: each for each in users}.values(), 2)
        if a[:2] != b[:2] and (a[0] != b[0] or a[2] == b[2]) and (a[3] != b[3] or a[3] == "store")
    }
    wave = """%high = lshr i32 %id, 6
        %twice = shl i32 %group, 1
        %number = or i32 %twice, %high
        %wave = zext i32 %number to i64"""
    return (
        KERNEL.replace("128 x i32", "256 x i64").format("\n".join([wave, *lines])),
        pairs,
        by_byte,
    )


@pytest.mark.parametrize("first", range(0, 300, 50))
def test_a_race_is_found_just_where_a_plain_search_finds_one(first):
    for seed in range(first, first + 50):
        text, pairs, by_byte = random_sharing(seed)
        kernel, data = lab.parse(text, mcpu="gfx900"), np.zeros(3 * 4096, np.uint8)
        run = lab.launch(kernel, [data], global_size=384, local_size=128)
        assert any(each.kind == "race" for each in run.findings) == bool(pairs), seed
        for race in (each for each in run.findings if each.kind == "race"):
            wave, verb, byte, place, lane, other, other_verb = RACE.match(race.cause).groups()
            assert (int(byte), int(wave), VERBS[verb], int(other), VERBS[other_verb]) in pairs
            assert (race.wave, race.other_wave, race.other_lane) == (
                int(wave),
                int(other),
                int(lane),
            )
            users = by_byte[int(byte) + 4096 * (race.wave // 2) * (place == "LDS")]
            assert (race.other_wave % 2, race.other_lane) in {(who[1], who[4]) for who in users}
            assert ("different work-groups" in race.cause) == (
                race.wave // 2 != race.other_wave // 2
            )


@pytest.mark.parametrize(
    ("mcpu", "store", "is_race"),
    [
        ("gfx942", "global_store_dword v0, v1, s[4:5]", True),
        ("gfx942", "global_store_dword v0, v1, s[4:5] sc1", False),
        ("gfx942", "global_store_dword v0, v1, s[4:5] sc0", False),
        ("gfx942", "global_store_dword v0, v1, s[4:5] sc0 nt", True),
        ("gfx900", "global_store_dword v0, v1, s[4:5] glc", True),
        ("gfx900", "global_atomic_swap v0, v1, s[4:5]", False),
        ("gfx1201", "global_store_b32 v0, v1, s[4:5]", True),
        ("gfx1201", "global_store_b32 v0, v1, s[4:5] scope:SCOPE_SE", False),
        ("gfx1201", "global_store_b32 v0, v1, s[4:5] scope:SCOPE_DEV", False),
    ],
)
def test_a_store_that_passes_the_caches_by_is_taken_for_a_signal(mcpu, store, is_race):
    code = f"""s_load_dwordx2 s[4:5], s[0:1], 0
        v_mov_b32 v1, v0
        v_mov_b32 v0, 0
        s_waitcnt 0
        {store}"""
    fields = ONE_POINTER | ({"accum_offset": 8} if mcpu == "gfx942" else {})
    assert bool(races(declared_kernel(code, mcpu, **fields))[0]) == is_race
