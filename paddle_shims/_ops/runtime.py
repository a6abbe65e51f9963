"""Devices, threads and other settings of the whole process."""

from __future__ import annotations

import os
from typing import Any

import paddle

from .. import _private as private
from .._core.devices import device
from .._core.settings import matmul_precision, set_flags

__all__ = [
    "OutOfMemoryError",
    "are_deterministic_algorithms_enabled",
    "device",
    "get_float32_matmul_precision",
    "get_num_interop_threads",
    "get_num_threads",
    "is_deterministic_algorithms_warn_only_enabled",
    "set_float32_matmul_precision",
    "set_num_interop_threads",
    "set_num_threads",
    "set_printoptions",
    "use_deterministic_algorithms",
]

OutOfMemoryError = MemoryError  # what Paddle's allocators raise

# Precision, threshold, edge items and line width.
_PRINT_PROFILES = {"default": (4, 1000, 3, 80), "short": (2, 1000, 2, 80), "full": (4, 2**31 - 1, 3, 80)}
_chosen: dict[str, Any] = {"deterministic": False, "warn_only": False, "interop_threads": 1}


def _positive(count: int) -> int:
    if count < 1:
        raise RuntimeError(f"the number of threads must be positive, not {count}")
    return int(count)


def set_num_threads(count: int, /) -> None:
    _chosen["threads"] = _positive(count)
    private.set_num_threads(_chosen["threads"])


def get_num_threads() -> int:
    """Paddle cannot be asked. It starts with one thread unless the environment says otherwise."""
    return int(_chosen.get("threads") or os.environ.get("OMP_NUM_THREADS", "").partition(",")[0] or 1)


def set_num_interop_threads(count: int, /) -> None:
    _chosen["interop_threads"] = _positive(count)


def get_num_interop_threads() -> int:
    return int(_chosen["interop_threads"])


def use_deterministic_algorithms(mode: bool, *, warn_only: bool = False) -> None:
    _chosen.update(deterministic=bool(mode), warn_only=bool(warn_only))
    set_flags(cudnn_deterministic=bool(mode), embedding_deterministic=int(bool(mode)))


def are_deterministic_algorithms_enabled() -> bool:
    return bool(_chosen["deterministic"])


def is_deterministic_algorithms_warn_only_enabled() -> bool:
    return bool(_chosen["warn_only"])


def set_float32_matmul_precision(precision: str) -> None:
    if precision not in ("highest", "high", "medium"):
        raise ValueError(f"the precision must be 'highest', 'high' or 'medium', not {precision!r}")
    matmul_precision.__set__(None, precision)


def get_float32_matmul_precision() -> str:
    return str(matmul_precision.value)


def set_printoptions(
    precision: int | None = None,
    threshold: float | None = None,
    edgeitems: int | None = None,
    linewidth: int | None = None,
    profile: str | None = None,
    sci_mode: bool | None = None,
) -> None:
    names = ("precision", "threshold", "edgeitems", "linewidth")
    options = dict(zip(names, _PRINT_PROFILES.get(profile or "", ()), strict=False))
    given = zip(names, (precision, threshold, edgeitems, linewidth), strict=True)
    options.update({name: int(min(value, 2**31 - 1)) for name, value in given if value is not None})
    paddle.set_printoptions(**options, sci_mode=sci_mode)
