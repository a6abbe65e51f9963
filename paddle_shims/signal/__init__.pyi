# Written by tools/write_shim_stubs.py.

from . import windows as windows
