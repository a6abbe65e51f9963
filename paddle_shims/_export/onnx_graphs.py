"""From Paddle's static format to an ONNX model, by paddle2onnx, and editing that model."""

from __future__ import annotations

import importlib.util
import re
import subprocess
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from paddle import Tensor

from .calls import Arrays, arrays
from .graphs import ExportError

# paddle2onnx aborts its process on what it cannot convert, and prints the cause.
_CONVERT = """
import pathlib, sys
import paddle, paddle2onnx
paddle.disable_signal_handler()
prefix, opset, optimize = sys.argv[1:]
content = paddle2onnx.export(
    prefix + ".json", prefix + ".pdiparams", None, int(opset), enable_optimize=optimize == "True", optimize_tool=None
)
pathlib.Path(prefix + ".onnx").write_bytes(content)
"""
_CHATTER = re.compile("Start pars|Use opset|ccache|warnings.warn|Params file|ONNX] *$|^ *$")
# Paddle keeps these attributes as doubles. paddle2onnx reads only floats, or silently takes a default.
_DOUBLES = re.compile(r'\[[^][]*\]\},"N":"scale"|\{[^{}]*\},"N":"negative_slope"')


def require_packages() -> None:
    if missing := [name for name in ("paddle2onnx", "onnx") if importlib.util.find_spec(name) is None]:
        raise ModuleNotFoundError(
            f"onnx.export needs the package {missing[0]}: pip install paddle2onnx onnxruntime", name=missing[0]
        )


def converted(prefix: Path, opset: int, optimize: bool) -> Any:
    import onnx

    source = Path(f"{prefix}.json")
    program = _DOUBLES.sub(lambda found: found[0].replace("a_f64", "a_f32"), source.read_text(encoding="utf-8"))
    source.write_text(program, encoding="utf-8")
    command = [sys.executable, "-c", _CONVERT, str(prefix), str(opset), str(optimize)]
    done = subprocess.run(command, cwd=prefix.parent, capture_output=True, text=True, errors="replace")
    target = Path(f"{prefix}.onnx")
    if done.returncode or not target.stat().st_size:
        text = re.sub(r"\x1b\[[\d;]*m", "", done.stderr + done.stdout)
        lines = [line for line in text.splitlines() if not _CHATTER.search(line)]
        if "unsupported operators" in text:  # it does not say which
            operators = sorted({*re.findall(r'"#":"1\.(\w+)","A"', program)})
            lines.append(f"The model has these operators: {', '.join(operators)}")
        raise ExportError("paddle2onnx cannot convert it:\n" + "\n".join(lines[-12:]))
    return onnx.load(target)


def _graphs(graph: Any) -> Iterator[Any]:
    """A graph, and those of its branches and loops."""
    yield graph
    for node in graph.node:
        for attribute in node.attribute:
            if attribute.HasField("g"):
                yield from _graphs(attribute.g)


def rename(graph: Any, names: Mapping[str, str]) -> None:
    """A value that already has one of the new names makes way."""
    names = {**{new: f"{new}:inner" for new in names.values()}, **names}
    for inner in _graphs(graph):
        for value in (*inner.input, *inner.output, *inner.value_info, *inner.initializer):
            value.name = names.get(value.name, value.name)
        for node in inner.node:
            for edges in (node.input, node.output):
                edges[:] = [names.get(name, name) for name in edges]


def weights_to_initializers(graph: Any, weights: Mapping[str, Tensor]) -> None:
    """paddle2onnx writes weights as constants, where other tools do not look for them."""
    for index in reversed(range(len(graph.node))):
        node = graph.node[index]
        if node.op_type == "Constant" and node.output[0] in weights:
            graph.initializer.append(node.attribute[0].t)
            graph.initializer[-1].name = node.output[0]
            del graph.node[index]


def initializers_to_inputs(graph: Any, keeps_values: bool) -> None:
    import onnx

    for weight in [weight for weight in graph.initializer if not weight.name.startswith("constant:")]:
        graph.input.append(onnx.helper.make_tensor_value_info(weight.name, weight.data_type, weight.dims))
        if not keeps_values:
            graph.initializer.remove(weight)


def runner(model: Any, names: Sequence[str]) -> Callable[[Sequence[Tensor]], Arrays] | None:
    """Runs the model on onnxruntime, if that is installed. `names` are those of all the example's tensors."""
    if importlib.util.find_spec("onnxruntime") is None:
        return None
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.log_severity_level = 4
    try:
        session = onnxruntime.InferenceSession(model.SerializeToString(), options, ["CPUExecutionProvider"])
    except Exception as error:
        raise ExportError(f"onnxruntime refuses what paddle2onnx made of it: {error}") from error
    taken = {value.name for value in model.graph.input}
    return lambda inputs: list(
        session.run(None, {name: array for name, array in zip(names, arrays(inputs), strict=True) if name in taken})
    )
