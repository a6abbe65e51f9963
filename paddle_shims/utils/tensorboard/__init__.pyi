# Written by tools/write_shim_stubs.py.

from ._writer import SummaryWriter as SummaryWriter
