"""Gathering and scattering with what Paddle refuses: torch's argument order, narrow dtypes, 0-d and empty tensors."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import paddle

from .._core.adapting import renamed
from .._core.patching import add, rescue
from .._core.writing import in_place_variant
from .._ops import diagonals, gathering, scattering
from ._in_place import rescue_in_place


def _rescue_both(name: str, fallback: Callable[..., Any], **keywords: str) -> None:
    """The method, and Paddle's function of that name under its own keywords."""
    rescue(name, fallback)
    rescue(name, lambda *args, **kwargs: fallback(*args, **renamed(kwargs, {"x": "input", **keywords})), [paddle])


for _name in ("gather", "index_select", "take", "take_along_dim", "masked_select", "nonzero"):
    _rescue_both(_name, getattr(gathering, _name))
_rescue_both("argwhere", gathering.nonzero)
for _name in ("scatter", "scatter_add", "index_add", "masked_fill"):
    _rescue_both(_name, getattr(scattering, _name))
for _name in ("tril", "triu", "diagflat"):
    _rescue_both(_name, getattr(diagonals, _name))
_rescue_both("diag", diagonals.diag, offset="diagonal")
_rescue_both("diagonal", diagonals.diagonal, axis1="dim1", axis2="dim2")
rescue("index_fill", scattering.index_fill)

for _name in ("scatter", "scatter_add", "index_add", "index_fill", "masked_fill"):
    rescue_in_place(f"{_name}_", in_place_variant(getattr(scattering, _name)))
for _name in ("tril", "triu"):
    rescue_in_place(f"{_name}_", in_place_variant(getattr(diagonals, _name)))

for _name in ("index_copy", "index_reduce", "put", "as_strided_scatter"):
    add(_name, getattr(scattering, _name))
for _name in ("index_copy", "index_reduce", "put", "scatter_reduce"):
    add(f"{_name}_", in_place_variant(getattr(scattering, _name)))
add("nonzero_static", gathering.nonzero_static)
