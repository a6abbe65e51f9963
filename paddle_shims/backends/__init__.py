"""`torch.backends`. Its modules load when they are first used."""

import sys as _sys
from contextlib import nullcontext as _nullcontext
from types import ModuleType as _ModuleType

from .._core import settings as _settings
from .._core.lazy import lazy_namespace as _lazy_namespace


def _set_precision(precision: str) -> None:
    if precision != "none":
        _settings.allow_tf32_in_matmul(precision == "tf32")
        _settings.allow_tf32_in_convolution(precision == "tf32")


class _Settings(_ModuleType):
    fp32_precision = _settings.Setting("none", _set_precision)


__allow_nonbracketed_mutation = _nullcontext  # the settings are never frozen
unread = _settings.IdleSettings()  # takes the assignments to names that torch does not have

_sys.modules[__name__].__class__ = _Settings
__getattr__ = _lazy_namespace(__name__)
