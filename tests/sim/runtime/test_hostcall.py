"""The host's end of a hostcall, driven as ROCm's device library drives it."""

import struct
from types import SimpleNamespace

import numpy as np
import pytest

import amdgpu_lab as lab
from amdgpu_lab.sim.memory.spaces import Global
from amdgpu_lab.sim.runtime.hostcall import Host
from amdgpu_lab.sim.runtime.printing import Message, buffered_messages

BEGINS, ENDS, PRINTF = 1, 2, 2


class Device:
    def __init__(self, waves):
        self.memory = Global()
        self.host = Host(self.memory, waves)
        self.memory.seal()
        self.buffer = self.words(self.host.address)
        self.headers = self.words(self.buffer[0]).reshape(-1, 3)
        self.payloads = self.words(self.buffer[1]).reshape(-1, 64, 8)

    def words(self, address):
        return self.memory.contents(int(address)).view(np.uint64)

    def take_packet(self):
        packet = int(self.buffer[3] & self.buffer[5])
        self.buffer[3] = self.headers[packet, 0]
        return packet

    def post(self, packet, by_lane, service=PRINTF):
        """`by_lane` has each lane's descriptor, less its length, and its bytes."""
        for lane, (descriptor, data) in by_lane.items():
            slots = np.frombuffer(data, np.uint64)
            self.payloads[packet, lane, : 1 + len(slots)] = [descriptor | len(slots) << 5, *slots]
        lanes = sum(1 << lane for lane in by_lane)
        self.headers[packet] = np.array([self.buffer[4], lanes, 1 << 32 | service], np.uint64)
        self.buffer[4] = packet | 5 << 32  # The high bits are a tag.

    def ring(self, kind="atomic"):
        instruction = SimpleNamespace(location=None)
        self.host.on_access(None, SimpleNamespace(kind=kind, instruction=instruction))


def text(format, *numbers, stream=0):
    padded = format.encode() + bytes(8 - len(format) % 8)
    return struct.pack("<Q", stream) + padded + struct.pack(f"<{len(numbers)}q", *numbers)


@pytest.mark.parametrize("waves", [1, 3, 4])
def test_there_is_a_packet_for_each_wave(waves):
    device = Device(waves)
    assert [device.take_packet() for _ in range(waves + 1)] == [*range(1, waves + 1), 0]
    assert len(device.payloads) == waves + 1


def test_packets_are_served_in_the_order_they_came_and_lane_by_lane():
    device = Device(2)
    device.post(1, {0: (BEGINS | ENDS, text("a%d", 1)), 63: (BEGINS | ENDS, text("bb%d", 22))})
    device.post(2, {5: (BEGINS | ENDS, text("c", stream=1))})
    device.ring("store")
    assert not device.host.messages
    device.ring()
    assert device.host.messages == [
        Message("a1", False),
        Message("bb22", False),
        Message("c", True),
    ]
    assert device.payloads[1, [0, 63], 0].tolist() == [2, 4]  # What printf returns.
    assert device.headers[1:, 2].tolist() == [PRINTF] * 2  # Neither waits any more.
    assert device.buffer[4] == 0


def test_a_long_message_comes_in_parts_under_the_number_that_the_host_gives_it():
    device, whole = Device(1), [text("%d %d %d %d %d %d", *range(n, n + 6)) for n in (1, 11)]
    device.post(1, {lane: (BEGINS, data[:56]) for lane, data in enumerate(whole)})
    device.ring()
    numbers = [int(each) >> 8 for each in device.payloads[1, :2, 0]]
    assert not device.host.messages
    assert not (device.payloads[1, :2, 0] & BEGINS).any()
    device.post(1, {lane: (numbers[1 - lane] << 8 | ENDS, whole[1 - lane][56:]) for lane in (0, 1)})
    device.ring()
    assert [each.text for each in device.host.messages] == ["11 12 13 14 15 16", "1 2 3 4 5 6"]


@pytest.mark.parametrize(("descriptor", "service", "words"), [
    (ENDS, PRINTF, "has not begun"), (BEGINS, 3, "service 3"), (BEGINS, 1, "service 1"),
])  # fmt: skip
def test_what_the_host_cannot_serve(descriptor, service, words):
    device = Device(1)
    device.post(1, {0: (descriptor, text("x"))}, service)
    with pytest.raises(lab.LabError, match=words):
        device.ring()


def test_each_record_of_a_buffer_ends_where_its_size_says():
    def record(data, flags=0):
        return struct.pack("<I", (4 + len(data)) << 2 | flags) + data

    records = record(struct.pack("<Qq", 0xAB, 5), 2) + record(b"") + record(b"%s|\0\0\0\0\0", 1)
    buffer = struct.pack("<II", len(records), 0) + records + record(b"beyond\0\0")
    assert list(buffered_messages(buffer, {0xAB: "n=%d"})) == [
        Message("n=5", False),
        Message("", False),
        Message("|", True),
    ]
