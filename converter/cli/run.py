"""`torch2paddle run [options] SCRIPT`: the shims' launcher, from any folder."""

from __future__ import annotations

import importlib
import importlib.util
import sys

from ..errors import UsageError
from ..shim_sources import SHIM_SOURCES

_PACKAGE = "paddle_shims"


def run(arguments: list[str]) -> int:
    if importlib.util.find_spec("paddle") is None:
        raise UsageError("this command needs Paddle: pip install paddlepaddle")
    if _PACKAGE not in sys.modules:
        spec = importlib.util.spec_from_file_location(_PACKAGE, SHIM_SOURCES / "__init__.py")
        assert spec is not None and spec.loader is not None
        sys.modules[_PACKAGE] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[_PACKAGE])
    status: int = importlib.import_module(f"{_PACKAGE}.distributed.run._ranks").main(arguments, "torch2paddle run")
    return status
