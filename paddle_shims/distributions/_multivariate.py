"""Distributions of vectors and matrices that have a covariance."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any

import paddle
from paddle import Tensor

from .._core.computing import choose
from .._core.tensors import is_tracked
from .._ops.unary import lgamma, log, mvlgamma, sqrt
from . import constraints
from ._distribution import Distribution, ExponentialFamily
from ._gamma_family import Beta
from ._gamma_sampling import standard_gamma
from ._maths import (
    LOG_TWO_PI,
    Shape,
    broadcast_shapes,
    diagonal,
    diagonal_matrix,
    expanded,
    holds,
    identity,
    like,
    multivariate_digamma,
    normal_noise,
    transposed,
)
from .utils import broadcast_all, lazy_property

__all__ = ["LKJCholesky", "LowRankMultivariateNormal", "MultivariateNormal", "Wishart"]

_MATRIX_CONSTRAINTS = {
    "covariance_matrix": constraints.positive_definite,
    "precision_matrix": constraints.positive_definite,
    "scale_tril": constraints.lower_cholesky,
}


def solve_lower(factor: Tensor, columns: Tensor) -> Tensor:
    batch = broadcast_shapes(factor.shape[:-2], columns.shape[:-2])
    factor, columns = (expanded(matrix, batch, matrix.shape[-2:]) for matrix in (factor, columns))
    if is_tracked(factor) and columns.stop_gradient:  # Paddle's backward would read memory that it never wrote
        columns = columns.detach().requires_grad_()
    return paddle.linalg.triangular_solve(factor, columns, upper=False)


def on_vectors(operation: Callable[[Tensor, Tensor], Tensor], matrix: Tensor, vectors: Tensor) -> Tensor:
    """Dimensions that only the vectors have become columns, so that the matrix is not copied for each."""
    extra = vectors.shape[: max(vectors.ndim - matrix.ndim + 1, 0)]
    rows = vectors.reshape([math.prod(extra), *vectors.shape[len(extra) :]])
    result = operation(matrix, paddle.moveaxis(rows, 0, -1))
    return paddle.moveaxis(result, -1, 0).reshape([*extra, *result.shape[:-1]])


def _gram(factor: Tensor) -> Tensor:
    return factor @ transposed(factor)


def _log_determinant(factor: Tensor) -> Tensor:
    """Of the matrix that has this Cholesky factor."""
    return 2 * log(diagonal(factor)).sum(-1)


class _Factored(Distribution):
    """Takes one of a covariance, its inverse and its Cholesky factor, and derives the others."""

    _unbroadcasted_scale_tril: Tensor

    def _hold_matrix(self, other_batch: Shape, *matrices: Tensor | None) -> list[int]:
        """Returns the batch shape."""
        given = {name: matrix for name, matrix in zip(_MATRIX_CONSTRAINTS, matrices, strict=True) if matrix is not None}
        if len(given) != 1:
            raise ValueError(f"pass exactly one of {', '.join(_MATRIX_CONSTRAINTS)}")
        ((name, matrix),) = self._given = tuple(given.items())
        if matrix.ndim < 2:
            raise ValueError(f"`{name}` needs at least two dimensions")
        batch = broadcast_shapes(other_batch, matrix.shape[:-2])
        setattr(self, name, expanded(matrix, batch, matrix.shape[-2:]))
        return batch

    def _factor(self) -> None:
        """After validation, whose error is clearer than that of a failed factorisation."""
        ((name, matrix),) = self._given
        if name == "precision_matrix":
            # Reversing both axes turns the inverse of a lower factor into the lower factor of the inverse.
            lower = transposed(paddle.linalg.cholesky(matrix.flip([-2, -1])).flip([-2, -1]))
            matrix = solve_lower(lower, identity(lower))
        self._unbroadcasted_scale_tril = paddle.linalg.cholesky(matrix) if name == "covariance_matrix" else matrix

    def _for_batch(self, matrix: Tensor) -> Tensor:
        return expanded(matrix, self._batch_shape, matrix.shape[-2:])

    @lazy_property
    def scale_tril(self) -> Tensor:
        return self._for_batch(self._unbroadcasted_scale_tril)

    @lazy_property
    def covariance_matrix(self) -> Tensor:
        return self._for_batch(_gram(self._unbroadcasted_scale_tril))

    @lazy_property
    def precision_matrix(self) -> Tensor:
        factor = self._unbroadcasted_scale_tril
        return self._for_batch(_gram(transposed(solve_lower(factor, identity(factor)))))


class Gaussian(Distribution):
    """The density of a normal vector, from two facts about its covariance."""

    support = constraints.real_vector
    has_rsample = True
    mean = mode = property(lambda self: self.loc)
    loc: Tensor

    def _log_determinant(self) -> Tensor:
        raise NotImplementedError

    def _squared_distance(self, offsets: Tensor) -> Tensor:
        raise NotImplementedError

    def log_prob(self, value: Tensor) -> Tensor:
        distance = self._squared_distance(self._checked(value, self.loc) - self.loc)
        return -0.5 * (distance + self._log_determinant() + self._event_shape[0] * LOG_TWO_PI)

    def entropy(self) -> Tensor:
        return expanded(0.5 * (self._log_determinant() + self._event_shape[0] * (1 + LOG_TWO_PI)), self._batch_shape)


class MultivariateNormal(Gaussian, _Factored):
    arg_constraints = {"loc": constraints.real_vector, **_MATRIX_CONSTRAINTS}
    variance = property(lambda self: expanded((self._unbroadcasted_scale_tril**2).sum(-1), self._extended_shape()))
    _batched = {"loc": 1, **dict.fromkeys(_MATRIX_CONSTRAINTS, 2)}

    def __init__(
        self,
        loc: Tensor,
        covariance_matrix: Tensor | None = None,
        precision_matrix: Tensor | None = None,
        scale_tril: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        if loc.ndim < 1:
            raise ValueError("`loc` needs at least one dimension")
        batch = self._hold_matrix(loc.shape[:-1], covariance_matrix, precision_matrix, scale_tril)
        self.loc = expanded(loc, batch, loc.shape[-1:])
        super().__init__(batch, loc.shape[-1:], validate_args)
        self._factor()

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        noise = normal_noise(self._extended_shape(sample_shape), self.loc)
        return self.loc + on_vectors(paddle.matmul, self._unbroadcasted_scale_tril, noise)

    def _log_determinant(self) -> Tensor:
        return _log_determinant(self._unbroadcasted_scale_tril)

    def _squared_distance(self, offsets: Tensor) -> Tensor:
        return (on_vectors(solve_lower, self._unbroadcasted_scale_tril, offsets) ** 2).sum(-1)


class LowRankMultivariateNormal(Gaussian):
    """The covariance is `cov_factor @ cov_factor.T + diag(cov_diag)`. Densities never form it."""

    arg_constraints = {
        "loc": constraints.real_vector,
        "cov_factor": constraints.independent(constraints.real, 2),
        "cov_diag": constraints.independent(constraints.positive, 1),
    }
    variance = property(lambda self: (self.cov_factor**2).sum(-1) + self.cov_diag)
    _batched = {"loc": 1, "cov_factor": 2, "cov_diag": 1}

    def __init__(self, loc: Tensor, cov_factor: Tensor, cov_diag: Tensor, validate_args: bool | None = None) -> None:
        event = list(loc.shape[-1:])
        if not event or list(cov_factor.shape[-2:-1]) != event or list(cov_diag.shape[-1:]) != event:
            raise ValueError(f"`cov_factor` needs a row, and `cov_diag` a number, for each of {event} in `loc`")
        batch = broadcast_shapes(loc.shape[:-1], cov_factor.shape[:-2], cov_diag.shape[:-1])
        self.loc, self.cov_diag = expanded(loc, batch, event), expanded(cov_diag, batch, event)
        self.cov_factor = expanded(cov_factor, batch, cov_factor.shape[-2:])
        super().__init__(batch, event, validate_args)
        self._unbroadcasted_cov_factor, self._unbroadcasted_cov_diag = cov_factor, cov_diag
        scaled = transposed(cov_factor) / cov_diag.unsqueeze(-2)
        self._capacitance_tril = paddle.linalg.cholesky(scaled @ cov_factor + identity(cov_factor))
        # Woodbury: the precision is diag(1 / cov_diag) less the Gram matrix of these columns.
        self._correction = solve_lower(self._capacitance_tril, scaled)

    @lazy_property
    def covariance_matrix(self) -> Tensor:
        return _gram(self.cov_factor) + diagonal_matrix(self.cov_diag)

    @lazy_property
    def scale_tril(self) -> Tensor:
        root = sqrt(self.cov_diag).unsqueeze(-1)
        return root * paddle.linalg.cholesky(_gram(self.cov_factor / root) + identity(self.cov_diag))

    @lazy_property
    def precision_matrix(self) -> Tensor:
        return diagonal_matrix(1 / self.cov_diag) - _gram(transposed(self._correction))

    def rsample(self, sample_shape: Shape = ()) -> Tensor:
        shape = list(self._extended_shape(sample_shape))
        shared = normal_noise([*shape[:-1], self.cov_factor.shape[-1]], self.loc)
        own = sqrt(self._unbroadcasted_cov_diag) * normal_noise(shape, self.loc)
        return self.loc + on_vectors(paddle.matmul, self._unbroadcasted_cov_factor, shared) + own

    def _log_determinant(self) -> Tensor:
        return _log_determinant(self._capacitance_tril) + log(self._unbroadcasted_cov_diag).sum(-1)

    def _squared_distance(self, offsets: Tensor) -> Tensor:
        explained = on_vectors(paddle.matmul, self._correction, offsets)
        return (offsets**2 / self._unbroadcasted_cov_diag).sum(-1) - (explained**2).sum(-1)


class Wishart(_Factored, ExponentialFamily):
    support = constraints.positive_definite
    has_rsample = True
    mean = property(lambda self: self.df[..., None, None] * self.covariance_matrix)
    _batched = {"df": 0, **dict.fromkeys(_MATRIX_CONSTRAINTS, 2)}

    def __init__(
        self,
        df: Any,
        covariance_matrix: Tensor | None = None,
        precision_matrix: Tensor | None = None,
        scale_tril: Tensor | None = None,
        validate_args: bool | None = None,
    ) -> None:
        batch = self._hold_matrix(getattr(df, "shape", ()), covariance_matrix, precision_matrix, scale_tril)
        matrix = self._given[0][1]
        self.df = expanded(like(matrix, df), batch)
        if not holds(self.df > matrix.shape[-1] - 1):
            raise ValueError(f"`df` must exceed {matrix.shape[-1] - 1}:\n{df}")
        super().__init__(batch, matrix.shape[-2:], validate_args)
        self._factor()

    @property
    def arg_constraints(self) -> dict[str, constraints.Constraint]:
        return {**_MATRIX_CONSTRAINTS, "df": constraints.greater_than(self._event_shape[-1] - 1)}

    @property
    def mode(self) -> Tensor:
        excess = self.df - self._event_shape[-1] - 1
        return choose(excess > 0, excess, math.nan)[..., None, None] * self.covariance_matrix

    @property
    def variance(self) -> Tensor:
        spreads = diagonal(self.covariance_matrix)
        return self.df[..., None, None] * (self.covariance_matrix**2 + spreads.unsqueeze(-1) * spreads.unsqueeze(-2))

    def rsample(self, sample_shape: Shape = (), max_try_correction: int | None = None) -> Tensor:
        """By Bartlett's decomposition. Matrices that rounding made singular are drawn again."""
        shape = list(self._extended_shape(sample_shape))
        freedoms = expanded(self.df.unsqueeze(-1) - like(self.df, paddle.arange(shape[-1])), shape[:-1])

        def draw() -> Tensor:
            lengths = sqrt(2 * standard_gamma(freedoms / 2))
            order = shape[-1]
            noise = normal_noise([*shape[:-2], order * (order - 1) // 2], self.df)
            # Row by row below the diagonal; the other places read the zero at the end.
            places = [r * (r - 1) // 2 + c if c < r else noise.shape[-1] for r in range(order) for c in range(order)]
            padded = paddle.concat([noise, paddle.zeros_like(lengths[..., :1])], -1)
            below = paddle.index_select(padded, paddle.to_tensor(places, place=padded.place), -1)
            triangle = below.reshape(shape) + diagonal_matrix(lengths)
            return _gram(self._unbroadcasted_scale_tril @ triangle)

        matrices = draw()
        for _ in range(10 if max_try_correction is None else max_try_correction):
            if holds(is_regular := self.support.check(matrices)):
                break
            matrices = choose(is_regular[..., None, None], matrices, draw())
        return matrices

    def _log_volume(self) -> Tensor:
        order = self._event_shape[-1]
        scale = order * math.log(2) + _log_determinant(self._unbroadcasted_scale_tril)
        return self.df / 2 * scale + mvlgamma(self.df / 2, order)

    def _mean_log_determinant(self) -> Tensor:
        order = self._event_shape[-1]
        scale = order * math.log(2) + _log_determinant(self._unbroadcasted_scale_tril)
        return multivariate_digamma(self.df / 2, order) + scale

    def _log_density(self, matrix: Tensor, log_determinant: Tensor) -> Tensor:
        trace = (self.precision_matrix * matrix).sum([-2, -1])
        return ((self.df - self._event_shape[-1] - 1) * log_determinant - trace) / 2 - self._log_volume()

    def log_prob(self, value: Tensor) -> Tensor:
        value = self._checked(value, self.df)
        return self._log_density(value, paddle.linalg.slogdet(value)[1])

    def entropy(self) -> Tensor:
        return -self._log_density(self.mean, self._mean_log_determinant())


class LKJCholesky(Distribution):
    """Cholesky factors of correlation matrices, after Lewandowski, Kurowicka and Joe."""

    arg_constraints = {"concentration": constraints.positive}
    support = constraints.corr_cholesky
    _batched = {"concentration": 0}

    def __init__(self, dim: int, concentration: Any = 1.0, validate_args: bool | None = None) -> None:
        if dim < 2:
            raise ValueError(f"`dim` must be at least 2, not {dim}")
        self.dim, (self.concentration,) = dim, broadcast_all(concentration)
        super().__init__(self.concentration.shape, (dim, dim), validate_args)

    def _rows(self) -> tuple[Tensor, Tensor]:
        """For each row but the first, the Beta parameters of its squared length left of the diagonal."""
        counts = like(self.concentration, paddle.arange(1, self.dim))
        return counts / 2, self.concentration.unsqueeze(-1) + (self.dim - 1 - counts) / 2

    def sample(self, sample_shape: Shape = ()) -> Tensor:
        with paddle.no_grad():
            a, b = self._rows()
            # torch's rows are longer than its own density says, from the third on.
            a, b = (paddle.concat([part[..., :1], part], -1) for part in (a, b))  # it draws for the first row too
            shares = Beta(2 * a - 0.5, b, validate_args=False).sample(sample_shape)
            shares = paddle.concat([paddle.zeros_like(shares[..., :1]), shares[..., 1:]], -1)
            directions = paddle.tril(normal_noise(self._extended_shape(sample_shape), shares), -1)
            lengths = (directions**2).sum(-1)
            scales = sqrt(shares / choose(lengths > 0, lengths, 1))
            return directions * scales.unsqueeze(-1) + diagonal_matrix(sqrt(1 - shares))

    def log_prob(self, value: Tensor) -> Tensor:
        (a, b), logs = self._rows(), log(diagonal(self._checked(value, self.concentration))[..., 1:])
        return (2 * (b - 1) * logs + lgamma(a + b) - lgamma(b) - a * math.log(math.pi)).sum(-1)
