"""`torch.save`, in torch's own file format."""

from __future__ import annotations

import pickle
from types import FunctionType
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.stored_tensors import SharedStorages, dtype_name
from .._formats.files import destination
from .._formats.pickling import Global
from .._formats.stored import CheckpointError
from .._formats.torch_writing import write_torch
from ._names import public_name

__all__ = ["DEFAULT_PROTOCOL", "save"]

DEFAULT_PROTOCOL = 2
_PARAMETER_INTERNALS = frozenset({"optimize_attr", "regularizer", "do_model_average", "need_clip", "is_distributed"})


def save(
    obj: Any,
    f: Any,
    pickle_module: Any = pickle,
    pickle_protocol: int = DEFAULT_PROTOCOL,
    _use_new_zipfile_serialization: bool = True,
) -> None:
    base = pickle._Pickler if pickle_module.Pickler is pickle.Pickler else pickle_module.Pickler
    if not issubclass(base, pickle._Pickler):
        raise CheckpointError(f"save works with pickle and dill, but cannot extend the pickler of {pickle_module}")
    storages = SharedStorages()
    with destination(f) as file:
        write_torch(
            obj,
            file,
            lambda value: _in_torchs_terms(value, storages),
            protocol=pickle_protocol,
            as_zip=_use_new_zipfile_serialization,
            pickler_base=base,
        )


def _in_torchs_terms(value: Any, storages: SharedStorages) -> Any:
    if isinstance(value, Tensor):
        return _dense(value, storages) if value.is_dense() else _sparse(value)
    if isinstance(value, paddle.dtype):
        return Global("torch", dtype_name(value))
    if isinstance(value, paddle.Size):
        return Global("torch", "Size")(tuple(value))
    if isinstance(value, private.Device):
        kind = value.type.replace("gpu", "cuda")
        return Global("torch", "device")(*([kind] if value.index is None else [kind, value.index]))
    return (public_name(value) or value) if isinstance(value, type | FunctionType) else value


def _dense(tensor: Tensor, storages: SharedStorages) -> Any:
    stored = storages.view(tensor)
    stored.requires_grad, stored.is_parameter = not tensor.stop_gradient, isinstance(tensor, paddle.nn.Parameter)
    # Private attributes other than plain flags are Paddle's or the shims' own, such as hooks.
    stored.attributes = {
        name: value
        for name, value in vars(tensor).items()
        if name not in _PARAMETER_INTERNALS and (not name.startswith("_") or isinstance(value, int | float | str))
    }
    return stored


def _sparse(tensor: Any) -> Any:
    from ..sparse._tensor import adopted

    tensor = adopted(tensor)
    layout, contents = str(tensor.layout), (tensor._values(), Global("torch", "Size")(tuple(tensor.shape)))
    if tensor.is_sparse:
        parts = (tensor._indices(), *contents, tensor.is_coalesced())
    elif tensor.is_sparse_csr:
        parts = (tensor.crow_indices(), tensor.col_indices(), *contents)
    else:
        parts = (tensor.ccol_indices(), tensor.row_indices(), *contents)
    return Global("torch._utils", "_rebuild_sparse_tensor")(Global("torch.serialization", "_get_layout")(layout), parts)
