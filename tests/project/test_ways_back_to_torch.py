"""Whatever would bring torch back is converted or reported, and what has nothing to do with torch is copied."""

import json
import os
import re
from pathlib import Path

import pytest
from support.processes import write_project
from support.projects import MARKED, PLAIN, command
from torch2paddle import convert_project, convert_source

PADDLE = '">=3.3.1,<3.4"'
POETRY = "[tool.poetry.dependencies]\n"
MANIFESTS = {
    "script": (
        "a.py",
        '# /// script\n# dependencies = [\n#   "torch>=2",\n#   "torchvision",\n#   "tqdm",\n# ]\n# ///\n',
        '# /// script\n# dependencies = [\n#   "paddlepaddle>=3.3.1,<3.4",\n#   "tqdm",\n# ]\n# ///\n',
    ),
    "optional": (
        "pyproject.toml",
        POETRY + 'torch = {version = "^2", optional = true}\n[tool.poetry.extras]\nnets = ["torch", "six"]\n',
        POETRY + f"paddlepaddle = {{version = {PADDLE}, optional = true}}\n"
        '[tool.poetry.extras]\nnets = ["paddlepaddle", "six"]\n',
    ),
    "one build for each platform": (
        "pyproject.toml",
        POETRY
        + '# kept\ntorch = [\n  {version = "2", platform = "linux"},\n  {version = "2", platform = "darwin"},\n]\n',
        POETRY + f"# kept\npaddlepaddle = {PADDLE}\n",
    ),
    "a table of its own": (
        "pyproject.toml",
        POETRY + 'six = "*"\n[tool.poetry.dependencies.torch]\nversion = "2"\n',
        POETRY + f'six = "*"\npaddlepaddle = {PADDLE}\n',
    ),
    "pixi": (
        "pixi.toml",
        '[dependencies]\r\npytorch = "*"\r\nsix = "*"\r\n',
        f'[dependencies]\r\nsix = "*"\r\n\r\n[pypi-dependencies]\r\npaddlepaddle = {PADDLE}\r\n',
    ),
    "pixi in pyproject": (
        "pyproject.toml",
        '[tool.pixi.feature.gpu.pypi-dependencies]\ntorch = "*"\n',
        f"[tool.pixi.feature.gpu.pypi-dependencies]\npaddlepaddle = {PADDLE}\n",
    ),
}


@pytest.mark.parametrize(("name", "before", "after"), MANIFESTS.values(), ids=MANIFESTS)
def test_requirements_are_converted(project, name, before, after):
    assert convert_project(project({name: before.encode()}), "out").diagnostics == []
    assert Path("out", name).read_bytes().decode() == after


@pytest.mark.parametrize(
    ("name", "text", "codes"),
    [
        ("requirements.txt", "transformers[torch]>=4\n", ["T201"]),
        ("pyproject.toml", POETRY + 'ray = {version = "*", extras = ["torch"]}\n', ["T201"]),
        ("requirements.txt", "torch\nprotobuf<=3.20.1\nnumpy==1.19.5\n", ["T208", "T208"]),
        ("requirements.txt", "torch\nprotobuf==4.25.1\nnumpy<2\nipython==7\n# python==3.7\n", []),
        ("environment.yml", "dependencies:\n  - python=3.8\n  - pytorch\n", ["T208"]),
        ("environment.yml", "dependencies:\n  - python=3.10.4\n  - pytorch\n", []),
        ("pyproject.toml", '[project]\nrequires-python = ">=3.7,<3.10"\ndependencies = ["torch"]\n', ["T208"]),
        ("pyproject.toml", POETRY + 'python = "^3.8"\ntorch = "*"\n', []),
        ("pyproject.toml", POETRY + 'python = "~3.8"\ntorch = "*"\n', ["T208"]),
        ("a.py", "run(['torchrun', '--standalone', 'b.py'])\nos.system(f'torchrun --nnodes {n} b.py')\n", ["T202"] * 2),
        ("a.py", '"""torchrun --standalone a.py"""\nraise OSError("torchrun --help tells how")\n', []),
        (
            "a.py",
            "config = {'_target_': 'torch.optim.Adam'}\nclass C:\n    _target_: str = 'torch.nn.ReLU'\n",
            ["T204"] * 2,
        ),
        ("a.py", "# %%\n# !pip install torch\n", ["T203"]),
        ("a.md", "---\njupytext:\n  a: b\n---\n```python\nimport torch\n```\n", ["T207"]),
        ("a.qmd", "```{python}\nfrom torch import nn\n```\n", ["T207"]),
        ("README.md", "```python\nimport torch\n```\n", []),
    ],
)
def test_the_rest_is_reported(project, name, text, codes):
    assert [found.code for found in convert_project(project({name: text}), "out").diagnostics] == codes


def test_links_lead_where_they_did(project):
    project({"a.py": PLAIN, "data/big.bin": "x", "sub/b.txt": "b"})
    write_project(Path(), {"shared/net.py": PLAIN, "images/a.txt": "a"})
    for name, target in {"code": "../shared", "sub/images": "../../images", "back": "../src/a.py"}.items():
        os.symlink(target, f"src/{name}")
    ran = command("-i", "src", "-o", "deep/er/out", "--link", "data")
    assert re.findall(r"(\S+):1:1: (T\d+)", ran.out) == [("src/code", "T005")]
    reached = {name: Path("deep/er/out", name).resolve() for name in ("code", "sub/images", "back", "data")}
    assert [str(path.relative_to(Path.cwd())) for path in reached.values()] == [
        "shared",
        "images",
        "deep/er/out/a.py",
        "src/data",
    ]
    assert "cannot be linked" in command("-i", "src", "-o", "other", "--link", "nothing").err


def test_a_file_that_only_has_the_name_of_python_is_copied(project):
    files = {"._a.py": b"\0\5\x16\7\xff", "template.py": b"{% if x %}\n", "a.py": PLAIN.encode()}
    result = convert_project(project(files), "out")
    assert result.ok and [note.code for note in result.notes] == ["T302"]
    assert all(Path("out", name).read_bytes() == files[name] for name in ("._a.py", "template.py"))


def test_sarif_rules_have_what_github_asks_for(project):
    command("-i", project({"a.py": MARKED}), "--report", "r.sarif")
    [rule] = json.loads(Path("r.sarif").read_text())["runs"][0]["tool"]["driver"]["rules"]
    assert all("no conversion" in rule[part]["text"] for part in ("shortDescription", "fullDescription", "help"))


@pytest.mark.parametrize("arguments", ["o, 5, verbose=True", "o, 5, 0.1, -1, False", "o, verbose=loud, **more"])
def test_a_schedulers_verbose_is_dropped(arguments):
    result = convert_source(f"from torch.optim import lr_scheduler\nlr_scheduler.StepLR({arguments})\n")
    kept = re.sub(r", (verbose=\w+|False)", "", arguments)
    assert not result.diagnostics and result.code.endswith(f"\nlr_scheduler.StepLR({kept})\n")
