"""What `jit.load` gives: a module whose methods run static graphs."""

from __future__ import annotations

import inspect
import io
import itertools
import json
import os
import tempfile
import zipfile
from collections.abc import Callable, Mapping, MutableMapping
from functools import partial
from pathlib import Path
from typing import Any

import paddle
from paddle import Tensor

from .. import _private as private
from .. import serialization
from .._core.custom_nodes import CustomNode
from .._core.layers import transform_tensors
from .._core.stored_tensors import on_device
from .._core.tensors import is_tracked
from .._formats.files import is_path, name_of, source
from .._formats.stored import reading
from ..nn import Module, Parameter
from . import archives, graphs, outlines
from .calls import arrays
from .modules import RecursiveScriptModule


class _WithoutGradient(CustomNode):
    """Stands where the graph does, so that a backward pass fails and does not silently stop."""

    @staticmethod
    def forward(ctx: Any, result: Tensor, *sources: Tensor) -> Tensor:
        return result.clone()

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> Any:
        raise NotImplementedError("a model from jit.load has no backward pass; load its state_dict() into the class")


class _Method:
    def __init__(self, layer: Any, description: dict[str, Any]) -> None:
        self.layer, self.description = layer, description
        self._signature = inspect.Signature(
            [
                inspect.Parameter(
                    entry["name"],
                    getattr(inspect.Parameter, entry["kind"]),
                    default=entry.get("default", inspect.Parameter.empty),
                )
                for entry in description["parameters"]
            ]
        )

    def __call__(self, owner: Module, /, *args: Any, **kwargs: Any) -> Any:
        if not paddle.in_dynamic_mode():
            raise NotImplementedError("a model from jit.load cannot be compiled again; export the original model")
        if owner.training and self.description["needs_eval"]:
            raise RuntimeError("this model from jit.load holds only the graph of eval mode; call its eval() first")
        bound = self._signature.bind(*args, **kwargs)
        bound.apply_defaults()
        inputs = [
            tensor
            for entry in self.description["parameters"]
            for tensor in outlines.matched(entry["outline"], bound.arguments[entry["name"]], entry["name"])
        ]
        for tensor, wanted in zip(inputs, self.description["inputs"], strict=True):
            _check_input(tensor, **wanted)
        outputs = graphs.run(self.layer, inputs, self.description["used"])
        trained = (parameter for parameter in owner.parameters() if is_tracked(parameter))
        if sources := [*filter(is_tracked, inputs), *itertools.islice(trained, 1)]:
            outputs = [_WithoutGradient.run(part, *sources) if part.is_floating_point() else part for part in outputs]
        return outlines.rebuilt(self.description["result"], iter(outputs))


def _check_input(tensor: Tensor, name: str, dtype: str, shape: list[int | None]) -> None:
    """Paddle would run the graph on anything."""
    fits = tensor.ndim == len(shape) and all(size in (None, got) for size, got in zip(shape, tensor.shape, strict=True))
    if not fits or tensor.dtype != getattr(paddle, dtype):
        wanted = ", ".join("any" if size is None else str(size) for size in shape)
        got = f"{str(tensor.dtype).rpartition('.')[2]}{list(tensor.shape)}"
        raise RuntimeError(f"the model was saved for {name!r} as {dtype}[{wanted}], and cannot take {got}")


class _Part(RecursiveScriptModule):
    """Holds the tensors of a submodule under their keys."""

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        raise NotImplementedError("of a model from jit.load, only the methods that were traced or called can run")


class LoadedModule(_Part):
    def __init__(self, content: bytes) -> None:
        super().__init__()
        self._content, self._methods = content, {}
        with zipfile.ZipFile(io.BytesIO(content)) as archive, tempfile.TemporaryDirectory() as folder:
            description = json.loads(archive.read(archives.DESCRIPTION))
            if description["version"] > archives.VERSION:
                raise ValueError("a newer release of torch2paddle wrote it; convert this project with that release")
            for name, method in description["methods"].items():
                stem = archives.stem_of(name)
                for member in {f"{stem}.json", f"{stem}.pdiparams"} & {*archive.namelist()}:
                    archive.extract(member, folder)
                self._methods[name] = _Method(graphs.read(Path(folder, stem)), method)
            others = serialization.load(io.BytesIO(archive.read(archives.OTHER_STATE)), "cpu", weights_only=True)
        self._hold_state(description["state"], others)
        for name, outline in description["attributes"].items():
            setattr(self, name, outlines.rebuilt(outline, iter(())))
        self._name, self._saved_on = description["name"], description["device"]
        self.train(description["training"])

    def _hold_state(self, entries: list[dict[str, Any]], others: dict[str, Tensor]) -> None:
        shared: dict[str, Tensor] = {}
        for method in self._methods.values():
            for name, key in private.loaded_names(method.layer).items():
                own = method.layer._parameters
                own[key] = own[key] if name.startswith("constant:") else shared.setdefault(name, own[key])
        for entry in entries:
            *path, leaf = entry["key"].split(".")
            owner: Module = self
            for step in path:
                owner = private.sublayers(owner).setdefault(step, _Part())
            tensor = shared[entry["in_graph"]] if entry["in_graph"] in shared else others[entry["key"]]
            if entry["kind"] == "parameter":
                tensor = tensor if isinstance(tensor, paddle.nn.Parameter) else Parameter(tensor, False)
                tensor.stop_gradient = entry["frozen"]
                owner.register_parameter(leaf, tensor)
            else:
                tensor.stop_gradient = True
                owner.register_buffer(leaf, tensor, entry["kind"] == "buffer")

    @property
    def original_name(self) -> str:
        return str(self._name)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        return self._methods["forward"](self, *args, **kwargs) if "forward" in self._methods else super().forward()

    def __getattr__(self, name: str) -> Any:
        methods = self.__dict__.get("_methods", {})
        return partial(methods[name], self) if name in methods else super().__getattr__(name)

    def _apply(self, fn: Callable[[Tensor], Tensor], recurse: bool = True) -> LoadedModule:
        def moved(tensor: Tensor) -> Tensor:
            if (new := fn(tensor)).dtype != tensor.dtype:
                raise NotImplementedError("a model from jit.load keeps its dtypes; cast it before it is saved")
            return new

        for method in self._methods.values():
            transform_tensors(method.layer, moved)
        return super()._apply(moved, recurse)

    def write(self, file: Any, extra_files: Mapping[str, Any]) -> None:
        stored = LoadedModule(self._content).state_dict()
        for key, tensor in self.state_dict().items():
            if arrays([tensor])[0].tobytes() != arrays([stored[key]])[0].tobytes():
                raise graphs.ExportError(f"it came from jit.load, and {key} has changed since; save the original model")
        with zipfile.ZipFile(io.BytesIO(self._content)) as old:
            members = {name: old.read(name) for name in old.namelist() if not name.startswith(archives.EXTRA)}
        description = {**json.loads(members[archives.DESCRIPTION]), "training": self.training}
        archives.write(file, {**members, archives.DESCRIPTION: json.dumps(description)}, extra_files)

    def __reduce_ex__(self, protocol: Any) -> Any:
        return LoadedModule, (self._content,), (self.state_dict(), self.training)

    def __setstate__(self, state: tuple[dict[str, Tensor], bool]) -> None:
        self.load_state_dict(state[0])
        self.train(state[1])


def load(file: Any, map_location: Any, extra_files: MutableMapping[str, Any]) -> Any:
    stored: dict[str, bytes] = {}
    if is_path(file) and not os.path.isfile(file):
        if not os.path.isfile(f"{os.fspath(file)}.json"):
            raise ValueError(f"cannot load {name_of(file)}: there is no such file")
        module = graphs.read(Path(file))  # the prefix that `paddle.jit.save` was given
    else:
        with source(file) as opened:
            module, stored = _from_archive(opened.read(), name_of(file))
    extra_files.update({name: stored.get(name, b"") for name in extra_files})
    if (device := getattr(module, "_saved_on", None) if map_location is None else map_location) is not None:
        with reading(name_of(file)):
            move = module._apply if isinstance(module, Module) else partial(transform_tensors, module)
            move(lambda tensor: on_device(tensor, device))
    return module


def _from_archive(content: bytes, name: str) -> tuple[LoadedModule, dict[str, bytes]]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            members = archive.namelist()
            if any(member.endswith("/constants.pkl") for member in members):
                raise ValueError("it is TorchScript, which only torch runs; save the model with the converted code")
            if archives.DESCRIPTION not in members:
                raise ValueError("jit.save did not write it; a checkpoint is opened with torch.load")
            extra = (member for member in members if member.startswith(archives.EXTRA))
            return LoadedModule(content), {member[len(archives.EXTRA) :]: archive.read(member) for member in extra}
    except zipfile.BadZipFile as error:
        raise RuntimeError(f"cannot load {name}: it is damaged, or jit.save did not write it ({error})") from error
    except (ValueError, KeyError) as error:
        raise RuntimeError(f"cannot load {name}: {error}") from error
