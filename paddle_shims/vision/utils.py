"""`torchvision.utils`: grids of images."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor

from .._core.dtypes import cast, floating, widened
from .._core.lazy import lazy_namespace
from .._core.tensors import is_tensor
from ..nn.functional import pad
from .transforms.functional import to_pil_image

__all__ = ["make_grid", "save_image"]


@paddle.no_grad()
def make_grid(
    tensor: Any,
    nrow: int = 8,
    padding: int = 2,
    normalize: bool = False,
    value_range: tuple[float, float] | None = None,
    scale_each: bool = False,
    pad_value: float = 0.0,
) -> Tensor:
    batch = paddle.stack(tensor) if isinstance(tensor, list) else tensor
    if not is_tensor(batch) or not 2 <= batch.ndim <= 4:
        raise TypeError("expected an image, a batch of images or a list of images, as tensors")
    dtype = batch.dtype
    batch = widened(batch.detach()).reshape([1, 1, *batch.shape][-4:])
    if batch.shape[1] == 1:
        batch = batch.tile([1, 3, 1, 1])
    if normalize is True:
        batch = _stretched(batch, value_range, [1, 2, 3] if scale_each is True else None)
    count, channels, height, width = batch.shape
    if count == 1:
        return cast(batch[0], dtype)
    columns = min(nrow, count)
    rows = -(-count // columns)
    cells = pad(batch, [padding, 0, padding, 0, 0, 0, 0, rows * columns - count], value=pad_value)
    grid = cells.reshape([rows, columns, channels, height + padding, width + padding]).transpose([2, 0, 3, 1, 4])
    grid = grid.reshape([channels, rows * (height + padding), columns * (width + padding)])
    return cast(pad(grid, [0, padding, 0, padding], value=pad_value), dtype)


def _stretched(batch: Tensor, value_range: tuple[float, float] | None, axes: list[int] | None) -> Tensor:
    """Scaled so that the range, or else that of the values along these axes, becomes 0 to 1."""
    if not batch.is_floating_point():
        raise RuntimeError("only images of floats can be normalized")
    if value_range is None:
        low, high = batch.min(axis=axes, keepdim=True), batch.max(axis=axes, keepdim=True)
    else:
        low, high = (cast(bound, batch.dtype) for bound in value_range)
    return (paddle.minimum(paddle.maximum(batch, low), high) - low) / paddle.clip(high - low, min=1e-5)


def save_image(tensor: Any, fp: Any, format: str | None = None, **kwargs: Any) -> None:
    levels = widened(floating(make_grid(tensor, **kwargs))) * 255 + 0.5
    to_pil_image(paddle.clip(levels, 0, 255).astype("uint8")).save(fp, format)


__getattr__ = lazy_namespace(__name__)
