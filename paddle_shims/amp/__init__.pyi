# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from ._autocast import CpuAutocast as CpuAutocast
from ._autocast import CudaAutocast as CudaAutocast
from ._autocast import autocast as autocast
from ._autocast import custom_bwd as custom_bwd
from ._autocast import custom_fwd as custom_fwd
from ._autocast import get_autocast_dtype as get_autocast_dtype
from ._autocast import get_autocast_gpu_dtype as get_autocast_gpu_dtype
from ._autocast import is_autocast_available as is_autocast_available
from ._autocast import is_autocast_cpu_enabled as is_autocast_cpu_enabled
from ._autocast import is_autocast_enabled as is_autocast_enabled
from ._grad_scaler import CpuGradScaler as CpuGradScaler
from ._grad_scaler import CudaGradScaler as CudaGradScaler
from ._grad_scaler import GradScaler as GradScaler

autocast_mode: _Any
grad_scaler: _Any
