"""`torchvision`. It is written into a project only where that uses it, and needs Pillow."""

from .._core.lazy import lazy_namespace as _lazy_namespace

__version__ = "0.28.0"  # the release that these shims follow


def _is_tracing() -> bool:
    """Code asks this to work around torch's tracer, which does not run here."""
    return False


def get_image_backend() -> str:
    return "PIL"


__getattr__ = _lazy_namespace(__name__)
