"""The process that runs programs on one framework: `python worker.py torch|paddle [SEARCH PATH...]`.

Requests arrive pickled on standard input, and answers leave on what was standard output. It is run as a
script and imports nothing of the converter.
"""

from __future__ import annotations

import builtins
import importlib
import itertools
import os
import pickle
import random
import runpy
import sys
import traceback
import types
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

plain = runpy.run_path(str(Path(__file__).with_name("observe.py")))["plain"]
HIDDEN_FROM_PADDLE = ("torch", "torchvision")


class BlindToTorch:
    """An import finder as it is where torch is not installed. A None in `sys.modules` would trip SciPy."""

    def __init__(self, finder: Any) -> None:
        self._finder = finder

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> Any:
        return None if name in HIDDEN_FROM_PADDLE else self._finder.find_spec(name, path, target)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._finder, name)


class Side:
    def __init__(self, name: str) -> None:
        self.is_torch = name == "torch"
        if not self.is_torch:
            sys.meta_path[:] = map(BlindToTorch, sys.meta_path)
        self.framework: Any = importlib.import_module(name)
        if self.is_torch:
            runpy.run_path(str(Path(__file__).with_name("plain_stream.py")))["use_plain_stream"](self.framework)
        self.numbers = itertools.count()

    def run(self, code: str, variables: list[str]) -> tuple[str, Any]:
        """("values", the variables) or ("error", the traceback)."""
        self._reset()
        path = Path(f"case_{next(self.numbers)}.py").resolve()  # `to_static` and tracebacks read the file
        path.write_text(code, encoding="utf-8")
        module = sys.modules["case"] = types.ModuleType("case")
        module.__file__ = str(path)
        try:
            exec(compile(code, path, "exec", dont_inherit=True), vars(module))
            return "values", {name: plain(getattr(module, name)) for name in variables}
        except (Exception, SystemExit) as error:
            return "error", "".join(traceback.format_exception(error, limit=-6))[-3000:]
        finally:
            path.unlink()

    def _reset(self) -> None:
        framework = self.framework
        framework.set_grad_enabled(True).__enter__()
        framework.set_default_dtype(framework.float32)
        (framework.default_generator.manual_seed if self.is_torch else framework.seed)(0)
        np.random.seed(0)
        random.seed(0)
        for name in ("torch.distributions", "paddle_shims.distributions"):
            if distributions := sys.modules.get(name):  # `torch.compile` turns their checks off
                distributions.Distribution.set_default_validate_args(True)
        if shims := sys.modules.get("paddle_shims"):
            shims.enable_second_derivatives(False)

    def call_with_out(self, call: Callable[[], Any], call_into: Callable[[Any], Any], resize: bool) -> Any:
        """Call with `out=` tensors like the plain result, and check that they are what is returned."""
        with self.framework.no_grad():
            model = call()
            is_single = isinstance(model, self.framework.Tensor)
            parts = [model] if is_single else list(model)
            outs = [self.framework.zeros([0] if resize else list(part.shape), dtype=part.dtype) for part in parts]
            result = call_into(outs[0] if is_single else tuple(outs))
        for returned, out in zip([result] if is_single else result, outs, strict=True):
            assert returned is out, "the call does not return its `out` tensor"
        return result

    def check_result(self, value: Any, kind: str) -> Any:
        """Hold a rule's `returns` to what torch gives, since inference relies on it."""
        tensor = self.framework.Tensor
        checks: dict[str, Callable[[], bool]] = {
            "tensor": lambda: isinstance(value, tensor) or value is None,
            "new tensor": lambda: isinstance(value, tensor),
            "tensors": lambda: not isinstance(value, tuple | list) or all(isinstance(item, tensor) for item in value),
            "int": lambda: isinstance(value, int),
            "number": lambda: isinstance(value, int | float | complex),
        }
        holds = checks.get(kind, lambda: True)() and (kind in ("tensor", "new tensor") or not isinstance(value, tensor))
        assert holds, f'the rule says that it returns "{kind}", but torch returns a {type(value).__name__}'
        return value


def main() -> None:
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    warnings.simplefilter("ignore")
    sys.path[0:1] = sys.argv[2:]
    side = Side(sys.argv[1])
    vars(builtins).update(_call_with_out=side.call_with_out, _check_result=side.check_result)
    while True:
        try:
            request = pickle.load(requests)
        except EOFError:
            return
        pickle.dump(side.run(*request), answers)
        answers.flush()


if __name__ == "__main__":
    main()
