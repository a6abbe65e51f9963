"""Conditions that a program states for torch's compiler. Eager code tests them."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from paddle import Tensor

from .._core.meta import is_meta

__all__ = ["_assert_async", "_check", "_check_tensor_all", "_check_tensor_all_with", "_check_with"]
Message = Callable[[], str] | None


def _check_with(error_type: type[Exception], cond: Any, message: Message) -> None:
    if not cond:
        raise error_type("a condition of the program does not hold" if message is None else str(message()))


def _check(cond: Any, message: Message = None) -> None:
    _check_with(RuntimeError, cond, message)


def _check_tensor_all_with(error_type: type[Exception], cond: Tensor, message: Message = None) -> None:
    _check_with(error_type, is_meta(cond) or cond.all(), message)


def _check_tensor_all(cond: Tensor, message: Message = None) -> None:
    _check_tensor_all_with(RuntimeError, cond, message)


def _assert_async(input: Tensor, assert_msg: str = "") -> None:
    _check(is_meta(input) or input, (lambda: assert_msg) if assert_msg else None)
