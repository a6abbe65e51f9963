"""--plain on whole projects: the command, the setting, the report, `weights` and `verify`."""

import json
import re
import shutil
from pathlib import Path

import numpy as np
import pytest
from support.processes import run_python, write_project
from support.projects import command
from torch2paddle import convert_project, convert_source

MODELS = """\
import torch
from torch import nn


class Block(nn.Module):
    def __init__(self, width, stride=1, norm_layer=None):
        super().__init__()
        norm_layer = norm_layer or nn.BatchNorm2d
        self.conv1 = nn.Conv2d(width, width, 3, stride, 1, bias=False)
        self.bn1 = norm_layer(width)
        self.relu = nn.ReLU(inplace=True)
        self.shortcut = nn.Conv2d(width, width, 1, stride) if stride > 1 else nn.Identity()

    def forward(self, x):
        out = self.bn1(self.conv1(x))
        out += self.shortcut(x)
        return self.relu(out)


class ResNet(nn.Module):
    def __init__(self):
        super().__init__()
        self.stem = nn.Sequential(nn.Conv2d(3, 6, 3), nn.InstanceNorm2d(6, affine=True), nn.PReLU())
        self.blocks = nn.Sequential(Block(6), Block(6, 2))
        self.rows = nn.LSTM(6, 3, batch_first=True, bidirectional=True)
        self.fc = nn.Linear(6, 6)
        for m in self.modules():
            if isinstance(m, nn.Conv2d):
                nn.init.kaiming_normal_(m.weight, mode="fan_out", nonlinearity="relu")

    def forward(self, x):
        rows = self.blocks(self.stem(x)).mean(3).transpose(1, 2)
        return self.fc(self.rows(rows)[0][:, -1])
"""
TRAIN = """\
import torch
from models import ResNet

torch.manual_seed(0)
model = ResNet()
data = torch.utils.data.TensorDataset(torch.randn(12, 3, 8, 8), torch.randint(6, (12,)))
optimizer = torch.optim.SGD(model.parameters(), lr=0.05, momentum=0.9)
for x, y in torch.utils.data.DataLoader(data, batch_size=4, shuffle=True):
    optimizer.zero_grad()
    torch.nn.functional.cross_entropy(model(x), y).backward()
    optimizer.step()
torch.save(model.state_dict(), "trained.pt")
"""
PREDICT = """\
import sys
import torch
from models import ResNet

model = ResNet().eval()
model.load_state_dict(torch.load(sys.argv[1]))
print(model(torch.arange(384.0).view(2, 3, 8, 8).sin()).tolist())
"""


@pytest.fixture(scope="module")
def trees(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plain")
    source = write_project(folder / "src", {"models.py": MODELS, "train.py": TRAIN, "predict.py": PREDICT})
    assert command("-i", source, "-o", folder / "out", "--plain", "--report", folder / "report.json").status == 0
    run_python("train.py", cwd=source, torch=True)
    return source, folder / "out"


def test_the_output_has_no_shims_and_each_difference_is_noted_once(trees):
    assert sorted(path.name for path in trees[1].iterdir()) == [
        ".torch2paddle.json",
        "models.py",
        "predict.py",
        "train.py",
    ]
    notes = json.loads((trees[1].parent / "report.json").read_text())["notes"]
    assert [note["code"] for note in notes] == ["T304"] * 4 and len({note["message"] for note in notes}) == 4


def test_weights_go_to_the_plain_model_and_back(trees, tmp_path):
    source, output = trees
    model, converted, back = f"{output / 'models.py'}:ResNet()", tmp_path / "a.pdparams", tmp_path / "b.pt"
    assert command("weights", source / "trained.pt", converted, "--model", model).status == 0
    assert command("weights", converted, back, "--model", model).status == 0
    wanted = json.loads(run_python("predict.py", "trained.pt", cwd=source, torch=True))
    np.testing.assert_allclose(json.loads(run_python("predict.py", converted, cwd=output)), wanted, 1e-4, 1e-6)
    # Where other lines keep the shims, theirs is the `load` that gets such a file.
    assert command("-i", source / "predict.py", "-o", tmp_path / "usual").status == 0
    shutil.copy(output / "models.py", tmp_path / "usual")
    np.testing.assert_allclose(
        json.loads(run_python("predict.py", converted, cwd=tmp_path / "usual")), wanted, 1e-4, 1e-6
    )
    assert json.loads(run_python("predict.py", back, cwd=source, torch=True)) == wanted


@pytest.mark.parametrize(
    ("model", "status", "cause"),
    [
        ("models.py:Block(6)", 1, "it lacks these of the model: bn1.bias"),
        ("models.py:Missing()", 2, "cannot build Missing(): NameError"),
        ("models.py", 2, "give a file and an expression"),
        ("absent.py:Net()", 2, "absent.py: no such file"),
    ],
)
def test_weights_names_what_does_not_fit(trees, tmp_path, model, status, cause):
    ran = command("weights", trees[0] / "trained.pt", tmp_path / "a.pdparams", "--model", trees[1] / model)
    assert (ran.status, cause in ran.err, list(tmp_path.iterdir())) == (status, True, [])


def test_verify_compares_a_plain_conversion(trees):
    ran = command("verify", *trees, "--", "train.py")
    assert ran.status == 0 and "3 steps" in ran.out and "another running variance" in ran.out, ran.out


def test_the_setting_holds_and_one_file_decides_for_another(tmp_path):
    files = {
        "pyproject.toml": "[tool.torch2paddle]\nplain = true\n",
        "net.py": "import torch\ndef build(model):\n    model.fc = torch.nn.Linear(2, 2)\n",
        "look.py": "import net\ndef rows(model):\n    return model.fc.weight[0]\n",
    }
    source = write_project(tmp_path / "src", files)
    assert (
        convert_project(source, tmp_path / "plain").ok and convert_project(source, tmp_path / "usual", plain=False).ok
    )
    assert "paddle.compat.nn.Linear(2, 2)" in (tmp_path / "plain/net.py").read_text()
    assert "shims.nn.Linear(2, 2)" in (tmp_path / "usual/net.py").read_text()
    command("--in-place", source / "net.py")
    assert (source / "net.py").read_text() == (tmp_path / "plain/net.py").read_text()


def test_a_wrong_setting_is_named(tmp_path):
    source = write_project(
        tmp_path, {"pyproject.toml": '[tool.torch2paddle]\nplain = "yes"\n', "a.py": "import torch\n"}
    )
    assert "`plain` must be true or false" in command("--check", source).err


def test_a_notebook_gets_its_helpers_in_a_cell(tmp_path):
    cells = [{"cell_type": "code", "source": source} for source in ("import torch", "torch.nn.Linear(1, 2)")]
    source = write_project(tmp_path / "src", {"a.ipynb": json.dumps({"cells": cells})})
    result = convert_project(source, tmp_path / "out", plain=True)
    code = "\n".join(cell["source"] for cell in json.loads((tmp_path / "out/a.ipynb").read_text())["cells"])
    assert run_python("-c", f"{code}\nprint(len(_fan_in_init(paddle.nn.Linear(1, 2)).weight))").strip() == "1"
    assert {note.cell[0] for note in result.notes} == {2}


def test_the_readme_shows_the_real_output():
    readme = (Path(__file__).parents[2] / "README.md").read_text(encoding="utf-8")
    lines = re.search(r"```diff\n(.*?)```", readme, re.DOTALL)[1].splitlines()
    source = "".join(f"{line[1:]}\n" for line in lines if not line.startswith("+"))
    assert f"```python\n{convert_source(source, plain=True).code}```" in readme


def test_explain_names_the_plain_translations():
    assert "paddle.nn.Linear, or paddle.compat.nn.Linear" in command("explain", "torch.nn.Linear").out


def test_an_import_that_another_module_takes_over_is_reported(tmp_path):
    files = {"parts.py": "from torch.nn import Conv2d, Sequential\n__all__ = ['Conv2d', 'Sequential']\n"}
    result = convert_project(write_project(tmp_path / "src", files), tmp_path / "out", plain=True)
    assert "from paddle.nn import Sequential" in (tmp_path / "out/parts.py").read_text()
    assert [(note.code, note.api, note.line) for note in result.notes] == [("T303", "torch.nn.Conv2d", 1)]


@pytest.mark.parametrize("jobs", [1, 2])
def test_programs_in_other_folders_have_no_say(tmp_path, jobs):
    training = "import torch\noptimizer = torch.optim.SGD(model.parameters(), 0.1)\n"
    files = {"a/main.py": training, "b/main.py": training, "b/rate.py": "import torch\nx.param_groups.pop()\n"}
    convert_project(write_project(tmp_path / "src", files), tmp_path / "out", plain=True, jobs=jobs)
    assert ["shims" in (tmp_path / "out" / name).read_text() for name in files] == [False, True, False]


EXPORT = """\
import onnxruntime
import torch
from models import ResNet

model, x = ResNet().eval(), torch.rand(3, 3, 8, 8)
torch.onnx.export(model, (x[:2],), "net.onnx", input_names=["x"], dynamic_axes={"x": {0: "batch"}})
(served,) = onnxruntime.InferenceSession("net.onnx").run(None, {"x": x.numpy()})
print(abs(served - model(x).detach().numpy()).max())
"""


def test_a_plain_model_is_exported(tmp_path):
    source = write_project(tmp_path / "src", {"models.py": MODELS, "export.py": EXPORT})
    assert convert_project(source, tmp_path / "out", plain=True).ok
    assert "shims" not in (tmp_path / "out/models.py").read_text()
    assert float(run_python("export.py", cwd=tmp_path / "out").split()[-1]) < 1e-5
