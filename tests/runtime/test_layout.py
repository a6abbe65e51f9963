"""The shims' imports point one way, Paddle's private parts stand in one module, and tools see every name."""

import ast
import re
import shutil
import sys
from pathlib import Path

import pytest
from support.processes import run_python
from support.sides import on_plain_paddle
from torch2paddle import convert_project
from torch2paddle.shim_sources import SHIM_SOURCES

ROOT = Path(__file__).resolve().parents[2]
# A part imports only from its own line's left, and from the lines above.
LAYERS = [
    "_private",
    "_startup",
    "_formats",
    "_core",
    "_importing",
    "_ops",
    "backends",
    "amp",
    "autograd",
    "library",
    "linalg",
    "sparse",
    "special",
    "signal",
    "fft",
    "masked",
    "random",
    "version",
    "testing",
    "profiler",
    "_utils",
    "_six",
    "cpu",
    "cuda",
    "accelerator",
    "multiprocessing",
    "distributed",
    "nn",
    "optim",
    "serialization",
    "safetensors",
    "hub",
    "utils",
    "func",
    "distributions",
    "compiler",
    "export",
    "_export",
    "jit",
    "onnx",
    "quantization",
    "einops",
    "flash_attn",
    "vision",
    "_derived",
    "_derivatives",
    "_signatures",
    "_patches",
    "__init__",
]
TREES = {path.relative_to(SHIM_SOURCES): ast.parse(path.read_bytes()) for path in sorted(SHIM_SOURCES.rglob("*.py"))}
ALLOWED = {"paddle", "numpy", "PIL", *sys.stdlib_module_names}
PUBLIC_MODULES = {"paddle", "paddle.nn", "paddle.nn.functional", "paddle.distributed", "paddle.profiler"}
# torch has these too, or the shims' own classes do.
SHARED_NAMES = [
    "_apply",
    "_buffers",
    "_device",
    "_forward_pre_hooks",
    "_groups",
    "_modules",
    "_name",
    "_parameters",
    "_size",
    "_transform",
]


def imports_of(path):
    """The level and the dotted name of each import, also of those inside functions."""
    for node in ast.walk(TREES[path]):
        if isinstance(node, ast.Import):
            yield from ((0, alias.name) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ((node.level, node.module or alias.name) for alias in node.names)


def part_of(path):
    return path.parts[0].removesuffix(".py")


def test_imports_point_one_way():
    upward = [
        (str(path), name)
        for path in TREES
        for level, name in imports_of(path)
        if level == len(path.parts) and LAYERS.index(name.partition(".")[0]) > LAYERS.index(part_of(path))
    ]
    assert upward == []


def test_nothing_is_imported_by_a_string_from_above():
    lazy = re.compile(r"\bdeferred\(|import_module\(f?\"(\{ROOT\}|\.)")
    users = {part_of(path) for path in TREES if lazy.search((SHIM_SOURCES / path).read_text(encoding="utf-8"))}
    assert users == {"_core", "_patches"}  # `_core/lazy.py` defines it


def test_only_paddle_numpy_and_pillow_are_needed():
    names = {name.partition(".")[0] for path in TREES for level, name in imports_of(path) if not level}
    optional = {"einops", "matplotlib", "onnx", "onnxruntime", "pycocotools"}  # each only for a program that needs it
    assert names - ALLOWED == optional


def test_private_parts_of_paddle_stand_in_one_module():
    owners = "paddle.Tensor, nn.Layer(), paddle.base.core.DenseTensor, paddle.CPUPlace(), paddle.device.Device('cpu')"
    private = set(
        on_plain_paddle(f"[name for owner in ({owners}) for name in [*dir(owner), *getattr(owner, '__dict__', ())]]")
    )
    private = {name for name in private if re.match("_[a-z]", name)} - {*SHARED_NAMES}
    private |= {"reconstruct_from_", "get_tensor", "next_functions", "node_ptr", "_C_ops", "pir"}
    found = []
    for path, tree in TREES.items():
        if path.name != "_private.py":
            attributes = [node for node in ast.walk(tree) if isinstance(node, ast.Attribute)]
            found += [
                (str(path), node.attr)
                for node in attributes
                if node.attr in private and "safetensors" not in path.parts
            ]
            found += [(str(path), "base") for node in attributes if ast.unparse(node) == "paddle.base"]
            modules = {name for level, name in imports_of(path) if not level and name.startswith("paddle")}
            found += [(str(path), name) for name in modules - PUBLIC_MODULES]
    assert found == []


def test_the_stubs_are_current():
    assert run_python(ROOT / "tools/write_shim_stubs.py", "--check", torch=True) == ""


def test_a_type_checker_sees_the_names(tmp_path):
    api = pytest.importorskip("mypy.api")
    (tmp_path / "uses.py").write_text("import torch\nlayer = torch.nn.Linear(2, 2)\n")
    convert_project(tmp_path / "uses.py", tmp_path / "out")
    program = "import paddle_shims as shims\nreveal_type(shims.nn.Linear(2, 2))\nreveal_type(shims.optim.SGD)\n"
    program += "shims.iadd, shims.nn.functional.linear, shims.utils.data.DataLoader\nshims.nn.Lineal\n"
    (tmp_path / "out/uses.py").write_text(program)
    options = ["--follow-imports=silent", "--no-site-packages", "--ignore-missing-imports", "--config-file="]
    output = api.run([*options, f"--cache-dir={tmp_path}/cache", str(tmp_path / "out/uses.py")])[0]
    assert '"paddle_shims.nn._linear.Linear"' in output and "-> paddle_shims.optim._sgd.SGD" in output
    assert re.findall(r"error: (.*?)[;\[]", output) == ['Module has no attribute "Lineal"']


def test_the_folder_works_as_it_is_copied(tmp_path):
    shutil.copytree(SHIM_SOURCES, tmp_path / "paddle_shims", ignore=shutil.ignore_patterns("__pycache__"))
    program = "import paddle_shims as shims, sys; print(shims.ones(2).sum().item(), 'torch2paddle' in sys.modules)"
    assert run_python("-c", program, cwd=tmp_path) == "2.0 False\n"
