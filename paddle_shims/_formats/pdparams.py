"""What `paddle.save` writes: a pickle in which each tensor is a numpy array, alone or paired with its name."""

from __future__ import annotations

import copy
import pickle
from collections.abc import Callable
from typing import IO, Any

import numpy as np

from .pickling import PLAIN_DATA, Call, Global, Unpickler
from .stored import ELEMENT_TYPES, CheckpointError, StoredTensor

_NAMES, _PIECES = "StructuredToParameterName@@", "UnpackBigParamInfor@@"
# Paddle stores bfloat16 as uint16, and has no way to tell these from the integers that stand for them.
_AMBIGUOUS = ("uint16", "uint32", "uint64", "float8_e4m3fn", "float8_e5m2")


def _scalar(dtype: np.dtype[Any], data: bytes) -> Any:
    return np.frombuffer(data, dtype)[0].item()


def _refuse(name: Global) -> Any:
    raise CheckpointError(f"it holds a {name}, which is neither a tensor nor plain data")


# numpy's own constructors would let a file lay an array of objects over bytes of its choosing.
_KNOWN = {
    **PLAIN_DATA,
    "builtins.tuple": tuple,
    "numpy.dtype": np.dtype,
    "numpy.ndarray": Global("numpy", "ndarray"),
    **{f"numpy.{core}.multiarray._reconstruct": lambda *args: np.empty(0) for core in ("core", "_core")},
    **{f"numpy.{core}.multiarray.scalar": _scalar for core in ("core", "_core")},
}


def _check_state(target: Any, state: Any) -> bool:
    if isinstance(target, np.dtype) and (target.kind not in "biufc" or tuple(state[2:]) != (None,) * 3 + (-1, -1, 0)):
        raise CheckpointError("it holds an array of something other than numbers")
    return False


def mapped(value: Any, convert: Callable[[Any], Any]) -> Any:
    value = convert(value)
    if isinstance(value, dict):
        result = copy.copy(value)
        for key, item in value.items():
            result[key] = mapped(item, convert)
        return result
    return type(value)(mapped(item, convert) for item in value) if isinstance(value, list | tuple) else value


def _stored(value: Any) -> Any:
    if isinstance(value, tuple) and [type(item) for item in value] == [str, np.ndarray]:
        value = value[1]
    if not isinstance(value, np.ndarray):
        return value
    dtype = "bfloat16" if value.dtype.name == "uint16" else value.dtype.name
    if dtype not in ELEMENT_TYPES:
        raise CheckpointError(f"it holds an array of {dtype}")
    return StoredTensor.of_array(value.astype(value.dtype.name, copy=False), dtype)


def _array(value: Any) -> Any:
    if isinstance(value, Global | Call):
        raise CheckpointError(f"a .pdparams file cannot hold a {getattr(value, 'function', value)}")
    if isinstance(value, StoredTensor) and value.dtype in _AMBIGUOUS:
        raise CheckpointError(f"a .pdparams file cannot hold a {value.dtype} tensor")
    return value.array().copy() if isinstance(value, StoredTensor) else value


def read_pdparams(file: IO[bytes], find_other: Callable[[Global], Any] = _refuse) -> Any:
    if not (head := file.read(1)) or head != pickle.PROTO:
        raise CheckpointError("it is not a file that paddle.save wrote" if head else "the file is empty")
    file.seek(-1, 1)
    value = Unpickler(file, _KNOWN, find_other, _check_state, encoding="latin1").load()
    if file.read(1):
        raise CheckpointError("it is not a file that paddle.save wrote: data follow its end")
    if isinstance(value, dict):
        value.pop(_NAMES, None)
        for key, entry in value.pop(_PIECES, {}).items():
            value[key] = np.concatenate([value.pop(piece) for piece in entry["slices"]]).reshape(entry["OriginShape"])
    return mapped(value, _stored)


def write_pdparams(value: Any, file: IO[bytes]) -> None:
    pickle.dump(mapped(value, _array), file, protocol=4)
