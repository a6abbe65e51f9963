"""`torch.backends.cuda`: settings of matrix products and of attention."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from .._core.lazy import lazy_namespace
from .._core.settings import IdleSettings, Setting, allow_tf32_in_matmul, matmul_precision, set_flags


def _set_precision(precision: str) -> None:
    if precision != "none":
        allow_tf32_in_matmul(precision == "tf32")


class _Matmul:
    fp32_precision = Setting("none", _set_precision)
    allow_fp16_reduced_precision_reduction = Setting(True)
    allow_bf16_reduced_precision_reduction = Setting(True)
    allow_fp16_accumulation = Setting(False, lambda on: set_flags(gemm_use_half_precision_compute_type=bool(on)))

    @property
    def allow_tf32(self) -> bool:
        return bool(matmul_precision.value != "highest")

    @allow_tf32.setter
    def allow_tf32(self, allowed: bool) -> None:
        matmul_precision.__set__(self, "high" if allowed else "highest")


matmul = _Matmul()
cufft_plan_cache = IdleSettings()
_choices: dict[str, object] = {}
_attention_kernels = dict.fromkeys(("flash", "math", "mem_efficient", "cudnn"), True)


def enable_flash_sdp(enabled: bool) -> None:
    _attention_kernels["flash"] = enabled


def enable_math_sdp(enabled: bool) -> None:
    _attention_kernels["math"] = enabled


def enable_mem_efficient_sdp(enabled: bool) -> None:
    _attention_kernels["mem_efficient"] = enabled


def enable_cudnn_sdp(enabled: bool) -> None:
    _attention_kernels["cudnn"] = enabled


def flash_sdp_enabled() -> bool:
    return _attention_kernels["flash"]


def math_sdp_enabled() -> bool:
    return _attention_kernels["math"]


def mem_efficient_sdp_enabled() -> bool:
    return _attention_kernels["mem_efficient"]


def cudnn_sdp_enabled() -> bool:
    return _attention_kernels["cudnn"]


def allow_fp16_bf16_reduction_math_sdp(enabled: bool) -> None:
    _choices["reduction"] = enabled


def fp16_bf16_reduction_math_sdp_allowed() -> bool:
    return bool(_choices.get("reduction"))


def preferred_linalg_library(backend: object = None) -> object:
    return _preferred("linalg", backend)


def preferred_blas_library(backend: object = None) -> object:
    return _preferred("blas", backend)


def _preferred(library: str, backend: object) -> object:
    if backend is not None:
        _choices[library] = backend
    return _choices.get(library, "default")


@contextmanager
def sdp_kernel(
    enable_flash: bool = True, enable_math: bool = True, enable_mem_efficient: bool = True, enable_cudnn: bool = True
) -> Iterator[None]:
    before = dict(_attention_kernels)
    _attention_kernels.update(
        flash=enable_flash, math=enable_math, mem_efficient=enable_mem_efficient, cudnn=enable_cudnn
    )
    try:
        yield
    finally:
        _attention_kernels.update(before)


__getattr__ = lazy_namespace(__name__)
