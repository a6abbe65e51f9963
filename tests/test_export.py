"""Converted code exports models that onnxruntime and Paddle Inference run with torch's results."""

import pickle
import shutil
import zipfile
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
from support.processes import run_python, write_project
from torch2paddle import convert_project

MODELS = Path(__file__).with_name("support") / "static_graphs" / "models.py"
NAMES = ("resnet", "lstm", "gpt")
SCRIPTS = {
    "reference.py": """
        import pickle, sys
        import models, torch
        for name in sys.argv[1:]:
            torch.manual_seed(0)
            model, sample = getattr(models, name)()
            model(sample(4, 5))  # moves the running statistics
            torch.save(model.state_dict(), f"{name}.pth")
            inputs = [sample(1, 6), sample(5, 9)]
            with open(f"{name}.pickle", "wb") as file:
                pickle.dump([(x.numpy(), model.eval()(x).detach().numpy()) for x in inputs], file)
    """,
    "export.py": """
        import sys
        import models, torch
        for name in sys.argv[1:]:
            model, sample = getattr(models, name)()
            model.load_state_dict(torch.load(f"{name}.pth"))
            example = sample(2, 5)
            axes = {"input": {0: "batch", example.dim() - 1: "length"}, "output": {0: "batch"}}
            torch.onnx.export(
                model, example, f"{name}.onnx", input_names=["input"], output_names=["output"], dynamic_axes=axes
            )
            torch.jit.trace(model.eval(), example).save(f"{name}.pt")
    """,
    "load.py": """
        import pickle, sys
        import torch
        results = {}
        for name in sys.argv[1:]:
            model, state = torch.jit.load(f"{name}.pt", map_location="cpu"), torch.load(f"{name}.pth")
            assert {key: value.tolist() for key, value in model.state_dict().items()} == {
                key: value.tolist() for key, value in state.items()
            }
            with open(f"{name}.pickle", "rb") as file:
                results[name] = [model(torch.from_numpy(x)).detach().numpy() for x, _ in pickle.load(file)]
        with open("loaded.pickle", "wb") as file:
            pickle.dump(results, file)
    """,
}
SERVE = """
import pickle, sys
import paddle
from paddle.inference import Config, create_predictor
results = {}
for name in sys.argv[1:]:
    predictor = create_predictor(Config(f"{name}/model.json", f"{name}/model.pdiparams"))
    samples = pickle.load(open(f"{name}.pickle", "rb"))
    results[name] = [predictor.run([paddle.to_tensor(x)])[0].numpy() for x, _ in samples]
assert "paddle_shims" not in sys.modules
pickle.dump(results, open("served.pickle", "wb"))
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("export")
    shutil.copy(MODELS, write_project(root / "torch", SCRIPTS))
    convert_project(root / "torch", root / "paddle")
    assert not any("TODO(torch2paddle)" in path.read_text() for path in (root / "paddle").glob("*.py"))
    run_python("torch/reference.py", *NAMES, cwd=root, torch=True)
    run_python("-W", "error:jit.save", "paddle/export.py", *NAMES, cwd=root)
    (root / "paddle/models.py").unlink()  # a saved model needs no source
    run_python("paddle/load.py", *NAMES, cwd=root)
    for name in NAMES:
        zipfile.ZipFile(root / f"{name}.pt").extractall(root / name)
    run_python("-c", SERVE, *NAMES, cwd=root)
    return root


def stored(path):
    return pickle.loads(path.with_suffix(".pickle").read_bytes())


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("runtime", ["onnxruntime", "loaded", "served"])
def test_outputs_are_torchs_at_two_other_sizes(folder, runtime, name):
    samples = stored(folder / name)
    if runtime == "onnxruntime":
        session = onnxruntime.InferenceSession(folder / f"{name}.onnx", providers=["CPUExecutionProvider"])
        outputs = [session.run(["output"], {"input": x})[0] for x, _ in samples]
    else:
        outputs = stored(folder / runtime)[name]
    for got, (_, wanted) in zip(outputs, samples, strict=True):
        np.testing.assert_allclose(got, wanted, 1e-4, 1e-5, strict=True)
