"""The methods of linear algebra that Paddle's tensors lack."""

from __future__ import annotations

from .._core.patching import add
from .._ops import matrices

for _name in ("det", "geqrf", "logdet", "lu_solve", "matrix_exp", "orgqr", "pinverse", "triangular_solve"):
    add(_name, getattr(matrices, _name))
