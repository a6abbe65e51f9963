"""A scheduler writes the rate into the groups of an optimizer. Paddle's are passed to one as its rate instead."""

from __future__ import annotations

import types
from collections.abc import Callable, Sequence
from typing import Any

from paddle import Tensor

from .._optimizer import Group, Optimizer

__all__ = ["LRScheduler", "_LRScheduler"]


class LRScheduler:
    _get_lr_called_within_step = False
    _is_initial = False

    def __init__(self, optimizer: Optimizer, last_epoch: int = -1, verbose: object = None) -> None:
        """Subclasses that were written for an old torch pass `verbose` on. It only printed the rates."""
        self.optimizer = checked(optimizer)
        for index, group in enumerate(optimizer.param_groups):
            if last_epoch == -1:
                group.setdefault("initial_lr", _copied(group["lr"]))
            elif "initial_lr" not in group:
                raise KeyError(f"param_groups[{index}] has no 'initial_lr', which resuming at an epoch needs")
        self.base_lrs = self._values("initial_lr")
        self.last_epoch: Any = last_epoch
        self._initial_step()

    def _initial_step(self) -> None:
        self._step_count, self._is_initial = 0, True
        try:
            self.step()
        finally:
            self._is_initial = False

    def state_dict(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "optimizer"}

    def load_state_dict(self, state_dict: dict[str, Any]) -> None:
        vars(self).update(state_dict)

    def get_last_lr(self) -> list[Any]:
        return self._last_lr

    def get_lr(self) -> list[Any]:
        raise NotImplementedError(f"{type(self).__name__} defines no get_lr")

    def step(self, epoch: Any = None) -> None:
        self._step_count += 1
        self._update_lr(epoch)

    def _update_lr(self, epoch: Any = None) -> None:
        self.last_epoch = self.last_epoch + 1 if epoch is None else epoch
        self._apply(self.get_lr if epoch is None else getattr(self, "_get_closed_form_lr", self.get_lr))

    def _apply(self, rates: Callable[[], Sequence[Any]]) -> None:
        self._get_lr_called_within_step = True
        try:
            for group, rate in zip(self.optimizer.param_groups, rates(), strict=False):
                set_option(group, "lr", rate)
        finally:
            self._get_lr_called_within_step = False
        self._last_lr = self._values("lr")

    def _values(self, option: str) -> list[Any]:
        return [_copied(group[option]) for group in self.optimizer.param_groups]


class _LRScheduler(LRScheduler):
    """The name under which older code subclasses it."""


def checked(optimizer: Optimizer) -> Optimizer:
    if not isinstance(optimizer, Optimizer):
        raise TypeError(f"{type(optimizer).__name__} is not an Optimizer")
    return optimizer


def set_option(group: Group, name: str, value: Any) -> None:
    """An option that is a tensor stays the same tensor."""
    if isinstance(group.get(name), Tensor):
        group[name].fill_(value.item() if isinstance(value, Tensor) else value)
    else:
        group[name] = value


def for_each_group(optimizer: Optimizer, name: str, value: Any) -> list[Any]:
    """An argument that is one value for all groups, or a list with one for each."""
    count = len(checked(optimizer).param_groups)
    if isinstance(value, list | tuple) and len(value) != count:
        raise ValueError(f"{name} has {len(value)} values, but the optimizer has {count} groups")
    return [_copied(item) for item in (value if isinstance(value, list | tuple) else [value] * count)]


def state_of_callable(function: Any) -> dict[str, Any] | None:
    """The attributes of a callable object. A function is not saved."""
    return None if function is None or isinstance(function, types.FunctionType) else dict(vars(function))


def _copied(value: Any) -> Any:
    return value.clone() if isinstance(value, Tensor) else value
