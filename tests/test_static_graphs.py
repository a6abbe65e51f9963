"""Converted models are real Paddle layers: they compile to static graphs, and can be saved and loaded as such."""

import json
from pathlib import Path

import pytest
from support.processes import run_python
from torch2paddle import convert_project

PROJECT = Path(__file__).with_name("support") / "static_graphs"
MODELS = ("resnet", "lstm", "gpt", "transformer", "normalised")
WAYS = ("to_static", "full_graph", "saved", "saved for any size")


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory):
    folder = tmp_path_factory.mktemp("static") / "converted"
    convert_project(PROJECT, folder)
    assert "TODO(torch2paddle)" not in (folder / "models.py").read_text()
    run_python("export.py", *MODELS, cwd=folder, timeout=600)
    return json.loads((folder / "outcomes.json").read_text())


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("model", MODELS)
def test_results_are_those_of_eager_mode(outcomes, model, way):
    assert outcomes[model][way] == "same", outcomes[model][way]
