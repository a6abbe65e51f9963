"""Where the recorder attaches to torch, and how it reads torch's objects."""

from __future__ import annotations

import contextlib
import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch.optim.optimizer import register_optimizer_step_post_hook, register_optimizer_step_pre_hook

from ...observe import from_torch
from . import guard
from .patches import when_imported, wrap
from .recorder import Recorder
from .state import Member
from .torch_draws import move_to as move_to
from .torch_draws import position as position

_ODD_FACTOR = 1.2345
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
    wrap(torch.utils.data.DataLoader, "__iter__", recorder.start_epoch)
    wrap(torch.serialization, "_open_zipfile_writer", _open_checkpoint)
    # It needs TorchScript, which is off, and only writes a log that is thrown away.
    when_imported("torch.utils.tensorboard.writer", lambda module: wrap(module.SummaryWriter, "add_graph", _skip))


def _skip(*args: Any, **kwargs: Any) -> None:
    pass


def _open_checkpoint(own: Callable[..., Any], file: Any) -> Any:
    guard.before_writing(file)
    return own(file)


def backward_again_later(own: Callable[..., Any], /, *args: Any, **kwargs: Any) -> tuple[Any, Any]:
    """A backward pass that keeps its graph. Also gives what `gradient_noise` needs to run it again."""
    call = inspect.signature(own).bind(*args, **kwargs)
    call.arguments["retain_graph"] = True
    roots, seeds = call.arguments["tensors"], call.arguments.get("grad_tensors")
    roots = [roots] if isinstance(roots, torch.Tensor) else list(roots)
    seeds = [seeds] * len(roots) if seeds is None or isinstance(seeds, torch.Tensor) else list(seeds)
    return own(*call.args, **call.kwargs), (roots, seeds)


def gradient_noise(backward_pass: Any, parameters: list[torch.Tensor]) -> list[tuple[float, float]]:
    """A gradient grows in proportion to the loss, and its rounding errors do not."""
    wanted = [parameter for parameter in parameters if parameter.requires_grad]

    def gradients(factor: float) -> Any:
        roots, seeds = backward_pass
        pairs = zip(roots, seeds, strict=True)
        scaled = [(torch.ones_like(root) if seed is None else seed) * factor for root, seed in pairs]
        return torch.autograd.grad(roots, wanted, scaled, retain_graph=True, allow_unused=True)

    try:
        both = zip(wanted, gradients(1), gradients(_ODD_FACTOR), strict=True) if wanted else ()
        errors = {id(key): array_of(two / _ODD_FACTOR - one) for key, one, two in both if one is not None}
    except Exception:  # not every graph can be run again
        return []
    magnitudes = (np.abs(errors.get(id(parameter), np.zeros(1))).astype(np.float64) for parameter in parameters)
    return [(float(np.sqrt(np.mean(part**2))), float(part.max())) if part.size else (0, 0) for part in magnitudes]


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


def overwrite(tensor: torch.Tensor, values: np.ndarray) -> None:
    """For the run in which torch is compared with itself. Autograd does not see a write to `data`."""
    with contextlib.suppress(RuntimeError), torch.inference_mode(tensor.is_inference()):  # as for an expanded tensor
        tensor.data.copy_(torch.from_numpy(values).reshape(tensor.shape))


def children(module: Any) -> list[tuple[str, Any]]:
    return [(name, child) for name, child in module._modules.items() if child is not None]


def members(module: Any) -> list[tuple[str, Any, bool, bool]]:
    """Name, tensor, whether it is a parameter, and whether its layout is the transpose of torch's."""
    tables = ((module._parameters, True), (module._buffers, False))
    return [
        (name, item, trained, False) for table, trained in tables for name, item in table.items() if is_tensor(item)
    ]


def origin(member: Member) -> dict[str, bool]:
    return {"is_plain": False}


def optimized(optimizer: Any) -> list[Any]:
    return [tensor for group in optimizer.param_groups for tensor in group["params"] if is_tensor(tensor)]


def gradient_of(tensor: torch.Tensor) -> torch.Tensor | None:
    return tensor.grad if tensor.is_leaf else None


def on_gradient(tensor: torch.Tensor, hook: Callable[[Any], None]) -> None:
    if not tensor.is_leaf:
        tensor.register_hook(hook)
