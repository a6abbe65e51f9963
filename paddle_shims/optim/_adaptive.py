"""Optimizers that divide by the size of earlier gradients."""

from __future__ import annotations

import paddle
from paddle import Tensor

from .. import _private as private
from ._fused import adam_update
from ._optimizer import Group, ParamsT
from ._stepping import PerParameter, State, advance, blend, constant, decayed, filled, zeros

__all__ = ["Adadelta", "Adagrad", "RMSprop"]


class Adagrad(PerParameter):
    _takes_sparse_gradients = True

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.01,
        lr_decay: float = 0,
        weight_decay: float = 0,
        initial_accumulator_value: float = 0,
        eps: float = 1e-10,
        foreach: bool | None = None,
        *,
        maximize: bool = False,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        if initial_accumulator_value < 0:
            raise ValueError("initial_accumulator_value must not be negative")
        super().__init__(
            params,
            lr=lr,
            lr_decay=lr_decay,
            eps=eps,
            weight_decay=weight_decay,
            initial_accumulator_value=initial_accumulator_value,
            foreach=foreach,
            maximize=maximize,
            differentiable=differentiable,
            fused=fused,
        )
        for group in self.param_groups:
            for parameter in group["params"]:
                self._state_of(parameter, group)

    def _new_state(self, parameter: Tensor, options: Group) -> State:
        return {"sum": filled(parameter, self.defaults["initial_accumulator_value"])}

    def _update(self, parameter: Tensor, gradient: Tensor, state: State, options: Group) -> None:
        rate = options["lr"] / (1 + (advance(state) - 1) * options["lr_decay"])
        gradient, total, eps = decayed(gradient, parameter, options), state["sum"], options["eps"]
        if parameter.dtype == paddle.float32:
            private.kernels.adagrad_(parameter, gradient, total, constant(rate, parameter), None, eps, False)
        else:
            parameter.subtract_(gradient.scale(rate).divide_(total.add_(gradient.square()).sqrt().scale_(1.0, eps)))


class Adadelta(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1.0,
        rho: float = 0.9,
        eps: float = 1e-06,
        weight_decay: float = 0,
        foreach: bool | None = None,
        *,
        capturable: bool = False,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        if rho > 1:
            raise ValueError(f"rho must be at most 1, but is {rho}")
        super().__init__(
            params,
            lr=lr,
            rho=rho,
            eps=eps,
            weight_decay=weight_decay,
            maximize=maximize,
            capturable=capturable,
            foreach=foreach,
            differentiable=differentiable,
        )

    def _new_state(self, parameter: Tensor, options: Group) -> State:
        return zeros(parameter, "square_avg", "acc_delta")

    def _update(self, parameter: Tensor, gradient: Tensor, state: State, options: Group) -> None:
        advance(state)
        gradient, rho, eps = decayed(gradient, parameter, options), options["rho"], options["eps"]
        squares, changes = state["square_avg"], state["acc_delta"]
        if parameter.dtype == paddle.float32:
            rate = constant(options["lr"], parameter)
            private.kernels.adadelta_(parameter, gradient, squares, changes, rate, None, rho, eps, False)
            return
        change = ((changes + eps) / (blend(squares, gradient.square(), rho) + eps)).sqrt_().multiply_(gradient)
        blend(changes, change.square(), rho)
        parameter.subtract_(change.scale_(options["lr"]))


class RMSprop(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.01,
        alpha: float = 0.99,
        eps: float = 1e-08,
        weight_decay: float = 0,
        momentum: float = 0,
        centered: bool = False,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        super().__init__(
            params,
            lr=lr,
            momentum=momentum,
            alpha=alpha,
            eps=eps,
            centered=centered,
            weight_decay=weight_decay,
            capturable=capturable,
            foreach=foreach,
            maximize=maximize,
            differentiable=differentiable,
        )

    def _new_state(self, parameter: Tensor, options: Group) -> State:
        optional = ["momentum_buffer"] * (options["momentum"] > 0) + ["grad_avg"] * bool(options["centered"])
        return zeros(parameter, "square_avg", *optional)

    def _update(self, parameter: Tensor, gradient: Tensor, state: State, options: Group) -> None:
        advance(state)
        gradient, alpha, eps = decayed(gradient, parameter, options), options["alpha"], options["eps"]
        if not options["centered"] and not options["momentum"]:
            # Paddle's RMSProp has `eps` under the root. Its Adam without a first moment is torch's RMSprop.
            moments = paddle.zeros_like(parameter), state["square_avg"], None
            adam_update(parameter, gradient, moments, (0.0, alpha), options["lr"], eps)
            return
        variance = blend(state["square_avg"], gradient.square(), alpha)
        if options["centered"]:
            variance = variance - blend(state["grad_avg"], gradient, alpha).square()
        change = gradient / variance.sqrt().scale_(1.0, eps)
        if options["momentum"] > 0:
            change = state["momentum_buffer"].scale_(options["momentum"]).add_(change)
        parameter.subtract_(change.scale(options["lr"]))
