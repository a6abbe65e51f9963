"""The base classes of distributions."""

from __future__ import annotations

import math
import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import paddle
from paddle import Tensor

from .._core.gradients import gradients_of
from .._core.second_order import switched
from .._core.settings import DistributionDefaults
from .._core.tensors import is_tensor
from .._ops.unary import exp, sqrt
from . import constraints
from ._maths import Shape, expanded, like, size, sum_rightmost
from ._validation import satisfies
from .utils import broadcast_all, lazy_property

__all__ = ["Distribution", "ExponentialFamily"]


def _undefined(name: str) -> Any:
    """A property that subclasses may replace by a property, a method or a plain attribute."""

    def read(self: Any) -> Any:
        raise NotImplementedError(f"{type(self).__name__} does not define `{name}`")

    return property(read)


class Distribution(DistributionDefaults):
    has_rsample: Any = False
    has_enumerate_support: Any = False
    arg_constraints = _undefined("arg_constraints")
    support = _undefined("support")
    mean = _undefined("mean")
    mode = _undefined("mode")
    variance = _undefined("variance")

    # The attributes that have the batch shape, each with the number of dimensions that follow it.
    _batched: Mapping[str, int] | None = None

    def __init__(self, batch_shape: Shape = (), event_shape: Shape = (), validate_args: bool | None = None) -> None:
        self._batch_shape, self._event_shape = size(batch_shape), size(event_shape)
        if validate_args is not None:
            self._validate_args = validate_args
        if self._validate_args:
            self._validate_parameters()
        super().__init__()

    @staticmethod
    def set_default_validate_args(value: bool) -> None:
        if value not in (True, False):
            raise ValueError(f"expected True or False, not {value!r}")
        DistributionDefaults._validate_args = value

    @property
    def batch_shape(self) -> Any:
        return self._batch_shape

    @property
    def event_shape(self) -> Any:
        return self._event_shape

    @property
    def stddev(self) -> Tensor:
        return sqrt(self.variance)

    def expand(self, batch_shape: Shape, _instance: Any = None) -> Any:
        if self._batched is None:
            raise NotImplementedError(f"{type(self).__name__} does not define `expand`")
        built_in = next(base for base in type(self).__mro__ if base.__module__.startswith(f"{__package__}."))
        new, shape = self._get_checked_instance(built_in, _instance), size(batch_shape)
        for name, value in vars(self).items():
            if name in self._batched:
                vars(new)[name] = _with_batch(value, shape, len(self.batch_shape), self._batched[name])
            elif not isinstance(getattr(type(self), name, None), lazy_property):
                vars(new).setdefault(name, value)
        new._batch_shape = shape
        return new

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        with paddle.no_grad():
            return self.rsample(sample_shape)

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} does not define `rsample`")

    def sample_n(self, n: int) -> Tensor:
        return self.sample(size([n]))

    def log_prob(self, value: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} does not define `log_prob`")

    def cdf(self, value: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} does not define `cdf`")

    def icdf(self, value: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} does not define `icdf`")

    def enumerate_support(self, expand: bool = True) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} does not define `enumerate_support`")

    def entropy(self) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} does not define `entropy`")

    def perplexity(self) -> Tensor:
        return exp(self.entropy())

    def __repr__(self) -> str:
        held = {name: vars(self)[name] for name in self.arg_constraints if name in vars(self)}
        shown = (f"{name}: {_summary(value)}" for name, value in held.items())
        return f"{type(self).__name__}({', '.join(shown)})"

    def _extended_shape(self, sample_shape: Shape = ()) -> Any:
        return size(sample_shape, self._batch_shape, self._event_shape)

    def _get_checked_instance(self, cls: type, _instance: Any = None) -> Any:
        if _instance is not None:
            return _instance
        if type(self).__init__ is not cls.__init__:  # type: ignore[misc]
            raise NotImplementedError(f"{type(self).__name__} has its own `__init__`, so it needs its own `expand`")
        return self.__new__(type(self))

    def _hold_scalars(self, validate_args: bool | None, **parameters: Any) -> None:
        """Initialise a distribution of numbers from parameters that broadcast to its batch shape."""
        tensors = broadcast_all(*parameters.values())
        for name, tensor in zip(parameters, tensors, strict=True):
            setattr(self, name, tensor)
        Distribution.__init__(self, tensors[0].shape, validate_args=validate_args)

    def _checked(self, value: Any, model: Tensor) -> Tensor:
        """A sample, validated if that is asked for, and with integers in the dtype of a parameter."""
        if self._validate_args:
            self._validate_sample(value)
        return like(model, value)

    def _enumerated(self, values: Tensor, expand: bool) -> Tensor:
        """The rows of `values`, each for the whole batch."""
        count, *event = values.shape
        rows = values.reshape([count, *[1] * len(self._batch_shape), *event])
        return expanded(rows, [count], self._batch_shape, event) if expand else rows

    def _declared(self, name: str) -> Any:
        try:
            return getattr(self, name)
        except NotImplementedError:
            advice = f"Define it, or pass validate_args=False to {type(self).__name__}."
            warnings.warn(f"Values cannot be validated without `{name}`. {advice}", stacklevel=3)
            return None

    def _validate_parameters(self) -> None:
        for name, constraint in (self._declared("arg_constraints") or {}).items():
            is_derived = name not in vars(self) and isinstance(getattr(type(self), name, None), lazy_property)
            if is_derived or constraints.is_dependent(constraint):
                continue
            if not satisfies(value := getattr(self, name), constraint):
                raise ValueError(f"the parameter {name} of {type(self).__name__} must satisfy {constraint}:\n{value}")

    def _validate_sample(self, value: Tensor) -> None:
        if not is_tensor(value):
            raise ValueError(f"the value must be a tensor, not a {type(value).__name__}")
        shape, event = list(value.shape), list(self._event_shape)
        whole = [*self._batch_shape, *event]
        pairs = () if shape == whole else zip(shape[::-1], whole[::-1], strict=False)
        if shape[len(shape) - len(event) :] != event or any(a != b and min(a, b) not in (-1, 1) for a, b in pairs):
            raise ValueError(
                f"a value of shape {shape} does not fit the batch shape {list(self._batch_shape)} "
                f"and the event shape {event}"
            )
        support = self._declared("support")
        if support is not None and not satisfies(value, support):
            raise ValueError(f"the value lies outside {support}, the support of {type(self).__name__}:\n{value}")


def _summary(tensor: Any) -> Any:
    if not is_tensor(tensor):
        return tensor
    return tensor.item() if math.prod(tensor.shape) == 1 else f"torch.Size({list(tensor.shape)})"


def _with_batch(value: Any, shape: Sequence[int], batch_rank: int, trailing: int) -> Any:
    if isinstance(value, Distribution):
        return value.expand(size(shape, value.batch_shape[batch_rank:]))
    return expanded(value, shape, value.shape[value.ndim - trailing :])


class ExponentialFamily(Distribution):
    """A subclass that defines the three private members gets its entropy and KL divergence from them."""

    _natural_params = _undefined("_natural_params")
    _mean_carrier_measure = _undefined("_mean_carrier_measure")

    def _log_normalizer(self, *natural_params: Tensor) -> Tensor:
        raise NotImplementedError(f"{type(self).__name__} does not define `_log_normalizer`")

    def _tangent(self) -> tuple[list[Tensor], Tensor, list[Tensor]]:
        """The natural parameters, cut from their graph as in torch; the log-normalizer; and its slopes."""
        with paddle.enable_grad(), switched(True):
            point = [parameter.detach().requires_grad_() for parameter in self._natural_params]
            height = self._log_normalizer(*point)
            return point, height, gradients_of([height], point, [paddle.ones_like(height)], True, True)

    def _per_batch(self, terms: Tensor) -> Tensor:
        return sum_rightmost(terms, terms.ndim - len(self.batch_shape))

    def entropy(self) -> Tensor:
        carrier = self._mean_carrier_measure
        point, height, slopes = self._tangent()
        return height - carrier - sum(self._per_batch(at * slope) for at, slope in zip(point, slopes, strict=True))
