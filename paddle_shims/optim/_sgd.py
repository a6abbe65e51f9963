"""Gradient descent, plain and averaged, and the one that follows only signs."""

from __future__ import annotations

import paddle
from paddle import Tensor

from .. import _private as private
from ._optimizer import Group, ParamsT
from ._stepping import PerParameter, State, advance, blend, constant, decayed, filled, zeros

__all__ = ["ASGD", "SGD", "Rprop"]


class SGD(PerParameter):
    _takes_sparse_gradients = True

    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.001,
        momentum: float = 0,
        dampening: float = 0,
        weight_decay: float = 0,
        nesterov: bool = False,
        *,
        maximize: bool = False,
        foreach: bool | None = None,
        differentiable: bool = False,
        fused: bool | None = None,
    ) -> None:
        if nesterov and (momentum <= 0 or dampening != 0):
            raise ValueError("Nesterov momentum needs a momentum, and no dampening")
        super().__init__(
            params,
            lr=lr,
            momentum=momentum,
            dampening=dampening,
            weight_decay=weight_decay,
            nesterov=nesterov,
            maximize=maximize,
            foreach=foreach,
            differentiable=differentiable,
            fused=fused,
        )

    def _state_of(self, parameter: Tensor, options: Group) -> State:
        return self.state[parameter] if options["momentum"] else {}

    def _update(self, parameter: Tensor, gradient: Tensor, state: State, options: Group) -> None:
        momentum, decay, rate = options["momentum"], options["weight_decay"], constant(options["lr"], parameter)
        velocity = state.get("momentum_buffer")
        # The fused kernel takes its options as float32.
        if momentum and velocity is not None and not options["dampening"] and parameter.dtype == paddle.float32:
            penalty = "l2_decay" if decay else ""
            nesterov = bool(options["nesterov"])
            private.kernels.momentum_(
                parameter, gradient, velocity, rate, None, momentum, nesterov, penalty, decay, False, 1.0
            )
            return
        gradient = decayed(gradient, parameter, options)
        if momentum:
            if velocity is None:
                velocity = state["momentum_buffer"] = gradient.detach().clone().contiguous()
            else:
                velocity.scale_(momentum).add_(gradient.scale(1 - options["dampening"]))
            gradient = velocity.scale(momentum).add_(gradient) if options["nesterov"] else velocity
        private.kernels.sgd_(parameter, rate, gradient, None, False)


class ASGD(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.01,
        lambd: float = 0.0001,
        alpha: float = 0.75,
        t0: float = 1000000.0,
        weight_decay: float = 0,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
        capturable: bool = False,
    ) -> None:
        super().__init__(
            params,
            lr=lr,
            lambd=lambd,
            alpha=alpha,
            t0=t0,
            weight_decay=weight_decay,
            foreach=foreach,
            maximize=maximize,
            differentiable=differentiable,
            capturable=capturable,
        )

    def _new_state(self, parameter: Tensor, options: Group) -> State:
        return {"eta": self._counter(options["lr"]), "mu": self._counter(1), **zeros(parameter, "ax")}

    def _update(self, parameter: Tensor, gradient: Tensor, state: State, options: Group) -> None:
        step, eta, lr, lambd = advance(state), state["eta"].item(), options["lr"], options["lambd"]
        change = decayed(gradient, parameter, options).scale(eta)
        parameter.scale_(1 - lambd * eta).subtract_(change)
        blend(state["ax"], parameter, 1 - state["mu"].item())
        state["eta"].fill_(lr / (1 + lambd * lr * step) ** options["alpha"])
        state["mu"].fill_(1 / max(1, step - options["t0"]))


class Rprop(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.01,
        etas: tuple[float, float] = (0.5, 1.2),
        step_sizes: tuple[float, float] = (1e-06, 50),
        *,
        capturable: bool = False,
        foreach: bool | None = None,
        maximize: bool = False,
        differentiable: bool = False,
    ) -> None:
        if not 0 < etas[0] < 1 < etas[1]:
            raise ValueError(f"etas must be a factor below 1 and one above, but are {etas}")
        super().__init__(
            params,
            lr=lr,
            etas=etas,
            step_sizes=step_sizes,
            foreach=foreach,
            maximize=maximize,
            differentiable=differentiable,
            capturable=capturable,
        )

    def _new_state(self, parameter: Tensor, options: Group) -> State:
        return {**zeros(parameter, "prev"), "step_size": filled(parameter, options["lr"])}

    def _update(self, parameter: Tensor, gradient: Tensor, state: State, options: Group) -> None:
        advance(state)
        (shrink, grow), size = options["etas"], state["step_size"]
        agreement = gradient * state["prev"]
        turned = agreement < 0
        size = paddle.where(turned, size * shrink, paddle.where(agreement > 0, size * grow, size))
        paddle.assign(size.clip(*options["step_sizes"]), state["step_size"])
        paddle.assign(paddle.where(turned, paddle.zeros_like(gradient), gradient), state["prev"])
        parameter.subtract_(state["prev"].sign().multiply_(state["step_size"]))
