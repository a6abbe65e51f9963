"""`torchvision.transforms.v2`, for samples that hold images and values to be left alone; not for boxes or masks."""

from ...._core.lazy import gather as _gather
from ...._core.lazy import lazy_namespace as _lazy_namespace
from .. import AutoAugmentPolicy, InterpolationMode

__all__ = [*_gather(__name__, leave=["functional"]), "AutoAugmentPolicy", "InterpolationMode"]
__getattr__ = _lazy_namespace(__name__)
