"""Additions to the bytecode translator behind `paddle.jit.to_static(full_graph=False)`."""

from __future__ import annotations

import functools
import os
from typing import Any

from paddle.jit.sot.opcode_translator import skip_files
from paddle.jit.sot.opcode_translator.executor.opcode_executor import OpcodeExecutorBase
from paddle.jit.sot.opcode_translator.executor.tracker import DummyTracker
from paddle.jit.sot.opcode_translator.executor.variables import FunctionVariable, TensorVariable
from paddle.jit.sot.utils.paddle_api_config import break_graph_tensor_method

from .patching import Function, guard


def _size(tensor: Any, *args: Any, **kwargs: Any) -> Any:
    return tensor.size(*args, **kwargs)


class _SizeMethod(FunctionVariable):
    """The translator knows `size` only as a number, and fails where it is called."""

    def call_function(self, tensor: TensorVariable, /, dim: Any = None, *, axis: Any = None) -> Any:
        index = axis if dim is None else dim
        return tensor.shape if index is None or index.get_py_value() is None else tensor.shape.getitem(index)

    def _reconstruct(self, codegen: Any) -> None:
        codegen.gen_load_object(_size, "___size_of_tensor")


def _with_size(load_method: Function) -> Function:
    def load(executor: OpcodeExecutorBase, name: str) -> None:
        if name != "size" or not isinstance(executor.stack.top, TensorVariable):
            load_method(executor, name)
            return
        tensor = executor.stack.pop()
        executor.stack.push(_SizeMethod(_size, tensor.graph, DummyTracker([])))
        executor.stack.push(tensor)

    return load


@functools.cache
def prepare(shims_folder: str, in_place_methods: tuple[str, ...]) -> None:
    break_graph_tensor_method.update(in_place_methods)
    guard("load_method", _with_size, [OpcodeExecutorBase])
    # A shim that cannot join the graph runs eagerly as a whole, and is not translated again piece by piece.
    skip_files.skip_file_names.add(shims_folder + os.sep)
    skip_files.setup_skip_files()
