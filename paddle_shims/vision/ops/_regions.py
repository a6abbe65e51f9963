"""Pooling regions of interest."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import paddle
from paddle import Tensor

from ... import nn
from ..._core.dtypes import cast, widened
from ..._core.tensors import is_tensor, is_tracked
from ...nn.module_utils import _pair
from ._boxes import box_area

__all__ = [
    *("MultiScaleRoIAlign", "PSRoIAlign", "PSRoIPool", "RoIAlign", "RoIPool"),
    *("ps_roi_align", "ps_roi_pool", "roi_align", "roi_pool"),
]

Pool = Callable[[Tensor, Tensor, Tensor], Tensor]  # of the input, the boxes by image, and how many each image has


def _numbered(boxes: Any) -> Tensor:
    """Rows of an image's index and a box, from those or from a list with the boxes of each image."""
    if any(
        part.ndim != 2 or part.shape[1] != 4 + is_tensor(boxes) for part in ([boxes] if is_tensor(boxes) else boxes)
    ):
        raise AssertionError("expected boxes of the shape [K, 5], or a list of the shape [L, 4] for each image")
    if is_tensor(boxes):
        return boxes
    indices = [paddle.full([len(part), 1], index, part.dtype) for index, part in enumerate(boxes)]
    return paddle.concat([paddle.concat(indices), paddle.concat(list(boxes))], axis=1)


def _pooled(pool: Pool, input: Tensor, boxes: Any, shape: Sequence[int]) -> Tensor:
    """Paddle's kernels need the boxes grouped by image."""
    rois, wide = _numbered(boxes).detach(), widened(input)
    if rois.shape[0] == 0:
        return input.reshape([-1])[:0].reshape([0, *shape])
    images = rois[:, 0].astype("int64")
    if images.min() < 0 or images.max() >= input.shape[0]:
        raise IndexError(f"a box refers to an image outside the batch of {input.shape[0]}")
    order = paddle.argsort(images)
    counts = paddle.bincount(images, minlength=input.shape[0]).astype("int32")
    pooled = pool(wide, cast(paddle.gather(rois, order)[:, 1:], wide.dtype), counts)
    return cast(paddle.gather(pooled, paddle.argsort(order)), input.dtype)


def roi_align(
    input: Tensor,
    boxes: Any,
    output_size: Any,
    spatial_scale: float = 1.0,
    sampling_ratio: int = -1,
    aligned: bool = False,
) -> Tensor:
    size = tuple(map(int, _pair(output_size)))
    options = (size, float(spatial_scale), int(sampling_ratio), bool(aligned))

    def pool(batch: Tensor, corners: Tensor, counts: Tensor) -> Tensor:
        pooled = paddle.vision.ops.roi_align(batch, corners, counts, *options)
        if not aligned or not is_tracked(batch):
            return pooled
        # Paddle's backward pass widens a box to one pixel, though its forward pass does not.
        scaled, images = corners * spatial_scale - 0.5, paddle.arange(len(counts)).repeat_interleave(counts)
        thin = paddle.nonzero((scaled[:, 2:] - scaled[:, :2]).min(axis=1) < 1)[:, 0]
        parts = [_sampled(batch[int(images[i])], scaled[i].tolist(), size, sampling_ratio) for i in thin.tolist()]
        return paddle.scatter(pooled, thin, paddle.stack(parts)) if parts else pooled

    return _pooled(pool, input, boxes, [input.shape[1], *size])


def _sampled(image: Tensor, box: Sequence[float], size: Sequence[int], ratio: int) -> Tensor:
    """`roi_align` of one box, as a product with a matrix for each axis."""

    def weights(low: float, high: float, cells: int, length: int) -> Tensor:
        count = ratio if ratio > 0 else max(math.ceil((high - low) / cells), 0)
        points = low + (paddle.arange(cells * max(count, 1), dtype=image.dtype) + 0.5) * (high - low) / cells / max(
            count, 1
        )
        distances = (points.clip(0, length - 1).unsqueeze(1) - paddle.arange(length, dtype=image.dtype)).abs()
        is_read = (points >= -1) & (points <= length) & (count > 0)
        return (
            ((1 - distances).clip(min=0) * is_read.astype(image.dtype).unsqueeze(1))
            .reshape([cells, -1, length])
            .mean(axis=1)
        )

    left, top, right, bottom = box
    return weights(top, bottom, size[0], image.shape[1]) @ image @ weights(left, right, size[1], image.shape[2]).T


def roi_pool(input: Tensor, boxes: Any, output_size: Any, spatial_scale: float = 1.0) -> Tensor:
    size = tuple(map(int, _pair(output_size)))
    options = (size, float(spatial_scale))
    return _pooled(lambda *args: paddle.vision.ops.roi_pool(*args, *options), input, boxes, [input.shape[1], *size])


def _by_position(input: Tensor, size: Sequence[int]) -> list[int]:
    """The shape of a result in which each cell has channels of its own."""
    if input.shape[1] % math.prod(size):
        raise RuntimeError(f"{input.shape[1]} channels cannot be shared among {size[0]} x {size[1]} cells")
    return [input.shape[1] // math.prod(size), *size]


def ps_roi_align(
    input: Tensor, boxes: Any, output_size: Any, spatial_scale: float = 1.0, sampling_ratio: int = -1
) -> Tensor:
    channels, height, width = _by_position(input, _pair(output_size))
    every = roi_align(input, boxes, output_size, spatial_scale, sampling_ratio, aligned=True)
    cells = every.reshape([len(every), channels, (height * width) ** 2])[:, :, :: height * width + 1]
    return cells.reshape([len(every), channels, height, width])


def ps_roi_pool(input: Tensor, boxes: Any, output_size: Any, spatial_scale: float = 1.0) -> Tensor:
    """Paddle's own kernel rounds boxes in another way."""
    shape = _by_position(input, _pair(output_size))

    def pool(batch: Tensor, corners: Tensor, counts: Tensor) -> Tensor:
        scaled = corners * spatial_scale
        left, top, right, bottom = (paddle.sign(scaled) * paddle.floor(paddle.abs(scaled) + 0.5)).unbind(1)
        rows, columns = _shares(top, bottom, shape[1], batch.shape[2]), _shares(left, right, shape[2], batch.shape[3])
        parts, start = [], 0
        for image, count in zip(batch.reshape([-1, *shape, *batch.shape[2:]]), counts.tolist(), strict=True):
            if count:
                across = paddle.einsum("cijhw,kjw->kcijh", image, columns[start : start + count])
                parts.append((across * rows[start : start + count].unsqueeze([1, 3])).sum(axis=-1))
            start += count
        return paddle.concat(parts)

    return _pooled(pool, input, boxes, shape)


def _shares(low: Tensor, high: Tensor, cells: int, length: int) -> Tensor:
    """The weight of each pixel of an axis in the mean of each cell, as `[boxes, cells, length]`."""
    step = paddle.clip(high - low, min=1.0) / cast(cells, low.dtype)
    edges = step.unsqueeze(1) * paddle.arange(cells + 1, dtype=low.dtype)
    first, end = (
        paddle.clip(low.unsqueeze(1) + bound, 0.0, length - 1.0).unsqueeze(2)
        for bound in (paddle.floor(edges[:, :-1]), paddle.ceil(edges[:, 1:]))
    )
    pixels = paddle.arange(length, dtype=low.dtype)
    return ((pixels >= first) & (pixels < end)).astype(low.dtype) / paddle.clip(end - first, min=1.0)


class _RegionLayer(nn.Module):
    def __init__(self, output_size: Any, spatial_scale: float) -> None:
        super().__init__()
        self.output_size, self.spatial_scale = output_size, spatial_scale

    def extra_repr(self) -> str:
        names = ("output_size", "spatial_scale", "sampling_ratio", "aligned")
        return ", ".join(f"{name}={getattr(self, name)}" for name in names if hasattr(self, name))


class RoIPool(_RegionLayer):
    def forward(self, input: Tensor, rois: Any) -> Tensor:
        return roi_pool(input, rois, self.output_size, self.spatial_scale)


class PSRoIPool(_RegionLayer):
    def forward(self, input: Tensor, rois: Any) -> Tensor:
        return ps_roi_pool(input, rois, self.output_size, self.spatial_scale)


class RoIAlign(_RegionLayer):
    def __init__(self, output_size: Any, spatial_scale: float, sampling_ratio: int, aligned: bool = False) -> None:
        super().__init__(output_size, spatial_scale)
        self.sampling_ratio, self.aligned = sampling_ratio, aligned

    def forward(self, input: Tensor, rois: Any) -> Tensor:
        return roi_align(input, rois, self.output_size, self.spatial_scale, self.sampling_ratio, self.aligned)


class PSRoIAlign(_RegionLayer):
    def __init__(self, output_size: Any, spatial_scale: float, sampling_ratio: int) -> None:
        super().__init__(output_size, spatial_scale)
        self.sampling_ratio = sampling_ratio

    def forward(self, input: Tensor, rois: Any) -> Tensor:
        return ps_roi_align(input, rois, self.output_size, self.spatial_scale, self.sampling_ratio)


class MultiScaleRoIAlign(nn.Module):
    """Pools each box from the level of a feature pyramid that suits its size. The first call fixes the scales."""

    def __init__(
        self,
        featmap_names: Sequence[str],
        output_size: Any,
        sampling_ratio: int,
        *,
        canonical_scale: int = 224,
        canonical_level: int = 4,
    ) -> None:
        super().__init__()
        self.featmap_names, self.output_size, self.sampling_ratio = featmap_names, _pair(output_size), sampling_ratio
        self.canonical_scale, self.canonical_level = canonical_scale, canonical_level
        self.scales: list[float] = []

    def forward(self, x: Mapping[str, Tensor], boxes: Sequence[Tensor], image_shapes: Sequence[Any]) -> Tensor:
        maps = [features for name, features in x.items() if name in self.featmap_names]
        if not self.scales:
            height = max(int(shape[0]) for shape in image_shapes)
            self.scales = [2.0 ** round(math.log2(features.shape[-2] / height)) for features in maps]
        rois = _numbered(boxes).detach()
        finest, coarsest = (-math.log2(scale) for scale in (self.scales[0], self.scales[-1]))
        octaves = paddle.log2(paddle.sqrt(box_area(rois[:, 1:])) / self.canonical_scale)
        levels = paddle.clip(paddle.floor(self.canonical_level + octaves + 1e-6), finest, coarsest) - finest
        result = paddle.zeros([len(rois), maps[0].shape[1], *self.output_size], maps[0].dtype)
        for level, (features, scale) in enumerate(zip(maps, self.scales, strict=True)):
            chosen = paddle.nonzero(levels == level)[:, 0] if len(maps) > 1 else paddle.arange(len(rois))
            if len(chosen):
                pooled = roi_align(features, paddle.gather(rois, chosen), self.output_size, scale, self.sampling_ratio)
                result = paddle.index_add(result, chosen, 0, cast(pooled, result.dtype))
            else:  # an unused level gets a gradient of zero
                result = result + cast(features.reshape([-1])[:1].clip(0.0, 0.0), result.dtype)
        return result
