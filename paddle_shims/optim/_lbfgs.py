"""L-BFGS, with Paddle's own line search."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.dtypes import COMPLEX
from ._optimizer import Group, Optimizer, ParamsT
from ._stepping import State, densified

__all__ = ["LBFGS"]

Evaluate = Callable[[], tuple[float, Tensor]]


class LBFGS(Optimizer):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 1,
        max_iter: int = 20,
        max_eval: int | None = None,
        tolerance_grad: float = 1e-7,
        tolerance_change: float = 1e-9,
        history_size: int = 100,
        line_search_fn: str | None = None,
    ) -> None:
        if not lr >= 0:
            raise ValueError(f"lr must not be negative, but is {lr}")
        limits = {"max_iter": max_iter, "max_eval": max_iter * 5 // 4 if max_eval is None else max_eval}
        tolerances = {"tolerance_grad": tolerance_grad, "tolerance_change": tolerance_change}
        method = {"history_size": history_size, "line_search_fn": line_search_fn}
        super().__init__(params, {"lr": lr, **limits, **tolerances, **method})
        if len(self.param_groups) != 1:
            raise ValueError("LBFGS takes only one parameter group")

    @property
    def _params(self) -> list[Tensor]:
        return list(self.param_groups[0]["params"])

    def step(self, closure: Callable[[], Any]) -> Any:  # type: ignore[override]
        losses: list[Any] = []

        def evaluate() -> tuple[float, Tensor]:
            with paddle.enable_grad():
                loss = closure()
            losses[1:] = [loss]
            self.state[self._params[0]]["func_evals"] += 1
            return float(loss.item() if isinstance(loss, Tensor) else loss), self._flat_gradient()

        state = self.state[self._params[0]]
        state.setdefault("func_evals", 0)
        state.setdefault("n_iter", 0)
        with paddle.no_grad():
            self._descend(evaluate, state, self.param_groups[0])
        return losses[0]

    def _descend(self, evaluate: Evaluate, state: State, options: Group) -> None:
        last_evaluation = state["func_evals"] + options["max_eval"]
        lr = options["lr"].item() if isinstance(options["lr"], Tensor) else options["lr"]
        least_change = options["tolerance_change"]
        loss, gradient = evaluate()
        for left in reversed(range(options["max_iter"])):
            if gradient.abs().max().item() <= options["tolerance_grad"]:
                return
            state["n_iter"] += 1
            direction = _direction(gradient, state, options["history_size"])
            length = lr * min(1.0, 1 / gradient.abs().sum().item()) if state["n_iter"] == 1 else lr
            kept_length = length if state["n_iter"] == 1 else options["lr"]  # a tensor stays one
            state.update(d=direction, t=kept_length, prev_flat_grad=gradient, prev_loss=loss)
            slope = gradient.dot(direction)
            if slope.item() > -least_change:
                return
            if options["line_search_fn"] is None:
                self._move(self._params, length, direction)
                loss, gradient = evaluate() if left else (loss, gradient)
            elif options["line_search_fn"] == "strong_wolfe":
                loss, gradient = self._search(evaluate, state, slope, last_evaluation - state["func_evals"])
            else:
                raise RuntimeError(f"the only line search is 'strong_wolfe', not {options['line_search_fn']!r}")
            if (
                state["func_evals"] >= last_evaluation
                or (direction * float(state["t"])).abs().max().item() <= least_change
                or abs(loss - state["prev_loss"]) < least_change
            ):
                return

    def _search(self, evaluate: Evaluate, state: State, slope: Tensor, budget: int) -> tuple[float, Tensor]:
        def probe(origin: list[Tensor], length: Any, direction: Tensor) -> tuple[float, Tensor]:
            self._move(origin, float(length), direction)
            return evaluate()

        origin = [parameter.clone() for parameter in self._params]
        start = (float(state["t"]), state["d"], state["prev_loss"], state["prev_flat_grad"], slope)
        loss, gradient, length, _ = private.strong_wolfe(probe, origin, *start, max_ls=budget)
        state["t"] = float(length)
        self._move(origin, state["t"], state["d"])
        return loss, gradient

    def _flat_gradient(self) -> Tensor:
        parts = []
        for parameter in self._params:
            gradient = private.stored_gradient(parameter)
            if gradient is None or not private.has_memory(gradient):
                gradient = paddle.zeros_like(parameter)
            gradient = gradient if gradient.is_dense() else densified(gradient, parameter)
            parts.append((paddle.as_real(gradient) if gradient.dtype in COMPLEX else gradient).reshape([-1]))
        return paddle.concat(parts).detach()

    def _move(self, origin: list[Tensor], length: float, direction: Tensor) -> None:
        """Set the parameters to a point on a line."""
        change, offset = direction * length, 0
        for parameter, start in zip(self._params, origin, strict=True):
            is_complex = parameter.dtype in COMPLEX
            size = parameter.shape.numel() * (1 + is_complex)
            part, offset = change[offset : offset + size], offset + size
            part = paddle.as_complex(part.reshape([-1, 2]).clone()) if is_complex else part
            paddle.assign(start + part.reshape(parameter.shape), parameter.detach())


def _direction(gradient: Tensor, state: State, history_size: int) -> Tensor:
    """Take the last move into the history, and apply the inverse Hessian that it implies (two-loop recursion)."""
    if state["n_iter"] == 1:
        state.update(old_dirs=[], old_stps=[], ro=[], H_diag=1)
        return -gradient
    turn, move = gradient - state["prev_flat_grad"], state["d"] * state["t"]
    curvature = turn.dot(move)
    if curvature.item() > 1e-10:
        for name, newest in (("old_dirs", turn), ("old_stps", move), ("ro", 1 / curvature)):
            state[name] = [*state[name], newest][-history_size:]
        state["H_diag"] = curvature / turn.dot(turn)
    history = list(zip(state["old_dirs"], state["old_stps"], state["ro"], strict=True))
    weights = state.setdefault("al", [None] * history_size)
    direction = -gradient
    for index, (turn, move, inverse) in reversed(list(enumerate(history))):
        weights[index] = move.dot(direction) * inverse
        direction = direction - turn * weights[index]
    direction = direction * state["H_diag"]
    for weight, (turn, move, inverse) in zip(weights, history, strict=False):
        direction = direction + move * (weight - turn.dot(direction) * inverse)
    return direction
