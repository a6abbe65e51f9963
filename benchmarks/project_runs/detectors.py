"""ultralytics/yolov5 at v7.0 and facebookresearch/detr: training from one seed, and checkpoints that cross."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from .harness import Check, Checkout, Project, Side, edit, same_arrays
from .made_up import write_squares

WHOLE_PICKLES = {"map_location='cpu')": "map_location='cpu', weights_only=False)"}
TRACKERS = ("wandb", "clearml", "comet_ml")
YOLO_DATA = ["--data=squares.yaml", "--imgsz=64", "--batch-size=8", "--workers=2", "--device=cpu"]
# Three epochs give no confident box, so the head gets large random weights and the norms fitting statistics.
LIVELY = """\
import cv2
import numpy as np
import torch

torch.manual_seed(0)
saved = torch.load("runs/train/short/weights/last.pt", weights_only=False)
model = saved["model"].float().train()
for layer in model.modules():
    if isinstance(layer, torch.nn.BatchNorm2d):
        layer.momentum = 1.0
        layer.weight.data.fill_(0.2)
for head in model.model[-1].m:
    head.weight.data.normal_(0, 4 / head.in_channels**0.5)
    head.bias.data.zero_()
images = torch.from_numpy(np.stack([cv2.imread(f"squares/images/{index}.png") for index in range(16)]))
model(torch.nn.functional.pad(images.permute(0, 3, 1, 2), [16] * 4, value=114) / 255)
torch.save(saved, "lively.pt")
"""
DETR_MODEL = "--backbone=resnet18 --enc_layers=1 --dec_layers=2 --hidden_dim=32 --dim_feedforward=32 --nheads=2"
DETR_RUN = [*DETR_MODEL.split(), "--num_queries=5", "--device=cpu", "--coco_path=squares"]


def set_up_yolo(folder: Path) -> None:
    numbers = np.random.default_rng(0)
    (labels := folder / "squares/labels").mkdir(parents=True)
    for index in range(16):
        squares = write_squares(folder / f"squares/images/{index}.png", 64, numbers)
        rows = [(kind, (x + side / 2) / 64, (y + side / 2) / 64, side / 64, side / 64) for kind, x, y, side in squares]
        np.savetxt(labels / f"{index}.txt", rows, "%g")
    (folder / "squares.yaml").write_text("path: squares\ntrain: images\nval: images\nnames: [red, green]\n")
    (folder / "make_weights.py").write_text(LIVELY)
    # These would reach the network, or run pip.
    offline = ("check_online():", "check_git_status(repo='ultralytics/yolov5', branch='master'):")
    offline += ("check_font(font=FONT, progress=False):", "exclude=(), install=True, cmds=''):")
    edit(folder / "utils/general.py", {header: f"{header}\n    return False" for header in offline})
    edit(folder / "utils/general.py", {"CONFIG_DIR = user_config_dir()": "CONFIG_DIR = ROOT"})
    edit(folder / "utils/plots.py", {"font = Path(font)": "return ImageFont.load_default()"})
    edit(folder / "utils/loggers/__init__.py", {f"  import {name}\n": "  raise ImportError\n" for name in TRACKERS})
    edit(folder / "utils/general.py", {"time_limit = 0.5 +": "time_limit = 500 +"})  # a slow machine would drop boxes
    # Today's torch, numpy and Pillow need these.
    for name in ("train.py", "models/experimental.py"):
        edit(folder / name, WHOLE_PICKLES)
    edit(folder / "utils/general.py", {"torch.device('cpu'))": "torch.device('cpu'), weights_only=False)"})
    edit(folder / "utils/metrics.py", {"np.trapz": "np.trapezoid"})
    edit(folder / "utils/plots.py", {f"getsize({name})": f"getbbox({name})[2:]" for name in ("label", "text")})


def run_yolo(on_torch: Side, on_paddle: Side) -> Iterator[Check]:
    sides = on_torch, on_paddle
    for side in sides:
        side.run("train.py", *YOLO_DATA, "--weights=", "--cfg=models/yolov5n.yaml", "--epochs=3", "--name=short")
    logs = [np.loadtxt(side.folder / "runs/train/short/results.csv", delimiter=",", skiprows=1) for side in sides]
    yield same_arrays("train.py: three losses in each of 3 epochs", *(log[:, 1:4] for log in logs))
    yield same_arrays("train.py: the validation losses", *(log[:, 8:11] for log in logs))

    on_torch.run("make_weights.py")
    for side in sides:
        shutil.copy(on_torch.folder / "lively.pt", side.folder / "from_torch.pt")
        saved = ["--weights=from_torch.pt", "--save-txt", "--save-conf", "--conf-thres=0.25", "--max-det=5"]
        side.run("val.py", *YOLO_DATA, *saved)
        side.run("detect.py", *saved, "--source=squares/images", "--imgsz=64", "--device=cpu", "--augment")
    for script in ("val", "detect"):
        files = (sorted(side.folder.glob(f"runs/{script}/exp/labels/*.txt")) for side in sides)
        boxes = [np.concatenate([np.loadtxt(path, ndmin=2) for path in paths]) for paths in files]
        yield same_arrays(f"{script}.py: {len(boxes[0])} boxes, torch's checkpoint", *boxes)


def set_up_detr(folder: Path) -> None:
    numbers = np.random.default_rng(0)
    (folder / "squares/annotations").mkdir(parents=True)
    for part, count in (("train", 4), ("val", 2)):
        images = [{"id": index, "file_name": f"{index}.png", "width": 64, "height": 64} for index in range(count)]
        boxes = [
            {"image_id": index, "category_id": kind + 1, "bbox": [x, y, side, side], "area": side**2, "iscrowd": 0}
            for index in range(count)
            for kind, x, y, side in write_squares(folder / f"squares/{part}2017/{index}.png", 64, numbers)
        ]
        annotations = [{"id": index, **box} for index, box in enumerate(boxes, 1)]
        index_file = {"info": {}, "images": images, "annotations": annotations, "categories": [{"id": 1}, {"id": 2}]}
        (folder / f"squares/annotations/instances_{part}2017.json").write_text(json.dumps(index_file))
    edit(folder / "models/backbone.py", {"pretrained=is_main_process()": "pretrained=False"})  # a download
    edit(folder / "main.py", {f"resume, {old}": f"resume, {new}" for old, new in WHOLE_PICKLES.items()})


def _losses(side: Side, run: str, part: str) -> list[list[float]]:
    epochs = map(json.loads, (side.folder / run / "log.txt").read_text().splitlines())
    return [[value for name, value in sorted(epoch.items()) if name.startswith(f"{part}_loss")] for epoch in epochs]


def run_detr(on_torch: Side, on_paddle: Side) -> Iterator[Check]:
    sides = on_torch, on_paddle
    for side in sides:
        side.run("main.py", *DETR_RUN, "--epochs=2", "--output_dir=scratch")
    for part in ("train", "test"):
        yield same_arrays(f"main.py: all {part} losses of 2 epochs", *(_losses(s, "scratch", part) for s in sides))
    for side in sides:
        shutil.copy(on_paddle.folder / "scratch/checkpoint.pth", side.folder / "from_paddle.pth")
        side.run("main.py", *DETR_RUN, "--epochs=3", "--resume=from_paddle.pth", "--output_dir=resumed")
    yield same_arrays("main.py: resumed from Paddle's checkpoint", *(_losses(s, "resumed", "test") for s in sides))


YOLO_NEEDS = "gitpython ipython matplotlib opencv-python-headless pandas psutil pyyaml requests scipy seaborn"
PROJECTS = [
    Project(
        "yolov5",
        Checkout("yolov5", "ultralytics/yolov5 at v7.0"),
        ".",
        run_yolo,
        set_up_yolo,
        requirements=f"{YOLO_NEEDS} setuptools<80 tensorboard thop tqdm",
    ),
    Project(
        "detr",
        Checkout("detr", "facebookresearch/detr"),
        ".",
        run_detr,
        set_up_detr,
        requirements="packaging pillow pycocotools scipy",
    ),
]
