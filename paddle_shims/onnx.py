"""`torch.onnx`, on paddle2onnx."""

from __future__ import annotations

import inspect
import tempfile
import warnings
from collections.abc import Mapping, Sequence
from enum import Enum
from pathlib import Path
from typing import Any

from paddle.nn import Layer

from ._core import exporting as _exporting
from ._core.lazy import lazy_namespace
from ._export import graphs, onnx_axes, onnx_graphs, sizes
from ._export.calls import Call, signature_of
from ._export.graphs import ExportError
from ._export.onnx_operators import REPLACEMENTS
from ._formats.files import destination, name_of

_DEFAULT_OPSET = 18
_LARGEST_FILE = 2**31
# These choose what torch's exporter prints and checks, or how it reaches the same graph.
_WITHOUT_EFFECT = frozenset(
    {"artifacts_dir", "autograd_inlining", "enable_onnx_checker", "example_outputs", "external_data", "fallback"}
    | {"_retain_param_name", "strip_doc_string", "use_external_data_format", "verify"}
)
_NOT_CONVERTED = frozenset(
    {"custom_opsets", "custom_translation_table", "dump_exported_program", "export_modules_as_functions"}
    | {"profile", "report"}
)


class TrainingMode(Enum):
    EVAL = 0
    PRESERVE = 1
    TRAINING = 2


class OperatorExportTypes(Enum):
    ONNX = 0
    ONNX_ATEN = 1
    ONNX_ATEN_FALLBACK = 2
    ONNX_FALLTHROUGH = 3


class ONNXProgram:
    def __init__(self, model_proto: Any) -> None:
        self.model_proto = model_proto

    def optimize(self) -> None:
        """`export` has done that."""

    def save(self, destination: Any, *, external_data: bool | None = None) -> None:
        _write(self.model_proto, destination)


def is_in_onnx_export() -> bool:
    return _exporting.state.format == "onnx"


def export(
    model: Any,
    args: Any = (),
    f: Any = None,
    export_params: bool = True,
    verbose: bool | None = None,
    training: Any = TrainingMode.EVAL,
    input_names: Sequence[str] | None = None,
    output_names: Sequence[str] | None = None,
    operator_export_type: OperatorExportTypes | None = OperatorExportTypes.ONNX,
    opset_version: int | None = None,
    do_constant_folding: bool = True,
    dynamic_axes: Mapping[str, Any] | None = None,
    keep_initializers_as_inputs: bool | None = False,
    *,
    kwargs: Mapping[str, Any] | None = None,
    dynamic_shapes: Any = None,
    dynamo: bool | None = None,
    optimize: bool = True,
    **options: Any,
) -> ONNXProgram | None:
    _check_options(options, operator_export_type)
    onnx_graphs.require_packages()
    call = _call(model, args, kwargs or {}, takes_last_dict=not dynamo)
    try:
        with _exporting.exporting("onnx"):
            _check_mode(call, training)
            names = _Names(call, graphs.Check(call), input_names, output_names, dynamic_axes or {}, dynamic_shapes)
            result = _converted(call, names, opset_version, do_constant_folding and optimize)
    except ExportError as error:
        target = "ONNX" if f is None else name_of(f)
        raise RuntimeError(f"cannot export the model to {target}: {error}") from error.__cause__
    if keep_initializers_as_inputs or not export_params:
        onnx_graphs.initializers_to_inputs(result.graph, export_params)
    if verbose:
        print(
            *(f"{', '.join(node.output)} = {node.op_type}({', '.join(node.input)})" for node in result.graph.node),
            sep="\n",
        )
    if f is not None:
        _write(result, f)
    return None if dynamo is False else ONNXProgram(result)


def _write(model: Any, file: Any) -> None:
    with destination(file) as opened:
        opened.write(model.SerializeToString())


def _check_options(options: Mapping[str, Any], operators: OperatorExportTypes | None) -> None:
    for name, value in options.items():
        if name not in _WITHOUT_EFFECT | _NOT_CONVERTED:
            raise TypeError(f"onnx.export has no argument {name!r}")
        if name in _NOT_CONVERTED and value:
            raise NotImplementedError(f"onnx.export runs on paddle2onnx, which has no counterpart of {name}")
    if operators is OperatorExportTypes.ONNX_ATEN:
        raise NotImplementedError("onnx.export runs on paddle2onnx, which writes no ATen operators")


def _call(model: Any, args: Any, kwargs: Mapping[str, Any], takes_last_dict: bool) -> Call:
    args = tuple(args) if type(args) in (tuple, list) else (args,)
    if takes_last_dict and args and isinstance(args[-1], dict):  # torch's older exporter reads keywords from it
        parameters = signature_of(model).parameters
        takes_any = any(parameter.kind is inspect.Parameter.VAR_KEYWORD for parameter in parameters.values())
        if takes_any or {*args[-1]} <= {*parameters}:
            args, kwargs = args[:-1], {**args[-1], **kwargs}
    owner = model if isinstance(model, Layer) else getattr(model, "__self__", None)
    return Call(owner if isinstance(owner, Layer) else None, model, args, kwargs)


def _check_mode(call: Call, training: Any) -> None:
    modes = [layer.training for layer in call.layers]
    if training is not TrainingMode.PRESERVE:
        modes = [training in (TrainingMode.TRAINING, True)] * len(modes)
    if call.differs_in(modes):
        raise ExportError("it computes something else in training mode, and paddle2onnx exports only eval mode")


class _Names:
    """Of the inputs, the outputs, and their axes that vary."""

    def __init__(
        self,
        call: Call,
        check: graphs.Check,
        inputs: Sequence[str] | None,
        outputs: Sequence[str] | None,
        dynamic_axes: Mapping[str, Any],
        dynamic_shapes: Any,
    ) -> None:
        self.check, results = check, check.example.outputs
        self.inputs = _filled(inputs or (), call.names, "input")
        self.outputs = _filled(outputs or (), [f"output_{index}" for index in range(len(results))], "output")
        if len({*self.inputs, *self.outputs}) < len(self.inputs) + len(self.outputs):
            raise ExportError(f"its inputs {self.inputs} and its outputs {self.outputs} need different names")
        for name in {*dynamic_axes} - {*self.inputs, *self.outputs}:
            warnings.warn(f"onnx.export: dynamic_axes names {name!r}, which is no input or output", stacklevel=3)
        self.input_axes = onnx_axes.by_names(dynamic_axes, self.inputs, [tensor.ndim for tensor in call.inputs])
        self.output_axes = onnx_axes.by_names(dynamic_axes, self.outputs, [array.ndim for array in results])
        if dynamic_shapes is not None:
            self.input_axes |= onnx_axes.by_arguments(dynamic_shapes, call)


def _filled(given: Sequence[str], defaults: Sequence[str], noun: str) -> list[str]:
    if len(given) > len(defaults):
        raise ExportError(f"it has {len(defaults)} {noun} tensors, but {noun}_names has {len(given)} names")
    return [*given, *defaults[len(given) :]]


def _converted(call: Call, names: _Names, opset: int | None, optimize: bool) -> Any:
    trials = sizes.trials(call, names.input_axes)
    varying = {axis for trial in trials for axis in trial.axes}
    dynamic = {axis: label for axis, label in names.input_axes.items() if label is not None or axis in varying}
    with tempfile.TemporaryDirectory() as folder:
        prefix = Path(folder, "model")
        weights = graphs.write(call, dynamic, prefix, REPLACEMENTS).weights
        if sum(path.stat().st_size for path in Path(folder).iterdir()) >= _LARGEST_FILE:
            raise ExportError("its weights exceed the 2 GB of one ONNX file; use jit.save")
        model = onnx_graphs.converted(prefix, opset or _DEFAULT_OPSET, optimize)
    graph = model.graph
    onnx_graphs.weights_to_initializers(graph, weights)
    old = (*call.names, *(value.name for value in graph.output))
    onnx_graphs.rename(graph, dict(zip(old, (*names.inputs, *names.outputs), strict=True)))
    values = {value.name: value for value in (*graph.input, *graph.output)}
    for tensors, axes in ((names.inputs, dynamic), (names.outputs, names.output_axes)):
        for (index, axis), label in axes.items():
            if value := values.get(tensors[index]):  # as in torch, an input that nothing needs is left out
                value.type.tensor_type.shape.dim[axis].dim_param = label or f"{tensors[index]}_{axis}"
    written = next(entry.version for entry in model.opset_import if not entry.domain)
    if opset not in (None, written):
        warnings.warn(f"onnx.export: the model needs opset {written}, and has that in place of {opset}", stacklevel=3)
    if run := onnx_graphs.runner(model, names.inputs):
        names.check.hold(run, trials)
    else:
        warnings.warn("onnx.export: the file is not compared with the model; pip install onnxruntime", stacklevel=3)
    return model


__getattr__ = lazy_namespace(__name__)
