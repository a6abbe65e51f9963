"""Additions to the bytecode translator behind `paddle.jit.to_static(full_graph=False)`."""

from __future__ import annotations

import os
from typing import Any

from .. import _private as private
from .._core.patching import Function
from .registry import wrap
from .static_graphs import FOLDER
from .to_static import IN_PLACE_METHODS

sot = private.bytecode_translator()


def _size(tensor: Any, *args: Any, **kwargs: Any) -> Any:
    return tensor.size(*args, **kwargs)


class _SizeMethod(sot.FunctionVariable):  # type: ignore[name-defined]
    """The translator knows `size` only as a number, and fails where it is called."""

    def call_function(self, tensor: Any, /, dim: Any = None, *, axis: Any = None) -> Any:
        index = axis if dim is None else dim
        return tensor.shape if index is None or index.get_py_value() is None else tensor.shape.getitem(index)

    def _reconstruct(self, codegen: Any) -> None:
        codegen.gen_load_object(_size, "___size_of_tensor")


def _with_size(load_method: Function) -> Function:
    def load(executor: Any, name: str) -> None:
        if name != "size" or not isinstance(executor.stack.top, sot.TensorVariable):
            load_method(executor, name)
            return
        tensor = executor.stack.pop()
        executor.stack.push(_SizeMethod(_size, tensor.graph, sot.DummyTracker([])))
        executor.stack.push(tensor)

    return load


sot.break_graph_tensor_method.update(IN_PLACE_METHODS)
wrap("load_method", _with_size, [sot.OpcodeExecutorBase], "Lets `x.size` be called in translated bytecode.")
# A shim that cannot join the graph runs eagerly as a whole, and is not translated again piece by piece.
sot.skip_file_names.add(FOLDER + os.sep)
sot.setup_skip_files()
