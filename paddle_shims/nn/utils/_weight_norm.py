"""A weight as a length times a direction."""

from __future__ import annotations

from typing import Any

from paddle import Tensor
from paddle.nn import Layer

from ..._ops.weight_norms import _weight_norm, norm_except_dim
from .._lazy import is_lazy
from .._parameter import Parameter
from ._hooks import remove_hook, require_no_hook

__all__ = ["WeightNorm", "remove_weight_norm", "weight_norm"]


def materialized(module: Layer, name: str) -> Tensor:
    if is_lazy(weight := getattr(module, name)):
        raise ValueError(f"{name!r} of {type(module).__name__} has no shape yet: call the module once first")
    return weight


class WeightNorm:
    """The hook that computes the weight before each call."""

    def __init__(self, name: str, dim: int | None) -> None:
        self.name, self.dim = name, -1 if dim is None else dim

    def compute_weight(self, module: Layer) -> Tensor:
        return _weight_norm(getattr(module, f"{self.name}_v"), getattr(module, f"{self.name}_g"), self.dim)

    @staticmethod
    def apply(module: Layer, name: str, dim: int | None) -> WeightNorm:
        require_no_hook(module, WeightNorm, name)
        hook, weight = WeightNorm(name, dim), materialized(module, name).detach()
        del module._parameters[name]
        module.register_parameter(f"{name}_g", Parameter(norm_except_dim(weight, 2, hook.dim)))
        module.register_parameter(f"{name}_v", Parameter(weight))
        hook(module, ())
        module.register_forward_pre_hook(hook)
        return hook

    def remove(self, module: Layer) -> None:
        weight = self.compute_weight(module)
        for suffix in ("", "_g", "_v"):
            delattr(module, self.name + suffix)
        setattr(module, self.name, Parameter(weight))

    def __call__(self, module: Layer, inputs: Any) -> None:
        setattr(module, self.name, self.compute_weight(module))


def weight_norm(module: Layer, name: str = "weight", dim: int | None = 0) -> Layer:
    WeightNorm.apply(module, name, dim)
    return module


def remove_weight_norm(module: Layer, name: str = "weight") -> Layer:
    return remove_hook(module, WeightNorm, name)
