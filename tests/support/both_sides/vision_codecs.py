"""Plain references for torchvision's compiled image codecs; see `vision_kernels.py`."""

import io
from pathlib import Path

import numpy as np
import torch
from PIL import Image, ImageOps


def read_file(path):
    return torch.tensor(list(Path(path).read_bytes()), dtype=torch.uint8)


def write_file(path, data):
    Path(path).write_bytes(bytes(data.tolist()))


def decode_image(data, mode, is_turned):
    image = Image.open(io.BytesIO(bytes(data.tolist())))
    if image.format == "JPEG" and mode == 1:
        image.draft("YCbCr", None)
        image = image.getchannel(0)
    image = ImageOps.exif_transpose(image) if is_turned else image
    pixels = np.array(image.convert([image.mode, "L", "LA", "RGB", "RGBA"][mode]))
    return torch.from_numpy(np.atleast_3d(pixels)).permute(2, 0, 1)


def decode_png(*arguments):
    return decode_image(*arguments)


def decode_jpeg(*arguments):
    return decode_image(*arguments)


def _encoded(image, format, **options):
    Image.fromarray(image.permute(1, 2, 0).squeeze(2).numpy()).save(file := io.BytesIO(), format, **options)
    return torch.tensor(list(file.getvalue()), dtype=torch.uint8)


def encode_png(image, level):
    return _encoded(image, "png", compress_level=level)


def encode_jpeg(image, quality):
    return _encoded(image, "jpeg", quality=quality)


SCHEMAS = {
    read_file: "(str path) -> Tensor",
    write_file: "(str path, Tensor data) -> ()",
    **dict.fromkeys([decode_image, decode_png, decode_jpeg], "(Tensor data, int mode, bool is_turned) -> Tensor"),
    **dict.fromkeys([encode_png, encode_jpeg], "(Tensor image, int level) -> Tensor"),
}
