# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from ._data_parallel import DataParallel as DataParallel
from ._data_parallel import data_parallel as data_parallel
from ._distributed import DistributedDataParallel as DistributedDataParallel
from ._distributed import _find_tensors as _find_tensors

_functions: _Any
scatter_gather: _Any
