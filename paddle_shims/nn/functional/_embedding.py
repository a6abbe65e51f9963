"""Looking up rows of a table."""

from __future__ import annotations

import math

import paddle
import paddle.nn.functional as F
from paddle import Tensor

from ..._core.aliases import unversioned
from ..._core.bounds import stray_index
from ..._core.devices import is_on_card
from ..._core.dtypes import cast, category, widened
from ..._core.ordinary import is_ordinary, kernels
from ..._core.tensors import is_eager, is_tracked

__all__ = ["embedding", "embedding_bag"]


def padding_row(padding_idx: int | None, rows: int) -> int | None:
    """`padding_idx`, counted from the front."""
    if padding_idx is not None and padding_idx != 0 and not -rows <= padding_idx < rows:
        raise AssertionError(f"padding_idx {padding_idx} lies outside a table of {rows} rows")
    return padding_idx + rows if padding_idx is not None and padding_idx < 0 else padding_idx


def embedding(
    input: Tensor,
    weight: Tensor,
    padding_idx: int | None = None,
    max_norm: float | None = None,
    norm_type: float = 2.0,
    scale_grad_by_freq: bool = False,
    sparse: bool = False,
) -> Tensor:
    """The gradient is dense whatever `sparse` says; its values are the same."""
    if weight.ndim != 2 or input.dtype not in (paddle.int64, paddle.int32):
        raise RuntimeError(f"expected integer indices and a matrix, not {input.dtype} and {list(weight.shape)}")
    padding_idx = padding_row(padding_idx, weight.shape[0])
    # The CPU kernel reads before the table for -1. Reading values from a GPU would stall it.
    if is_eager(input) and not is_on_card(input) and stray_index(input, 0, weight.shape[0]) is not None:
        raise IndexError(f"index out of range in a table of {weight.shape[0]} rows")
    if max_norm is not None and 0 not in input.shape:
        _limit_norms(weight, input, max_norm, norm_type)
    if category(weight.dtype) < 2:
        rows = paddle.index_select(widened(weight), input.flatten(), 0)
        return cast(rows, weight.dtype).reshape([*input.shape, weight.shape[1]])
    if not scale_grad_by_freq and is_ordinary(weight):
        rows = kernels.embedding(input, weight, -1, False)
    else:
        rows = F.embedding(input, weight, scale_grad_by_freq=bool(scale_grad_by_freq))
    if padding_idx is None or not is_tracked(weight):
        return rows
    # Paddle's own `padding_idx` would read zeros rather than the stored row.
    wide = widened(rows)
    return cast(paddle.where((input == int(padding_idx)).unsqueeze(-1), wide.detach(), wide), rows.dtype)


def _limit_norms(weight: Tensor, indices: Tensor, max_norm: float, norm_type: float) -> None:
    """Scale down, in the table itself, the rows in use whose norm is too large."""
    used = paddle.unique(indices.flatten())
    table = weight.detach()
    rows = widened(F.embedding(used, table))
    norms = paddle.linalg.vector_norm(rows, float(norm_type), axis=1, keepdim=True)
    limited = cast(paddle.where(norms > max_norm, rows * (max_norm / (norms + 1e-7)), rows), weight.dtype)
    if is_eager(indices) and table.is_contiguous():
        # An earlier look-up does not need the old rows for its backward pass, but Paddle would object.
        unversioned(table)[used] = limited
    else:
        paddle.assign(paddle.scatter(table, used, limited), table)


def embedding_bag(
    input: Tensor,
    weight: Tensor,
    offsets: Tensor | None = None,
    max_norm: float | None = None,
    norm_type: float = 2,
    scale_grad_by_freq: bool = False,
    mode: str = "mean",
    sparse: bool = False,
    per_sample_weights: Tensor | None = None,
    include_last_offset: bool = False,
    padding_idx: int | None = None,
) -> Tensor:
    if mode not in ("sum", "mean", "max"):
        raise ValueError(f"the mode must be 'sum', 'mean' or 'max', not {mode!r}")
    if per_sample_weights is not None and (mode != "sum" or per_sample_weights.shape != input.shape):
        raise ValueError("per_sample_weights need the mode 'sum' and the shape of the input")
    indices = input.flatten()
    bags, count = _bags(input, offsets, include_last_offset)
    rows = widened(embedding(indices, weight, None, max_norm, norm_type, scale_grad_by_freq, sparse))
    if per_sample_weights is not None:
        rows = rows * widened(per_sample_weights).reshape([-1, 1])
    if padding_idx is not None:
        bags = bags.masked_fill(indices == padding_row(padding_idx, weight.shape[0]), count)
    # One more bag collects the rows that belong to none.
    totals = paddle.zeros([count + 1, weight.shape[1]], rows.dtype)
    if 0 in indices.shape:
        return cast(totals[:count] + rows.sum(), weight.dtype)
    sizes = cast(paddle.bincount(bags, minlength=count + 1), rows.dtype).unsqueeze(1)
    if mode == "max":
        totals = _largest_in_bags(rows, bags, totals).masked_fill(sizes == 0, 0.0)
    else:
        totals = paddle.index_add(totals, bags, 0, rows)
    return cast((totals / paddle.clip(sizes, min=1.0) if mode == "mean" else totals)[:count], weight.dtype)


def _bags(input: Tensor, offsets: Tensor | None, include_last_offset: bool) -> tuple[Tensor, int]:
    """The bag of each index, and the number of bags."""
    positions = paddle.arange(math.prod(input.shape), dtype="int64")
    if input.ndim == 2 and offsets is None:
        return positions // max(input.shape[1], 1), input.shape[0]
    if input.ndim != 1 or offsets is None or offsets.ndim != 1:
        raise ValueError("expected a matrix of indices, or a vector of indices with a vector of offsets")
    if offsets.shape[0] == 0:
        return paddle.zeros_like(positions), 0
    if is_eager(offsets) and (offsets[0] != 0 or offsets[-1] > input.shape[0]):
        raise RuntimeError(f"the offsets must start at 0 and end within the {input.shape[0]} indices")
    bags = paddle.searchsorted(offsets.astype("int64"), positions, right=True) - 1
    return bags, offsets.shape[0] - bool(include_last_offset)


def _largest_in_bags(rows: Tensor, bags: Tensor, like: Tensor) -> Tensor:
    """Of equal maxima the first one gets the gradient, as in torch."""
    places, values, last = bags.unsqueeze(1).expand(rows.shape), rows.detach(), rows.shape[0] - 1
    maxima = paddle.put_along_axis(paddle.full_like(like, -math.inf), places, values, 0, "amax", broadcast=False)
    order = paddle.arange(last + 1, dtype="int64").unsqueeze(1).expand(rows.shape)
    candidates = order.masked_fill(values < paddle.index_select(maxima, bags, 0), last)
    first = paddle.put_along_axis(paddle.full_like(like, last, "int64"), places, candidates, 0, "amin", broadcast=False)
    return paddle.take_along_axis(rows, first, 0, broadcast=False)
