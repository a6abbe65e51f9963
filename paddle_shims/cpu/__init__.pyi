# Written by tools/write_shim_stubs.py.
from typing import Any as _Any

from ._queries import current_device as current_device
from ._queries import device_count as device_count
from ._queries import is_available as is_available
from ._queries import set_device as set_device
from ._queries import synchronize as synchronize

amp: _Any
