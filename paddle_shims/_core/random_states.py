"""Random states as vectors of bytes, which can go into a checkpoint."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from .. import _private as private
from .twister import WORDS, Position

State = Any  # private.EngineState

# torch's layout. It reads neither the upper halves of the words nor two of the doubles. Those hold the state of
# Paddle's own engine, which has just that size, and are zero if that has not drawn since it got the same seed.
_HOST = np.dtype(
    [
        ("seed", "<u8"),
        ("left", "<i4"),
        ("is_seeded", "<i4"),
        ("next", "<u8"),
        ("words", "<u4", (WORDS, 2)),
        ("engine_place", "<u8"),
        ("normal", "<f8"),
        ("engine_seed", "<u8"),
        ("has_normal", "<i4"),
        ("unused", "V12"),
    ]
)
_ENGINES_HEADER = b"paddle random state 1\n"
_BYTES_PER_ENGINE = 7168  # the longest text of a Mersenne twister; states have one size, as torch's do
_CARD_SIZES = (16, 816)  # of torch's states of an accelerator


def as_bytes(state: Tensor) -> bytes:
    if not isinstance(state, Tensor) or state.dtype != paddle.uint8 or state.ndim != 1:
        raise TypeError("a random state must be a vector of uint8, as get_rng_state returns it")
    return bytes(state.numpy().tobytes())


def _as_tensor(data: bytes) -> Tensor:
    return paddle.to_tensor(np.frombuffer(data, np.uint8).copy(), place=paddle.CPUPlace())


def of_host(position: Position, engine: State) -> Tensor:
    record: Any = np.zeros((), _HOST)
    record["seed"], record["is_seeded"], record["words"][:, 0] = position.seed, 1, position.words
    is_fresh = position.used == WORDS and position.words[0] == position.seed % 2**32
    record["left"], record["next"] = WORDS + 1 - position.used, 0 if is_fresh else position.used
    record["has_normal"], record["normal"] = position.spare_normal is not None, position.spare_normal or 0
    fields = private.engine_fields(engine)
    if fields[1:] != private.engine_fields(private.seeded_state(position.seed))[1:]:
        numbers = np.array(fields[3].split(), "<u8")
        record["words"][:, 1], record["engine_seed"] = numbers[: WORDS // 2].view("<u4"), fields[1]
        record["engine_place"] = int(numbers[WORDS // 2 :].sum())
    return _as_tensor(record.tobytes())


def is_of_host(data: bytes) -> bool:
    return len(data) == _HOST.itemsize


def read_host(data: bytes) -> tuple[Position, State]:
    if not is_of_host(data):
        raise RuntimeError(f"a random state of the host has {_HOST.itemsize} bytes, not {len(data)}")
    record = np.frombuffer(data, _HOST)[0]
    if (
        not record["is_seeded"]
        or not 0 < record["left"] <= WORDS
        or max(record["next"], record["engine_place"]) > WORDS
    ):
        raise RuntimeError("the random state is damaged")
    seed, spare = int(record["seed"]), float(record["normal"]) if record["has_normal"] else None
    position = Position(seed, record["words"][:, 0].copy(), WORDS + 1 - int(record["left"]), spare)
    if not record["words"][:, 1].any():
        return position, private.seeded_state(seed)
    device, _, offset, text = private.engine_fields(private.seeded_state(seed))
    numbers = [*record["words"][:, 1].copy().view("<u8").tolist(), int(record["engine_place"])]
    text = " ".join(map(str, numbers[: len(text.split())]))  # not every C++ library writes the place
    return position, private.engine_state(device, int(record["engine_seed"]), offset, text)


def of_engines(states: Sequence[State]) -> Tensor:
    text = json.dumps(list(map(private.engine_fields, states)))
    return _as_tensor((_ENGINES_HEADER + text.encode()).ljust(_BYTES_PER_ENGINE * len(states)))


def is_of_engines(data: bytes) -> bool:
    return data.startswith(_ENGINES_HEADER)


def read_engines(data: bytes) -> list[State]:
    try:
        states = [private.engine_state(*fields) for fields in json.loads(data[len(_ENGINES_HEADER) :])]
    except (ValueError, TypeError, AttributeError):
        states = []
    if not states:
        raise RuntimeError("the random state is damaged")
    return states


def read_card(data: bytes, index: int) -> State:
    """Paddle cannot continue a state that torch wrote for an accelerator, so that serves as a seed."""
    if is_of_engines(data):
        states = read_engines(data)
        return states[min(index + 1, len(states) - 1)]  # a longer list has the host's first
    if len(data) not in _CARD_SIZES:
        raise RuntimeError(f"{len(data)} bytes are no random state of an accelerator")
    return private.seeded_state(int.from_bytes(hashlib.sha256(data).digest()[:8], "little"))
