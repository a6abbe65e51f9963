"""Small files in the formats and places of torchvision's data sets."""

import atexit
import contextlib
import functools
import hashlib
import io
import pickle
import shutil
import struct
import tarfile
import tempfile
from pathlib import Path
from unittest import mock

import numpy as np
from PIL import Image
from samples import ON_TORCH
from scipy.io import savemat

ANNOTATION = """<annotation><filename> {0}.jpg </filename><size><width>7</width><height>5</height></size>{1}
<segmented/></annotation>"""
OBJECT = "<object><name>cat</name><bndbox><xmin>1</xmin></bndbox><part>a</part><part>b</part></object>"


def _noise(*shape, high=256):
    return np.random.RandomState(sum(shape)).randint(0, high, shape).astype("uint8")


def _idx(values):
    return struct.pack(f">HBB{values.ndim}I", 0, 8, values.ndim, *values.shape) + values.tobytes()


def _written(write):
    write(file := io.BytesIO())
    return file.getvalue()


def _image(format, number=0, mode="RGB"):
    return _written(lambda file: Image.fromarray(_noise(5 + number, 7, 3)).convert(mode).save(file, format))


def _matlab(**arrays):
    return _written(lambda file: savemat(file, arrays))


@functools.cache
def files():
    found = {}
    parts = [(name, "train", "t10k") for name in ("MNIST", "FashionMNIST", "KMNIST")]
    for name, *prefixes in [*parts, ("EMNIST", "emnist-balanced-train", "emnist-balanced-test")]:
        for count, prefix in enumerate(prefixes, 3):
            found[f"{name}/raw/{prefix}-images-idx3-ubyte"] = _idx(_noise(count, 28, 28))
            found[f"{name}/raw/{prefix}-labels-idx1-ubyte"] = _idx(_noise(count, high=10))
    for folder, names, meta, kind in (
        ("cifar-10-batches-py", [*(f"data_batch_{n}" for n in range(1, 6)), "test_batch"], "batches.meta", ""),
        ("cifar-100-python", ["train", "test"], "meta", "fine_"),
    ):
        for count, name in enumerate(names, 1):
            batch = {"data": _noise(count, 3072), f"{kind}labels": _noise(count, high=3).tolist()}
            found[f"{folder}/{name}"] = pickle.dumps(batch, 2)
        found[f"{folder}/{meta}"] = pickle.dumps({f"{kind}label_names": ["a", "b", "c"]})
    for count, split in enumerate(("train", "test", "unlabeled"), 2):
        found[f"{split}_32x32.mat"] = _matlab(X=_noise(32, 32, 3, count), y=np.arange(10, 10 - count, -1)[:, None])
        found[f"stl10_binary/{split}_X.bin"] = _noise(count, 3, 96, 96).tobytes()
        found[f"stl10_binary/{split}_y.bin"] = (_noise(count, high=10) + 1).tobytes()
    found |= {"stl10_binary/class_names.txt": b"a\nb\n", "stl10_binary/fold_indices.txt": b"0 1\n1\n"}
    found["flowers-102/imagelabels.mat"] = _matlab(labels=np.array([[5, 1, 102, 7]], "uint8"))
    found["flowers-102/setid.mat"] = _matlab(trnid=[[3, 1]], valid=[[2, 4]], tstid=[[4, 1]])
    voc = "VOCdevkit/VOC2007"
    for number in range(4):
        found[f"flowers-102/jpg/image_{number + 1:05d}.jpg"] = _image("jpeg", number)
        found[f"{voc}/JPEGImages/{number}.jpg"] = _image("jpeg", number)
        found[f"{voc}/SegmentationClass/{number}.png"] = _image("png", number, "P")
        found[f"{voc}/Annotations/{number}.xml"] = ANNOTATION.format(number, OBJECT * number).encode()
    for task in ("Main", "Segmentation"):
        found[f"{voc}/ImageSets/{task}/test.txt"] = b"2\n0\n1\n"
    for number, name in enumerate(("dog/b.png", "dog/a.PNG", "dog/inner/0.png", "cat/z.png")):
        found[f"photos/{name}"] = _image("png", number, "RGBA" if number else "L")
    return found | {"photos/cat/notes.txt": b"text", "photos/stray.png": _image("png"), "bare/none/a.txt": b""}


def folder(prefix=None):
    """A new folder with the files whose names start so, or an empty one."""
    root = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, root, ignore_errors=True)
    for name, data in files().items():
        if prefix is not None and name.startswith(prefix):
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(data)
    return str(root)


@functools.cache
def root():
    """A folder with all the files, which must stay as it is."""
    return folder("")


def md5(data):
    return hashlib.md5(data).hexdigest()


def packed(members):
    def write(file):
        with tarfile.open(fileobj=file, mode="w:gz") as archive:
            for name, data in members.items():
                entry = tarfile.TarInfo(name)
                entry.size = len(data)
                archive.addfile(entry, io.BytesIO(data))

    return _written(write)


def listing(root):
    return {
        str(path.relative_to(root)): md5(path.read_bytes()) for path in sorted(Path(root).rglob("*")) if path.is_file()
    }


def trusting():
    """torchvision takes these files for the published ones."""
    return (
        mock.patch("torchvision.datasets.utils.check_md5", return_value=True) if ON_TORCH else contextlib.nullcontext()
    )
