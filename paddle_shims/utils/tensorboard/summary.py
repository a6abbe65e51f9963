"""`torch.utils.tensorboard.summary`, as far as loggers use it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from ..._core.lazy import lazy_namespace
from . import _summaries


def hparams(
    hparam_dict: Mapping[str, Any], metric_dict: Mapping[str, Any], hparam_domain_discrete: Any = None
) -> tuple[bytes, ...]:
    return tuple(_summaries.hparams(hparam_dict, metric_dict, hparam_domain_discrete or {}))


__getattr__ = lazy_namespace(__name__)
