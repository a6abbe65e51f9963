# Written by tools/write_shim_stubs.py.

from . import summary as summary
from ._writer import SummaryWriter as SummaryWriter
