"""Where the recorder attaches to Paddle and the shims, and how it reads their objects."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor
from paddle.io.dataloader import dataloader_iter

from .paddle_draws import move_to as move_to
from .paddle_draws import position as position
from .paddle_values import array_of as array_of
from .paddle_values import overwrite as overwrite
from .patches import when_imported, wrap
from .recorder import Recorder
from .state import Member

is_grad_enabled = paddle.is_grad_enabled
# What Paddle's own layers call their tensors. They hold running statistics as parameters.
_STATISTICS = {"_mean": "running_mean", "_variance": "running_var"}
_TORCH_NAMES = {"scale": "weight", "_weight": "weight", **_STATISTICS}


def install(recorder: Recorder) -> None:
    paddle.jit.enable_to_static(False)  # the layers of a static graph cannot be watched
    wrap(paddle.nn.Layer, "__init__", recorder.build_module)
    wrap(paddle.nn.Layer, "__setstate__", recorder.build_module)
    wrap(paddle.nn.Layer, "__call__", recorder.call_module)

    def attach_to_backward(*_: Any) -> None:
        wrap(Tensor, "backward", recorder.backward)
        wrap(paddle.autograd, "backward", recorder.backward)

    attach_to_backward()
    # Around the shims' patch too, at whose end ranks average their gradients.
    when_imported("paddle_shims._patches.gradients", attach_to_backward)
    wrap(paddle, "grad", recorder.differentiate)
    wrap(paddle.optimizer.Optimizer, "__init__", functools.partial(_build_plain_optimizer, recorder))
    for iterator in (dataloader_iter._DataLoaderIterSingleProcess, dataloader_iter._DataLoaderIterMultiProcess):
        wrap(iterator, "__next__", recorder.next_batch)

    wrap(paddle.io.DataLoader, "__iter__", recorder.start_epoch)

    def attach_to_optimizers(module: Any) -> None:
        wrap(module.Optimizer, "__init__", recorder.build_optimizer)
        module.register_optimizer_step_pre_hook(recorder.before_step)
        module.register_optimizer_step_post_hook(recorder.after_step)

    def attach_to_loaders(module: Any) -> None:
        wrap(module.DataLoader, "__iter__", recorder.start_epoch)
        for iterator in module._BaseDataLoaderIter.__subclasses__():
            wrap(iterator, "__next__", recorder.next_batch)

    when_imported(
        "paddle_shims.utils.tensorboard._writer",
        lambda module: wrap(module.SummaryWriter, "add_graph", recorder.unwatched),
    )
    when_imported("paddle_shims.jit", _turn_tracing_off)
    when_imported("paddle_shims.optim._optimizer", attach_to_optimizers)
    when_imported("paddle_shims.utils.data._loader", attach_to_loaders)
    when_imported("paddle_shims._core.gradients", lambda module: wrap(module, "run_backward", recorder.backward))
    when_imported("paddle_shims.autograd._engine", lambda module: wrap(module, "grad", recorder.differentiate))


def _build_plain_optimizer(recorder: Recorder, own: Any, optimizer: Any, /, *args: Any, **kwargs: Any) -> None:
    def step(own_step: Callable[..., Any], /, *step_args: Any, **step_kwargs: Any) -> Any:
        recorder.before_step(optimizer)
        result = own_step(*step_args, **step_kwargs)
        recorder.after_step(optimizer)
        return result

    recorder.build_optimizer(own, optimizer, *args, **kwargs)
    wrap(optimizer, "step", step)
    wrap(optimizer, "minimize", step)


def is_tensor(value: Any) -> bool:
    """Whether it is a tensor whose numbers can be read."""
    if not issubclass(type(value), Tensor) or "Uninitialized" in type(value).__name__:
        return False
    return bool(value.is_dense() and (value._is_initialized() or 0 in value.shape))


def _turn_tracing_off(jit: Any) -> None:
    """As on the torch side, where tracing then calls nothing."""
    wrap(jit, "script", lambda own, obj, *args, **kwargs: obj)
    wrap(jit, "trace", lambda own, func, *args, **kwargs: func)
    wrap(jit, "trace_module", lambda own, mod, *args, **kwargs: mod)


def is_tracked(tensor: Tensor) -> bool:
    return not tensor.stop_gradient


def children(module: Any) -> list[tuple[str, Any]]:
    return [(name, child) for name, child in module._sub_layers.items() if child is not None]


def _is_plain(module: Any) -> bool:
    """Whether Paddle's own constructor made the layer's tensors."""
    kinds = [kind for kind in type(module).__mro__ if kind is not paddle.nn.Layer]
    return any(kind.__module__.startswith("paddle.") for kind in kinds) and not hasattr(module, "_load_from_state_dict")


def members(module: Any) -> list[tuple[str, Any, bool, bool]]:
    """Name, tensor, whether it is a parameter, and whether its layout is the transpose of torch's."""
    tables = ((module._parameters, True), (module._buffers, False))
    found = [(name, item, trained) for table, trained in tables for name, item in table.items() if is_tensor(item)]
    if not found or not _is_plain(module):
        return [(name, item, trained, False) for name, item, trained in found]
    is_linear = isinstance(module, paddle.nn.Linear)
    return [
        (_TORCH_NAMES.get(name, name), item, trained and name not in _STATISTICS, is_linear and name == "weight")
        for name, item, trained in found
    ]


def origin(member: Member) -> dict[str, bool]:
    return {"is_plain": _is_plain(member.module)}


def optimized(optimizer: Any) -> list[Any]:
    is_plain = isinstance(optimizer, paddle.optimizer.Optimizer)
    entries = (optimizer._parameter_list or []) if is_plain else optimizer.param_groups
    tensors = (tensor for entry in entries for tensor in (entry["params"] if isinstance(entry, dict) else [entry]))
    return list(filter(is_tensor, tensors))


def gradient_of(tensor: Tensor) -> Tensor | None:
    gradient = tensor._grad_ivar()
    if gradient is None or not gradient._is_initialized():
        return None
    if not gradient.is_selected_rows():
        return gradient
    with paddle.no_grad():
        rows = Tensor(gradient.get_selected_rows().get_tensor())
        return paddle.index_add(paddle.zeros_like(tensor), paddle.to_tensor(gradient.rows(), "int64"), 0, rows)


def on_gradient(tensor: Tensor, hook: Callable[[Any], None]) -> None:
    if not tensor.stop_gradient and not tensor.is_leaf:
        tensor.register_hook(hook)
