"""Files that one framework writes and the other reads."""

import io
import pickle
import struct
import tarfile

import numpy as np
import pytest
from support.sides import assert_identical, on_paddle, on_torch

CONTENT = """
import collections, pathlib
base = floats(4, 6, grad=False)
dtypes = "bool uint8 int8 int16 int32 int64 float16 bfloat16 float32 float64 complex64 complex128".split()
tagged = nn.Parameter(floats(2, grad=False))
tagged.note = "kept"
content = {
    "dtypes": {name: array(np.arange(6.0).reshape(2, 3), name) for name in dtypes},
    "views": [base, base[1], base[1:, ::2], base.T, base[2, 3]],
    "same": (base, base),
    "empty": floats(0, 3, grad=False),
    "tracked": leaf([1.0, 2.0]),
    "parameters": [nn.Parameter(floats(2, grad=False)), nn.Parameter(floats(2, grad=False), False), tagged],
    "state": seeded(nn.Linear(2, 3)).state_dict(),
    "plain": [None, 2**70, 1.5, 2j, "é", b"\\xff", {1, 2}, collections.Counter("aab"), torch.float32, base.shape],
    "device": base.device,
}
"""
SAVE = CONTENT + "torch.save(content, pathlib.Path(path), _use_new_zipfile_serialization=form == 'zip')"
OBSERVE = """
views = content["views"]
views[1][3] = 7.0
views[0][1, 2] = 9.0
parameters = [isinstance(parameter, nn.Parameter) for parameter in content["parameters"]]
same = content["same"][0] is content["same"][1]
content, parameters, same, content["parameters"][2].note, list(content["state"]._metadata)
"""
LOAD = "content = torch.load(path, weights_only=True)" + OBSERVE


@pytest.mark.parametrize("form", ["zip", "legacy"])
@pytest.mark.parametrize(("writer", "reader"), [(on_torch, on_paddle), (on_paddle, on_torch), (on_paddle, on_paddle)])
def test_everything_survives_with_its_sharing(writer, reader, form, tmp_path):
    writer(SAVE, path=tmp_path / "é.pt", form=form)
    assert_identical(on_torch(CONTENT + OBSERVE), reader(LOAD, path=tmp_path / "é.pt"))


def test_torch_maps_our_file_into_memory(tmp_path):
    wanted = on_paddle(
        "x = [ints(3, dtype='int8'), floats(5, grad=False)]; torch.save(x, path); x", path=tmp_path / "a"
    )
    got, offsets = on_torch("x = torch.load(path, mmap=True); x, [t.data_ptr() % 64 for t in x]", path=tmp_path / "a")
    assert_identical(wanted, got)
    assert offsets == [0, 0]


def test_what_only_torch_makes(tmp_path):
    save = """
        z = floats(3, dtype="complex64", grad=False)
        matrix = array([[0.0, 1.0], [2.0, 0.0]])
        content = [z.conj(), z.clone().conj().imag, matrix[0].expand(3, 2), matrix.to_sparse(), matrix.to_sparse_csr()]
        torch.serialization.set_crc32_options(False)
        torch.save(content, path)
        torch.serialization.set_crc32_options(True)
        content
    """
    assert_identical(on_torch(save, path=tmp_path / "a"), on_paddle("torch.load(path)", path=tmp_path / "a"))
    on_paddle("torch.save(torch.load(path), path)", path=tmp_path / "a")
    assert_identical(on_torch("torch.load(path)", path=tmp_path / "a"), on_torch(save, path=tmp_path / "a"))


@pytest.mark.parametrize("dtype", ["uint16", "uint32", "uint64", "float8_e4m3fn", "float8_e5m2"])
def test_rare_dtypes_come_back(dtype, tmp_path):
    make = f"x = array([[1.0, 2.0], [3.0, 4.0]]).to(torch.{dtype}).T\n"
    on_torch(make + "torch.save(x, path)", path=tmp_path / "a")
    on_paddle("torch.save(torch.load(path), path)", path=tmp_path / "a")
    check = make + "y = torch.load(path); y.dtype == x.dtype and y.float().equal(x.float())"
    assert on_torch(check, path=tmp_path / "a")


def test_several_legacy_checkpoints_in_one_stream(tmp_path):
    save = """
        with open(path, "wb") as file:
            for size in (1, 2):
                torch.save(ints(size), file, _use_new_zipfile_serialization=False)
        None
    """
    load = "file = open(path, 'rb'); torch.load(file), torch.load(file), file.read()"
    on_torch(save, path=tmp_path / "a")
    assert_identical(on_torch(load, path=tmp_path / "a"), on_paddle(load, path=tmp_path / "a"))


def test_the_tar_format_of_the_first_model_zoo(tmp_path):
    def dumps(*values):
        return b"".join(pickle.dumps(value, 2) for value in values)

    def triple(first, second, torch_class):
        return b"\x80\x02" + dumps(first)[2:-1] + dumps(second)[2:-1] + f"ctorch\n{torch_class}\n".encode() + b"\x87."

    data = struct.pack("<q", 6) + np.arange(6, dtype="float32").tobytes()
    tensor = b"X\x01\x00\x00\x009Q"
    parameter = b"ctorch.nn.parameter\nParameter\n)R(" + tensor + b"NN\x88\x89tb"
    members = {
        "storages": dumps(1) + triple(7, "cpu", "FloatStorage") + data + dumps([]),
        "tensors": dumps(1) + triple(9, 7, "FloatTensor") + struct.pack("<ii5q", 2, 0, 2, 2, 1, 2, 1),
        "pickle": b"\x80\x02" + tensor + parameter + b"\x86.",
    }
    with tarfile.open(tmp_path / "a", "w") as archive:
        for name, content in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    load = "torch.load(path, weights_only=False)"
    assert_identical(on_torch(load, path=tmp_path / "a"), on_paddle(load, path=tmp_path / "a"))


def test_tensors_saved_on_a_gpu_need_map_location(tmp_path):
    on_torch("torch.save(ints(2), path, _use_new_zipfile_serialization=False)", path=tmp_path / "a")
    (tmp_path / "a").write_bytes((tmp_path / "a").read_bytes().replace(b"\x03\0\0\0cpu", b"\x07\0\0\0cuda:99"))
    load = """
        try:
            torch.load(path)
        except RuntimeError as error:
            advised = "map_location" in str(error)
        advised, [torch.load(path, place) for place in ("cpu", {"cuda:99": "cpu"}, lambda data, _: data)]
    """
    assert_identical(on_torch(load, path=tmp_path / "a"), on_paddle(load, path=tmp_path / "a"))


def test_a_failed_save_leaves_the_old_file(tmp_path):
    (tmp_path / "a").write_bytes(b"old")
    with pytest.raises(AssertionError, match="lambda"):
        on_paddle("torch.save([ints(2), lambda: 0], path)", path=tmp_path / "a")
    assert [(file.name, file.read_bytes()) for file in tmp_path.iterdir()] == [("a", b"old")]


def test_saving_writes_through_a_link_and_keeps_the_mode(tmp_path):
    (tmp_path / "real").touch(0o600)
    (tmp_path / "link").symlink_to("real")
    on_paddle("torch.save(1, path)", path=tmp_path / "link")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "real").stat().st_mode & 0o777 == 0o600
    assert on_torch("torch.load(path)", path=tmp_path / "real") == 1


def test_an_incomplete_download_is_not_kept(tmp_path):
    download = """
        from serving import serving
        with serving({"a.pt": b"content"}, withheld=2) as (address, _):
            torch.hub.load_state_dict_from_url(f"{address}/a.pt", folder)
    """
    with pytest.raises(AssertionError, match="ended after 5 of 7 bytes"):
        on_paddle(download, folder=tmp_path)
    assert list(tmp_path.iterdir()) == []
