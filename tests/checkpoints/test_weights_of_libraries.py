"""`torch2paddle weights` on what libraries save: folders of shards, and checkpoints with objects beside the weights."""

import json

import pytest
from support.projects import command
from support.sides import assert_identical, on_torch

STATE = "state = {name: floats(2, 3, grad=False) + n for n, name in enumerate('abc')}\n"
SHARDED = """
import huggingface_hub, os
os.mkdir(folder)
huggingface_hub.save_torch_state_dict(state, folder, max_shard_size=30, safe_serialization={safe})
torch.save(range, folder + "/training_args.bin")
"""
WITH_OBJECTS = """
import argparse, collections, datetime, os, pathlib, warnings
warnings.simplefilter("ignore")
class Trap:
    def __reduce__(self):
        return os.mkdir, (path + ".ran",)
others = dict(
    settings=argparse.Namespace(rate=0.1, folder=pathlib.Path("a"), day=datetime.date(2020, 1, 2)),
    best=np.float32(1), history=np.arange(3), model=nn.Linear(2, 2), trap=Trap(), queue=collections.deque([1]),
    lazy=nn.Parameter(torch.eye(2).to_sparse()), classes={nn.Linear: {np.int8}},
)
if is_zip:
    others.update(quantized=torch.quantize_per_tensor(torch.ones(2), 1.0, 0, torch.qint8))
groups = collections.defaultdict(list, state=state)
torch.save({**others, "state_dict": state, "groups": groups}, path, _use_new_zipfile_serialization=is_zip)
"""


def sharded(tmp_path, safe=True):
    on_torch(STATE + SHARDED.format(safe=safe), folder=tmp_path / "model")
    return tmp_path / "model"


def assert_holds_state(path):
    assert_identical(on_torch(STATE + "state"), on_torch("dict(sorted(torch.load(path).items()))", path=path))


@pytest.mark.parametrize("safe", [True, False], ids=["safetensors", "bin"])
def test_shards_are_joined(tmp_path, safe):
    folder = sharded(tmp_path, safe)
    (index,) = folder.glob("*.index.json")
    assert len(set(json.loads(index.read_text())["weight_map"].values())) == 3
    for number, source in enumerate((folder, index)):
        assert command("weights", source, tmp_path / f"{number}.pt").status == 0
        assert_holds_state(tmp_path / f"{number}.pt")


def test_a_folder_with_one_model_in_several_files(tmp_path):
    on_torch(STATE + "import safetensors.torch as st; st.save_file(state, path)", path=tmp_path / "model.safetensors")
    for name in ("pytorch_model.bin", "model.fp16.safetensors", "optimizer.pt", "training_args.bin"):
        (tmp_path / name).write_text("not read")
    assert command("weights", tmp_path, tmp_path / "out.pt").status == 0
    assert_holds_state(tmp_path / "out.pt")
    (tmp_path / "adapter_model.bin").touch()
    assert "name one of adapter_model.bin, model.safetensors" in command("weights", tmp_path, tmp_path / "b.pt").err


def test_a_folder_of_models_names_them(tmp_path):
    sharded(tmp_path)
    assert "name one of its folders: model" in command("weights", tmp_path, tmp_path / "out.pt").err


def test_a_missing_shard_is_named_unless_no_key_asks_for_it(tmp_path):
    folder = sharded(tmp_path)
    (folder / "model-00002-of-00003.safetensors").unlink()
    ran = command("weights", folder, tmp_path / "out.pt")
    assert ran.status == 1
    assert "model-00002-of-00003.safetensors" in ran.err
    assert command("weights", folder, tmp_path / "out.pt", "--key", "c").status == 0
    assert_identical(on_torch(STATE + "state['c']"), on_torch("torch.load(path)", path=tmp_path / "out.pt"))


@pytest.mark.parametrize(
    ("index", "cause"),
    [
        ({"weight_map": {"z": "model-00001-of-00003.safetensors"}}, "it lacks 'z'"),
        ({"weight_map": {"a": "../other.safetensors"}}, "lies outside the folder"),
        ({"model_type": "gpt2"}, "no `weight_map`"),
    ],
)
def test_a_wrong_index(tmp_path, index, cause):
    (path := sharded(tmp_path) / "index.json").write_text(json.dumps(index))
    assert cause in command("weights", path, tmp_path / "out.pt").err
    assert not (tmp_path / "out.pt").exists()


def test_a_shard_is_never_the_output(tmp_path):
    shard = sharded(tmp_path) / "model-00001-of-00003.safetensors"
    before = shard.read_bytes()
    assert "a part of the input" in command("weights", shard.parent, shard, "--force").err
    assert shard.read_bytes() == before


@pytest.mark.parametrize("is_zip", [True, False], ids=["zip", "stream"])
def test_a_key_skips_the_objects_beside_it(tmp_path, is_zip):
    source = tmp_path / "last.ckpt"
    on_torch(f"{STATE}is_zip = {is_zip}\n{WITH_OBJECTS}", path=source)
    for number, keys in enumerate((["--key=state_dict"], ["--key=groups", "--key=state"])):
        assert command("weights", source, tmp_path / f"{number}.pt", *keys).status == 0
        assert_holds_state(tmp_path / f"{number}.pt")
    assert "argparse.Namespace" in (error := command("weights", source, tmp_path / "all.pt").err)
    assert "under 'settings'; choose another entry with --key" in error
    for key in ("settings", "best", "history", "model", "trap", "queue", "lazy", "classes", "groups"):
        assert "nor plain data" in command("weights", source, tmp_path / "all.pt", "--key", key).err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["0.pt", "1.pt", "last.ckpt"]
