# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from . import functional as functional
from .. import AutoAugmentPolicy as AutoAugmentPolicy
from .. import InterpolationMode as InterpolationMode
from ._base import Compose as Compose
from ._base import Identity as Identity
from ._base import Lambda as Lambda
from ._base import RandomApply as RandomApply
from ._base import RandomChoice as RandomChoice
from ._base import RandomOrder as RandomOrder
from ._base import Transform as Transform
from ._conversion import ConvertImageDtype as ConvertImageDtype
from ._conversion import GaussianNoise as GaussianNoise
from ._conversion import PILToTensor as PILToTensor
from ._conversion import RGB as RGB
from ._conversion import RandomChannelPermutation as RandomChannelPermutation
from ._conversion import ToDtype as ToDtype
from ._conversion import ToImage as ToImage
from ._conversion import ToPILImage as ToPILImage
from ._conversion import ToPureTensor as ToPureTensor
from ._conversion import ToTensor as ToTensor
from ._mixing import CutMix as CutMix
from ._mixing import MixUp as MixUp

AugMix: _Any
AutoAugment: _Any
CenterCrop: _Any
ColorJitter: _Any
ElasticTransform: _Any
FiveCrop: _Any
GaussianBlur: _Any
Grayscale: _Any
LinearTransformation: _Any
Normalize: _Any
Pad: _Any
RandAugment: _Any
RandomAdjustSharpness: _Any
RandomAffine: _Any
RandomAutocontrast: _Any
RandomCrop: _Any
RandomEqualize: _Any
RandomErasing: _Any
RandomGrayscale: _Any
RandomHorizontalFlip: _Any
RandomInvert: _Any
RandomPerspective: _Any
RandomPosterize: _Any
RandomResizedCrop: _Any
RandomRotation: _Any
RandomSolarize: _Any
RandomVerticalFlip: _Any
Resize: _Any
TenCrop: _Any
TrivialAugmentWide: _Any
