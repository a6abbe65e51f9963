"""Where the recorder attaches to torch, and how it reads torch's objects."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch.optim.optimizer import register_optimizer_step_post_hook, register_optimizer_step_pre_hook

from ...observe import from_torch
from .patches import wrap
from .recorder import Recorder
from .state import Member
from .torch_draws import was_drawn

IS_REFERENCE = True
is_grad_enabled = torch.is_grad_enabled


def install(recorder: Recorder) -> None:
    wrap(torch.nn.Module, "__init__", recorder.build_module)
    wrap(torch.nn.Module, "__setstate__", recorder.build_module)
    wrap(torch.nn.Module, "__call__", recorder.call_module)
    wrap(torch.autograd, "backward", recorder.backward)
    wrap(torch.autograd, "grad", recorder.differentiate)
    wrap(torch.optim.Optimizer, "__init__", recorder.build_optimizer)
    register_optimizer_step_pre_hook(recorder.before_step)
    register_optimizer_step_post_hook(recorder.after_step)
    wrap(torch.utils.data.dataloader._BaseDataLoaderIter, "__next__", recorder.next_batch)


def is_tensor(value: Any) -> bool:
    """Whether it is a tensor whose numbers can be read."""
    if not isinstance(value, torch.Tensor) or torch.nn.parameter.is_lazy(value):
        return False
    is_special = value.is_meta or value.is_nested or value.is_quantized or value.layout != torch.strided
    return not is_special and not torch._C._functorch.is_functorch_wrapped_tensor(value)


def is_tracked(tensor: torch.Tensor) -> bool:
    return bool(tensor.requires_grad)


def array_of(tensor: torch.Tensor) -> np.ndarray:
    return from_torch(tensor)[0]


def children(module: Any) -> list[tuple[str, Any]]:
    return [(name, child) for name, child in module._modules.items() if child is not None]


def members(module: Any) -> list[tuple[str, Any, bool, bool]]:
    """Name, tensor, whether it is a parameter, and whether its layout is the transpose of torch's."""
    tables = ((module._parameters, True), (module._buffers, False))
    return [
        (name, item, trained, False) for table, trained in tables for name, item in table.items() if is_tensor(item)
    ]


def origin(member: Member) -> dict[str, bool]:
    return {"was_drawn": was_drawn(member.tensor)}


def optimized(optimizer: Any) -> list[Any]:
    return [tensor for group in optimizer.param_groups for tensor in group["params"] if is_tensor(tensor)]


def gradient_of(tensor: torch.Tensor) -> torch.Tensor | None:
    return tensor.grad if tensor.is_leaf else None


def on_gradient(tensor: torch.Tensor, hook: Callable[[Any], None]) -> None:
    if not tensor.is_leaf:
        tensor.register_hook(hook)
