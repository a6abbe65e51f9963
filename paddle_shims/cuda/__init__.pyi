# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from . import comm as comm
from . import nvtx as nvtx
from . import sparse as sparse
from ._graphs import CUDAGraph as CUDAGraph
from ._seeding import default_generators as default_generators
from ._seeding import get_rng_state as get_rng_state
from ._seeding import get_rng_state_all as get_rng_state_all
from ._seeding import initial_seed as initial_seed
from ._seeding import manual_seed as manual_seed
from ._seeding import manual_seed_all as manual_seed_all
from ._seeding import seed as seed
from ._seeding import seed_all as seed_all
from ._seeding import set_rng_state as set_rng_state
from ._seeding import set_rng_state_all as set_rng_state_all
from ._selection import _lazy_call as _lazy_call
from ._selection import device as device
from ._selection import device_of as device_of
from ._selection import is_bf16_supported as is_bf16_supported
from ._selection import set_per_process_memory_fraction as set_per_process_memory_fraction

BFloat16Tensor: _Any
BoolTensor: _Any
ByteTensor: _Any
CharTensor: _Any
ComplexDoubleTensor: _Any
ComplexFloatTensor: _Any
CudaError: _Any
DoubleTensor: _Any
Event: _Any
FloatTensor: _Any
HalfTensor: _Any
IntTensor: _Any
LongTensor: _Any
OutOfMemoryError: _Any
ShortTensor: _Any
Stream: _Any
StreamContext: _Any
_initialized: _Any
_utils: _Any
amp: _Any
check_error: _Any
cudart: _Any
current_device: _Any
current_stream: _Any
device_count: _Any
empty_cache: _Any
get_device_capability: _Any
get_device_name: _Any
get_device_properties: _Any
ipc_collect: _Any
is_available: _Any
is_current_stream_capturing: _Any
is_initialized: _Any
max_memory_allocated: _Any
max_memory_cached: _Any
max_memory_reserved: _Any
mem_get_info: _Any
memory_allocated: _Any
memory_cached: _Any
memory_reserved: _Any
reset_max_memory_allocated: _Any
reset_max_memory_cached: _Any
reset_peak_memory_stats: _Any
set_device: _Any
set_stream: _Any
stream: _Any
synchronize: _Any
