# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from . import functional as functional
from ._checking import GradcheckError as GradcheckError
from ._checking import gradcheck as gradcheck
from ._engine import Variable as Variable
from ._engine import backward as backward
from ._engine import detect_anomaly as detect_anomaly
from ._engine import grad as grad
from ._engine import set_detect_anomaly as set_detect_anomaly
from ._function import Function as Function
from ._function import FunctionCtx as FunctionCtx
from ._function import InplaceFunction as InplaceFunction
from ._function import once_differentiable as once_differentiable

_is_checkpoint_valid: _Any
anomaly_mode: _Any
enable_grad: _Any
forward_ad: _Any
graph: _Any
inference_mode: _Any
no_grad: _Any
profiler: _Any
set_grad_enabled: _Any
variable: _Any
