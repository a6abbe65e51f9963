# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from . import datasets as datasets
from . import io as io
from . import models as models
from . import ops as ops
from . import transforms as transforms
from . import utils as utils

__version__: _Any
_is_tracing: _Any
get_image_backend: _Any
