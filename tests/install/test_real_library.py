"""A published library, from the index that pip is set to: converted, installed, and compared with itself on torch."""

import json
import subprocess
import sys

import numpy as np
import pytest
from support.installing import Target
from support.processes import run_python, write_project
from support.projects import command

LIBRARY = "ema-pytorch==0.7.7"
JOB = """
import json

import torch
from ema_pytorch import EMA
from torch import nn

torch.manual_seed(0)
net = nn.Sequential(nn.Linear(4, 8), nn.BatchNorm1d(8), nn.ReLU(), nn.Linear(8, 2))
average = EMA(net, beta=0.9, update_after_step=2, update_every=2)
optimizer = torch.optim.SGD(net.parameters(), lr=0.1)
for _ in range(12):
    optimizer.zero_grad()
    net(torch.randn(16, 4)).square().mean().backward()
    optimizer.step()
    average.update()
print(json.dumps({name: value.tolist() for name, value in average.state_dict().items()}))
"""


def test_it_computes_what_it_does_on_torch(tmp_path):
    fetch = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", tmp_path / "original", LIBRARY]
    if subprocess.run(fetch, capture_output=True, timeout=300).returncode:
        pytest.skip("the package index is out of reach")
    source = write_project(tmp_path / "src", {"job.py": JOB, "requirements.txt": f"torch\n{LIBRARY}\n"})
    expected = json.loads(run_python(source / "job.py", torch=True, env={"PYTHONPATH": str(tmp_path / "original")}))
    summary = command("-i", source, "-o", tmp_path / "out").out
    assert summary.endswith(f"torch2paddle install {LIBRARY}\n")
    target = Target(tmp_path / "target", paddle=True)
    assert target.install("-r", tmp_path / "out/requirements.txt").status == 0
    got = json.loads(target.run(tmp_path / "out/job.py"))
    assert list(got) == list(expected)
    for name, value in expected.items():
        np.testing.assert_allclose(got[name], value, rtol=1e-5, atol=1e-6, err_msg=name)
