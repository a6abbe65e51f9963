"""`torch.nn.utils.rnn`: batches of sequences of different lengths. numpy works out only the positions."""

from __future__ import annotations

from collections import namedtuple
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from ..._core.dtypes import DType, cast, widened
from ..._core.lazy import lazy_namespace


class PackedSequence(namedtuple("PackedSequence", ["data", "batch_sizes", "sorted_indices", "unsorted_indices"])):
    """The steps of all sequences, time by time and without padding; within a time, the longest sequence first."""

    def __new__(
        cls,
        data: Tensor,
        batch_sizes: Tensor | None = None,
        sorted_indices: Tensor | None = None,
        unsorted_indices: Tensor | None = None,
    ) -> PackedSequence:
        if batch_sizes is None:
            data, batch_sizes = data[0], data[1]
        unsorted_indices = invert_permutation(sorted_indices) if unsorted_indices is None else unsorted_indices
        return super().__new__(cls, data, batch_sizes, sorted_indices, unsorted_indices)

    def _holding(self, data: Tensor) -> PackedSequence:
        orders = (None if order is None else order.to(data.place) for order in self[2:])
        return self if data is self.data else type(self)(data, self.batch_sizes, *orders)

    def _as(self, dtype: DType) -> PackedSequence:
        return self._holding(cast(self.data, dtype))

    def to(self, *args: Any, **kwargs: Any) -> PackedSequence:
        return self._holding(self.data.to(*args, **kwargs))

    def cpu(self) -> PackedSequence:
        return self._holding(self.data.cpu())

    def cuda(self, *args: Any, **kwargs: Any) -> PackedSequence:
        return self._holding(self.data.cuda(*args, **kwargs))

    def pin_memory(self) -> PackedSequence:
        return self._holding(self.data.pin_memory())

    def double(self) -> PackedSequence:
        return self._as(paddle.float64)

    def float(self) -> PackedSequence:
        return self._as(paddle.float32)

    def half(self) -> PackedSequence:
        return self._as(paddle.float16)

    def long(self) -> PackedSequence:
        return self._as(paddle.int64)

    def int(self) -> PackedSequence:
        return self._as(paddle.int32)

    @property
    def is_cuda(self) -> bool:
        return bool(self.data.is_cuda)


def invert_permutation(permutation: Tensor | None) -> Tensor | None:
    return None if permutation is None else paddle.argsort(permutation)


def _numbers(values: Any) -> np.ndarray:
    listed = values.tolist() if hasattr(values, "tolist") else [int(value) for value in values]
    return np.array(listed).astype("int64")


def _on_cpu(numbers: np.ndarray) -> Tensor:
    return paddle.to_tensor(numbers, paddle.int64, place=paddle.CPUPlace())


def _rows(table: Tensor, positions: np.ndarray) -> Tensor:
    return cast(paddle.gather(widened(table), paddle.to_tensor(positions.reshape(-1), place=table.place)), table.dtype)


def _occupancy(batch_sizes: Tensor) -> np.ndarray:
    """Which places of [time, batch] hold a step."""
    sizes = _numbers(batch_sizes)
    return np.arange(sizes[0]) < sizes[:, None]


def packed_rows(padded: Tensor, batch_sizes: Tensor, order: np.ndarray | None = None) -> Tensor:
    """The steps of [time, batch, ...] without the padding. `order` lists the sequences, longest first."""
    times, places = np.nonzero(_occupancy(batch_sizes))
    table = padded.reshape([padded.shape[0] * padded.shape[1], *padded.shape[2:]])
    return _rows(table, times * padded.shape[1] + (places if order is None else order[places]))


def padded_rows(
    data: Tensor, batch_sizes: Tensor, order: Tensor | None = None, value: float = 0.0, total_length: int | None = None
) -> tuple[Tensor, Tensor]:
    """The inverse of `packed_rows`, with the length of each sequence."""
    is_step = _occupancy(batch_sizes)
    if is_step.sum() != data.shape[0]:
        raise RuntimeError(f"the batch sizes add up to {is_step.sum()}, but there are {data.shape[0]} packed steps")
    positions = np.full((total_length or len(is_step), is_step.shape[1]), data.shape[0])
    positions[: len(is_step)][is_step] = np.arange(data.shape[0])
    columns = slice(None) if order is None else _numbers(order)
    table = paddle.concat([data, paddle.full([1, *data.shape[1:]], value, data.dtype)])
    padded = _rows(table, positions[:, columns]).reshape([*positions.shape, *data.shape[1:]])
    return padded, paddle.to_tensor(is_step.sum(0)[columns], place=paddle.CPUPlace())


def pack_padded_sequence(
    input: Tensor, lengths: Any, batch_first: bool = False, enforce_sorted: bool = True
) -> PackedSequence:
    padded, sizes = paddle.swapaxes(input, 0, 1) if batch_first else input, _numbers(lengths)
    if sizes.shape != (padded.shape[1],) or not sizes.size or sizes.min() < 1 or sizes.max() > padded.shape[0]:
        raise RuntimeError(f"the lengths must be {padded.shape[1]} numbers from 1 to {padded.shape[0]}, not {sizes}")
    if enforce_sorted and (np.diff(sizes) > 0).any():
        raise RuntimeError("the lengths must fall from first to last, unless `enforce_sorted` is False")
    order = None if enforce_sorted else np.argsort(-sizes, kind="stable")
    batch_sizes = _on_cpu((np.arange(sizes.max())[:, None] < sizes).sum(1))
    sorted_indices = None if order is None else paddle.to_tensor(order, place=input.place)
    return PackedSequence(packed_rows(padded, batch_sizes, order), batch_sizes, sorted_indices)


def pad_packed_sequence(
    sequence: PackedSequence, batch_first: bool = False, padding_value: float = 0.0, total_length: int | None = None
) -> tuple[Tensor, Tensor]:
    if total_length is not None and total_length < sequence.batch_sizes.shape[0]:
        raise ValueError(f"total_length is {total_length}, but a sequence has {sequence.batch_sizes.shape[0]} steps")
    steps = None if total_length is None else int(total_length)
    padded, lengths = padded_rows(sequence.data, sequence.batch_sizes, sequence.unsorted_indices, padding_value, steps)
    return paddle.swapaxes(padded, 0, 1).contiguous() if batch_first else padded, lengths.cpu()


def pad_sequence(
    sequences: Iterable[Tensor], batch_first: bool = False, padding_value: float = 0.0, padding_side: str = "right"
) -> Tensor:
    if padding_side not in ("left", "right"):
        raise ValueError(f"padding_side must be 'left' or 'right', not {padding_side!r}")
    parts = list(sequences)
    if not parts:
        raise RuntimeError("pad_sequence needs at least one sequence")
    first, sizes = parts[0], np.array([part.shape[0] for part in parts])[:, None]
    filler = paddle.full([1, *first.shape[1:]], padding_value, first.dtype)
    table = paddle.concat([*(cast(part, first.dtype) for part in parts if part.shape[0]), filler])
    times = np.arange(sizes.max()) - (0 if padding_side == "right" else sizes.max() - sizes)
    positions = np.where((times >= 0) & (times < sizes), sizes.cumsum(0) - sizes + times, sizes.sum())
    positions = positions if batch_first else positions.T
    if not positions.size:
        return paddle.empty([*positions.shape, *first.shape[1:]], first.dtype)
    return _rows(table, positions).reshape([*positions.shape, *first.shape[1:]])


def unpad_sequence(padded_sequences: Tensor, lengths: Any, batch_first: bool = False) -> list[Tensor]:
    rows = padded_sequences if batch_first else paddle.swapaxes(padded_sequences, 0, 1)
    return [rows[index, :size].clone().contiguous() for index, size in enumerate(_numbers(lengths).tolist())]


def pack_sequence(sequences: Sequence[Tensor], enforce_sorted: bool = True) -> PackedSequence:
    return pack_padded_sequence(pad_sequence(sequences), [part.shape[0] for part in sequences], False, enforce_sorted)


def unpack_sequence(packed_sequences: PackedSequence) -> list[Tensor]:
    return unpad_sequence(*pad_packed_sequence(packed_sequences))


__getattr__ = lazy_namespace(__name__)
