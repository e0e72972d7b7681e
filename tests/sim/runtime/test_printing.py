"""A kernel's printf, against the C library's, and the two ways by which it reaches the host."""

import ctypes
import struct
import sys

import pytest

from amdgpu_lab.sim.runtime.printing import (
    Message,
    Payload,
    buffered_messages,
    empty_buffer,
    formatted,
)


def sent(*arguments):
    def packed(each):
        if isinstance(each, str):
            return each.encode() + bytes(8 - len(each) % 8)
        return struct.pack("<d" if isinstance(each, float) else "<q", each)

    return b"".join(map(packed, arguments))


@pytest.mark.skipif(sys.platform != "linux", reason="the expected text comes from glibc")
@pytest.mark.parametrize(
    ("format", "arguments"),
    [
        ("%d %u %ld %lu", [-1, -1, -(2**40), -1]),
        ("%hhd %hhu %hd %hu %d", [0x180, 0x180, 0x18000, 0x18000, 0x180000000]),
        ("%5d|%-5d|%05d|%+d|% d|%.3d", [1, 2, 3, 4, 5, 6]),
        ("%#x %X %#o %o", [255, 255, 8, 8]),
        ("%*d|%*d|%.*f|%.*f", [4, 1, -4, 2, 1, 2.25, -1, 2.25]),
        ("%f %.0f %e %G %8.3f", [1.5, 2.5, 1e-7, 1e20, -3.14159]),
        ("%a %A %a", [1.0, 10.5, 0.1]),
        ("%s|%s|%.2s|%9s|%d", ["1234567", "12345678", "abc", "", 9]),
        ("%c%3c 100%% %p", [0x141, 122, 0x1234]),
    ],
)
def test_the_text_is_that_of_c(format, arguments):
    kinds = {int: ctypes.c_int64, float: ctypes.c_double, str: str.encode}
    text, given = ctypes.create_string_buffer(200), (kinds[type(x)](x) for x in arguments)
    ctypes.CDLL(None).snprintf(text, 200, format.encode(), *given)
    assert formatted(format, Payload(sent(*arguments))) == text.value.decode()


def test_a_vast_width_is_cut_short():
    assert len(formatted("%99999999999999d", Payload(sent(1)))) == 4096
    assert len(formatted("%*d", Payload(sent(-(10**9), 1)))) == 4096


def test_a_buffer_is_read_up_to_its_last_whole_record():
    def record(flags, *arguments):
        return struct.pack("<I", 4 + len(sent(*arguments)) << 2 | flags) + sent(*arguments)

    records = record(2, 0xABC, 7) + record(1, "no %s", "more")
    buffer = bytearray(empty_buffer())
    assert struct.unpack_from("<II", buffer) == (0, len(buffer) - 8)
    buffer[8 : 8 + len(records)] = records
    wanted = [Message("7 up", False), Message("no more", True)]
    for used, count in (0, 0), (20, 1), (len(records), 2), (len(records) + 20, 2):
        buffer[:4] = struct.pack("<I", used)
        assert list(buffered_messages(bytes(buffer), {0xABC: "%d up"})) == wanted[:count]
