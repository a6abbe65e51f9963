"""Sums of products over named or numbered dimensions."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import paddle
from paddle import Tensor

from .._core.adapting import or_own_method, with_out
from .._core.dtypes import cast, promoted, widened
from .._core.tensors import axis_of, is_tensor

__all__ = ["einsum", "inner", "tensordot"]


class _Term(NamedTuple):
    """A tensor with a label for each dimension. Those of an ellipsis are negative, counted from its end."""

    tensor: Tensor
    labels: list[int]

    def size(self, label: int) -> int:
        return int(self.tensor.shape[self.labels.index(label)])

    def arranged(self, labels: Sequence[int]) -> Tensor:
        order = [self.labels.index(label) for label in labels]
        return self.tensor if order == sorted(order) else paddle.transpose(self.tensor, order)

    def summed(self, unwanted: Collection[int]) -> _Term:
        axes = [axis for axis, label in enumerate(self.labels) if label in unwanted]
        if not axes:
            return self
        total = paddle.sum(self.tensor, axes, dtype=self.tensor.dtype)
        return _Term(total, [label for label in self.labels if label not in unwanted])

    def without_repeats(self) -> _Term:
        tensor, labels = self
        while repeated := [label for label in labels if labels.count(label) > 1]:
            first, second = [axis for axis, label in enumerate(labels) if label == repeated[0]][:2]
            if tensor.shape[first] != tensor.shape[second]:
                raise RuntimeError("einsum: a subscript is repeated for dimensions of different sizes")
            tensor = paddle.diagonal(tensor, 0, first, second).clone()
            labels = [label for axis, label in enumerate(labels) if axis not in (first, second)] + repeated[:1]
        return _Term(tensor, labels)


def _reshaped(tensor: Tensor, shape: list[int]) -> Tensor:
    if 0 in shape:  # Paddle would read the 0 as "the input's size"
        return paddle.zeros(shape, tensor.dtype) + tensor.sum().astype(tensor.dtype)
    return paddle.reshape(tensor, shape)


def _contracted(left: _Term, right: _Term, kept: Collection[int]) -> _Term:
    """The product of two terms as one batched matmul, summed over the labels that are not `kept`."""
    shared = {label for label in left.labels if label in right.labels}
    for label in shared:
        if left.size(label) != right.size(label) and not {left.size(label), right.size(label)} & {1, -1}:
            raise RuntimeError(f"sizes {left.size(label)} and {right.size(label)} of one subscript do not broadcast")
    paired = {label for label in shared if label in kept or 1 not in (left.size(label), right.size(label))}
    left, right = (term.summed({*term.labels} - {*kept} - paired) for term in (left, right))
    batch = [label for label in left.labels if label in paired and label in kept]
    summed = [label for label in left.labels if label in paired and label not in kept]
    rows, columns = ([label for label in term.labels if label not in paired] for term in (left, right))
    if not summed:
        first = _reshaped(left.arranged(batch + rows), [*map(left.size, batch + rows), *[1] * len(columns)])
        shape = [*map(right.size, batch), *[1] * len(rows), *map(right.size, columns)]
        return _Term(first * _reshaped(right.arranged(batch + columns), shape), batch + rows + columns)

    def as_matrices(term: _Term, *groups: list[int]) -> Tensor:
        merged = [max(math.prod(map(term.size, group)), -1) for group in groups]
        return _reshaped(term.arranged(batch + groups[0] + groups[1]), [*map(term.size, batch), *merged])

    product = paddle.matmul(as_matrices(left, rows, summed), as_matrices(right, summed, columns))
    shape = [*product.shape[:-2], *map(left.size, rows), *map(right.size, columns)]
    return _Term(_reshaped(product, shape), batch + rows + columns)


def _subscripts(text: str) -> list[Any]:
    """The sublist form of one operand's letters. Capitals sort first, as in torch."""
    before, ellipsis, after = text.partition("...")
    if not all(letter.isascii() and letter.isalpha() for letter in before + after):
        raise RuntimeError(f"einsum: subscripts must be letters with at most one ellipsis, not {text!r}")
    return [*map(ord, before), *[...] * bool(ellipsis), *map(ord, after)]


def _labels(subscripts: Sequence[Any], hidden: int) -> list[int]:
    return [label for item in subscripts for label in (range(-hidden, 0) if item is ... else [item])]


def _parsed(args: tuple[Any, ...]) -> tuple[Sequence[Tensor], Sequence[Sequence[Any]], Sequence[Any] | None]:
    """Operands, their subscripts, and those of the result if they are given."""
    if len(args) < 2:
        raise ValueError("einsum needs an equation and at least one operand")
    if is_tensor(args[0]):
        paired = len(args) - len(args) % 2
        return args[:paired:2], args[1:paired:2], args[-1] if len(args) % 2 else None
    inputs, arrow, output = args[0].replace(" ", "").partition("->")
    operands = args[1] if len(args) == 2 and isinstance(args[1], list | tuple) else args[1:]
    return operands, [_subscripts(text) for text in inputs.split(",")], _subscripts(output) if arrow else None


def einsum(*args: Any) -> Tensor:
    operands, inputs, output = _parsed(args)
    if len(operands) != len(inputs):
        raise RuntimeError(f"einsum: {len(operands)} operands for {len(inputs)} lists of subscripts")
    operands = promoted(*operands)
    terms = []
    for operand, subscripts in zip(operands, inputs, strict=True):
        labels = _labels(subscripts, operand.ndim - len(subscripts) + 1)
        if len(labels) != operand.ndim:
            raise RuntimeError(f"einsum: {len(labels)} subscripts for an operand with {operand.ndim} dimensions")
        terms.append(_Term(widened(operand), labels))
    used = [label for term in terms for label in term.labels]
    if output is None:
        output = [..., *sorted(label for label in used if label >= 0 and used.count(label) == 1)]
    wanted = _labels(output, -min([0, *used]))
    if len(set(wanted)) != len(wanted) or not set(wanted) <= set(used):
        raise RuntimeError("einsum: each subscript of the result must appear once there, and in an operand")
    result, *rest = (term.without_repeats() for term in terms)
    while rest:
        # A term that shares a label goes first: an outer product could be far larger than the result.
        term = rest.pop(next((index for index, term in enumerate(rest) if {*term.labels} & {*result.labels}), 0))
        result = _contracted(result, term, {*wanted, *(label for other in rest for label in other.labels)})
    return cast(result.summed({*result.labels} - {*wanted}).arranged(wanted), operands[0].dtype)


def tensordot(a: Tensor, b: Tensor, dims: Any = 2, out: Tensor | None = None) -> Tensor:
    return with_out(_tensordot)(a, b, dims, out=out)  # type: ignore[call-arg]


def _tensordot(a: Tensor, b: Tensor, dims: Any) -> Tensor:
    if a.dtype != b.dtype:
        raise RuntimeError(f"tensordot needs tensors of one dtype, not {a.dtype} and {b.dtype}")
    if is_tensor(dims):
        dims = dims.tolist() if math.prod(dims.shape) > 1 else int(dims)
    if isinstance(dims, int):
        if not 0 <= dims <= min(a.ndim, b.ndim):
            raise RuntimeError(f"tensordot cannot contract {dims} dimensions of tensors with {a.ndim} and {b.ndim}")
        dims = range(-dims, 0), range(dims)
    left, right = list(range(a.ndim)), list(range(a.ndim, a.ndim + b.ndim))
    for first, second in zip(*dims, strict=True):
        right[axis_of(second, b.ndim)] = axis_of(first, a.ndim)
    return einsum(a, left, b, right)


@or_own_method
@with_out
def inner(input: Tensor, other: Tensor) -> Tensor:
    if input.ndim == 0 or other.ndim == 0:
        return input * other
    if input.shape[-1] != other.shape[-1]:
        raise RuntimeError(f"inner needs equal last sizes, not {input.shape[-1]} and {other.shape[-1]}")
    return tensordot(input, other, ([-1], [-1]))
