"""`torch.optim.swa_utils`: averages of a model's weights."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import paddle
from paddle import Tensor
from paddle.nn import Layer

from .._core.dtypes import category
from .._core.lazy import lazy_namespace
from .._core.writing import write
from ..nn import Module
from ._optimizer import Optimizer
from .lr_scheduler._base import LRScheduler, for_each_group

__all__ = [
    "SWALR",
    "AveragedModel",
    "get_ema_avg_fn",
    "get_ema_multi_avg_fn",
    "get_swa_avg_fn",
    "get_swa_multi_avg_fn",
    "update_bn",
]

Average = Callable[[Tensor, Tensor, Any], Tensor]
AverageInPlace = Callable[[Sequence[Tensor], Sequence[Tensor], Any], None]


def get_ema_avg_fn(decay: float = 0.999) -> Average:
    if not 0 <= decay <= 1:
        raise ValueError(f"decay must be between 0 and 1, but is {decay}")

    @paddle.no_grad()
    def average(averaged: Tensor, current: Tensor, count: Any) -> Tensor:
        return averaged * decay + current * (1 - decay)

    return average


def get_swa_avg_fn() -> Average:
    @paddle.no_grad()
    def average(averaged: Tensor, current: Tensor, count: Any) -> Tensor:
        return averaged + (current - averaged) / (int(count) + 1)

    return average


def get_ema_multi_avg_fn(decay: float = 0.999) -> AverageInPlace:
    return _in_place(get_ema_avg_fn(decay))


def get_swa_multi_avg_fn() -> AverageInPlace:
    return _in_place(get_swa_avg_fn())


def _in_place(average: Average) -> AverageInPlace:
    @paddle.no_grad()
    def update(averages: Sequence[Tensor], currents: Sequence[Tensor], count: Any) -> None:
        for averaged, current in zip(averages, currents, strict=True):
            write(averaged, average(averaged, current, count), casting=True)

    return update


class AveragedModel(Module):
    def __init__(
        self,
        model: Layer,
        device: Any = None,
        avg_fn: Average | None = None,
        multi_avg_fn: AverageInPlace | None = None,
        use_buffers: bool = False,
    ) -> None:
        super().__init__()
        if avg_fn is not None and multi_avg_fn is not None:
            raise AssertionError("give only one of avg_fn and multi_avg_fn")
        self.module = copy.deepcopy(model) if device is None else copy.deepcopy(model).to(device)
        self.register_buffer("n_averaged", paddle.zeros([], "int64", device=device))
        self.avg_fn, self.multi_avg_fn, self.use_buffers = avg_fn, multi_avg_fn, use_buffers

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self.module(*args, **kwargs)

    @paddle.no_grad()
    def update_parameters(self, model: Layer) -> None:
        weights = _paired(self.module.parameters(), model.parameters())
        buffers = _paired(self.module.buffers(), model.buffers())
        averaged, copied = (weights + buffers, []) if self.use_buffers else (weights, buffers)
        if self.n_averaged.item() == 0:
            averaged, copied = [], weights + buffers
        update = self.multi_avg_fn or _in_place(self.avg_fn or get_swa_avg_fn())
        for kind in {category(own.dtype) for own, _ in averaged}:  # a user's function sees integers apart from floats
            own, current = zip(*(pair for pair in averaged if category(pair[0].dtype) == kind), strict=True)
            update(list(own), list(current), self.n_averaged)
        for own, current in copied:
            write(own, current, casting=True)
        write(self.n_averaged, self.n_averaged + 1)


def _paired(own: Iterable[Tensor], current: Iterable[Tensor]) -> list[tuple[Tensor, Tensor]]:
    return [(mine.detach(), theirs.detach().to(mine.place)) for mine, theirs in zip(own, current, strict=False)]


@paddle.no_grad()
def update_bn(loader: Iterable[Any], model: Layer, device: Any = None) -> None:
    from ..nn import _BatchNorm

    momenta = {layer: layer.momentum for layer in model.modules() if isinstance(layer, _BatchNorm)}
    if not momenta:
        return
    for layer in momenta:
        layer.reset_running_stats()
        layer.momentum = None
    was_training = model.training
    model.train()
    for batch in loader:
        input = batch[0] if isinstance(batch, list | tuple) else batch
        model(input if device is None else input.to(device))
    for layer, momentum in momenta.items():
        layer.momentum = momentum
    model.train(was_training)


class SWALR(LRScheduler):
    def __init__(
        self,
        optimizer: Optimizer,
        swa_lr: float | list[float],
        anneal_epochs: int = 10,
        anneal_strategy: str = "cos",
        last_epoch: int = -1,
    ) -> None:
        if anneal_strategy not in ("cos", "linear"):
            raise ValueError(f"anneal_strategy must be cos or linear, not {anneal_strategy!r}")
        if not isinstance(anneal_epochs, int) or anneal_epochs < 0:
            raise ValueError(f"anneal_epochs must be an integer that is not negative, but is {anneal_epochs}")
        for group, rate in zip(optimizer.param_groups, for_each_group(optimizer, "swa_lr", swa_lr), strict=True):
            group["swa_lr"] = rate
        self._anneal_strategy, self.anneal_epochs = anneal_strategy, anneal_epochs
        super().__init__(optimizer, last_epoch)

    def get_lr(self) -> list[Any]:
        step = max(self._step_count - 1, self.anneal_epochs == 0)
        before = self._distance(step - 1)
        ratio = self._distance(step) / before if before else 0.0
        return [group["swa_lr"] + (group["lr"] - group["swa_lr"]) * ratio for group in self.optimizer.param_groups]

    def _distance(self, step: int) -> float:
        """The share of the way to `swa_lr` that is left."""
        progress = min(max(step / max(1, self.anneal_epochs), 0), 1)
        return (1 + math.cos(math.pi * progress)) / 2 if self._anneal_strategy == "cos" else 1 - progress


__getattr__ = lazy_namespace(__name__)
