"""Optimizers that treat a parameter as a matrix."""

from __future__ import annotations

import math

import paddle
from paddle import Tensor

from .._core.dtypes import COMPLEX
from ._optimizer import Group, ParamsT
from ._stepping import PerParameter, State, advance, blend, zeros

__all__ = ["Adafactor", "Muon"]


class Adafactor(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.01,
        beta2_decay: float = -0.8,
        eps: tuple[float | None, float] = (None, 0.001),
        d: float = 1.0,
        weight_decay: float = 0.0,
        *,
        foreach: bool | None = None,
        maximize: bool = False,
    ) -> None:
        if beta2_decay > 0 or d < 1:
            raise ValueError(f"beta2_decay must be at most 0 and d at least 1, but they are {beta2_decay} and {d}")
        super().__init__(
            params,
            lr=lr,
            beta2_decay=beta2_decay,
            eps=eps,
            d=d,
            weight_decay=weight_decay,
            foreach=foreach,
            maximize=maximize,
        )

    def _new_state(self, parameter: Tensor, options: Group) -> State:
        _refuse_complex(self, parameter)
        if parameter.ndim < 2:
            return zeros(parameter, "variance")
        return {"row_var": paddle.zeros_like(parameter[..., :1]), "col_var": paddle.zeros_like(parameter[..., :1, :])}

    def _update(self, parameter: Tensor, gradient: Tensor, state: State, options: Group) -> None:
        step, lr, (floor, least_scale) = advance(state), options["lr"], options["eps"]
        floor = paddle.finfo(options.get("of", parameter).dtype).eps if floor is None else floor
        kept, squares = 1 - step ** options["beta2_decay"], gradient.square()
        rate = max(least_scale, _root_mean_square(parameter)) * min(lr, step**-0.5)
        parameter.scale_(1 - lr * options["weight_decay"])
        if parameter.ndim < 2:
            variance = blend(state["variance"], squares, kept)
        else:
            rows = blend(state["row_var"], squares.mean(axis=-1, keepdim=True), kept)
            columns = blend(state["col_var"], squares.mean(axis=-2, keepdim=True), kept)
            variance = rows * columns / rows.mean(axis=-2, keepdim=True).clip(min=floor)
        change = variance.clip(min=floor * floor).rsqrt_().multiply_(gradient)
        parameter.subtract_(change.scale(rate / max(1.0, _root_mean_square(change) / options["d"])))


class Muon(PerParameter):
    def __init__(
        self,
        params: ParamsT,
        lr: float | Tensor = 0.001,
        weight_decay: float = 0.1,
        momentum: float = 0.95,
        nesterov: bool = True,
        ns_coefficients: tuple[float, float, float] = (3.4445, -4.775, 2.0315),
        eps: float = 1e-07,
        ns_steps: int = 5,
        adjust_lr_fn: str | None = None,
    ) -> None:
        if adjust_lr_fn not in (None, "original", "match_rms_adamw"):
            raise ValueError(f"adjust_lr_fn must be original or match_rms_adamw, not {adjust_lr_fn!r}")
        super().__init__(
            params,
            lr=lr,
            weight_decay=weight_decay,
            momentum=momentum,
            nesterov=nesterov,
            ns_coefficients=ns_coefficients,
            eps=eps,
            ns_steps=ns_steps,
            adjust_lr_fn=adjust_lr_fn,
        )
        if any(parameter.ndim != 2 for group in self.param_groups for parameter in group["params"]):
            raise ValueError("Muon takes only parameters with two dimensions")

    def _state_of(self, parameter: Tensor, options: Group) -> State:
        state: State = self.state[parameter]
        if not state:
            _refuse_complex(self, parameter)
            state.update(zeros(parameter, "momentum_buffer"))
        return state

    def _update(self, parameter: Tensor, gradient: Tensor, state: State, options: Group) -> None:
        lr, momentum, (rows, columns) = options["lr"], options["momentum"], parameter.shape
        direction = blend(state["momentum_buffer"], gradient, momentum)
        if options["nesterov"]:
            direction = blend(direction.clone(), gradient, momentum)
        if options["adjust_lr_fn"] == "match_rms_adamw":
            rate = lr * 0.2 * math.sqrt(max(rows, columns))
        else:
            rate = lr * math.sqrt(max(1, rows / columns))
        change = _orthogonalized(direction.T, options).T if rows > columns else _orthogonalized(direction, options)
        parameter.scale_(1 - lr * options["weight_decay"]).subtract_(change.astype(parameter.dtype).scale(rate))


def _orthogonalized(wide: Tensor, options: Group) -> Tensor:
    """Newton-Schulz iteration. torch runs it in bfloat16, which Paddle cannot multiply on a CPU."""
    linear, cubic, quintic = options["ns_coefficients"]
    wide = _rounded(wide)
    wide = _rounded(wide / _rounded(wide.square().sum().sqrt()).clip(min=options["eps"]))
    for _ in range(options["ns_steps"]):
        gram = _rounded(wide @ wide.T)
        wide = _rounded(wide * linear + _rounded(gram * cubic + (gram @ gram) * quintic) @ wide)
    return wide


def _rounded(tensor: Tensor) -> Tensor:
    return tensor.astype("bfloat16").astype("float32")


def _root_mean_square(tensor: Tensor) -> float:
    return math.sqrt(tensor.square().mean().item())


def _refuse_complex(optimizer: PerParameter, parameter: Tensor) -> None:
    if parameter.dtype in COMPLEX:
        raise RuntimeError(f"{type(optimizer).__name__} does not support complex parameters")
