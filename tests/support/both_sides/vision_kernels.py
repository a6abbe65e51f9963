"""Plain references for torchvision's compiled operators, which a build for another torch cannot load.

They are registered as those operators, so that torchvision's own Python code runs on top of them.
"""

import importlib
import itertools
import math
import sys

import numpy as np
import torch
import vision_codecs


def nms(boxes, scores, threshold):
    def overlap(a, b):
        shared = max(min(a[2], b[2]) - max(a[0], b[0]), 0) * max(min(a[3], b[3]) - max(a[1], b[1]), 0)
        union = (a[2] - a[0]) * (a[3] - a[1]) + (b[2] - b[0]) * (b[3] - b[1]) - shared
        return shared / union if union else math.nan

    corners, kept = boxes.tolist(), []
    for index in scores.sort(descending=True, stable=True).indices.tolist():
        if not any(overlap(corners[index], corners[other]) > threshold for other in kept):
            kept.append(index)
    return torch.tensor(kept, dtype=torch.int64)


def _taps(position, size):
    """A sample up to one pixel outside the image reads its edge."""
    if not -1 <= position <= size:
        return []
    position = min(max(position, 0), size - 1)
    low = int(position)
    return [(low, 1 - position + low), (min(low + 1, size - 1), position - low)]


def _aligned_bin(image, region, shape, cell, ratio):
    weights = torch.zeros(image.shape[1:], dtype=image.dtype)
    axes = []
    for (start, length), bins, index in zip(region, shape, cell, strict=True):
        count = ratio if ratio > 0 else math.ceil(length / bins)
        axes.append([start + (index + (sample + 0.5) / count) * length / bins for sample in range(count)])
    for y, x in itertools.product(*axes):
        for (row, down), (column, across) in itertools.product(_taps(y, image.shape[1]), _taps(x, image.shape[2])):
            weights[row, column] += down * across
    return (image * weights).sum((1, 2)) / max(len(axes[0]) * len(axes[1]), 1)


def _pooled(input, rois, shape, of_bin, is_position_sensitive=False):
    cells = list(itertools.product(*map(range, shape)))
    channels = input.shape[1] // len(cells) if is_position_sensitive else input.shape[1]
    output = torch.zeros(len(rois), channels, *shape, dtype=input.dtype) + 0 * input.sum()
    for number, (batch, *box) in enumerate(rois.tolist()):
        for position, cell in enumerate(cells):
            image = input[int(batch), position :: len(cells)] if is_position_sensitive else input[int(batch)]
            output[number, :, cell[0], cell[1]] = of_bin(image, box, cell)
    return output


def roi_align(input, rois, scale, height, width, ratio, aligned, is_position_sensitive=False):
    def of_bin(image, box, cell):
        left, top, right, bottom = (value * scale - 0.5 * aligned for value in box)
        region = [(low, high - low if aligned else max(high - low, 1)) for low, high in ((top, bottom), (left, right))]
        return _aligned_bin(image, region, (height, width), cell, ratio)

    return _pooled(input, rois, (height, width), of_bin, is_position_sensitive)


def ps_roi_align(input, rois, scale, height, width, ratio):
    return roi_align(input, rois, scale, height, width, ratio, True, True), torch.empty(0)


def _window(image, box, scale, shape, cell, extra):
    """`extra` is 1 where a box includes its last pixel; without it, the last row and column are never read."""
    left, top, right, bottom = (int(math.copysign(abs(value * scale) + 0.5, value)) for value in box)
    slices = []
    for low, high, bins, index, size in zip((top, left), (bottom, right), shape, cell, image.shape[1:], strict=True):
        step = np.float32(max(high - low + extra, 1)) / np.float32(bins)
        bounds = math.floor(np.float32(index) * step), math.ceil(np.float32(index + 1) * step)
        slices.append(slice(*(min(max(low + bound, 0), size - 1 + extra) for bound in bounds)))
    return image[:, slices[0], slices[1]].flatten(1)


def roi_pool(input, rois, scale, *shape):
    def of_bin(image, box, cell):
        window = _window(image, box, scale, shape, cell, 1)
        return window.max(1).values if window.numel() else 0

    return _pooled(input, rois, shape, of_bin), torch.empty(0)


def ps_roi_pool(input, rois, scale, *shape):
    def of_bin(image, box, cell):
        window = _window(image, box, scale, shape, cell, 0)
        return window.mean(1) if window.numel() else 0

    return _pooled(input, rois, shape, of_bin, True), torch.empty(0)


def deform_conv2d(input, weight, offset, mask, bias, *numbers):
    stride, padding, dilation, (groups, offset_groups, use_mask) = numbers[:2], numbers[2:4], numbers[4:6], numbers[6:]
    batch, channels, height, width = input.shape
    kernel, size = weight.shape[2:], offset.shape[2:]
    shifts = offset.view(batch, offset_groups, *kernel, 2, *size)
    hats = []
    for axis, length in enumerate((height, width)):
        shape = [1] * 5
        shape[axis], shape[2 + axis] = kernel[axis], size[axis]
        taps = torch.arange(kernel[axis])[:, None] * dilation[axis] + torch.arange(size[axis]) * stride[axis]
        points = shifts[:, :, :, :, axis, :, :, None] + (taps - padding[axis]).view(shape)
        hats.append((1 - (points - torch.arange(length)).abs()).relu())
    grouped = input.view(batch, offset_groups, -1, height, width)
    columns = torch.einsum("bgchw,bgijyxh,bgijyxw->bgcijyx", grouped, *hats)
    if use_mask:
        columns = columns * mask.view(batch, offset_groups, 1, *kernel, *size)
    columns = columns.reshape(batch, groups, channels // groups, *kernel, *size)
    output = torch.einsum("bgcijyx,gocij->bgoyx", columns, weight.unflatten(0, (groups, -1)))
    return output.flatten(1, 2) + bias[:, None, None]


_REGIONS = "Tensor input, Tensor rois, float scale, int height, int width"
_SCHEMAS = {
    nms: "(Tensor dets, Tensor scores, float iou_threshold) -> Tensor",
    roi_align: f"({_REGIONS}, int ratio, bool aligned) -> Tensor",
    ps_roi_align: f"({_REGIONS}, int ratio) -> (Tensor, Tensor)",
    roi_pool: f"({_REGIONS}) -> (Tensor, Tensor)",
    ps_roi_pool: f"({_REGIONS}) -> (Tensor, Tensor)",
    deform_conv2d: "(Tensor x, Tensor weight, Tensor offset, Tensor mask, Tensor bias, "
    + "".join(f"int number{index}, " for index in range(8))
    + "bool use_mask) -> Tensor",
}


def import_torchvision():
    """With the references in place of its compiled operators, unless those load."""
    try:
        return importlib.import_module("torchvision")
    except RuntimeError:
        for name in [name for name in sys.modules if name.partition(".")[0] == "torchvision"]:
            del sys.modules[name]
    for name in ("nms", "qnms"):
        torch.library.define(f"torchvision::{name}", _SCHEMAS[nms])
    torchvision = importlib.import_module("torchvision")
    torch.library.impl("torchvision::nms", "cpu", nms)
    for kernel in _SCHEMAS.keys() - {nms}:
        torch.library.define(f"torchvision::{kernel.__name__}", _SCHEMAS[kernel])
        torch.library.impl(f"torchvision::{kernel.__name__}", "CompositeImplicitAutograd", kernel)
    for kernel, schema in vision_codecs.SCHEMAS.items():
        torch.library.define(f"image::{kernel.__name__}", schema)
        torch.library.impl(f"image::{kernel.__name__}", "CompositeImplicitAutograd", kernel)
    torchvision.extension._has_ops = torchvision.io.image._has_image_ops = lambda: True
    sys.modules["torchvision.ops.roi_align"]._has_ops = lambda: True
    return torchvision
