"""Every part of Paddle that the shims rely on and that Paddle does not document.

A new release of Paddle may change any of these. tests/runtime/test_private.py holds one test for each name.
"""

from __future__ import annotations

import contextlib
import ctypes
import functools
import importlib
import operator
import pathlib
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from types import BuiltinFunctionType, CodeType, ModuleType
from typing import Any

import paddle
from paddle import Tensor
from paddle.autograd.py_layer import PyLayerBackward
from paddle.base import core, framework
from paddle.base.dygraph import tensor_patch_methods
from paddle.device.cuda import graphs
from paddle.jit import marker
from paddle.jit.dy2static import convert_call_func, convert_operators, parameter_recorder, program_translator
from paddle.jit.dy2static.utils import TransformOptions
from paddle.nn import Layer
from paddle.nn.layer import layers
from paddle.optimizer import lbfgs
from paddle.static import pir_io

# Kernels

kernels = paddle._C_ops
eager_kernels = core.eager.ops  # the same without patches, and never those of a static graph
# With subscripts, `detach` and `data`, these are all the ways to a second tensor on the same memory.
VIEW_KERNELS = (
    *("as_complex", "as_real", "as_strided", "diagonal", "flatten", "imag", "index_select_strided", "real", "reshape"),
    *("slice", "squeeze", "strided_slice", "tensor_unfold", "transpose", "unbind", "unsqueeze", "view_dtype"),
    *("view_shape", "view_slice"),
)
strong_wolfe = lbfgs._strong_wolfe


def is_kernel(function: object) -> bool:
    return type(function) is BuiltinFunctionType and getattr(core.eager.ops, function.__name__, None) is not None


def loaded_modules() -> list[ModuleType]:
    """Paddle's Python modules. Many of them hold kernels under names of their own."""
    modules = [module for name, module in list(sys.modules.items()) if name.partition(".")[0] == "paddle"]
    return [module for module in modules if str(vars(module).get("__file__")).endswith(".py")]


def checked_lookup(table: Tensor, indices: Tensor) -> Tensor:
    """A kernel that checks its indices itself."""
    return kernels.gather(table, indices, 0)


@functools.cache
def _kernel_table() -> dict[str, list[str]]:
    return {**core._get_registered_phi_kernels("structure"), **core._get_registered_phi_kernels("function")}


def kernel_types(kernel: str) -> set[tuple[bool, str]]:
    """For each variant of a kernel: whether it is the CPU's, and the name of its dtype."""
    keys = (key[1:-1].split(", ") for key in _kernel_table()[kernel])
    return {(backend == "CPU", dtype) for backend, layout, dtype in keys if layout not in ("ONEDNN", "STRIDED")}


def has_kernel(kernel: str) -> bool:
    return kernel in _kernel_table()


@functools.cache
def has_half_kernel_on_cards(kernel: str) -> bool:
    return has_kernel(kernel) and (False, "float16") in kernel_types(kernel)


# Tensors: a Python object points to a body (memory, layout, version) and to a history.

shares_memory: Callable[[Tensor, Tensor], bool] = Tensor._is_shared_buffer_with
shares_body: Callable[[Tensor, Tensor], bool] = Tensor._is_shared_underline_tensor_with
memory_size: Callable[[Tensor], int] = Tensor._holder_size
has_memory: Callable[[Tensor], bool] = operator.methodcaller("_is_initialized")  # sparse stand-ins have it too
set_body: Callable[[Tensor, Tensor], None] = Tensor._set_impl
detached: Callable[[Tensor], Tensor] = Tensor.detach  # unpatched: it shares the body
twin: Callable[[Tensor], Tensor] = Tensor._new_shared_tensor  # another object for the same body and history
read_row: Callable[[Tensor, int, int], Tensor] = eager_kernels.index_select_strided  # a view; it checks nothing
read_items: Callable[[Tensor, tuple[Any, ...]], Tensor] = Tensor._getitem_dygraph
write_items: Callable[[Tensor, tuple[Any, ...], Any], None] = Tensor._setitem_dygraph
address: Callable[[Tensor], int] = Tensor.data_ptr  # unpatched
holds_dense_memory: Callable[[Tensor], bool] = Tensor._is_dense_tensor_hold_allocation
count_write: Callable[[Tensor], None] = Tensor._bump_inplace_version  # for the checks of the backward pass
copy_as_array: Callable[[Tensor], Any] = Tensor.numpy  # unpatched; it copies all the memory beneath a view
first_element: Callable[[Tensor], Any] = Tensor._getitem_from_offset  # as a 0-d array
on_same_memory: Callable[[Tensor], Tensor] = eager_kernels.share_data  # of a contiguous one; a version of its own
CallableSize = type(core.eager.Tensor().size)  # of `x.size`: a number that holds the shape in `as_shape`


_is_dense, _view_dtype = Tensor.is_dense, kernels.view_dtype  # unpatched


def rebind(tensor: Tensor, source: Tensor) -> None:
    """Make the object `tensor` stand for the body and the history of `source`."""
    name = tensor.name
    tensor.reconstruct_from_(source)
    tensor.name = name


def share_memory_of(source: Tensor, tensor: Tensor) -> None:
    """Give the body of `tensor` the memory and the layout of `source`. It keeps its own version."""
    tensor.get_tensor()._share_data_nocheck_with(source.get_tensor())


def start_of_memory(tensor: Tensor) -> int:
    """The address of the memory that a tensor and its views share. 0 if it has none."""
    return int(address(tensor) - tensor.offset) if _is_dense(tensor) and holds_dense_memory(tensor) else 0


def on_memory(data: Any, shape: list[int], dtype: Any) -> Tensor:
    """A tensor that shows the bytes of a numpy array, and keeps the array alive."""
    tensor = _view_dtype(Tensor(value=data, place=paddle.CPUPlace(), zero_copy=True), dtype)
    tensor.get_tensor()._set_dims(shape)
    return tensor


def general_dtype(dtype: Any) -> Any:
    """A dtype as tensors report it. Kernels also take the older enumeration."""
    return paddle.pir.core.vartype_to_datatype.get(dtype, dtype)


def is_same_place(first: Any, second: Any) -> bool:
    return bool(first._equals(second))


def copied_to(tensor: Tensor, place: Any, wait: bool = True) -> Tensor:
    return tensor._copy_to(place, wait)


# Autograd

is_grad_enabled: Callable[[], bool] = core._has_grad
set_grad_enabled: Callable[[bool], None] = core._set_has_grad
stored_gradient: Callable[[Tensor], Tensor | None] = operator.methodcaller("_grad_ivar")  # as sparse stand-ins do
after_accumulation: Callable[[Tensor, Callable[[], None]], None] = Tensor._register_backward_hook  # for ever
after_backward: Callable[[Callable[[], None]], None] = core.eager._add_backward_final_hook
add_gradient_hook: Callable[[Tensor, Callable[[Tensor], Tensor | None]], int] = Tensor._register_grad_hook
TensorHookHandle = tensor_patch_methods.TensorHookRemoveHelper
engine = core.eager
ENGINE_ENTRANCES = {"run_backward": 2, "run_partial_grad": 3}  # and the position of `retain_graph`
CUSTOM_BACKWARD_CODE: CodeType = PyLayerBackward.backward.__code__


def selected_rows(gradient: Tensor) -> Tensor:
    """The rows that the gradient of a sparse embedding holds."""
    return Tensor(gradient.get_selected_rows().get_tensor())


def backward_with_graph(outputs: list[Tensor], seeds: list[Tensor], retain: bool) -> None:
    """A whole backward pass that builds a graph: what Paddle's engine does when it is given no inputs."""
    core.eager.run_partial_grad(outputs, [], seeds, retain, True, True, True, [], None)


def plain_backward(outputs: list[Tensor], seeds: list[Tensor], retain: bool) -> None:
    """`paddle.autograd.backward` without its checks, so that an output need not hold its elements."""
    core.eager.run_backward(outputs, seeds, retain, None)


def differentiable_kernels() -> list[str]:
    """The names of those that have a kernel for their gradient, and of their in-place forms."""
    found = [name for name in dir(kernels) if hasattr(kernels, f"{name.removesuffix('_')}_grad")]
    return [*found, "multiply", "multiply_"]


def use_composite_gradients(used: bool) -> bool:
    """In this thread, compute gradients from simpler operators where Paddle can. Returns the former setting."""
    before = bool(core._is_eager_prim_enabled())
    core.set_prim_eager_enabled(used)
    return before


def allow_composite_gradients(names: list[str]) -> None:
    """Limit that to some kernels, for good and in all threads."""
    others = {*differentiable_kernels()} - {*names}
    core._set_bwd_prim_blacklist({f"{name}_grad" for name in others})


def node_of(tensor: Tensor) -> Any:
    """`tensor.grad_fn`, without the reference that each read of it leaks, and with it the whole graph."""
    node = tensor.grad_fn
    if node is not None and _reading_leaks():
        ctypes.pythonapi.Py_DecRef(ctypes.py_object(node))
    return node


@functools.cache
def _reading_leaks() -> bool:
    with paddle.enable_grad():
        tensor = paddle.zeros([], device="cpu").requires_grad_() + 1
    node, count = tensor.grad_fn, ctypes.c_ssize_t.from_address
    before = count(id(node)).value
    return tensor.grad_fn is node and count(id(node)).value > before


def walk_graph(start: Any, known: set[int]) -> Iterator[tuple[int, Any, list[Any]]]:
    """The address, the node and the sources of each node behind `start` that is not yet `known`."""
    waiting = [start]
    while waiting:
        if (node := waiting.pop()) is not None and (place := address_of(node)) not in known:
            known.add(place)
            sources = list(filter(None, node.next_functions))
            yield place, node, sources
            waiting += sources


def home_of_context(node: Any) -> int:
    """The address at which the node of a `PyLayer` refers to its context."""
    return address_of(node) + _context_offset()


def context_at(home: int) -> Any:
    return ctypes.py_object.from_address(home).value


def put_context_back(context: Any, home: int) -> None:
    """For a node that is certainly alive. Nothing happens if it still has its context."""
    if (pointer := ctypes.c_void_p.from_address(home)).value is None:
        ctypes.pythonapi.Py_IncRef(ctypes.py_object(context))
        pointer.value = id(context)


@functools.cache
def _context_offset() -> int:
    contexts = []

    class Probe(paddle.autograd.PyLayer):
        @staticmethod
        def forward(ctx: Any, tensor: Tensor) -> Tensor:
            contexts.append(ctx)
            return kernels.scale(tensor, 1.0, 0.0, True)

    with paddle.enable_grad():
        result = Probe.apply(kernels.full([], 0, paddle.float32, core.CPUPlace()).requires_grad_())
    start = address_of(node_of(result))
    for offset in range(0, 2048, ctypes.sizeof(ctypes.c_void_p)):
        if ctypes.c_void_p.from_address(start + offset).value == id(contexts[0]):
            return offset
    raise RuntimeError("this release of Paddle keeps the context of a PyLayer where paddle_shims cannot find it")


def operator_of(node: Any) -> str:
    """A name to show."""
    return str(node.name()).replace("GradNode", "")


def address_of(node: Any) -> int:
    return int(node.node_ptr())


# Layers. `_parameters`, `_buffers` and `_forward_pre_hooks` are torch's names too, and are used as they stand.

LayerHookHandle = layers.HookRemoveHelper
LAYER_RECORDS = (layers.LayerObjectHelper, layers.LayerOpsRecorder)  # which every layer holds
SUBLAYERS, FORWARD_HOOKS = "_sub_layers", "_forward_post_hooks"  # keys of a layer's `__dict__`
# For Paddle's layers that converted code uses: torch's name of a setting, and where Paddle keeps it.
LAYER_SETTINGS = {
    "ChannelShuffle": {"groups": "_groups"},
    "ELU": {"alpha": "_alpha"},
    "Flatten": {"start_dim": "start_axis", "end_dim": "stop_axis"},
    "GELU": {"approximate": "_approximate"},
    "LeakyReLU": {"negative_slope": "_negative_slope"},
    "PixelShuffle": {"upscale_factor": "_upscale_factor"},
    "PixelUnshuffle": {"downscale_factor": "_downscale_factor"},
    "Softmax": {"dim": "_axis"},
    "Unflatten": {"dim": "axis", "unflattened_size": "shape"},
}


def sublayers(layer: Layer) -> Any:
    return layer._sub_layers


def transient_buffers(layer: Layer) -> set[str]:
    names: set[str] = layer._non_persistable_buffer_names_set
    return names


def hook_id(handle: Any) -> int:
    return int(handle._hook_id)


# Paddle's tools for layers. Each pair is the owner and the name of a function.

FLOP_COUNT = (sys.modules["paddle.hapi.dynamic_flops"], "dynamic_flops")
FLOP_FORMULAS = FLOP_COUNT[0].register_hooks  # by the class of a layer
SUMMARY = (sys.modules["paddle.hapi.model_summary"], "summary_string")
KEEPS_FLOAT32 = (sys.modules["paddle.amp.auto_cast"], "need_keep_fp32")
LAYER_CAST = (Layer, "_to_impl")


# Devices, generators and settings

Place = core.Place
DEFAULT_PLACE_READERS = (framework, paddle.framework, paddle.framework.io, paddle.tensor.creation)
Device = paddle.device.Device
CUDAGraph = graphs.CUDAGraph
Engine = core.Generator
EngineState = core.GeneratorState
set_num_threads: Callable[[int], None] = core.set_num_threads


def name_device(device: Any, kind: str, index: int | None) -> None:
    """Fill in what `type` and `index` of a `Device` read."""
    device._dev_type, device._index = kind, index


def card_count(kind: str) -> int:
    counters = {"gpu": "get_cuda_device_count", "xpu": "get_xpu_device_count"}
    try:
        return int(getattr(core, counters[kind])() if kind in counters else core.get_custom_device_count(kind))
    except (OSError, RuntimeError):  # a build for cards, on a machine without their driver
        return 0


def card_place(kind: str, index: int) -> Any:
    classes = {"gpu": "CUDAPlace", "xpu": "XPUPlace"}
    return getattr(core, classes[kind])(index) if kind in classes else core.CustomPlace(kind, index)


def general_place(place: Any) -> Any:
    """A place as tensors report it. Paddle's Python code tells places by their classes, which this one lacks."""
    if type(place) is core.Place:
        return place
    general = core.Place()
    general.set_place(place)
    return general


def specific_place(place: Any) -> Any:
    if type(place) is not core.Place:
        return place
    if place.is_custom_place():
        return core.CustomPlace(place.custom_device_type(), place.custom_device_id())
    index = card_of(place)
    return core.CPUPlace() if index is None else card_place("gpu" if place.is_gpu_place() else "xpu", index)


def card_of(place: Any) -> int | None:
    place = general_place(place)
    if place.is_cpu_place():
        return None
    if place.is_gpu_place():
        return int(place.gpu_device_id())
    if place.is_custom_place():
        return int(place.custom_device_id())
    return int(place.xpu_device_id()) if place.is_xpu_place() else None


def is_pinned_place(place: Any) -> bool:
    return bool(place.is_cuda_pinned_place() or place.is_xpu_pinned_place())


@functools.cache
def pinned_place() -> Any:
    """None in a build that has no pinned memory."""
    for make in (core.CUDAPinnedPlace, core.XPUPinnedPlace):
        with contextlib.suppress(OSError, RuntimeError, ValueError, SystemError):
            return make()
    return None


default_place: Callable[[], Any] = framework._current_expected_place_  # unpatched


def set_default_place(place: Any) -> None:
    """For Python's side alone. The engine's side would draw host tensors to the card when they meet a number."""
    framework._global_expected_place_ = specific_place(place)


def was_default_place_chosen() -> bool:
    """Whether `paddle.set_device` has replaced the place with which Paddle entered eager mode."""
    manager = framework.global_var._functional_dygraph_context_manager
    return manager is not None and default_place() is not manager.gen.gi_frame.f_locals.get("expected_place")


@contextlib.contextmanager
def running_on(place: Any) -> Iterator[None]:
    """Set the default place of the engine's side."""
    tracer = framework._dygraph_tracer()
    before, tracer._expected_place = tracer._expected_place, specific_place(place)
    try:
        yield
    finally:
        tracer._expected_place = before


def cpu_engine() -> Any:
    return core.default_cpu_generator()


def gpu_engine(index: int) -> Any:
    """The generator of a card of any make."""
    if paddle.is_compiled_with_cuda():
        return core.default_cuda_generator(index)
    if paddle.is_compiled_with_xpu():
        return core.default_xpu_generator(index)
    return core.default_custom_device_generator(core.CustomPlace(core.get_all_custom_device_type()[0], index))


def seeded_state(seed: int) -> Any:
    """The state of an engine that was given this seed."""
    return Engine().manual_seed(seed).get_state()


def engine_fields(state: Any) -> tuple[int, int, int, str]:
    """The device, the seed, the offset, and the numbers of a 64-bit Mersenne twister as text."""
    device, seed, offset, twister = state.__getstate__()
    return device, seed, offset, bytes(twister).decode()


def engine_state(device: int, seed: int, offset: int, twister: str) -> Any:
    state = EngineState.__new__(EngineState)
    state.__setstate__((device, seed, offset, list(twister.encode())))
    return state


def log_only_errors() -> None:
    """What `GLOG_minloglevel=2` does before Paddle is loaded. Each of its libraries has a log of its own."""
    folder = pathlib.Path(paddle.__file__).parent
    for library in (*folder.glob("base/libpaddle.so"), *folder.glob("libs/libphi_core.*")):
        with contextlib.suppress(OSError, ValueError):
            ctypes.c_int.in_dll(ctypes.CDLL(str(library)), "_ZN3fLI17FLAGS_minloglevelE").value = 2


def has_flag(name: str) -> bool:
    return name in core.globals().keys()  # noqa: SIM118


def allow_tf32(library: str, allowed: bool) -> None:
    """`library` is "cublas" or "cudnn"."""
    getattr(core, f"set_{library}_switch")(allowed)


# Several processes

TCPStore = core.TCPStore


def has_process_group(library: str) -> bool:
    return hasattr(core, f"ProcessGroup{library}")


def default_store() -> Any:
    return paddle.distributed.collective._default_store


def set_default_store(store: Any) -> None:
    paddle.distributed.collective._default_store = store


def plugin_has_collectives(store: Any, kind: str, sample: Tensor) -> bool:
    """`store` serves this process alone, and `sample` lies on a card of the plug-in."""
    alone = core.ProcessGroupCustom.create(store, kind, 0, 1, 1 << 30)  # an id that no other group gets
    try:
        alone.all_reduce(sample, core.ReduceOp.SUM, True).wait()
    except NotImplementedError:
        return False
    return True


def start_pod(ranks: Iterable[tuple[list[str], dict[str, str]]], folder: str) -> list[subprocess.Popen[bytes]]:
    """Paddle's launcher starts each command with its environment, in a session of its own and on our own output."""
    pod = importlib.import_module("paddle.distributed.launch.job.pod").Pod()
    for command, environment in ranks:
        container = importlib.import_module("paddle.distributed.launch.job.container").Container(
            command, env={**environment, "PADDLE_LOG_DIR": folder}
        )
        container.errfile = folder  # which it cannot open, so it takes our standard error
        pod.add_container(container)
    pod.deploy()
    return [container._proc._proc for container in pod.containers]


# Static graphs

Value = paddle.pir.Value
# None while a static graph is built. It is what `in_dynamic_mode` asks for, without a call into Python.
eager_tracer: Callable[[], Any] = functools.partial(getattr, framework.global_var, "_dygraph_tracer_")
StaticFunction = program_translator.StaticFunction
convert_call: Callable[[Any], Any] = convert_call_func.convert_call
static_shape: Callable[[Any], Any] = convert_operators.convert_shape
force_dynamic = marker.force_dynamic
run_eagerly: Callable[..., None] = lambda recursive: None  # noqa: E731 - until `bytecode_translator` is loaded
BYTECODE_CALL = (program_translator.SymbolicStaticFunction, "_perform_call")
PARTIAL_GRAPH_WRITE = (Tensor, "_inplace_assign")  # how a partial graph hands back a tensor that it has changed


TRANSLATED_STATEMENTS = paddle.jit.dy2static  # its `IfElse` and `Assert` stand for those statements in translated code


def static_program(function: Callable[..., Any], specs: list[Any]) -> tuple[Any, list[Any], list[Any], list[Any]]:
    """Of a method of a layer: its program, inputs and outputs, and each tensor that it holds with its value."""
    built = paddle.jit.to_static(function, specs, full_graph=True, backend=None).concrete_program
    inputs, outputs = (
        [value for value in paddle.utils.flatten(values) if isinstance(value, Value)]
        for values in (built.inputs, built.outputs)
    )
    return built.main_program, inputs, outputs, list(zip(*built.parameters, strict=True))


def replace_operators(program: Any, replacements: dict[str, Callable[..., list[Any] | None]]) -> None:
    """Each function gets the attributes and operands of an operator of its name, and gives other results or None."""

    def operand(value: Any) -> Any:
        if not value.initialized():
            return None
        source = value.get_defining_op()
        return source.operands_source() if source is not None and source.name() == "builtin.combine" else value

    with framework._dygraph_guard(None), paddle.static.program_guard(program):
        for step in list(program.global_block().ops):
            if replacement := replacements.get(step.name().removeprefix("pd_op.")):
                paddle.pir.set_insertion_point(step)
                results = replacement(step.attrs(), *map(operand, step.operands_source()))
                for old, new in zip(step.results(), results or (), strict=False):
                    pairs = (
                        zip(old.first_use().owner().results(), new, strict=True) if type(new) is list else [(old, new)]
                    )
                    for before, after in pairs:
                        if after is not None:
                            before.replace_all_uses_with(after)


def constant_of(value: Any) -> int | None:
    """The integer that a value of a static graph always holds, if it does."""
    source = value.get_defining_op()
    return int(source.attrs()["value"]) if source.name() == "pd_op.full" else None


def save_program(prefix: str, program: Any, inputs: list[Any], outputs: list[Any], held: dict[str, Any]) -> list[int]:
    """What `paddle.jit.save` writes, but with tensors that no layer has registered, and under the given names.

    Returns the numbers of the inputs that the outputs need. The file has no others.
    """
    needed = program.clone(copies := paddle.pir.IrMapping())
    pir_io.pir_prune_with_input(needed, [], [*map(copies.look_up, outputs)])
    names = {step.attrs()["name"] for step in needed.global_block().ops if step.name() == "pd_op.data"}
    used = [index for index, value in enumerate(inputs) if value.name in names]
    scope = core.Scope()
    for name, (tensor, value) in held.items():
        value.name, value.persistable = name, True
        tensor = tensor if has_memory(tensor) else paddle.zeros([1], tensor.dtype)  # the dropout state of Paddle's LSTM
        on_host = tensor.detach().cpu().contiguous()  # `get_tensor` does not keep it alive
        scope.var(name).get_tensor()._share_data_with(on_host.get_tensor())
    with paddle.static.scope_guard(scope), framework._dygraph_guard(None):
        paddle.static.save_inference_model(prefix, [inputs[index] for index in used], outputs, None, program=program)
    return used


def loaded_names(layer: Any) -> dict[str, str]:
    """For a layer from `paddle.jit.load`: the key in `_parameters` of each name in the file."""
    return dict(layer._persistable_var_name_dict)


def record_successor(old: Any, new: Any) -> None:
    """From here on, the variables of a function under `to_static` that hold `old` read `new`."""
    parameter_recorder._global_inplace_map.add(paddle.static.default_main_program(), old, new)


def successor(value: Any) -> Any:
    return parameter_recorder._global_inplace_map.get(paddle.static.default_main_program(), value)


def leave_untranslated(cls: type) -> None:
    """`to_static` with `full_graph=True` then calls the instances of a class as they are."""
    options = TransformOptions(TransformOptions.ToStaticMode.AST)
    setattr(cls, TransformOptions.TRANSFORM_OPTIONS_ATTR_NAME, options)


def bytecode_translator() -> ModuleType:
    """The parts behind `to_static(full_graph=False)`. As in Paddle, they load only when they are used."""
    global run_eagerly
    run_eagerly = importlib.import_module("paddle.jit.sot.psdb").fallback  # which it knows by identity
    parts = ModuleType("bytecode_translator")
    for module, names in {
        "opcode_translator.skip_files": ("skip_file_names", "setup_skip_files"),
        "opcode_translator.executor.opcode_executor": ("OpcodeExecutorBase",),
        "opcode_translator.executor.tracker": ("DummyTracker",),
        "opcode_translator.executor.variables": ("FunctionVariable", "TensorVariable"),
        "utils.paddle_api_config": ("break_graph_tensor_method",),
    }.items():
        source = importlib.import_module(f"paddle.jit.sot.{module}")
        vars(parts).update({name: getattr(source, name) for name in names})
    return parts
