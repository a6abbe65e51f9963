"""`torch.nn.utils.parametrizations`: the parametrizations that come with torch."""

from __future__ import annotations

import functools
from typing import Any

from paddle import Tensor
from paddle.nn import Layer

from ..._core.lazy import lazy_namespace
from ..._ops.weight_norms import _weight_norm, norm_except_dim
from .._module import Module
from ._spectral_norm import as_matrix, checked_steps, iterate, normalized, output_axis, random_unit, unit
from .parametrize import register_parametrization

_FIRST_STEPS = 15


def _tensor(module: Layer, name: str) -> Tensor:
    if not isinstance(weight := getattr(module, name, None), Tensor):
        raise ValueError(f"{type(module).__name__} has no parameter or buffer {name!r}")
    return weight


class _WeightNorm(Module):
    def __init__(self, dim: int | None = 0) -> None:
        super().__init__()
        self.dim = -1 if dim is None else dim

    def forward(self, weight_g: Tensor, weight_v: Tensor) -> Tensor:
        return _weight_norm(weight_v, weight_g, self.dim)

    def right_inverse(self, weight: Tensor) -> tuple[Tensor, Tensor]:
        return norm_except_dim(weight, 2, self.dim), weight


def _rename_hook_keys(name: str, module: Layer, state: dict[str, Any], prefix: str, *others: Any) -> None:
    """Checkpoints of `nn.utils.weight_norm` load too."""
    keys = [f"{prefix}{name}_g", f"{prefix}{name}_v"]
    for index, key in enumerate(keys if all(key in state for key in keys) else ()):
        state[f"{prefix}parametrizations.{name}.original{index}"] = state.pop(key)


def weight_norm(module: Layer, name: str = "weight", dim: int | None = 0) -> Layer:
    register_parametrization(module, name, _WeightNorm(dim), unsafe=True)
    module.register_load_state_dict_pre_hook(functools.partial(_rename_hook_keys, name))
    return module


class _SpectralNorm(Module):
    def __init__(self, weight: Tensor, n_power_iterations: int = 1, dim: int = 0, eps: float = 1e-12) -> None:
        super().__init__()
        if not -weight.ndim <= dim < weight.ndim:
            raise IndexError(f"dimension {dim} is out of range for a weight with {weight.ndim} dimensions")
        self.n_power_iterations, self.dim, self.eps = checked_steps(n_power_iterations), dim % weight.ndim, eps
        if weight.ndim > 1:
            matrix = as_matrix(weight.detach(), self.dim)
            for name, size in zip(("_u", "_v"), matrix.shape, strict=True):
                self.register_buffer(name, random_unit(size, matrix, eps))
            iterate(matrix, self._v, self._u, _FIRST_STEPS, eps)

    def forward(self, weight: Tensor) -> Tensor:
        if weight.ndim == 1:
            return unit(weight, self.eps)
        matrix = as_matrix(weight, self.dim)
        if self.training:
            iterate(matrix, self._v, self._u, self.n_power_iterations, self.eps)
        return normalized(weight, matrix, self._u, self._v)

    def right_inverse(self, value: Tensor) -> Tensor:
        return value


def spectral_norm(
    module: Layer, name: str = "weight", n_power_iterations: int = 1, eps: float = 1e-12, dim: int | None = None
) -> Layer:
    norm = _SpectralNorm(_tensor(module, name), n_power_iterations, output_axis(module, dim), eps)
    return register_parametrization(module, name, norm)


__getattr__ = lazy_namespace(__name__)
