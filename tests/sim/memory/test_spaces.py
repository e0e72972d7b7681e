"""The memories against a plain table of bytes, and descriptors against known dwords."""

import random

import numpy as np
import pytest

from amdgpu_lab.sim.memory.descriptors import encode_descriptor
from amdgpu_lab.sim.memory.formats import Format
from amdgpu_lab.sim.memory.spaces import Global, Private, Shared
from amdgpu_lab.target import subtarget

LIMIT, OWNERS = 22, np.arange(3)


@pytest.mark.parametrize("seed", range(20))
def test_bytes_and_their_undefined_bits_come_back(seed):
    chance, numbers = random.Random(seed), np.random.default_rng(seed)
    space = Shared(3, LIMIT, -1) if seed % 2 else Private("scratch", 3, LIMIT, -1)
    held = np.zeros((2, 3, LIMIT), np.uint8)  # The values, and their undefined bits.
    held[1] = 255
    for _ in range(40):
        size = chance.choice([1, 2, 4])
        addresses = numbers.integers(0, LIMIT, 3) // (step := chance.choice([1, size])) * step
        offsets, fits = space.locate(addresses.astype(np.uint32), size, writes=True)
        assert fits.tolist() == (addresses + size <= LIMIT).tolist()
        offsets, owners = offsets[fits], OWNERS[fits]
        places = slice(None), owners[:, None], offsets[:, None] + np.arange(size)
        words = numbers.integers(0, 256**size, (2, len(owners)), np.uint32)
        if chance.random() < 0.5:
            words[1] *= (is_doubtful := chance.random() < 0.3)
            space.write(offsets, owners, size, words[0], words[1] if is_doubtful else None)
            held[places] = words.view(np.uint8).reshape(2, -1, 4)[..., :size]
        else:
            values, undefined, _ = space.read(offsets, owners, size)
            wanted = held[places] @ 256 ** np.arange(size)
            assert values.tolist() == wanted[0].tolist()
            assert (undefined is None) == (not wanted[1].any())
            assert undefined is None or undefined.tolist() == wanted[1].tolist()


def test_each_array_is_a_place_apart():
    memory = Global()
    first, second = memory.add("a", b"12345"), memory.add("b", b"678", is_writable=False)
    memory.seal()
    addresses = np.uint64([first - 1, first, first + 3, first + 4, second + 1, second + 2**32, 0])
    offsets, fits = memory.locate(addresses, 2, writes=False)
    assert fits.tolist() == [False, True, True, False, True, False, False]
    assert memory.read(offsets[fits], 0, 2)[0].astype("u2").tobytes() == b"124578"
    assert memory.locate(addresses, 2, writes=True)[1].sum() == 2
    assert [memory.explain(int(at), 2, writes=True) for at in addresses[[0, 4, 5, 6]]] == [
        "2 bytes at offset -1 of a, which has 5 bytes",
        "2 bytes at offset 1 of b, which is read-only",
        f"2 bytes at {second + 2**32:#x}, which is in no array",
        "2 bytes at 0x0, which is in no array",
    ]
    assert memory.copy_of_arrays() == {"a": b"12345"}


@pytest.mark.parametrize(
    ("mcpu", "raw", "records"),
    [
        # The last dword, put together from the ISA manuals: XYZW, 32-bit float, a raw range check.
        ("gfx803", 0x0002_7FAC, 80),  # gfx8 counts bytes, even with a stride.
        ("gfx900", 0x0002_7FAC, 10),
        ("gfx1030", 0x3101_6FAC, 10),
        ("gfx1100", 0x3001_6FAC, 10),
    ],
)
def test_a_descriptor_of_floats(mcpu, raw, records):
    plain, indexed = (
        encode_descriptor(subtarget(mcpu), 0x1234_5678_9ABC, 10, stride, Format((32,), "float"))
        for stride in (0, 8)
    )
    assert plain == [0x5678_9ABC, 0x1234, 10, raw]
    assert indexed == [0x5678_9ABC, 0x8_1234, records, raw & ~(2 << 28)]
