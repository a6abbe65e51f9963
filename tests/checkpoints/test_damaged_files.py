"""Files that are cut short, damaged, foreign, or that name what they should not."""

import os
import pickle
import random
import zipfile

import pytest
from support.sides import on_paddle, on_torch

LOAD_EACH = """
import pathlib, pickle
def outcome(path):
    try:
        torch.load(path)
    except pickle.UnpicklingError as error:
        return str(error)
    return "loaded"
[(str(path), outcome(path)) for path in sorted(pathlib.Path(folder).iterdir())]
"""
WRITE = """
import safetensors.torch
base = floats(4, 6, grad=False)
content = {"a": base, "b": base[1:, ::2], "c": nn.Parameter(floats(3, grad=False)), "d": ints(2)}
if form == "safetensors":
    safetensors.torch.save_file({"a": base, "d": ints(2)}, path)
else:
    torch.save(content, path, _use_new_zipfile_serialization=form == "zip")
open(path, "rb").read()
"""


def error_for(folder):
    [(path, error)] = on_paddle(LOAD_EACH, folder=folder)
    assert error.startswith(f"cannot load {path}: ")
    return error


@pytest.mark.parametrize("form", ["zip", "legacy", "safetensors"])
def test_damaged_copies_load_or_name_the_file(form, tmp_path):
    whole = on_torch(WRITE, path=tmp_path / "whole", form=form)
    (folder := tmp_path / "copies").mkdir()
    generator = random.Random(0)
    for length in generator.sample(range(len(whole)), 60):
        (folder / f"cut{length}.{form}").write_bytes(whole[:length])
    for number in range(300):
        damaged = bytearray(whole)
        for _ in range(generator.randint(1, 3)):
            damaged[generator.randrange(len(whole))] = generator.randrange(256)
        (folder / f"changed{number}.{form}").write_bytes(damaged)
    outcomes = on_paddle(LOAD_EACH, folder=folder)
    assert len(outcomes) == 360
    for path, outcome in outcomes:
        may_load = os.path.basename(path).startswith("changed")
        assert outcome.startswith(f"cannot load {path}: ") or (may_load and outcome == "loaded")


def test_a_changed_number_fails_the_checksum(tmp_path):
    on_torch("torch.save(array([0x1234567]), path)", path=tmp_path / "a")
    (tmp_path / "a").write_bytes((tmp_path / "a").read_bytes().replace(b"\x67\x45\x23\x01", b"\x68\x45\x23\x01"))
    assert "CRC" in error_for(tmp_path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (b"<!DOCTYPE html><html>", "web page"),
        (pickle.dumps({"a": 1}), "torch.save did not write"),
        (b"\x02\0\0\0\0\0\0\0{}", "safetensors"),
        (b"some text", "not a file that torch.save wrote"),
    ],
)
def test_a_foreign_file_is_told_apart(content, cause, tmp_path):
    (tmp_path / "a.pt").write_bytes(content)
    assert cause in error_for(tmp_path)


def _archive(path, records):
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in records.items():
            archive.writestr(f"archive/{name}", content)


def test_weights_only_refuses_a_function_by_name_and_does_not_call_it(tmp_path):
    class MakesFolder:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    _archive(tmp_path / "a.pt", {"data.pkl": pickle.dumps(MakesFolder(), 2)})
    assert ".mkdir, which weights_only refuses" in error_for(tmp_path)
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize(
    ("records", "cause"),
    [
        ({"data.pkl": b"\x80\x02ccollections\nCounter\nN}X\x01\0\0\0aK\x01s\x86b."}, "tries to change a class"),
        ({"data.pkl": b"N.", "constants.pkl": b"N."}, "TorchScript"),
        ({"photo.png": b""}, "not one that torch.save wrote"),
    ],
)
def test_other_archives(records, cause, tmp_path):
    _archive(tmp_path / "a.pt", records)
    assert cause in error_for(tmp_path)


def test_a_view_beyond_its_storage(tmp_path):
    whole = on_torch(WRITE, path=tmp_path / "a", form="legacy")
    (tmp_path / "a").write_bytes(whole.replace(b"K\x04K\x06\x86", b"K\x05K\x06\x86"))
    assert "reaches beyond its data" in error_for(tmp_path)


def test_a_quantized_tensor(tmp_path):
    on_torch("torch.save(torch.quantize_per_tensor(torch.ones(2), 0.1, 0, torch.qint8), path)", path=tmp_path / "a")
    assert "_rebuild_qtensor, which has no counterpart" in error_for(tmp_path)
