"""`torch.load`, without torch."""

from __future__ import annotations

import importlib
import os
import pickle
from functools import reduce
from typing import IO, Any

import paddle
from paddle import Tensor
from paddle.nn import Layer

from .._core.layers import replace_data
from .._core.stored_tensors import WITHOUT_VIEWS, cpu_tensor, on_device
from .._formats.files import is_path, name_of, source
from .._formats.pdparams import mapped, read_pdparams
from .._formats.pickling import Global
from .._formats.safetensors import read_safetensors
from .._formats.stored import CheckpointError, Storage, StoredTensor, numpy_type, reading
from .._formats.torch_reading import TorchReader
from .._ops.dtypes import sparse_csc, sparse_csr
from ._allowed import allowed
from ._modules import LAYER_INTERNALS, adopt_torch_state, is_torch_state
from ._names import counterpart, shim_named

__all__ = ["load"]


def load(
    f: Any,
    map_location: Any = None,
    pickle_module: Any = None,
    *,
    weights_only: bool | None = None,
    mmap: bool | None = None,
    **pickle_load_args: Any,
) -> Any:
    """`mmap` changes no result. The file is read one storage at a time either way."""
    is_restricted = _is_restricted(weights_only, pickle_module)
    if is_restricted and pickle_module is not None:
        raise RuntimeError("weights_only cannot be combined with a pickle_module")
    reader = _PaddleReader(map_location, is_restricted, pickle_module or pickle, pickle_load_args)
    with source(f) as file, reading(name_of(f)):
        if is_path(f) and os.fspath(f).endswith(".safetensors"):
            return {name: reader.tensor(stored) for name, stored in read_safetensors(file)[0].items()}
        try:
            return reader.read(file)
        except CheckpointError:  # `save` writes torch's format under any name, so the suffix alone does not tell
            if not (is_path(f) and os.fspath(f).endswith(".pdparams")):
                raise
        file.seek(0)
        return mapped(read_pdparams(file), lambda item: reader.tensor(item) if isinstance(item, StoredTensor) else item)


def _is_restricted(weights_only: bool | None, pickle_module: Any) -> bool:
    def is_set(variable: str) -> bool:
        return os.environ.get(variable, "").lower() in ("1", "y", "yes", "true")

    if is_set("TORCH_FORCE_WEIGHTS_ONLY_LOAD"):
        return True
    if weights_only is None:
        return pickle_module is None and not is_set("TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD")
    return weights_only


class _PaddleReader(TorchReader):
    def __init__(self, map_location: Any, is_restricted: bool, pickle_module: Any, options: dict[str, Any]) -> None:
        super().__init__(**options)
        self._map_location, self._is_restricted, self._pickle_module = map_location, is_restricted, pickle_module
        self._memory: dict[tuple[Storage, str], Tensor] = {}
        self._finder: Any = None

    def tensor(self, stored: StoredTensor) -> Tensor:
        if 0 in stored.shape or stored.dtype in WITHOUT_VIEWS:
            tensor = self._placed(cpu_tensor(stored.array(), stored.dtype), stored.storage.location)
        else:
            offset = stored.offset * numpy_type(stored.dtype).itemsize
            view = self._flat(stored.storage, stored.dtype).as_strided(list(stored.shape), list(stored.strides), offset)
            tensor = view.detach()
        tensor.stop_gradient = not stored.requires_grad
        return tensor

    def parameter(self, data: Tensor | None = None, requires_grad: bool = True) -> Tensor:
        return shim_named("nn.Parameter")(data, requires_grad)

    def constant(self, name: Global) -> Any:
        if name.name == "device":
            return lambda *args: (shim_named("device") or paddle.device)(*args)
        return getattr(paddle, name.name)

    def with_attributes(self, tensor: Tensor, attributes: Any) -> Tensor:
        vars(tensor).update(attributes)
        return tensor

    def known(self) -> dict[str, Any]:
        sparse = {"torch._utils._rebuild_sparse_tensor": _sparse, "torch.serialization._get_layout": lambda name: name}
        return {**super().known(), **LAYER_INTERNALS, **sparse}

    def unpickler(self, file: IO[bytes]) -> Any:
        self._finder = self._pickle_module.Unpickler(file)
        return super().unpickler(file)

    def find_other(self, name: Global) -> Any:
        found = allowed(name) or (None if self._is_restricted else counterpart(name))
        if found is not None:
            return found
        if name.module.partition(".")[0] in ("torch", "torchvision") and counterpart(name) is None:
            raise CheckpointError(f"it holds a {name}, which has no counterpart here; on torch, save plain tensors")
        if self._is_restricted:
            raise CheckpointError(
                f"it holds a {name}, which weights_only refuses. If you trust the file, allow that name with "
                "serialization.add_safe_globals([...]), or pass weights_only=False, which lets the file run any code"
            )
        try:
            if self._pickle_module is not pickle:
                return self._finder.find_class(name.module, name.name)
            return reduce(getattr, name.name.split("."), importlib.import_module(name.module))
        except (ImportError, AttributeError) as error:
            raise CheckpointError(f"it holds a {name}, which cannot be imported: {error}") from error

    def set_state(self, target: Any, state: Any) -> bool:
        if isinstance(target, Tensor):  # a parameter of torch before 0.4
            replace_data(target, state[0])
            target.stop_gradient = not state[3]
        elif isinstance(target, Layer) and is_torch_state(state):
            adopt_torch_state(target, state)
        else:
            return super().set_state(target, state)
        return True

    def _flat(self, storage: Storage, dtype: str) -> Tensor:
        if (storage, dtype) not in self._memory:
            element = numpy_type(dtype)
            elements = storage.read()[: storage.size // element.itemsize * element.itemsize].view(element)
            self._memory[storage, dtype] = self._placed(cpu_tensor(elements, dtype), storage.location)
        return self._memory[storage, dtype]

    def _placed(self, memory: Tensor, location: str) -> Tensor:
        wanted = self._map_location
        if callable(wanted):
            moved = wanted(memory, location)
            return on_device(memory, location) if moved is None else moved
        if isinstance(wanted, dict):
            wanted = wanted.get(location)
        return on_device(memory, location if wanted is None else wanted)


def _sparse(layout: str, parts: tuple[Any, ...]) -> Tensor:
    from ..sparse._construction import compressed, coordinates  # which patches Paddle, so not before it is needed

    layouts = {"torch.sparse_csr": sparse_csr, "torch.sparse_csc": sparse_csc}
    try:
        if layout == "torch.sparse_coo":
            return coordinates(*parts[:3], is_coalesced=len(parts) > 3 and parts[3])
        if layout in layouts:
            starts, others, values, size = parts
            return compressed(starts, others, values, size, layouts[layout])
    except RuntimeError as error:
        raise CheckpointError(f"a sparse tensor cannot be read: {error}") from None
    raise CheckpointError(f"it holds a tensor of layout {layout}, which is not converted")
