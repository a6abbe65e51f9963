"""Additions to Paddle's own classes and functions. Every module here is applied on import."""

from .._core.lazy import gather as _gather

_gather(__name__)
