"""Additions to Paddle's own classes and functions. Every module here is applied on import."""

from .._core.lazy import gather as _gather
from . import _steep_functions as _steep_functions  # first, so that the shims get it as Paddle's own

_gather(__name__)
