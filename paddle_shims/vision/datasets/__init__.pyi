# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from . import cifar as cifar
from . import coco as coco
from . import fakedata as fakedata
from . import folder as folder
from . import mnist as mnist
from . import utils as utils
from . import vision as vision
from . import voc as voc
from ._flowers import Flowers102 as Flowers102
from ._small_images import STL10 as STL10
from ._small_images import SVHN as SVHN
from .cifar import CIFAR10 as CIFAR10
from .cifar import CIFAR100 as CIFAR100
from .coco import CocoCaptions as CocoCaptions
from .coco import CocoDetection as CocoDetection
from .fakedata import FakeData as FakeData
from .folder import DatasetFolder as DatasetFolder
from .folder import ImageFolder as ImageFolder
from .mnist import EMNIST as EMNIST
from .mnist import FashionMNIST as FashionMNIST
from .mnist import KMNIST as KMNIST
from .mnist import MNIST as MNIST
from .vision import VisionDataset as VisionDataset
from .voc import VOCDetection as VOCDetection
from .voc import VOCSegmentation as VOCSegmentation

flowers102: _Any
stl10: _Any
svhn: _Any
