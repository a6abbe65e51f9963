# Written by tools/write_shim_stubs.py.

from ._allowed import add_safe_globals as add_safe_globals
from ._allowed import clear_safe_globals as clear_safe_globals
from ._allowed import get_safe_globals as get_safe_globals
from ._allowed import safe_globals as safe_globals
from ._loading import load as load
from ._saving import DEFAULT_PROTOCOL as DEFAULT_PROTOCOL
from ._saving import save as save
