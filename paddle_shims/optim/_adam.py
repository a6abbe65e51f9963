"""Adam and its variants."""

from __future__ import annotations

import math
from typing import Any

import paddle
from paddle import Tensor

from ._fused import adam_update, as_held
from ._optimizer import Group, ParamsT
from ._stepping import PerParameter, State, advance, blend, decayed, zeros

__all__ = ["Adam", "AdamW", "Adamax", "NAdam", "RAdam", "SparseAdam"]


class Adam(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.001,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-08,
        weight_decay: float = 0,
        amsgrad: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
        decoupled_weight_decay: bool = False,
    ) -> None:
        super().__init__(
            params,
            lr=lr,
            betas=betas,
            eps=eps,
            weight_decay=weight_decay,
            amsgrad=amsgrad,
            maximize=maximize,
            foreach=foreach,
            capturable=capturable,
            differentiable=differentiable,
            fused=fused,
            decoupled_weight_decay=decoupled_weight_decay,
        )

    def _new_state(self, parameter: Tensor, options: Group) -> State:
        return zeros(parameter, "exp_avg", "exp_avg_sq", *["max_exp_avg_sq"] * bool(options["amsgrad"]))

    def _update(self, parameter: Tensor, gradient: Tensor, state: State, options: Group) -> None:
        step, lr, shrinkage = advance(state), options["lr"], 0.0
        if options["decoupled_weight_decay"]:
            shrinkage = lr * options["weight_decay"]
        else:
            gradient = decayed(gradient, parameter, options)
        first, second = betas = as_held(*options["betas"], parameter.dtype)
        correction = math.sqrt(1 - second**step)
        moments = state["exp_avg"], state["exp_avg_sq"], state["max_exp_avg_sq"] if options["amsgrad"] else None
        rate = lr * correction / (1 - first**step)
        adam_update(parameter, gradient, moments, betas, rate, options["eps"] * correction, shrinkage)


class AdamW(Adam):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.001,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-08,
        weight_decay: float = 0.01,
        amsgrad: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        capturable: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        super().__init__(
            params,
            lr=lr,
            betas=betas,
            eps=eps,
            weight_decay=weight_decay,
            amsgrad=amsgrad,
            maximize=maximize,
            foreach=foreach,
            capturable=capturable,
            differentiable=differentiable,
            fused=fused,
            decoupled_weight_decay=True,
        )

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        for group in self.param_groups:
            group["decoupled_weight_decay"] = True


class Adamax(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.002,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-08,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        super().__init__(
            params,
            lr=lr,
            betas=betas,
            eps=eps,
            weight_decay=weight_decay,
            foreach=foreach,
            maximize=maximize,
            differentiable=differentiable,
            capturable=capturable,
        )

    def _new_state(self, parameter: Tensor, options: Group) -> State:
        return zeros(parameter, "exp_avg", "exp_inf")

    def _update(self, parameter: Tensor, gradient: Tensor, state: State, options: Group) -> None:
        step, (first, second), peak = advance(state), options["betas"], state["exp_inf"]
        gradient = decayed(gradient, parameter, options)
        average = blend(state["exp_avg"], gradient, first)
        paddle.assign(paddle.maximum(peak.scale_(second), gradient.abs().scale_(1.0, options["eps"])), peak)
        parameter.subtract_((average / peak).scale_(options["lr"] / (1 - first**step)))


class NAdam(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.002,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-08,
        weight_decay: float = 0,
        momentum_decay: float = 0.004,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(
            params,
            lr=lr,
            betas=betas,
            eps=eps,
            weight_decay=weight_decay,
            momentum_decay=momentum_decay,
            decoupled_weight_decay=decoupled_weight_decay,
            maximize=maximize,
            foreach=foreach,
            capturable=capturable,
            differentiable=differentiable,
        )

    def _new_state(self, parameter: Tensor, options: Group) -> State:
        return {"mu_product": self._counter(1), **zeros(parameter, "exp_avg", "exp_avg_sq")}

    def _update(self, parameter: Tensor, gradient: Tensor, state: State, options: Group) -> None:
        step, (first, second), lr = advance(state), options["betas"], options["lr"]
        gradient = decayed(gradient, parameter, options)
        now, ahead = (first * (1 - 0.5 * 0.96 ** (at * options["momentum_decay"])) for at in (step, step + 1))
        product = state["mu_product"].scale_(now).item()
        average = blend(state["exp_avg"], gradient, first)
        spread = blend(state["exp_avg_sq"], gradient.square(), second).sqrt()
        change = gradient.scale(lr * (1 - now) / (1 - product)).add_(average.scale(lr * ahead / (1 - product * ahead)))
        parameter.subtract_(change.divide_(spread.scale_((1 - second**step) ** -0.5, options["eps"])))


class RAdam(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.001,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-08,
        weight_decay: float = 0,
        decoupled_weight_decay: bool = False,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
        capturable: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(
            params,
            lr=lr,
            betas=betas,
            eps=eps,
            weight_decay=weight_decay,
            maximize=maximize,
            foreach=foreach,
            capturable=capturable,
            decoupled_weight_decay=decoupled_weight_decay,
            differentiable=differentiable,
        )

    def _new_state(self, parameter: Tensor, options: Group) -> State:
        return zeros(parameter, "exp_avg", "exp_avg_sq")

    def _update(self, parameter: Tensor, gradient: Tensor, state: State, options: Group) -> None:
        step, (first, second) = advance(state), options["betas"]
        gradient, rate = decayed(gradient, parameter, options), options["lr"] / (1 - first**step)
        limit = 2 / (1 - second) - 1
        length = limit - 2 * step * second**step / (1 - second**step)
        if length <= 5:  # too few samples to trust the variance
            blend(state["exp_avg_sq"], gradient.square(), second)
            parameter.subtract_(blend(state["exp_avg"], gradient, first).scale(rate))
            return
        rectifier = (length - 4) * (length - 2) * limit / ((limit - 4) * (limit - 2) * length)
        rate *= math.sqrt(rectifier * (1 - second**step))
        moments = state["exp_avg"], state["exp_avg_sq"], None
        adam_update(parameter, gradient, moments, (first, second), rate, options["eps"])


class SparseAdam(PerParameter):
    """Only the elements that the gradient lists move. A dense gradient lists its rows that are not all zero."""

    _takes_sparse_gradients = True

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.001,
        betas: tuple[float, float] = (0.9, 0.999),
        eps: float = 1e-08,
        maximize: bool = False,
    ) -> None:
        super().__init__(params, lr=lr, betas=betas, eps=eps, maximize=maximize)

    @staticmethod
    def _counter(value: float) -> Any:
        return int(value)

    def _new_state(self, parameter: Tensor, options: Group) -> State:
        return zeros(parameter, "exp_avg", "exp_avg_sq")

    def _step_one(self, parameter: Tensor, gradient: Tensor, options: Group) -> None:
        self._state_of(parameter, options)["step"] += 1
        super()._step_one(parameter, gradient, options | {"listed": _listed(gradient, parameter)})

    def _update(self, parameter: Tensor, gradient: Tensor, state: State, options: Group) -> None:
        step, (first, second), listed = state["step"], options["betas"], options["listed"]
        for name, sample, kept in (("exp_avg", gradient, first), ("exp_avg_sq", gradient.square(), second)):
            paddle.assign(paddle.where(listed, blend(state[name].clone(), sample, kept), state[name]), state[name])
        change = state["exp_avg"] / (state["exp_avg_sq"].sqrt() + options["eps"])
        rate = options["lr"] * math.sqrt(1 - second**step) / (1 - first**step)
        parameter.subtract_(paddle.where(listed, change.scale_(rate), paddle.zeros_like(change)))


def _listed(gradient: Tensor, parameter: Tensor) -> Tensor:
    """A mask of the elements that a sparse gradient holds."""
    if gradient.is_sparse_coo():
        ones = paddle.ones_like(gradient.values())
        return paddle.sparse.sparse_coo_tensor(gradient.indices(), ones, gradient.shape).to_dense() > 0
    if gradient.is_selected_rows():
        rows = paddle.bincount(paddle.to_tensor(gradient.rows(), "int64"), minlength=parameter.shape[0]) > 0
    else:
        rows = (gradient != 0).reshape([parameter.shape[0], -1]).any(axis=1)
    return rows.reshape([-1] + [1] * (parameter.ndim - 1)).expand(parameter.shape)
