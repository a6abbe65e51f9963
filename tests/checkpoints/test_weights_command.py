"""`torch2paddle weights`. Each format is written and read back by the library that defines it."""

import itertools
import os
import pickle

import pytest
from support.processes import run_python
from support.sides import assert_identical, on_paddle, on_torch
from torch2paddle.cli import main

STATE = """
dtypes = ["bfloat16", "bool", "float16", "float32", "int64"]
state = {name: array(np.arange(6.0).reshape(2, 3), name) for name in dtypes}
state.update(scalar=array(1.5), void=floats(0, 2, grad=False))
"""
LIBRARIES = {
    ".pt": (on_torch, "torch.save(state, path)", "torch.load(path)"),
    ".safetensors": (
        on_torch,
        "import safetensors.torch; safetensors.torch.save_file(state, path)",
        "import safetensors.torch; dict(sorted(safetensors.torch.load_file(path).items()))",
    ),
    ".pdparams": (on_paddle, "import paddle; paddle.save(state, path)", "import paddle; paddle.load(path)"),
}
NESTED = (
    "state = {'epoch': 3, 'model': seeded(nn.Linear(2, 3)).state_dict(), 'history': [floats(2, 3, grad=False).T]}\n"
)


def weights(*arguments):
    return main(["weights", *map(str, arguments)])


def write(path, state=STATE):
    run, save, _ = LIBRARIES[path.suffix]
    run(state + save, path=path)
    return path


def read(path):
    run, _, load = LIBRARIES[path.suffix]
    return run(load, path=path)


@pytest.mark.parametrize(("source", "target"), list(itertools.product(LIBRARIES, repeat=2)))
def test_every_direction(source, target, tmp_path, capsys):
    assert weights(write(tmp_path / f"in{source}"), tmp_path / f"out{target}") == 0
    assert "7 tensors, 106 bytes" in capsys.readouterr().out
    got = read(tmp_path / f"out{target}")
    got["items"].sort(key=lambda item: item[0])
    assert_identical(on_torch(STATE + "state"), got)


@pytest.mark.parametrize(("source", "target"), [(".pt", ".pdparams"), (".pdparams", ".pt")])
def test_a_nested_checkpoint_keeps_its_structure(source, target, tmp_path):
    assert weights(write(tmp_path / f"in{source}", NESTED), tmp_path / f"out{target}") == 0
    assert_identical(on_torch(NESTED + "state"), read(tmp_path / f"out{target}"))


def test_safetensors_takes_one_entry_of_a_nested_checkpoint(tmp_path, capsys):
    source, target = write(tmp_path / "in.pt", NESTED), tmp_path / "out.safetensors"
    assert weights(source, target) == 1
    assert "not 'epoch', 'model', 'history'; choose an entry with --key" in capsys.readouterr().err
    assert weights(source, target, "--key", "net") == 1
    assert "no entry 'net', only 'epoch'" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [source]
    assert weights(source, target, "--key", "model") == 0
    assert_identical(on_torch(NESTED + "dict(sorted(state['model'].items()))"), read(target))


def test_it_needs_neither_framework(tmp_path):
    program = "import sys; sys.modules['paddle'] = None; from torch2paddle.cli import main; sys.exit(main())"
    run_python("-c", program, "weights", write(tmp_path / "in.pt"), tmp_path / "out.pdparams")
    assert_identical(on_torch(STATE + "state"), read(tmp_path / "out.pdparams"))


def test_wrong_usage_changes_nothing(tmp_path, capsys):
    source, other = tmp_path / "in.pt", tmp_path / "out.pt"
    content = write(source).read_bytes()
    other.write_bytes(b"mine")
    for arguments, cause in [
        ([source, other], "pass --force"),
        ([source, source, "--force"], "the output is the input"),
        ([source, tmp_path / "out.npz"], "the suffix must be"),
        ([tmp_path / "absent.pt", other], "no such file"),
    ]:
        assert weights(*arguments) == 2
        assert cause in capsys.readouterr().err
    assert (source.read_bytes(), other.read_bytes()) == (content, b"mine")
    assert weights(source, other, "--force") == 0


@pytest.mark.parametrize("suffix", LIBRARIES)
def test_a_truncated_input_is_named(suffix, tmp_path, capsys):
    source = write(tmp_path / f"in{suffix}")
    source.write_bytes(source.read_bytes()[:-9])
    assert weights(source, tmp_path / "out.pt") == 1
    assert f"cannot load {source}: the file is truncated" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [source]


def test_a_pickle_runs_no_code(tmp_path, capsys):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    (tmp_path / "in.pdparams").write_bytes(pickle.dumps({"a": MakesFolder()}))
    assert weights(tmp_path / "in.pdparams", tmp_path / "out.pt") == 1
    assert "mkdir" in capsys.readouterr().err
    assert not (tmp_path / "made").exists()
