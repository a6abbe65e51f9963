"""Turn values of either framework into plain data that can cross to another process.

Runs inside the processes under test, so it imports nothing of the converter. A value of a type that
Python and numpy lack becomes a dict with the key "$".
"""

from __future__ import annotations

import sys
from collections.abc import Mapping
from typing import Any

import numpy as np

TAG = "$"


def plain(value: Any) -> Any:
    torch, paddle = sys.modules.get("torch"), sys.modules.get("paddle")
    framework = torch or paddle
    if framework and isinstance(value, framework.Tensor):
        data, tracked = from_torch(value) if torch else from_paddle(value)
        return {TAG: "tensor", "data": data, "dtype": dtype_name(value.dtype), "requires_grad": tracked}
    if framework and isinstance(value, framework.dtype):
        return {TAG: "dtype", "name": dtype_name(value)}
    if type(value).__name__ in ("device", "Device"):
        return {TAG: "device", "type": value.type.replace("gpu", "cuda")}
    if type(value).__name__ == "Size":
        return tuple(map(int, value))
    if isinstance(value, np.ndarray | np.generic):
        return {TAG: "array", "data": np.array(value), "dtype": str(value.dtype)}
    if isinstance(value, Mapping):
        return {TAG: "mapping", "items": [(plain(key), plain(item)) for key, item in value.items()]}
    if isinstance(value, tuple) and (
        fields := getattr(value, "_fields", None) or getattr(value, "__match_args__", None)
    ):
        return {TAG: "named tuple", "items": [(name, plain(item)) for name, item in zip(fields, value, strict=False)]}
    for container in (tuple, list, set, frozenset):
        if isinstance(value, container):
            return container(map(plain, value))
    if value is None or value is Ellipsis:
        return value
    if isinstance(value, str):
        return str.__str__(value)
    scalar: type[Any]
    for scalar in (bool, int, float, complex, bytes):
        if isinstance(value, scalar):
            return scalar(value)
    raise TypeError(
        f"cannot compare a value of type {type(value).__name__}; put tensors, numbers or text in the result"
    )


def dtype_name(dtype: object) -> str:
    return str(dtype).rpartition(".")[2]


def from_torch(tensor: Any) -> tuple[np.ndarray, bool]:
    dense = tensor.detach().cpu().to_dense().resolve_conj().resolve_neg()
    dense = dense.float() if dtype_name(tensor.dtype) == "bfloat16" else dense
    return dense.numpy().copy(), tensor.requires_grad


def from_paddle(tensor: Any) -> tuple[np.ndarray, bool]:
    dense = tensor.detach() if tensor.is_dense() else tensor.to_dense()
    dense = dense.astype("float32") if dtype_name(tensor.dtype) == "bfloat16" else dense
    return np.array(dense.numpy()), not tensor.stop_gradient
