"""What the built-in optimizers share: the walk over the parameters, and their state."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .._core.devices import card, card_index, gpu_count
from .._core.dtypes import COMPLEX, DType
from .._core.moving import beside
from ._optimizer import Group, Optimizer, ParamsT

State = dict[str, Any]
_PLAIN = frozenset((int, float, bool, type(None)))
_COMPUTED = (paddle.float32, paddle.float64)
_SINGLE, _HAS_CARDS = paddle.float32, gpu_count() > 0
_COUNTERS = ("step", "eta", "mu", "mu_product")


class PerParameter(Optimizer):
    """An optimizer that updates each parameter from its own gradient and state."""

    _takes_sparse_gradients = False

    def __init__(self, params: ParamsT, **defaults: Any) -> None:
        if defaults.get("differentiable"):
            raise NotImplementedError("`differentiable` of an optimizer was not converted: see the TODO(torch2paddle)")
        _check_ranges(defaults)
        super().__init__(params, defaults)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Earlier releases of torch saved fewer options, and numbers where there are now tensors."""
        super().__setstate__(state)
        for group in self.param_groups:
            for name, default in self.defaults.items():
                group.setdefault(name, default)
        for kept in self.state.values():
            for name in _COUNTERS if isinstance(kept, dict) else ():
                if isinstance(kept.get(name), int | float):
                    kept[name] = self._counter(kept[name])

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        loss = None
        if closure is not None:
            with paddle.enable_grad():
                loss = closure()
        with paddle.no_grad():
            for group in self.param_groups:
                options = {name: _plain(value) for name, value in group.items() if name != "params"}
                for parameter in group["params"]:
                    gradient = private.stored_gradient(parameter)
                    if gradient is not None and private.has_memory(gradient):
                        self._step_one(parameter, beside(gradient, parameter) if _HAS_CARDS else gradient, options)
        return loss

    def _step_one(self, parameter: Tensor, gradient: Tensor, options: Group) -> None:
        if not gradient.is_dense():
            if not self._takes_sparse_gradients:
                raise RuntimeError(f"{type(self).__name__} does not support sparse gradients")
            gradient = densified(gradient, parameter)
        state = self._state_of(parameter, options)
        if 0 in parameter.shape:
            return
        if parameter.dtype in _COMPUTED:
            self._update(parameter, -gradient if options.get("maximize") else gradient, state, options)
            return
        # Complex numbers count as pairs of real ones, and Paddle has few kernels for 16-bit floats.
        copies = {name: _computable(kept) for name, kept in state.items() if _is_moment(name, kept)}
        working, value, gradient = state | copies, _computable(parameter), _computable(gradient)
        self._update(value, -gradient if options.get("maximize") else gradient, working, options | {"of": parameter})
        _store(value, parameter.detach())
        for name, kept in working.items():
            if _is_moment(name, kept):
                state[name] = _store(kept, state[name] if name in copies else paddle.empty_like(parameter))

    def _state_of(self, parameter: Tensor, options: Group) -> State:
        state: State = self.state[parameter]
        if not state:
            state.update(step=self._counter(0), **self._new_state(parameter, options))
        return state

    @staticmethod
    def _counter(value: float) -> Any:
        """A number in the state. It stays on the CPU, where reading it does not wait for the device."""
        dtype = "float64" if paddle.get_default_dtype() == "float64" else "float32"
        return paddle.to_tensor(float(value), dtype, paddle.CPUPlace())

    def _new_state(self, parameter: Tensor, options: Group) -> State:
        raise NotImplementedError

    def _update(self, parameter: Tensor, gradient: Tensor, state: State, options: Group) -> None:
        """Change the parameter and the state in place. They are float32 or float64; the gradient is only read."""
        raise NotImplementedError


def advance(state: State) -> float:
    """Count one more step, and give its number."""
    private.kernels.increment_(state["step"], 1.0)
    return float(private.first_element(state["step"]))


def zeros(parameter: Tensor, *names: str) -> State:
    return {name: paddle.zeros_like(parameter) for name in names}


def filled(parameter: Tensor, value: float) -> Tensor:
    return paddle.full_like(parameter, complex(value, value) if parameter.dtype in COMPLEX else value)


def decayed(gradient: Tensor, parameter: Tensor, options: Group) -> Tensor:
    """The gradient with the L2 penalty; where the decay is decoupled, the parameter shrinks instead."""
    decay = options["weight_decay"]
    if decay and options.get("decoupled_weight_decay"):
        parameter.scale_(1 - options["lr"] * decay)
        return gradient
    return parameter.scale(decay).add_(gradient) if decay else gradient


def blend(average: Tensor, sample: Tensor, kept: float) -> Tensor:
    """Move a running average in place."""
    return average.scale_(kept).add_(sample.scale(1 - kept))


def constant(value: float, parameter: Tensor) -> Tensor:
    """A rate as the fused kernels take it. They only read it, so parameters and steps share it."""
    if not _HAS_CARDS and parameter.dtype is _SINGLE:
        return _single_on_host(value)
    return _constant(value, parameter.dtype, card_index(parameter.place))


@functools.lru_cache(maxsize=64)
def _single_on_host(value: float) -> Tensor:
    return private.eager_kernels.full([1], float(value), _SINGLE, paddle.CPUPlace())


@functools.lru_cache(maxsize=64)
def _constant(value: float, dtype: DType, index: int | None) -> Tensor:
    return paddle.full([1], value, dtype, device="cpu" if index is None else card(index))


def densified(gradient: Tensor, parameter: Tensor) -> Tensor:
    if not gradient.is_selected_rows():
        return gradient.to_dense()
    rows = private.selected_rows(gradient)
    return paddle.index_add(paddle.zeros_like(parameter), paddle.to_tensor(gradient.rows(), "int64"), 0, rows)


def _plain(option: Any) -> Any:
    """An option in Python numbers; it may be given as a tensor or a numpy scalar."""
    if type(option) in _PLAIN:
        return option
    if isinstance(option, tuple | list):
        return [_plain(item) for item in option]
    return option.item() if hasattr(option, "item") else option


def _check_ranges(defaults: Group) -> None:
    for name in ("lr", "eps", "weight_decay", "momentum", "alpha", "lr_decay", "momentum_decay", "rho"):
        values = _plain(defaults.get(name))
        if any(value is not None and not value >= 0 for value in (values if isinstance(values, list) else [values])):
            raise ValueError(f"{name} must not be negative, but is {values}")
    if not all(0 <= beta < 1 for beta in _plain(defaults.get("betas", ()))):
        raise ValueError(f"betas must be at least 0 and below 1, but are {defaults['betas']}")


def _is_moment(name: str, kept: Any) -> bool:
    return isinstance(kept, Tensor) and name not in _COUNTERS


def _computable(tensor: Tensor) -> Tensor:
    return paddle.as_real(tensor).clone() if tensor.dtype in COMPLEX else tensor.astype("float32")


def _store(value: Tensor, target: Tensor) -> Tensor:
    paddle.assign(paddle.as_complex(value) if target.dtype in COMPLEX else value.astype(target.dtype), target)
    return target
