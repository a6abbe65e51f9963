"""The other names of the mathematical operators, and their in-place variants.

Each name has a function of its own, because an object that is no tensor is asked for the method of that name.
"""

from __future__ import annotations

from .._core.computing import Function, operator
from .._core.writing import in_place_variant
from . import (
    arithmetic,
    binary,
    comparisons,
    complex_parts,
    extremes,
    histograms,
    reductions,
    scans,
    sorting,
    statistics,
    unary,
)
from .overwriting import overwriting

_TOPICS = (arithmetic, binary, comparisons, complex_parts, extremes, histograms, reductions, scans, sorting, statistics)
_ALIASES = {
    "absolute": "abs",
    "arccos": "acos",
    "arccosh": "acosh",
    "arcsin": "asin",
    "arcsinh": "asinh",
    "arctan": "atan",
    "arctan2": "atan2",
    "arctanh": "atanh",
    "clip": "clamp",
    "divide": "div",
    "fix": "trunc",
    "greater": "gt",
    "greater_equal": "ge",
    "less": "lt",
    "less_equal": "le",
    "multiply": "mul",
    "negative": "neg",
    "not_equal": "ne",
    "subtract": "sub",
}
_IN_PLACE = {
    *{*unary.__all__} - {"frexp", "positive"},
    *{*arithmetic.__all__} - {"rsub"},
    *{*binary.__all__} - {"fmax", "fmin", "logaddexp", "logaddexp2", "maximum", "minimum", "tensor_where", "where"},
    *(name for name in comparisons.__all__ if name.startswith(("bitwise_", "logical_"))),
    *("eq", "ge", "gt", "le", "lt", "ne", "conj_physical", "cumprod", "cumsum", "renorm"),
    *_ALIASES,
}

OPERATORS: dict[str, Function] = {name: getattr(topic, name) for topic in (unary, *_TOPICS) for name in topic.__all__}
_variants = {alias: operator(OPERATORS[name], alias) for alias, name in _ALIASES.items()}
OPERATORS.update(_variants)
_variants.update({f"{name}_": overwriting(name, operator(in_place_variant(OPERATORS[name]))) for name in _IN_PLACE})
OPERATORS.update(_variants)

globals().update(_variants)
__all__ = sorted(_variants)
