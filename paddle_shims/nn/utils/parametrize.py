"""`torch.nn.utils.parametrize`: a module's tensor as a function of others, computed whenever it is read."""

from __future__ import annotations

import copy
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

import paddle
from paddle import Tensor
from paddle.nn import Layer

from ..._core.layer_state import set_training
from ..._core.layers import compilable, replace_data
from ..._core.lazy import lazy_namespace
from .._containers import ModuleDict, ModuleList
from .._parameter import Parameter

_caches: list[dict[tuple[Layer, str], Tensor]] = []


@contextmanager
def cached() -> Iterator[None]:
    """Within this block, each tensor is computed once."""
    _caches.append(_caches[0] if _caches else {})
    try:
        yield
    finally:
        _caches.pop()


def _hold(original: Tensor, value: Tensor) -> None:
    """The object stays, as an optimizer may hold it."""
    if value.dtype != original.dtype:
        raise ValueError(f"a parametrization cannot change the dtype from {original.dtype} to {value.dtype}")
    if value is not original:
        replace_data(original, value.detach().clone().contiguous())


def _require_alike(before: Tensor, after: object, what: str) -> None:
    if not isinstance(after, Tensor):
        raise ValueError(f"{what} must return a tensor, not a {type(after).__name__}")
    if after.dtype != before.dtype or list(after.shape) != list(before.shape):
        change = f"{before.dtype} {list(before.shape)} into {after.dtype} {list(after.shape)}"
        raise ValueError(f"{what} turns {change}, which needs `unsafe=True`")


def _register_like(module: Layer, name: str, tensor: Tensor) -> None:
    is_parameter = isinstance(tensor, paddle.nn.Parameter)
    module.register_parameter(name, tensor) if is_parameter else module.register_buffer(name, tensor)


class ParametrizationList(ModuleList):
    """Holds the tensor `original`, or `original0`, `original1` and so on, and the modules that are applied to it."""

    def __init__(self, modules: Sequence[Layer], original: Tensor, unsafe: bool = False) -> None:
        if not len(modules):
            raise ValueError("a ParametrizationList needs at least one module")
        super().__init__(modules)
        self.unsafe, like = unsafe, original.detach().clone()
        stored: Any = original
        with paddle.no_grad():
            for module in reversed(list(self)):
                with suppress(NotImplementedError):
                    stored = module.right_inverse(stored) if hasattr(module, "right_inverse") else stored
        self.is_tensor = isinstance(stored, Tensor)
        if not self.is_tensor and not (isinstance(stored, Sequence) and all(isinstance(t, Tensor) for t in stored)):
            raise ValueError(f"right_inverse must return a tensor or a sequence of them, not a {type(stored).__name__}")
        self.ntensors = 1 if self.is_tensor else len(stored)
        if self.is_tensor:
            _hold(original, stored)
            _register_like(self, "original", original)
        for name, part in () if self.is_tensor else zip(self._original_names(), stored, strict=True):
            is_parameter = isinstance(original, paddle.nn.Parameter)
            _register_like(self, name, Parameter(part, not original.stop_gradient) if is_parameter else part.detach())
        if not unsafe:
            _require_alike(like, self(), "the parametrization")

    def _original_names(self) -> list[str]:
        return ["original"] if self.is_tensor else [f"original{index}" for index in range(self.ntensors)]

    def right_inverse(self, value: Any) -> None:
        """Set the originals so that the result is `value`."""
        with paddle.no_grad():
            for module in reversed(list(self)):
                if not hasattr(module, "right_inverse"):
                    raise RuntimeError(f"cannot assign through {type(module).__name__}, which has no right_inverse")
                value = module.right_inverse(value)
        for name, part in zip(self._original_names(), [value] if self.is_tensor else value, strict=True):
            _hold(getattr(self, name), part)

    def forward(self) -> Tensor:
        operands = [getattr(self, name) for name in self._original_names()]
        for module in self:
            operands = [compilable(module)(*operands)]
        return operands[0]


def _deep_copy(self: Layer, memo: dict[int, Any]) -> Layer:
    """The copy gets a class of its own, since the class holds the properties."""
    own = type(self)
    twin = memo[id(self)] = Layer.__new__(type(own.__name__, own.__bases__, dict(vars(own))))
    vars(twin).update(copy.deepcopy(vars(self), memo))
    return twin


def _refuse_pickling(self: Layer, protocol: int) -> NoReturn:
    raise RuntimeError(f"a {type(self).__name__} cannot be pickled: save its state_dict() instead")


def _computed(name: str) -> property:
    def read(self: Layer) -> Tensor:
        if not _caches:
            return self.parametrizations[name]()
        if (self, name) not in _caches[0]:
            _caches[0][self, name] = self.parametrizations[name]()
        return _caches[0][self, name]

    return property(read, lambda self, value: self.parametrizations[name].right_inverse(value))


def _install(module: Layer, name: str, chain: ParametrizationList) -> None:
    if not is_parametrized(module):
        own = type(module)
        body = {"__reduce_ex__": _refuse_pickling, "__deepcopy__": getattr(own, "__deepcopy__", _deep_copy)}
        module.__class__ = type(f"Parametrized{own.__name__}", (own,), body)
        module.parametrizations = ModuleDict()
    module.parametrizations[name] = chain
    setattr(type(module), name, _computed(name))


def register_parametrization(module: Layer, tensor_name: str, parametrization: Layer, *, unsafe: bool = False) -> Layer:
    set_training(parametrization, module.training)
    if is_parametrized(module, tensor_name):
        if not unsafe:
            before = getattr(module, tensor_name)
            _require_alike(before, after := parametrization(before), "the parametrization")
            if hasattr(parametrization, "right_inverse"):
                with suppress(NotImplementedError):
                    _require_alike(before, parametrization.right_inverse(after), "right_inverse")
        chain = module.parametrizations[tensor_name].append(parametrization)
        chain.unsafe |= unsafe
    elif tensor_name in module._parameters or tensor_name in module._buffers:
        chain = ParametrizationList([parametrization], getattr(module, tensor_name), unsafe)
        delattr(module, tensor_name)
        _install(module, tensor_name, chain)
    else:
        raise ValueError(f"{type(module).__name__} has no parameter or buffer {tensor_name!r}")
    return module


def is_parametrized(module: Layer, tensor_name: str | None = None) -> bool:
    chains = getattr(module, "parametrizations", None)
    return isinstance(chains, ModuleDict) and (len(chains) > 0 if tensor_name is None else tensor_name in chains)


def remove_parametrizations(module: Layer, tensor_name: str, leave_parametrized: bool = True) -> Layer:
    if not is_parametrized(module, tensor_name):
        raise ValueError(f"{tensor_name!r} of {type(module).__name__} has no parametrization")
    chain = module.parametrizations[tensor_name]
    if chain.is_tensor:
        plain = chain.original
        if leave_parametrized:
            _hold(plain, getattr(module, tensor_name))
    elif leave_parametrized:
        value = getattr(module, tensor_name)
        plain = value if value.stop_gradient else Parameter(value)
    else:
        raise ValueError(
            f"{tensor_name!r} is computed from several tensors, so it has no single original to go back to"
        )
    delattr(type(module), tensor_name)
    del module.parametrizations[tensor_name]
    _register_like(module, tensor_name, plain)
    if not is_parametrized(module):
        del module.parametrizations
        module.__class__ = type(module).__bases__[0]
    return module


def type_before_parametrizations(module: Layer) -> type:
    return type(module).__bases__[0] if is_parametrized(module) else type(module)


def transfer_parametrizations_and_params(from_module: Layer, to_module: Layer, tensor_name: str | None = None) -> Layer:
    chains = from_module.parametrizations if is_parametrized(from_module) else {}
    for name in chains if tensor_name is None or not chains else [tensor_name]:
        if not hasattr(to_module, name):
            setattr(to_module, name, Parameter(getattr(from_module, name)))
        for parametrization in chains[name]:
            register_parametrization(to_module, name, parametrization)
        for original in chains[name]._original_names():
            setattr(to_module.parametrizations[name], original, getattr(chains[name], original))
    return to_module


__getattr__ = lazy_namespace(__name__)
