"""What a project gets for importing a library that is built on torch."""

import json
import shlex

import pytest
import torch2paddle
from support.processes import write_project
from support.projects import command, snapshot

USES = "def best(model, x):\n    return model(x).logits.max(1)\n"
SITE = ".venv/lib/python3.11/site-packages"


def installed(name, version="1.0", requires=(), files=None):
    info = f"{SITE}/{name}-{version}.dist-info"
    metadata = "".join([f"Name: {name}\nVersion: {version}\n", *(f"Requires-Dist: {item}\n" for item in requires)])
    files = files or {f"{name}/__init__.py": ""}
    return {
        ".venv/pyvenv.cfg": "",
        f"{info}/METADATA": metadata,
        f"{info}/RECORD": "".join(f"{path},,\n" for path in files),
        **{f"{SITE}/{path}": text for path, text in files.items()},
    }


def converted(source, *options):
    """The converted `a.py`, and the requirements in the command that ends the summary."""
    ran = command("-i", source, "-o", "out", *options)
    assert ran.status == 0, ran.out
    words = shlex.split(ran.out.splitlines()[-1])
    return (source.parent / "out/a.py").read_text(), words[2:] if words[:2] == ["torch2paddle", "install"] else []


@pytest.mark.parametrize(
    ("statement", "others", "wanted"),
    [
        ("from transformers import AutoModel", {}, ["transformers"]),
        ("import open_clip", {}, ["open-clip-torch"]),
        ("import albumentations.pytorch", {}, ["albumentations"]),
        ("from ema_pytorch import EMA", {}, ["ema-pytorch"]),
        ("import torchsde", {}, ["torchsde"]),
        ("from trainer.torch import fit", {}, ["trainer"]),
        ("import timm", {"requirements.txt": "Timm >= 0.9, <2 ; python_version > '3'  # why\n"}, ["timm>=0.9,<2"]),
        ("import timm", {"requirements.txt": "timm==0.9 \\\n    --hash=sha256:00\n"}, ["timm==0.9"]),
        ("import timm", {"requirements.txt": "timm\naccelerate==1.0\ntqdm\ntorch\n"}, ["accelerate==1.0", "timm"]),
        ("import timm", {"requirements.txt": "timm\ntorchaudio\ntorch-scatter\n"}, ["timm"]),
        (
            "import facenet",
            {"pyproject.toml": '[project]\ndependencies = ["facenet-pytorch[a]"]\n'},
            ["facenet-pytorch[a]"],
        ),
        ("import clip", {"requirements.txt": "clip @ git+https://a.test/b@v1\n"}, ["clip @ git+https://a.test/b@v1"]),
        (
            "import nets",
            {"requirements.txt": "nets==2\ntorch==2\n    # via\n    #   -r a.in\n    #   nets\n"},
            ["nets==2"],
        ),
        ("import nets", installed("nets", "2.1", ["torch (>=2)"]), ["nets==2.1"]),
        (
            "import nets",
            {**installed("nets", requires=["base"]), **installed("base", requires=["torch"])},
            ["nets==1.0"],
        ),
        ("import nets", installed("other_name", requires=["torch"], files={"nets.py": ""}), ["other-name==1.0"]),
        (
            "import nets",
            installed("nets", files={"nets/__init__.py": "from .a import b", "nets/a.py": "import torch"}),
            ["nets==1.0"],
        ),
    ],
)
def test_a_library_gives_tensors_and_is_named_in_the_command(project, statement, others, wanted):
    code, requirements = converted(project({"a.py": f"{statement}\n\n\n{USES}", **others}))
    assert "shims.max(model(x).logits, 1)" in code
    assert "TODO" not in code
    assert requirements == wanted


def test_a_lock_file_tells_what_requires_torch(project):
    lock = '[[package]]\nname = "nets"\ndependencies = [{ name = "torch" }]\n[[package]]\nname = "plain"\n'
    files = {"a.py": "import nets, plain\n", "uv.lock": lock, "requirements.txt": "nets\nplain\n"}
    assert torch2paddle.convert_project(project(files), "out").libraries == ["nets"]


@pytest.mark.parametrize(
    ("statement", "others"),
    [
        ("import tqdm, yaml, tokenizers, torch2paddle", {}),
        ("import huggingface_hub, datasets", {}),
        ("import torch_utils", {"torch_utils.py": ""}),
        ("import timm", {"timm/__init__.py": ""}),
        ("import nets", installed("nets", requires=['torch; extra == "torch"'])),
    ],
)
def test_other_imports_change_nothing(project, statement, others):
    text = f"{statement}\n\n\n{USES}"
    assert converted(project({"a.py": text, **others})) == (text, [])


def test_a_module_beside_a_lone_file_is_no_library(project):
    source = project({"a.py": "import torch_utils\n", "torch_utils.py": ""})
    assert torch2paddle.convert_project(source / "a.py", "out").libraries == []


def test_an_excluded_library_is_passed_over(project):
    text = f"import timm, ema_pytorch\n\n\n{USES}"
    assert converted(project({"a.py": text}), "--exclude-packages", "timm,ema_pytorch") == (text, [])


def test_a_library_that_only_touches_torch_is_named_where_torch_is_used(project):
    assert converted(project({"a.py": "import datasets\n", "b.py": "import torch\n"}))[1] == ["datasets"]


def test_a_guess_is_called_one(project):
    ran = command("-i", project({"a.py": "import timm, reformer_pytorch\n"}), "-o", "out")
    assert "Libraries that use torch: reformer_pytorch, timm\n" in ran.out
    assert "check that they are the ones you use: reformer-pytorch\n" in ran.out


@pytest.mark.parametrize("statement", ["import torchaudio", "import horovod.torch", "from horovod import torch as hvd"])
def test_a_compiled_library_is_marked_also_without_torch(project, statement):
    result = torch2paddle.convert_project(project({"a.py": f"{statement}\n"}), "out")
    assert [diagnostic.code for diagnostic in result.diagnostics] == ["T104"]
    assert result.libraries == []


def test_a_constant_of_a_library_can_be_a_tensor(project):
    code, _ = converted(project({"a.py": "import timm\n\na = timm.TABLE.max(1)\nb = timm.utils.max(a, 1)\n"}))
    assert "a = shims.max(timm.TABLE, 1)\nb = timm.utils.max(a, 1)\n" in code


def test_helpers_convert_with_the_file_that_imports_the_library_and_only_once(project):
    helper = "def f(x):\n    return x.cumsum(dim=1).flatten(start_dim=1).unsqueeze(dim=0)\n"
    source = project({"a.py": "import timm\nimport helper, other\n", "helper.py": helper, "other.py": USES})
    assert command("--in-place", source / "a.py").status == 1
    assert "shims.max(" in (source / "other.py").read_text()
    once = snapshot(source)
    assert command("--check", source).status == 0
    assert command("--in-place", source).status == 0
    assert snapshot(source) == once


def test_the_reports_name_the_libraries(tmp_path):
    source = write_project(tmp_path / "src", {"a.py": "import timm\n", "requirements.txt": "timm<2\n"})
    command("-i", source, "-o", "out", "--report", "r.json", "--report", "r.html")
    assert json.loads((tmp_path / "r.json").read_text())["libraries"] == ["timm<2"]
    assert "torch2paddle install &quot;timm&lt;2&quot;" in (tmp_path / "r.html").read_text()


def test_explain_gives_the_command():
    assert "torch2paddle install pytorch-ignite" in command("explain", "ignite.engine").out
