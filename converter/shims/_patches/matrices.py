"""The methods of linear algebra that Paddle's tensors lack."""

from __future__ import annotations

from .._core.lazy import deferred
from .._core.patching import add

for _name in ("det", "geqrf", "logdet", "lu_solve", "matrix_exp", "orgqr", "pinverse", "triangular_solve"):
    add(_name, deferred("_ops.matrices", _name))
