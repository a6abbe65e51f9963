"""`torch.nn.utils.prune`: setting part of a parameter to zero, through a mask."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import Layer

from ..._core.lazy import lazy_namespace
from ._hooks import remove_hook
from ._pruning_methods import BasePruningMethod as BasePruningMethod
from ._pruning_methods import CustomFromMask as CustomFromMask
from ._pruning_methods import Identity as Identity
from ._pruning_methods import L1Unstructured as L1Unstructured
from ._pruning_methods import LnStructured as LnStructured
from ._pruning_methods import PruningContainer as PruningContainer
from ._pruning_methods import RandomStructured as RandomStructured
from ._pruning_methods import RandomUnstructured as RandomUnstructured


def identity(module: Layer, name: str) -> Layer:
    Identity.apply(module, name)
    return module


def random_unstructured(module: Layer, name: str, amount: float) -> Layer:
    RandomUnstructured.apply(module, name, amount)
    return module


def l1_unstructured(module: Layer, name: str, amount: float, importance_scores: Tensor | None = None) -> Layer:
    L1Unstructured.apply(module, name, amount, importance_scores=importance_scores)
    return module


def random_structured(module: Layer, name: str, amount: float, dim: int) -> Layer:
    RandomStructured.apply(module, name, amount, dim)
    return module


def ln_structured(
    module: Layer, name: str, amount: float, n: Any, dim: int, importance_scores: Tensor | None = None
) -> Layer:
    LnStructured.apply(module, name, amount, n, dim, importance_scores=importance_scores)
    return module


def custom_from_mask(module: Layer, name: str, mask: Tensor) -> Layer:
    CustomFromMask.apply(module, name, mask)
    return module


def global_unstructured(
    parameters: Iterable[tuple[Layer, str]],
    pruning_method: type,
    importance_scores: Mapping[tuple[Layer, str], Tensor] | None = None,
    **kwargs: Any,
) -> None:
    method, places = pruning_method(**kwargs), [(module, name) for module, name in parameters]
    if method.PRUNING_TYPE != "unstructured":
        raise TypeError(f"global pruning needs an unstructured method, which {pruning_method.__name__} is not")
    method._tensor_name = ""
    scores = [(importance_scores or {}).get(place, getattr(*place)).flatten() for place in places]
    masks = [getattr(module, f"{name}_mask", paddle.ones_like(getattr(module, name))) for module, name in places]
    joint = PruningContainer(method).compute_mask(paddle.concat(scores), paddle.concat([m.flatten() for m in masks]))
    for place, before, after in zip(places, masks, paddle.split(joint, [s.shape[0] for s in scores]), strict=True):
        custom_from_mask(*place, after.reshape(before.shape))


def remove(module: Layer, name: str) -> Layer:
    return remove_hook(module, BasePruningMethod, name, "_tensor_name")


def is_pruned(module: Layer) -> bool:
    hooks = (hook for _, part in module.named_modules() for hook in part._forward_pre_hooks.values())
    return any(isinstance(hook, BasePruningMethod) for hook in hooks)


__getattr__ = lazy_namespace(__name__)
