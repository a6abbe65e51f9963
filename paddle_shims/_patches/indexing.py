"""Gathering and scattering with what Paddle refuses: torch's argument order, narrow dtypes, 0-d and empty tensors."""

from __future__ import annotations

import math

import numpy as np
import paddle

from .._core.patching import Function
from .._core.tensors import TENSOR_TYPES, is_tensor
from .._core.writing import in_place_variant
from .._ops import diagonals, gathering, scattering
from .deciding import (
    Arguments,
    Keywords,
    Test,
    argument,
    has_0d,
    has_empty,
    has_keyword,
    lacks_kernel,
    mixes_dtypes,
    tensors_among,
)
from .registry import add, divert

_EVERYWHERE = (*TENSOR_TYPES, paddle)
_INDEX_DTYPES = (paddle.int64, paddle.int32)


def _divert(name: str, shim: Function, *tests: Test, data: int | None = 1, **keywords: str) -> None:
    """The method, and Paddle's function of that name."""
    divert(name, shim, *tests, owners=_EVERYWHERE, data=data, keywords={"x": "input", **keywords})


def _is_refused_along(kernel: str) -> Test:
    """For torch's order `(input, dim, index, ...)`. Paddle's own order, with the index second, stays Paddle's."""
    lacks = lacks_kernel(kernel)

    def test(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
        input, dim = argument(args, kwargs, 0, "input", "x"), argument(args, kwargs, 1, "dim")
        index, source = argument(args, kwargs, 2, "index"), argument(args, kwargs, 3, "src", "source", "value")
        if not is_tensor(input) or not is_tensor(index):
            return False
        if type(dim) is not int:
            # With a tensor of one element second, the third is Paddle's axis or its updates.
            is_of_torch = is_tensor(dim) and math.prod(dim.shape) == 1 and _is_index_of(index, dim, args, kwargs)
            return isinstance(dim, np.integer) or is_of_torch
        tensors = (input, index, source)
        is_odd_index = not any(index.dtype is dtype for dtype in _INDEX_DTYPES)
        if is_odd_index or has_0d(tensors, args, kwargs) or has_empty(tensors, args, kwargs):
            return True
        return (
            bool(lacks((input,), args, kwargs) or mixes_dtypes((input, source), args, kwargs))
            or "sparse_grad" in kwargs
        )

    def _is_index_of(index: paddle.Tensor, dim: paddle.Tensor, args: Arguments, kwargs: Keywords) -> bool:
        if "dim" in kwargs or "index" in kwargs:
            return True
        return (
            math.prod(index.shape) != 1 if kernel in ("take_along_axis", "index_select") else _has_source(args, kwargs)
        )

    return test


def _has_source(args: Arguments, kwargs: Keywords) -> bool:
    source = argument(args, kwargs, 3, "src", "source", "value")
    return source is not None and not isinstance(source, bool) and argument(args, kwargs, 2, "index").ndim > 0


def _is_torch_order(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return is_tensor(argument(args, kwargs, 2, "index")) and argument(args, kwargs, 1, "dim") is not None


def _has_other_mask(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    mask = argument(args, kwargs, 1, "mask")
    return is_tensor(mask) and mask.dtype is paddle.uint8


def _has_other_value(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return mixes_dtypes((argument(args, kwargs, 0, "x", "input"), argument(args, kwargs, 2, "value")), args, kwargs)


def _first_lacks(kernel: str) -> Test:
    lacks = lacks_kernel(kernel)
    return lambda data, args, kwargs: lacks((argument(args, kwargs, 0, "x", "input"),), args, kwargs)


def _has_odd_index(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    indices = tensors_among((argument(args, kwargs, 1, "index", "indices"),))
    return any(0 in index.shape or index.dtype not in _INDEX_DTYPES for index in indices)


def _has_no_dimension(data: Arguments, args: Arguments, kwargs: Keywords) -> bool:
    return argument(args, kwargs, 2, "dim", "axis") is None or has_0d(data, args, kwargs)


_MASKED_FILL = (_first_lacks("masked_fill"), _has_other_mask, _has_other_value)
_ALONG = {"scatter": "put_along_axis", "scatter_add": "put_along_axis", "index_add": "index_add"}
_divert("gather", gathering.gather, _is_refused_along("take_along_axis"), data=None)
_divert("index_select", gathering.index_select, _is_refused_along("index_select"), data=None)
_divert("take", gathering.take, _first_lacks("index_select"), _has_odd_index, data=2)
_divert(
    "take_along_dim",
    gathering.take_along_dim,
    _has_no_dimension,
    _first_lacks("take_along_axis"),
    _has_odd_index,
    data=2,
)
_divert("masked_select", gathering.masked_select, _first_lacks("masked_select"), _has_other_mask, data=2)
for _name in ("nonzero", "argwhere"):
    _divert(_name, gathering.nonzero, lacks_kernel("nonzero"), has_0d)
_divert("masked_fill", scattering.masked_fill, *_MASKED_FILL, data=None)
divert("masked_fill_", in_place_variant(scattering.masked_fill), *_MASKED_FILL, data=None)
for _name, _kernel in _ALONG.items():
    _divert(_name, getattr(scattering, _name), _is_refused_along(_kernel), data=None)
    divert(f"{_name}_", in_place_variant(getattr(scattering, _name)), _is_refused_along(_kernel), data=None)
divert("index_fill", scattering.index_fill, _is_torch_order, data=None)
divert("index_fill_", in_place_variant(scattering.index_fill), _is_torch_order, data=None)
for _name in ("tril", "triu"):
    _divert(_name, getattr(diagonals, _name), lacks_kernel(_name))
    divert(f"{_name}_", in_place_variant(getattr(diagonals, _name)), lacks_kernel(_name))
_divert("diagflat", diagonals.diagflat, lacks_kernel("diag"))
_divert("diag", diagonals.diag, lacks_kernel("diag"), has_keyword("diagonal"), offset="diagonal")
_divert("diagonal", diagonals.diagonal, axis1="dim1", axis2="dim2")

for _name in ("index_copy", "index_reduce", "put", "as_strided_scatter"):
    add(_name, getattr(scattering, _name))
for _name in ("index_copy", "index_reduce", "put", "scatter_reduce"):
    add(f"{_name}_", in_place_variant(getattr(scattering, _name)))
add("nonzero_static", gathering.nonzero_static)
