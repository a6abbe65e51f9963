# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from . import checkpoint as checkpoint
from . import data as data
from . import flop_counter as flop_counter
from . import hooks as hooks
from . import model_zoo as model_zoo
from . import tensorboard as tensorboard

_python_dispatch: _Any
_pytree: _Any
cpp_extension: _Any
dlpack: _Any
swap_tensors: _Any
