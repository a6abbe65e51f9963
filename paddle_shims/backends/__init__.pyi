# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from . import cuda as cuda
from . import cudnn as cudnn
from . import mkldnn as mkldnn
from . import mps as mps

mkl: _Any
