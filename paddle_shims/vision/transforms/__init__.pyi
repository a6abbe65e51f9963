# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from . import functional as functional
from . import v2 as v2
from ._augmenting import AugMix as AugMix
from ._augmenting import AutoAugment as AutoAugment
from ._augmenting import AutoAugmentPolicy as AutoAugmentPolicy
from ._augmenting import RandAugment as RandAugment
from ._augmenting import TrivialAugmentWide as TrivialAugmentWide
from ._base import Compose as Compose
from ._base import Lambda as Lambda
from ._base import RandomApply as RandomApply
from ._base import RandomChoice as RandomChoice
from ._base import RandomOrder as RandomOrder
from ._colour import ColorJitter as ColorJitter
from ._colour import GaussianBlur as GaussianBlur
from ._colour import Grayscale as Grayscale
from ._colour import RandomAdjustSharpness as RandomAdjustSharpness
from ._colour import RandomAutocontrast as RandomAutocontrast
from ._colour import RandomEqualize as RandomEqualize
from ._colour import RandomGrayscale as RandomGrayscale
from ._colour import RandomInvert as RandomInvert
from ._colour import RandomPosterize as RandomPosterize
from ._colour import RandomSolarize as RandomSolarize
from ._conversion import ConvertImageDtype as ConvertImageDtype
from ._conversion import LinearTransformation as LinearTransformation
from ._conversion import Normalize as Normalize
from ._conversion import PILToTensor as PILToTensor
from ._conversion import ToPILImage as ToPILImage
from ._conversion import ToTensor as ToTensor
from ._framing import CenterCrop as CenterCrop
from ._framing import FiveCrop as FiveCrop
from ._framing import Pad as Pad
from ._framing import RandomCrop as RandomCrop
from ._framing import RandomErasing as RandomErasing
from ._framing import RandomHorizontalFlip as RandomHorizontalFlip
from ._framing import RandomResizedCrop as RandomResizedCrop
from ._framing import RandomVerticalFlip as RandomVerticalFlip
from ._framing import Resize as Resize
from ._framing import TenCrop as TenCrop
from ._warping import ElasticTransform as ElasticTransform
from ._warping import RandomAffine as RandomAffine
from ._warping import RandomPerspective as RandomPerspective
from ._warping import RandomRotation as RandomRotation
from .functional import InterpolationMode as InterpolationMode

RandomSizedCrop: _Any
Scale: _Any
