"""Turning samples into a batch, keeping the containers that hold them."""

from __future__ import annotations

import contextlib
import copy
import re
from collections.abc import Callable, Mapping, MutableMapping, MutableSequence, Sequence
from typing import Any

import numpy as np
import paddle
from paddle import Tensor

from ..._core.dtypes import promoted
from ..._core.moving import pinned

__all__ = [
    "collate",
    "default_collate",
    "default_collate_err_msg_format",
    "default_collate_fn_map",
    "default_convert",
    "np_str_obj_array_pattern",
]

np_str_obj_array_pattern = re.compile("[SaUO]")
default_collate_err_msg_format = "default_collate takes tensors, numpy arrays, numbers, dicts and lists, not {}"


def default_collate(batch: Sequence[Any]) -> Any:
    return collate(batch, collate_fn_map=default_collate_fn_map)


def collate(batch: Sequence[Any], *, collate_fn_map: Mapping[Any, Callable[..., Any]] | None = None) -> Any:
    first, table = batch[0], collate_fn_map or {}
    function = table.get(type(first)) or next((table[kind] for kind in table if isinstance(first, kind)), None)
    if function:
        return function(batch, collate_fn_map=collate_fn_map)
    if isinstance(first, Mapping):
        return _like(first, {key: collate([item[key] for item in batch], collate_fn_map=table) for key in first})
    if not isinstance(first, Sequence):
        raise TypeError(default_collate_err_msg_format.format(type(first)))
    if any(len(item) != len(first) for item in batch):
        raise RuntimeError("each element in list of batch should be of equal size")
    return _like(first, [collate(column, collate_fn_map=table) for column in zip(*batch, strict=True)])


def default_convert(data: Any) -> Any:
    if isinstance(data, np.ndarray | np.number | np.bool_):
        return data if np_str_obj_array_pattern.search(data.dtype.str) else _from_numpy(np.asarray(data))
    if isinstance(data, Mapping):
        return _like(data, {key: default_convert(data[key]) for key in data})
    if isinstance(data, Sequence) and not isinstance(data, str | bytes):
        return _like(data, [default_convert(item) for item in data])
    return data


def pinned_batch(batch: Any) -> Any:
    if isinstance(batch, Tensor):
        return pinned(batch)
    if hasattr(batch, "pin_memory"):
        return batch.pin_memory()
    if isinstance(batch, Mapping):
        return _like(batch, {key: pinned_batch(batch[key]) for key in batch})
    if isinstance(batch, Sequence) and not isinstance(batch, str | bytes):
        return _like(batch, list(map(pinned_batch, batch)))
    return batch


def _like(model: Any, contents: Any) -> Any:
    """A dict or a list as the model's kind of container, where that can be made. A plain tuple gives a list."""
    if isinstance(model, tuple):
        return type(model)(*contents) if hasattr(model, "_fields") else contents
    with contextlib.suppress(TypeError):
        if not isinstance(model, MutableMapping | MutableSequence):
            return type(model)(contents)
        container = copy.copy(model)  # keeps the attributes of a subclass
        if isinstance(container, MutableMapping):
            container.update(contents)
        else:
            for index, item in enumerate(contents):
                container[index] = item
        return container
    return contents


def _from_numpy(array: np.ndarray) -> Tensor:
    if array.dtype.kind == "u" and array.itemsize > 1:  # Paddle lacks these, and reads uint16 as bfloat16
        array = array.astype("int32" if array.itemsize == 2 else "int64")
    return paddle.to_tensor(array)


def _require_one_shape(batch: Sequence[Any]) -> None:
    shape = batch[0].shape
    for index, item in enumerate(batch):
        if item.shape != shape:
            shapes = f"{list(batch[0].shape)} at entry 0 and {list(item.shape)} at entry {index}"
            raise RuntimeError(f"stack expects each tensor to be equal size, but got {shapes}")


def _stack_tensors(batch: Sequence[Tensor], *, collate_fn_map: Any = None) -> Tensor:
    _require_one_shape(batch)
    return paddle.stack(list(batch) if len({id(item.dtype) for item in batch}) == 1 else promoted(*batch))


def stacks_tensors() -> bool:
    """Whether `default_collate` still treats a tuple of tensors as it does from the start."""
    return default_collate_fn_map == _AS_AT_FIRST


def _stack_arrays(batch: Sequence[Any], *, collate_fn_map: Any = None) -> Tensor:
    if np_str_obj_array_pattern.search(batch[0].dtype.str):
        raise TypeError(default_collate_err_msg_format.format(batch[0].dtype))
    if not all(isinstance(item, np.ndarray) and item.dtype == batch[0].dtype for item in batch):
        return _stack_tensors([default_convert(item) for item in batch])
    _require_one_shape(batch)
    return _from_numpy(np.stack(batch))


def _from_numpy_scalars(batch: Sequence[Any], *, collate_fn_map: Any = None) -> Tensor:
    return _from_numpy(np.array(batch))


def _from_floats(batch: Sequence[float], *, collate_fn_map: Any = None) -> Tensor:
    return _from_numpy(np.array([float(item) for item in batch], "float64"))


def _from_ints(batch: Sequence[int], *, collate_fn_map: Any = None) -> Tensor:
    array = np.array(batch)
    return _from_numpy(array.astype(paddle.get_default_dtype()) if array.dtype.kind == "f" else array)


def _keep(batch: Sequence[Any], *, collate_fn_map: Any = None) -> Sequence[Any]:
    return batch


default_collate_fn_map: dict[Any, Callable[..., Any]] = {
    Tensor: _stack_tensors,
    np.ndarray: _stack_arrays,
    (np.bool_, np.number): _from_numpy_scalars,
    float: _from_floats,
    int: _from_ints,
    str: _keep,
    bytes: _keep,
}
_AS_AT_FIRST = dict(default_collate_fn_map)
