"""Schedules, loaders, devices and files."""

from __future__ import annotations

from typing import Any

import paddle
from paddle import Tensor


def _scheduled(optimizer: Any, schedule: Any) -> Any:
    """Let a schedule set an optimizer's learning rate."""
    optimizer.set_lr_scheduler(schedule)
    return schedule


def _groups(params: Any) -> list[Any]:
    """Parameters, or groups of them, as lists."""
    params = list(params)
    if unknown := {key for group in params if isinstance(group, dict) for key in group} - {"params", "weight_decay"}:
        raise NotImplementedError(f"Paddle's optimizers read {sorted(unknown)} of a group otherwise")
    return [{**group, "params": list(group["params"])} if isinstance(group, dict) else group for group in params]


def _tensor_dataset(*tensors: Tensor) -> Any:
    return paddle.io.TensorDataset(list(tensors))


def _has_accelerator() -> bool:
    return bool(paddle.get_device() != "cpu")


def _accelerator() -> Any:
    return paddle.device(paddle.get_device()) if _has_accelerator() else None


def _device(type: Any, index: int | None = None) -> Any:
    """A number means that card."""
    if isinstance(type, int):
        type, index = "cuda", type
    return paddle.device(type) if index is None else paddle.device(type, index)


class _Cudnn:
    """cuDNN's settings, which Paddle has as flags."""

    benchmark = deterministic = False

    def __setattr__(self, name: str, value: bool) -> None:
        setattr(type(self), name, value)
        if paddle.is_compiled_with_cuda():
            flag = {"benchmark": "FLAGS_cudnn_exhaustive_search", "deterministic": "FLAGS_cudnn_deterministic"}[name]
            paddle.set_flags({flag: bool(value)})


def _data_parallel(module: Any, inputs: Any, device_ids: Any) -> Tensor:
    """Runs each card's part of the batch in turn, on one card. For several, see paddle.DataParallel."""
    inputs = inputs if isinstance(inputs, tuple) else (inputs,)
    size = -(-len(inputs[0]) // len(device_ids))
    return paddle.concat([module(*(x[at : at + size] for x in inputs)) for at in range(0, len(inputs[0]), size)])


def _save(obj: Any, f: Any) -> None:
    """Takes a `Path` and an open file too."""
    import io

    paddle.save(obj, target := io.BytesIO() if hasattr(f, "write") else str(f))
    if isinstance(target, io.BytesIO):
        f.write(target.getvalue())


def _load(f: Any) -> Any:
    """Reads what Paddle saved. `torch2paddle weights --model` converts a file of torch's."""
    import io

    return paddle.load(io.BytesIO(f.read()) if hasattr(f, "read") else str(f))


def _unsupported(name: str) -> Any:
    raise NotImplementedError(f"{name} was not converted")


class _Version(str):
    """The torch whose behaviour the code follows. It is ordered by its numbers."""

    @staticmethod
    def numbers(version: Any) -> list[int]:
        parts = version if isinstance(version, tuple) else str(version).split("+")[0].split(".")
        return [*map(int, parts), 0, 0][:3]

    def __lt__(self, other: Any) -> bool:
        return self.numbers(self) < self.numbers(other)

    def __gt__(self, other: Any) -> bool:
        return self.numbers(self) > self.numbers(other)

    def __le__(self, other: Any) -> bool:
        return not self > other

    def __ge__(self, other: Any) -> bool:
        return not self < other


def _eager(function: Any) -> Any:
    """The code stays eager; paddle.jit.to_static would compile it."""
    return function


class _Function:
    """A PyLayer whose `backward` gives one gradient for each argument of `forward`."""

    @classmethod
    def apply(cls, *args: Any) -> Any:
        needed = tuple(paddle.is_tensor(x) and not x.stop_gradient and paddle.is_grad_enabled() for x in args)
        return _Node.apply(cls, needed, *args)


class _Node(paddle.autograd.PyLayer):
    @staticmethod
    def forward(ctx: Any, function: Any, needed: tuple[bool, ...], *args: Any) -> Any:
        ctx.function, ctx.needs_input_grad = function, needed
        ctx.layouts = {at: (x.shape, x.dtype) for at, x in enumerate(args) if paddle.is_tensor(x)}
        result = function.forward(ctx, *args)
        outputs = result if isinstance(result, tuple) else (result,)
        # A saved output would keep its own graph alive for ever.
        ctx.save_for_backward(*(x.detach() if any(x is y for y in outputs) else x for x in ctx.saved_tensor() or ()))
        outputs = tuple(x.clone() if paddle.is_tensor(x) and any(x is y for y in args) else x for x in outputs)
        return outputs if isinstance(result, tuple) else outputs[0]

    @staticmethod
    def backward(ctx: Any, *grads: Tensor) -> Any:
        ctx.saved_tensors = ctx.saved_variables = ctx.saved_tensor() or ()
        found = ctx.function.backward(ctx, *grads)
        del ctx.saved_tensors, ctx.saved_variables
        found = found if isinstance(found, (tuple, list)) else (found,)
        return tuple(
            _fitted(found[at], *kind) if ctx.needs_input_grad[at] else None for at, kind in ctx.layouts.items()
        )


def _fitted(gradient: Tensor | None, shape: list[int], dtype: Any) -> Tensor:
    """A gradient in the shape and dtype of its tensor."""
    if gradient is None:
        return paddle.zeros(shape, dtype)
    extra = gradient.ndim - len(shape)
    axes = [axis for axis in range(gradient.ndim) if axis < extra or shape[axis - extra] == 1]
    return (gradient.sum(axes) if axes else gradient).reshape(shape).astype(dtype)
