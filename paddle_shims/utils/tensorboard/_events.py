"""Event files: checksummed records, each a protocol buffer. The numbers passed to these functions name its fields."""

from __future__ import annotations

import itertools
import os
import socket
import struct
import time
from collections.abc import Iterable

import numpy as np

_file_numbers = itertools.count()


def _varint(number: int) -> bytes:
    number %= 2**64
    groups = [number >> shift & 0x7F for shift in range(0, max(number.bit_length(), 1), 7)]
    return bytes([*(group | 0x80 for group in groups[:-1]), groups[-1]])


def integer(field: int, value: int) -> bytes:
    return _varint(field << 3) + _varint(int(value))


def double(field: int, value: float) -> bytes:
    return _varint(field << 3 | 1) + struct.pack("<d", value)


def single(field: int, value: float) -> bytes:
    with np.errstate(over="ignore"):
        return _varint(field << 3 | 5) + np.array(value, "<f4").tobytes()


def nested(field: int, *parts: bytes | str) -> bytes:
    """A string, bytes, packed numbers, or a message of these fields."""
    data = b"".join(part.encode("utf-8", "backslashreplace") if isinstance(part, str) else part for part in parts)
    return _varint(field << 3 | 2) + _varint(len(data)) + data


def integers(field: int, values: Iterable[int]) -> bytes:
    return nested(field, *(_varint(int(value)) for value in values))


def _remainder(byte: int) -> int:
    for _ in range(8):
        byte = byte >> 1 ^ 0x82F63B78 * (byte & 1)
    return byte


_REMAINDERS = [_remainder(byte) for byte in range(256)]


def _with_checksum(data: bytes) -> bytes:
    """CRC-32C, which zlib does not have, rotated and offset as the format demands."""
    crc = 0xFFFFFFFF
    for byte in data:
        crc = _REMAINDERS[(crc ^ byte) & 0xFF] ^ crc >> 8
    crc ^= 0xFFFFFFFF
    return data + struct.pack("<I", ((crc >> 15 | crc << 17) + 0xA282EAD8) & 0xFFFFFFFF)


class EventFile:
    """Each event is appended at once, so none is lost in a crash, and nothing needs closing."""

    def __init__(self, folder: str, suffix: str = "", purge_step: int | None = None) -> None:
        os.makedirs(folder, exist_ok=True)
        origin = f"{int(time.time()):010d}.{socket.gethostname()}.{os.getpid()}.{next(_file_numbers)}"
        self.path = os.path.abspath(os.path.join(folder, f"events.out.tfevents.{origin}{suffix}"))
        self.add(nested(3, "brain.Event:2"))
        if purge_step is not None:
            self.add(nested(7, integer(1, 1)), purge_step)  # "a session starts here"

    def add(self, content: bytes, step: int | None = None, walltime: float | None = None) -> None:
        event = double(1, time.time() if walltime is None else walltime) + integer(2, 0 if step is None else step)
        event += content
        with open(self.path, "ab", buffering=0) as file:
            file.write(_with_checksum(struct.pack("<Q", len(event))) + _with_checksum(event))
