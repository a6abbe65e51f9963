"""The projects that use torchvision: four of pytorch/examples, and kuangliu/pytorch-cifar."""

from __future__ import annotations

import hashlib
import json
import pickle
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from .harness import EXAMPLES, Check, Checkout, Project, Side, below, near, numbers_after
from .made_up import write_digits

# main.py has no options for these: it checks the published data's sums, asks for a terminal, and runs 200 epochs.
SHORT_RUN = """\
import io, json, os, runpy, sys
import torchvision

epochs = int(sys.argv.pop(1))
for name, value in json.load(open("data/sums.json")).items():
    setattr(torchvision.datasets.CIFAR10, name, value)
os.popen = lambda *arguments: io.StringIO("24 80")
runpy.run_path("main.py", {"range": lambda start, stop: range(start, start + epochs)}, "__main__")
"""


def digits_above(folder: Path) -> None:
    """Both sides read `../data`."""
    write_digits(folder.parent / "data/MNIST/raw", np.random.default_rng(0))


def mnist(*sides: Side) -> Iterator[Check]:
    outputs = [side.run("main.py", "--epochs=2", "--save-model") for side in sides]
    yield near("first loss", *(numbers_after("Loss:", output)[0] for output in outputs), relative=0.02)
    yield below("test loss", *(numbers_after("Average loss:", output)[-1] for output in outputs), limit=0.01)


def vae(*sides: Side) -> Iterator[Check]:
    outputs = [side.run("main.py", "--epochs=4") for side in sides]
    yield near("test loss", *(numbers_after("Test set loss:", output)[-1] for output in outputs), relative=0.05)
    sizes = [Image.open(side.folder / "results/sample_4.png").size for side in sides]
    yield Check("size of the picture of samples", *map(str, sizes), sizes[0] == sizes[1])


def dcgan(on_torch: Side, on_paddle: Side) -> Iterator[Check]:
    """A GAN's losses swing, so the runs are compared where they start from torch's checkpoints."""
    small = ["--dataset=mnist", "--dataroot=../data", "--accel", "--ngf=8", "--ndf=8", "--manualSeed=1", "--niter=1"]
    for side in (on_torch, on_paddle):
        side.run("main.py", *small)
    for name in ("netG_epoch_0.pth", "netD_epoch_0.pth"):
        shutil.copy(on_torch.folder / name, on_paddle.folder)
    resume = ["--netG=netG_epoch_0.pth", "--netD=netD_epoch_0.pth", "--batchSize=1536", "--dry-run"]
    outputs = [side.run("main.py", *small, *resume) for side in (on_torch, on_paddle)]
    yield near("D(x) on all images", *(numbers_after(r"D\(x\):", out)[0] for out in outputs), absolute=2e-4)
    yield near("Loss_D", *(numbers_after("Loss_D:", out)[0] for out in outputs), relative=0.05)


def pictures(count: int, size: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Noise around one of four colours."""
    labels, colours = np.arange(count) % 4, np.array([[200, 50, 50], [50, 200, 50], [50, 50, 200], [128, 128, 128]])
    noise = np.random.default_rng(seed).integers(-50, 50, (count, size, size, 3))
    return (colours[labels][:, None, None] + noise).astype(np.uint8), labels


def write_photos(folder: Path) -> None:
    for seed, part in enumerate(("train", "val")):
        for number, (picture, label) in enumerate(zip(*pictures(8, 64, seed), strict=True)):
            (folder / f"photos/{part}/{label}").mkdir(parents=True, exist_ok=True)
            Image.fromarray(picture).save(folder / f"photos/{part}/{label}/{number}.png")


def imagenet(on_torch: Side, on_paddle: Side) -> Iterator[Check]:
    sides, small = (on_torch, on_paddle), ["photos", "--arch=resnet18", "--batch-size=8", "--workers=1", "--lr=0.001"]
    outputs = [side.run("main.py", *small, "--epochs=1") for side in sides]
    yield near("loss of the first batch", *(numbers_after("Loss", output)[0] for output in outputs), relative=0.15)
    shutil.copy(on_torch.folder / "checkpoint.pth.tar", on_paddle.folder)
    outputs = [side.run("main.py", *small, "--evaluate", "--resume=checkpoint.pth.tar") for side in sides]
    yield near("validation loss of torch's checkpoint", *(numbers_after("Loss", o)[0] for o in outputs), relative=1e-4)


def write_batches(folder: Path) -> None:
    data, sums = folder / "data/cifar-10-batches-py", []
    data.mkdir(parents=True)
    contents = {"batches.meta": {"label_names": list("abcdefghij")}}
    for seed, name in enumerate(("data_batch_1", "test_batch")):
        images, labels = pictures(128, 32, seed)
        contents[name] = {"data": images.transpose(0, 3, 1, 2).reshape(-1, 3072), "labels": labels.tolist()}
    for name, content in contents.items():
        (data / name).write_bytes(pickle.dumps(content, 2))
        sums.append([name, hashlib.md5((data / name).read_bytes()).hexdigest()])
    meta = {"filename": sums[0][0], "key": "label_names", "md5": sums[0][1]}
    (folder / "data/sums.json").write_text(json.dumps({"meta": meta, "train_list": sums[1:2], "test_list": sums[2:]}))
    (folder / "short_run.py").write_text(SHORT_RUN)


def cifar(on_torch: Side, on_paddle: Side) -> Iterator[Check]:
    sides = (on_torch, on_paddle)
    losses = [numbers_after("Loss:", side.run("short_run.py", 4, "--lr=0.01")) for side in sides]
    yield near("first loss", losses[0][0], losses[1][0], relative=0.15)
    yield below("training loss in the fourth epoch", losses[0][-3], losses[1][-3], limit=2)  # chance is 2.3
    shutil.copytree(on_torch.folder / "checkpoint", on_paddle.folder / "checkpoint", dirs_exist_ok=True)
    losses = [numbers_after("Loss:", side.run("short_run.py", 1, "--resume", "--lr=0")) for side in sides]
    yield near("test loss, resumed from torch's checkpoint", losses[0][-1], losses[1][-1], relative=0.01)


PROJECTS = [
    Project("mnist", EXAMPLES, "mnist", mnist, digits_above),
    Project("vae", EXAMPLES, "vae", vae, digits_above),
    Project("dcgan", EXAMPLES, "dcgan", dcgan, digits_above),
    Project("imagenet", EXAMPLES, "imagenet", imagenet, write_photos),
    Project("pytorch-cifar", Checkout("cifar", "kuangliu/pytorch-cifar"), ".", cifar, write_batches),
]
