# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from ._arithmetic import log_softmax as log_softmax
from ._arithmetic import softmax as softmax
from ._arithmetic import sum as sum
from ._products import addmm as addmm
from ._products import mm as mm
from ._products import sampled_addmm as sampled_addmm

BFloat16Tensor: _Any
ByteTensor: _Any
CharTensor: _Any
DoubleTensor: _Any
FloatTensor: _Any
HalfTensor: _Any
IntTensor: _Any
LongTensor: _Any
ShortTensor: _Any
