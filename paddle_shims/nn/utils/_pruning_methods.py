"""The classes of `torch.nn.utils.prune`. Each is a hook that multiplies a parameter by a mask before every call."""

from __future__ import annotations

import math
import numbers
from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import Layer

from ..._core.dtypes import cast, widened
from ..._core.layers import replace_data
from ..._core.tensors import axis_of
from ..._ops import sampling
from ..._ops.distances import length
from ._hooks import hook_key


class BasePruningMethod(ABC):
    _tensor_name: str
    PRUNING_TYPE: str

    def __call__(self, module: Layer, inputs: Any) -> None:
        setattr(module, self._tensor_name, self.apply_mask(module))

    @abstractmethod
    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        """`default_mask`, with further zeros where `t` matters least."""

    def apply_mask(self, module: Layer) -> Tensor:
        original = getattr(module, f"{self._tensor_name}_orig")
        return cast(getattr(module, f"{self._tensor_name}_mask"), original.dtype) * original

    @classmethod
    def apply(cls, module: Layer, name: str, *args: Any, importance_scores: Tensor | None = None, **kwargs: Any) -> Any:
        method: BasePruningMethod = cls(*args, **kwargs)
        method._tensor_name = name
        key, tensor = hook_key(module, BasePruningMethod, name, "_tensor_name"), getattr(module, name)
        if key is not None:
            earlier = module._forward_pre_hooks[key]
            method = PruningContainer(*(earlier if isinstance(earlier, PruningContainer) else [earlier]), method)
        previous = paddle.ones_like(tensor) if key is None else getattr(module, f"{name}_mask").detach().clone()
        mask = method.compute_mask(_scores(tensor, importance_scores), previous)
        # The module changes only now, so that a refused amount leaves it as it was.
        if key is None:
            module.register_parameter(f"{name}_orig", module._parameters[name])
            del module._parameters[name]
        else:
            del module._forward_pre_hooks[key]
        module.register_buffer(f"{name}_mask", mask)
        method(module, ())
        module.register_forward_pre_hook(method)
        return method

    def prune(self, t: Tensor, default_mask: Tensor | None = None, importance_scores: Tensor | None = None) -> Tensor:
        previous = paddle.ones_like(t) if default_mask is None else default_mask
        return t * self.compute_mask(_scores(t, importance_scores), previous)

    def remove(self, module: Layer) -> None:
        name, pruned = self._tensor_name, self.apply_mask(module)
        parameter = module._parameters.pop(f"{name}_orig")
        replace_data(parameter, pruned)
        delattr(module, f"{name}_mask")
        setattr(module, name, parameter)


def _scores(tensor: Tensor, importance_scores: Tensor | None) -> Tensor:
    if importance_scores is not None and importance_scores.shape != tensor.shape:
        raise AssertionError(f"importance_scores needs the shape {tensor.shape}, not {importance_scores.shape}")
    return tensor if importance_scores is None else importance_scores


class PruningContainer(BasePruningMethod):
    """Several methods in turn, each of which sees only what the earlier ones left."""

    def __init__(self, *args: BasePruningMethod) -> None:
        self._pruning_methods: tuple[BasePruningMethod, ...] = ()
        if args:
            self._tensor_name = args[0]._tensor_name
        for method in args:
            self.add_pruning_method(method)

    def add_pruning_method(self, method: BasePruningMethod) -> None:
        if not isinstance(method, BasePruningMethod):
            raise TypeError(f"a {type(method).__name__} is no pruning method")
        if method._tensor_name != self._tensor_name:
            raise ValueError(f"this container prunes {self._tensor_name!r}, not {method._tensor_name!r}")
        self._pruning_methods += (method,)

    def __len__(self) -> int:
        return len(self._pruning_methods)

    def __iter__(self) -> Iterator[BasePruningMethod]:
        return iter(self._pruning_methods)

    def __getitem__(self, index: int) -> BasePruningMethod:
        return self._pruning_methods[index]

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        method: Any = self[-1]
        t, mask = t.detach(), cast(default_mask, t.dtype)
        if method.PRUNING_TYPE == "global":
            return cast(method.compute_mask(t, default_mask=mask), t.dtype)
        if method.PRUNING_TYPE == "unstructured":
            return _on_slices(method, t.flatten(), mask.flatten(), mask.flatten() == 1, 0).reshape(t.shape)
        if method.PRUNING_TYPE != "structured":
            raise ValueError(
                f"PRUNING_TYPE must be 'unstructured', 'structured' or 'global', not {method.PRUNING_TYPE!r}"
            )
        axis = axis_of(method.dim, t.ndim)
        return _on_slices(method, t, mask, paddle.sum(widened(mask), _other_axes(t, axis)) != 0, axis)


def _on_slices(method: BasePruningMethod, t: Tensor, mask: Tensor, is_left: Tensor, axis: int) -> Tensor:
    """The mask after `method` has worked on those slices along an axis that are left."""
    left = paddle.nonzero(is_left).flatten()
    if not left.shape[0]:
        return mask
    before = paddle.index_select(mask, left, axis)
    after = cast(method.compute_mask(paddle.index_select(t, left, axis), default_mask=before.clone()), mask.dtype)
    return paddle.index_add(mask, left, axis, after - before)


def _other_axes(t: Tensor, dim: int) -> list[int]:
    if t.ndim < 2:
        raise ValueError(f"structured pruning needs at least 2 dimensions, not the shape {t.shape}")
    return [axis for axis in range(t.ndim) if axis != axis_of(dim, t.ndim)]


def _checked_amount(amount: Any) -> Any:
    if not isinstance(amount, numbers.Real):
        raise TypeError(f"the amount must be an int or a float, not {amount!r}")
    if amount < 0 or (not isinstance(amount, numbers.Integral) and float(amount) > 1):
        raise ValueError(f"the amount must be a count, or a fraction from 0 to 1, not {amount}")
    return amount


def _count(amount: Any, size: int) -> int:
    count = int(amount if isinstance(amount, numbers.Integral) else round(amount * size))
    if count > size:
        raise ValueError(f"cannot prune {count} of {size}")
    return count


def _without_lowest(scores: Tensor, amount: Any, default_mask: Tensor, axis: int | None = None) -> Tensor:
    """`scores` has one entry for each element of the mask, or for each of its slices along `axis`."""
    scores = widened(scores.detach()).flatten()
    size = scores.shape[0]
    count = _count(amount, size)
    is_kept = paddle.argsort(paddle.argsort(scores, stable=True)) >= count
    shape = default_mask.shape if axis is None else [size if a == axis else 1 for a in range(default_mask.ndim)]
    return cast(widened(default_mask) * is_kept.reshape(shape).astype(widened(default_mask).dtype), default_mask.dtype)


class Identity(BasePruningMethod):
    PRUNING_TYPE = "unstructured"

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        return default_mask


class RandomUnstructured(BasePruningMethod):
    PRUNING_TYPE = "unstructured"

    def __init__(self, amount: float) -> None:
        self.amount = _checked_amount(amount)

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        if not _count(self.amount, math.prod(t.shape)):
            return default_mask.clone()
        return _without_lowest(-widened(sampling.rand_like(t)), self.amount, default_mask)


class L1Unstructured(BasePruningMethod):
    PRUNING_TYPE = "unstructured"

    def __init__(self, amount: float) -> None:
        self.amount = _checked_amount(amount)

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        return _without_lowest(paddle.abs(widened(t)), self.amount, default_mask)


class RandomStructured(BasePruningMethod):
    PRUNING_TYPE = "structured"

    def __init__(self, amount: float, dim: int = -1) -> None:
        self.amount, self.dim = _checked_amount(amount), dim

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        _other_axes(t, self.dim)  # which checks both
        if not _count(self.amount, t.shape[self.dim]):
            return default_mask
        scores = sampling.rand(t.shape[self.dim]).to(t.place)
        return _without_lowest(scores, self.amount, default_mask, axis_of(self.dim, t.ndim))


class LnStructured(BasePruningMethod):
    PRUNING_TYPE = "structured"

    def __init__(self, amount: float, n: Any, dim: int = -1) -> None:
        self.amount, self.n, self.dim = _checked_amount(amount), n, dim

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        axes = _other_axes(t, self.dim)
        if self.n == "nuc":
            scores = paddle.linalg.matrix_norm(t.detach(), "nuc", axes)
        else:
            scores = length(t.detach(), 2 if self.n == "fro" else self.n, axes)
        return _without_lowest(scores, self.amount, default_mask, axis_of(self.dim, t.ndim))


class CustomFromMask(BasePruningMethod):
    PRUNING_TYPE = "global"

    def __init__(self, mask: Tensor) -> None:
        self.mask = mask

    def compute_mask(self, t: Tensor, default_mask: Tensor) -> Tensor:
        if self.mask.shape != default_mask.shape:
            raise AssertionError(f"the mask needs the shape {default_mask.shape}, not {self.mask.shape}")
        return default_mask * cast(self.mask, default_mask.dtype)
