"""Register storage against a plain table, as waves part, run apart and meet again."""

import random

import numpy as np
import pytest

import amdgpu_lab as lab
from amdgpu_lab.sim.engine.machine import Machine
from amdgpu_lab.sim.engine.program import Program
from amdgpu_lab.sim.lanes import MANY, join, split
from amdgpu_lab.sim.memory.spaces import Global
from amdgpu_lab.sim.state.keys import EXEC
from amdgpu_lab.sim.state.registers import PAIR, VECTOR
from amdgpu_lab.sim.state.waves import Waves

WAVES, KEYS = 4, [4, 5, 6, VECTOR, VECTOR + 1]


@pytest.mark.parametrize("seed", range(40))
def test_values_and_undefined_lanes_survive_any_parting(seed):
    chance, numbers = random.Random(seed), np.random.default_rng(seed)
    machine = Machine(Program(lab.parse("s_nop 0", mcpu="gfx1030")[0]), Global(), groups=WAVES)
    machine.set_register(EXEC, np.uint32(0xFFFFFFFF))
    values = np.zeros((len(KEYS), WAVES, 32), np.uint32)
    undefined, origins = np.ones(values.shape, bool), np.zeros((len(KEYS), WAVES), int)

    def word(count, width, most=2**32):
        """In any of the shapes that a word may have."""
        shapes = [(), *[(width,)] * (width > 1), *[(count, 1), (count, width)] * (count > 1)]
        return numbers.integers(0, most, chance.choice(shapes), np.uint32)[()]

    for turn in range(1, 25):
        rows = np.array(sorted(chance.sample(range(WAVES), chance.choice([1, 2, 4, 4]))))
        waves, shape = Waves(machine, rows), (len(rows), 32)
        for _ in range(3):
            index = chance.randrange(len(KEYS))
            key, is_vector = KEYS[index], KEYS[index] >= VECTOR
            waves.use_exec(chance.choice([waves.lanes.all, word(len(rows), 1)]))
            on = np.broadcast_to(waves.active | (not is_vector), shape)
            new, doubts = word(len(rows), 32 if is_vector else 1), np.uint32(0)
            if key == 4 and chance.random() < 0.5:
                high = word(len(rows), 1)
                waves.set_pair(key, join(new, high))
                values[1, rows], undefined[1, rows] = high, False
            elif chance.random() < 0.4:
                doubts = word(len(rows), 32 if is_vector else 1, 2)
                waves.write_worlds(key, [new, new, new ^ doubts], np.int32(turn), masked=is_vector)
            else:
                (waves.write if is_vector else waves.set)(key, new)
            values[index, rows] = np.where(on, new, values[index, rows])
            undefined[index, rows] = np.where(on, doubts != 0, undefined[index, rows])
            is_blamed = (on & (doubts != 0)).any(axis=1)
            origins[index, rows] = np.where(is_blamed, turn, origins[index, rows])
        for index, key in chance.sample(list(enumerate(KEYS)), 3):
            cell = waves.cell(key)
            assert np.array_equal(np.broadcast_to(cell.value, shape), values[index, rows])
            flags = False if cell.undefined is None else waves.lanes.unpack(cell.undefined)
            assert np.array_equal(np.broadcast_to(flags, shape), undefined[index, rows])
            blamed = undefined[index, rows].any(axis=1) & (origins[index, rows] > 0)
            told = np.broadcast_to(cell.origin, (len(rows), 1))[:, 0]
            assert np.array_equal(told[blamed], origins[index, rows][blamed])
        pair = np.broadcast_to(waves[PAIR + 4], shape)
        assert np.array_equal(pair, values[1, rows].astype(np.uint64) << 32 | values[0, rows])
        waves.flush()


@pytest.mark.parametrize("size", [1, 64, 2 * MANY])
@pytest.mark.parametrize("top", [0, 1, 2**32 - 1])
def test_joining_and_splitting_dwords(size, top):
    low = np.arange(size, dtype=np.uint32) + np.uint32(0xFFFF0000)
    for high in np.uint32(top), np.full(size, top, np.uint32):
        wide = join(low, high)
        assert wide.tolist() == [top << 32 | each for each in low.tolist()]
        assert [np.broadcast_to(half, size).tolist() for half in split(wide)] == [
            low.tolist(),
            [top] * size,
        ]
