"""The file of `jit.save`: a zip archive of Paddle's static graphs, and a description of how to call them."""

from __future__ import annotations

import inspect
import io
import json
import tempfile
import warnings
import zipfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import paddle
from paddle.nn import Layer

from .. import _private as private
from .. import serialization
from .._core.exporting import exporting
from .._core.layers import transform_tensors
from .._formats.files import destination
from . import graphs, outlines, sizes
from .calls import Call, arrays
from .graphs import ExportError

VERSION = 1
DESCRIPTION, OTHER_STATE, EXTRA = "torch2paddle.json", "other_state.pt", "extra/"


def stem_of(method: str) -> str:
    return "model" if method == "forward" else f"method-{method}"


def save(calls: Mapping[str, Call], file: Any, extra_files: Mapping[str, Any], is_traced: bool) -> None:
    """`calls` has one entry for each method. A traced module ignores `train()`; a scripted one does not."""
    model = next(iter(calls.values())).model
    state = graphs.state_of(model)
    with tempfile.TemporaryDirectory() as folder, exporting("jit"):
        methods = {}
        names: dict[int, str] = {}
        for method, call in calls.items():
            methods[method], graph = _written(call, Path(folder, stem_of(method)))
            methods[method]["needs_eval"] = not is_traced and call.differs_in([True] * len(call.layers))
            names |= {id(tensor): name for name, tensor in graph.weights.items()}
        description = {
            "version": VERSION,
            "name": type(model).__name__,
            "device": next((str(tensor.device) for tensor in state.values()), None),
            "training": model.training,
            "attributes": {} if is_traced else _attributes(model),
            "methods": methods,
            "state": _described_state(model, names),
        }
        others = io.BytesIO()
        serialization.save({key: value.detach() for key, value in state.items() if id(value) not in names}, others)
        members = {path.name: path.read_bytes() for path in sorted(Path(folder).iterdir())}
    write(file, {DESCRIPTION: json.dumps(description), OTHER_STATE: others.getvalue(), **members}, extra_files)


def write(file: Any, members: Mapping[str, str | bytes], extra_files: Mapping[str, str | bytes]) -> None:
    with destination(file) as opened, zipfile.ZipFile(opened, "w") as archive:
        for name, content in {**members, **{EXTRA + name: content for name, content in extra_files.items()}}.items():
            archive.writestr(name, content)


def _written(call: Call, prefix: Path) -> tuple[dict[str, Any], graphs.Graph]:
    """Write the graph that leaves most axes free and still agrees with the model."""
    check, trials = graphs.Check(call), sizes.trials(call, sizes.all_axes(call))

    def attempt(chosen: Sequence[sizes.Trial]) -> graphs.Graph:
        graph = graphs.write(call, _axes(chosen), prefix)
        layer = graphs.read(prefix)
        transform_tensors(layer, lambda tensor: tensor.to(call.inputs[0].place) if call.inputs else tensor)
        check.hold(lambda inputs: arrays(graphs.run(layer, inputs, graph.used)), chosen)
        used = private.loaded_names(layer)  # Paddle prunes what no output needs
        return graph._replace(weights={name: tensor for name, tensor in graph.weights.items() if name in used})

    kept = trials
    try:
        graph = attempt(trials)
    except ExportError as cause:
        kept = []
        attempt(kept)
        for trial in trials if len(trials) > 1 else ():
            try:
                attempt([*kept, trial])
            except ExportError:
                continue
            kept.append(trial)
        graph = attempt(kept)
        frozen = [f"axis {axis} of {call.names[index]!r}" for index, axis in sorted(_axes(trials) - _axes(kept))]
        message = (
            f"jit.save: the saved model takes only the example's size in {' and '.join(frozen)}. Otherwise {cause}"
        )
        warnings.warn(message, stacklevel=2)
    return _described_method(call, _axes(kept), graph), graph


def _axes(trials: Sequence[sizes.Trial]) -> set[sizes.Axis]:
    return {axis for trial in trials for axis in trial.axes}


def _described_method(call: Call, dynamic: set[sizes.Axis], graph: graphs.Graph) -> dict[str, Any]:
    parameters = []
    for name, parameter in call.signature.parameters.items():
        entry: dict[str, Any] = {"name": name, "kind": parameter.kind.name}
        if _is_plain(parameter.default):
            entry["default"] = parameter.default
        if name in call.arguments or "default" in entry:
            entry["outline"] = outlines.flattened(call.arguments.get(name, parameter.default), [])
            parameters.append(entry)
        elif parameter.kind is inspect.Parameter.POSITIONAL_OR_KEYWORD:
            parameters.append({**entry, "default": None, "outline": ["constant", None]})
    inputs = [
        {
            "name": name,
            "dtype": str(tensor.dtype).rpartition(".")[2],
            "shape": [None if (index, axis) in dynamic else size for axis, size in enumerate(tensor.shape)],
        }
        for index, (name, tensor) in enumerate(zip(call.names, call.inputs, strict=True))
    ]
    return {"parameters": parameters, "inputs": inputs, "used": graph.used, "result": graph.outline}


def _is_plain(value: Any) -> bool:
    if type(value) in (list, tuple):
        return all(map(_is_plain, value))
    return value is None or type(value) in (bool, int, float, str)


def _attributes(model: Layer) -> dict[str, Any]:
    public = {name: value for name, value in vars(model).items() if not name.startswith("_") and name != "training"}
    return {name: outlines.flattened(value, []) for name, value in public.items() if _is_plain(value)}


def _described_state(model: Layer, names: Mapping[int, str]) -> list[dict[str, Any]]:
    entries = []
    for key, tensor in graphs.state_of(model).items():
        owner = model
        *path, leaf = key.split(".")
        for step in path:
            owner = private.sublayers(owner)[step]
        kind = "transient" if leaf in private.transient_buffers(owner) else "buffer"
        kind = "parameter" if isinstance(tensor, paddle.nn.Parameter) and leaf in owner._parameters else kind
        entries.append({"key": key, "kind": kind, "in_graph": names.get(id(tensor)), "frozen": tensor.stop_gradient})
    return entries
