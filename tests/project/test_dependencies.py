"""Requirements become Paddle's; launchers, images and class paths are reported."""

import json
from pathlib import Path

import pytest
from support.projects import command

PADDLE = "paddlepaddle>=3.3.1,<3.4"
CASES = [
    (
        "requirements.txt",
        "# torch\nnumpy\nTorch[opt] >= 2.0  # core\ntorchvision==0.20  # data\ntorch-fidelity\ntorchvision",
        "# torch\nnumpy\n@  # core\n# data\ntorch-fidelity",
    ),
    ("requirements/gpu.in", "torch @ https://example.invalid/t.zip\n-r base.txt\n", "@\n-r base.txt\n"),
    ("dev-requirements.txt", "torch; os_name == 'nt'\n", "@; os_name == 'nt'\n"),
    ("requirements.txt", "torch==2; os_name == 'nt'\ntorch==1; os_name != 'nt'\n", "@\n"),
    ("requirements.txt", "torch\npaddlepaddle-gpu==3.3.1\n", "paddlepaddle-gpu==3.3.1\n"),
    ("requirements.txt", "torch  # torch2paddle: skip\ntorchvision\n", "torch  # torch2paddle: skip\n@\n"),
    (
        "pyproject.toml",
        '[project]\nkeywords = ["torch"]  # "it\'s\n'
        'dependencies = [\n  "torch>=2",  # core\n  "torchvision",\n  "six"\n]\n'
        "[project.optional-dependencies]\n\"a b\" = ['six', 'torch', 'torchvision']\n",
        '[project]\nkeywords = ["torch"]  # "it\'s\ndependencies = [\n  "@",  # core\n  "six"\n]\n'
        "[project.optional-dependencies]\n\"a b\" = ['six', '@']\n",
    ),
    (
        "pyproject.toml",
        '[tool.poetry.dependencies]\npython = "^3.10"\ntorch = {version = "^2"}\ntorchvision = "*"\n'
        "\n[tool.x]\na = 1\n",
        '[tool.poetry.dependencies]\npython = "^3.10"\npaddlepaddle = ">=3.3.1,<3.4"\n\n[tool.x]\na = 1\n',
    ),
    (
        "setup.py",
        "BASE = ['torch>=1', 'torchvision', 'six']\n"
        "setup(keywords=['torch'], install_requires=BASE + ['a'], extras_require={'x': ('torch', 'torchvision')})\n",
        "BASE = ['@', 'six']\n"
        "setup(keywords=['torch'], install_requires=BASE + ['a'], extras_require={'x': ('@', )})\n",
    ),
    (
        "setup.cfg",
        "[metadata]\nkeywords = torch\n[options]\ninstall_requires =\n\ttorch>=1  # core\n\tsix\n\ttorchvision\n"
        "[options.extras_require]\nx = torchvision\n",
        "[metadata]\nkeywords = torch\n[options]\ninstall_requires =\n\t@  # core\n\tsix\n"
        "[options.extras_require]\nx = @\n",
    ),
    (
        "environment.yml",
        "channels:\n  - pytorch\ndependencies:\n  - pytorch::pytorch=2.1\n  - torchvision\n  - cpuonly\n  - six\n",
        "channels:\n  - pytorch\ndependencies:\n  - pip\n  - pip:\n    - @\n  - six\n",
    ),
    (
        "env.yaml",
        "dependencies:\n- pytorch\n- pip\n- pip:\n    - six\n- torchvision\n",
        "dependencies:\n- pip\n- pip:\n    - @\n    - six\n",
    ),
    ("tox.ini", "[testenv:a]\ndeps =\n  torch\n  torchvision\n  six\n", "[testenv:a]\ndeps =\n  @\n  six\n"),
    ("env.yaml", "dependencies:\n- pip:\n  - torch==2\n  - torchvision\n", "dependencies:\n- pip:\n  - @\n"),
    ("env.yaml", "dependencies: [pip, pytorch, torchvision]\n", 'dependencies: [pip, {pip: ["@"]}]\n'),
]


@pytest.mark.parametrize(("name", "before", "after"), CASES)
@pytest.mark.parametrize(("newline", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig")])
def test_torch_becomes_one_requirement_on_paddle(project, name, before, after, newline, encoding):
    project({name: before.replace("\n", newline).encode(encoding)})
    assert command("-i", "src", "-o", "out").status == 0
    assert Path("out", name).read_bytes() == after.replace("@", PADDLE).replace("\n", newline).encode(encoding)
    assert command("--check", "out").status == 0


@pytest.mark.parametrize(("encoding", "newline"), [("utf-16", "\r\n"), ("gbk", "\n"), ("utf-8", "\r")])
def test_requirements_keep_their_encoding(project, encoding, newline):
    text = "# 依赖\n{}\nsix\n".replace("\n", newline)
    project({"requirements.txt": text.format(f"torch{newline}torchvision").encode(encoding)})
    command("-i", "src", "-o", "out")
    assert Path("out/requirements.txt").read_bytes() == text.format(PADDLE).encode(encoding)


@pytest.mark.parametrize(
    ("name", "text", "place", "advice"),
    [
        ("requirements.txt", "six\ntorch==2.1+cu118\n", "2:1: T201", "paddlepaddle-gpu"),
        ("requirements.txt", "torch==2.1 \\\n    --hash=sha256:00\n", "1:1: T201", "hashes"),
        ("requirements.txt", "--index-url https://download.pytorch.org/whl/cpu\n", "1:1: T201", "Remove it"),
        ("pyproject.toml", '[tool.uv.sources]\ntorch = [{index = "x"}]\n', "2:1: T201", PADDLE),
        ("setup.py", 'setup(install_requires=[f"torch>={v}"])\n', "1:26: T201", PADDLE),
        ("pyproject.toml", "dependencies = [torch\n", "1:1: T001", "not valid TOML"),
        ("uv.lock", '[[package]]\nname = "torch"\n', "2:1: T201", "Generate it again"),
        ("run.sh", "# torchrun\nsrun torchrun a.py\n", "2:6: T202", "paddle_shims.distributed.run"),
        ("Makefile", "a:\n\tpython -m torch.distributed.launch a.py\n", "2:12: T202", "shims.distributed.launch"),
        ("Dockerfile.gpu", "FROM nvcr.io/nvidia/pytorch:24.01-py3\n", "1:6: T203", "paddlepaddle/paddle"),
        ("Dockerfile", "RUN pip install \\\n  six \\\n  torch==2.1 torchvision\n", "3:3: T203", "paddlepaddle"),
        ("conf/a.yaml", "net:\n  _target_: torch.nn.Linear\n", "2:13: T204", "`paddle_shims.nn.Linear`"),
        ("a.json", '{"class": "torch.nn.NoSuchLayer"}', "1:12: T204", "has no conversion"),
    ],
)
def test_what_is_left_to_do_is_reported_once(project, name, text, place, advice):
    project({name: text})
    ran = command("-i", "src", "-o", "out", "--log-level", "warning")
    assert ran.status == 1
    assert ran.out.startswith(f"src/{name}:{place} ") and advice in ran.out
    assert ran.out.count("\n") == 1


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("requirements.txt", "six\ntorch>=2\ntorchvision\n", 2),
        ("pyproject.toml", '[project]\ndependencies = ["torch"]\n[dependency-groups]\ntest = ["torch"]\n', 2),
        ("setup.py", 'setup(install_requires=["torch"])\n', 1),
        ("setup.cfg", "[options]\ninstall_requires =\n    torch\n", 3),
        ("Pipfile", '[packages]\ntorch = "*"\n', 2),
        ("environment.yml", "dependencies:\n  - pytorch\n", 2),
    ],
)
def test_a_note_tells_that_paddle_is_no_cuda_build(project, name, text, line):
    project({name: text})
    ran = command("-i", "src", "-o", "out", "--report", "r.json", "--report", "r.html")
    assert ran.status == 0
    assert ran.out.count("T301") == 1 and f"src/{name}:{line}:" in ran.out and "pip install paddlepaddle-gpu" in ran.out
    report = json.loads(Path("r.json").read_text())
    assert report["ok"] and report["diagnostics"] == []
    assert [(note["path"], note["line"], note["code"]) for note in report["notes"]] == [(name, line, "T301")]
    assert "paddlepaddle-gpu" in Path("r.html").read_text()


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "torch==2.1+cpu\n"},
        {"requirements.txt": "torch==2.1+cu118\n"},  # which is left to do by hand
        {"requirements.txt": "torch\npaddlepaddle-gpu\n"},
        {"environment.yml": "dependencies: [pytorch, cpuonly]\n"},
        {"requirements.txt": "torch\n", "pyproject.toml": '[tool.torch2paddle]\npaddle-requirement="paddlepaddle-xpu"'},
    ],
)
def test_no_note_where_the_build_is_chosen(project, files):
    project(files)
    printed = command("-i", "src", "-o", "out").out
    assert "1 converted" in printed and "T301" not in printed


def test_the_advice_for_a_class_path_leads_to_something(project):
    project({"a.yaml": "join: torch.cat\n"})
    assert "`paddle_shims.cat`" in command("-i", "src", "-o", "out").out
    assert "def cat(" in Path("out/paddle_shims/_signatures/shims.py").read_text()


def test_look_alikes_are_not_reported(project):
    script = "python multigpu_torchrun.py\npip install torch-fidelity\nconda create -n torch six\n"
    script += "torchrun  # torch2paddle: skip"
    config = "url: https://pytorch.org/docs/torch.nn.Linear.html\nfile: torch.log\n# torch.nn.Linear\n"
    project({"run.sh": script, "a.yaml": config, "README.md": "torchrun a.py\n"})
    assert command("-i", "src", "--log-level", "warning") == (0, "", "")
