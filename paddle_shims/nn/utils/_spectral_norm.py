"""A weight divided by its largest singular value, which power iteration estimates."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import Layer

from ..._core.dtypes import cast, widened
from ..._ops import sampling
from .._convolution import ConvTranspose1d, ConvTranspose2d, ConvTranspose3d
from .._parameter import Parameter
from ._hooks import remove_hook, require_no_hook
from ._weight_norm import materialized

__all__ = ["SpectralNorm", "remove_spectral_norm", "spectral_norm"]


def output_axis(module: Layer, dim: int | None) -> int:
    return int(isinstance(module, ConvTranspose1d | ConvTranspose2d | ConvTranspose3d)) if dim is None else dim


def as_matrix(weight: Tensor, dim: int) -> Tensor:
    rows = paddle.moveaxis(weight, dim, 0) if dim else weight
    return rows.reshape([rows.shape[0], -1])


def unit(vector: Tensor, eps: float) -> Tensor:
    return vector / paddle.maximum(paddle.sqrt(paddle.sum(vector * vector)), cast(eps, vector.dtype))


def random_unit(size: int, like: Tensor, eps: float) -> Tensor:
    return cast(unit(widened(sampling.randn(size, dtype=like.dtype, device=like.place)), eps), like.dtype)


def iterate(matrix: Tensor, source: Tensor, image: Tensor, steps: int, eps: float) -> None:
    """Move the two vectors, in place, towards the first singular vectors of the matrix that maps one to the other."""
    with paddle.no_grad():
        matrix, new_source = widened(matrix.detach()), widened(source)
        for _ in range(steps):
            new_image = unit(paddle.matmul(matrix, new_source), eps)
            new_source = unit(paddle.matmul(new_image, matrix), eps)
        paddle.assign(cast(new_source, source.dtype), source)
        paddle.assign(cast(new_image, image.dtype), image)


def normalized(weight: Tensor, matrix: Tensor, u: Tensor, v: Tensor) -> Tensor:
    """The vectors are copied, as a second call may change them before the backward pass of the first."""
    gain = paddle.sum(widened(u).clone() * paddle.matmul(widened(matrix), widened(v).clone()))
    return cast(widened(weight) / gain, weight.dtype)


def checked_steps(n_power_iterations: int) -> int:
    if n_power_iterations <= 0:
        raise ValueError(f"n_power_iterations must be positive, not {n_power_iterations}")
    return n_power_iterations


class SpectralNorm:
    """The hook that computes the weight before each call."""

    _version = 1

    def __init__(self, name: str = "weight", n_power_iterations: int = 1, dim: int = 0, eps: float = 1e-12) -> None:
        self.name, self.n_power_iterations, self.dim, self.eps = name, checked_steps(n_power_iterations), dim, eps

    def reshape_weight_to_matrix(self, weight: Tensor) -> Tensor:
        return as_matrix(weight, self.dim)

    def compute_weight(self, module: Layer, do_power_iteration: bool) -> Tensor:
        weight, u, v = (getattr(module, self.name + suffix) for suffix in ("_orig", "_u", "_v"))
        matrix = self.reshape_weight_to_matrix(weight)
        if do_power_iteration:
            iterate(matrix.T, u, v, self.n_power_iterations, self.eps)
        return normalized(weight, matrix, u, v)

    @staticmethod
    def apply(module: Layer, name: str, n_power_iterations: int, dim: int, eps: float) -> SpectralNorm:
        require_no_hook(module, SpectralNorm, name)
        if module._parameters[name] is None:
            raise ValueError(f"{name!r} of {type(module).__name__} is None")
        hook, weight = SpectralNorm(name, n_power_iterations, dim, eps), materialized(module, name)
        delattr(module, name)
        module.register_parameter(f"{name}_orig", weight)
        setattr(module, name, weight.detach())  # shares its memory, so that initialising it still has an effect
        for suffix, size in zip(("_u", "_v"), as_matrix(weight.detach(), dim).shape, strict=True):
            module.register_buffer(name + suffix, random_unit(size, weight.detach(), eps))
        module.register_forward_pre_hook(hook)
        module.register_load_state_dict_pre_hook(hook._upgrade)
        return hook

    def _upgrade(self, module: Layer, state: dict[str, Any], prefix: str, *others: Any) -> None:
        """torch 0.4 stored the normalised weight in place of the vector `v`."""
        key = prefix + self.name
        if f"{key}_v" in state or not {key, f"{key}_orig", f"{key}_u"} <= state.keys():
            return
        original, u = state[f"{key}_orig"], state[f"{key}_u"]
        gain, matrix = paddle.mean(original / state.pop(key)), self.reshape_weight_to_matrix(original)
        v = paddle.matmul(paddle.linalg.pinv(matrix), u)
        state[f"{key}_v"] = v * gain / paddle.sum(u * paddle.matmul(matrix, v))

    def remove(self, module: Layer) -> None:
        weight = self.compute_weight(module, False)
        for suffix in ("", "_u", "_v", "_orig"):
            delattr(module, self.name + suffix)
        module.register_parameter(self.name, Parameter(weight))
        loading = vars(module).get("_load_state_dict_pre_hooks", {})
        for key in [key for key, hook in loading.items() if hook == self._upgrade]:
            del loading[key]

    def __call__(self, module: Layer, inputs: Any) -> None:
        setattr(module, self.name, self.compute_weight(module, module.training))


def spectral_norm(
    module: Layer, name: str = "weight", n_power_iterations: int = 1, eps: float = 1e-12, dim: int | None = None
) -> Layer:
    SpectralNorm.apply(module, name, n_power_iterations, output_axis(module, dim), eps)
    return module


def remove_spectral_norm(module: Layer, name: str = "weight") -> Layer:
    return remove_hook(module, SpectralNorm, name)
