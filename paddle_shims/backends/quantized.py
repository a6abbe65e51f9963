"""`torch.backends.quantized`. Quantized operators are marked, so the choice of an engine has no effect."""

from .._core.lazy import lazy_namespace

engine = "none"
supported_engines = ["none"]

__getattr__ = lazy_namespace(__name__)
