"""The call that torch2paddle adds to a module that uses `create_graph`."""

from .._core.second_order import enable_second_derivatives

__all__ = ["enable_second_derivatives"]
