"""Run a script under the probe: `python launch.py SETTINGS SCRIPT ARGS...`, or `-m MODULE` for SCRIPT.

The converter need not be installed here, so the probe is loaded by path, under a name of its own.
"""

import importlib
import os
import sys
import types

PACKAGE = "_torch2paddle_verify"


def load(name: str) -> types.ModuleType:
    if PACKAGE not in sys.modules:
        package = sys.modules[PACKAGE] = types.ModuleType(PACKAGE)
        package.__path__ = [os.path.normpath(os.path.join(__file__, os.pardir, os.pardir, os.pardir))]
    return importlib.import_module(f"{PACKAGE}.lockstep.probe.{name}")


if __name__ == "__main__":
    if sys.path[0] == os.path.dirname(os.path.realpath(__file__)):
        del sys.path[0]
    load("program").main(sys.argv[1], sys.argv[2:])
elif __name__ == "__spawned__":
    load("program").prepare_child(globals()["settings"])
