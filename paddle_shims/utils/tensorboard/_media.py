"""Images, video and sound as the values of a summary. Images need Pillow, which Paddle installs."""

from __future__ import annotations

import io
import math
import warnings
import wave
from collections.abc import Sequence
from typing import Any

import numpy as np

from ._events import integer, nested, single
from ._summaries import as_array, value


def _as_bytes(pixels: np.ndarray) -> np.ndarray:
    """Anything but uint8 runs from 0 to 1."""
    return pixels if pixels.dtype == np.uint8 else (pixels.astype("float32") * 255).clip(0, 255).astype(np.uint8)


def tiled(images: np.ndarray, columns: int, rows: int | None = None) -> np.ndarray:
    """Images of the layout NHWC, side by side in one."""
    count, height, width, channels = images.shape
    rows = rows or math.ceil(count / columns)
    filled = np.pad(images, [(0, rows * columns - count), (0, 0), (0, 0), (0, 0)])
    return filled.reshape(rows, columns, height, width, channels).swapaxes(1, 2).reshape(rows * height, -1, channels)


def batch_of(data: Any, layout: str) -> np.ndarray:
    """As bytes in the layout NHWC, with grey made RGB."""
    array, layout = as_array(data), layout.upper()
    if len(layout) != array.ndim or len(set(layout)) != len(layout) or not {*"HW"} <= {*layout} <= {*"NHWC"}:
        raise AssertionError(f"dataformats={layout!r} does not describe an image of the shape {array.shape}")
    missing = "".join(axis for axis in "NC" if axis not in layout)
    array = array.reshape(array.shape + (1,) * len(missing)).transpose([(layout + missing).index(a) for a in "NHWC"])
    return _as_bytes(array.repeat(3, axis=3) if array.shape[3] == 1 else array)  # type: ignore[misc]


def _image_value(tag: str, picture: Any, size: tuple[int, int], **options: Any) -> bytes:
    file = io.BytesIO()
    picture.save(file, **options)
    sizes = map(integer, (1, 2, 3), (size[1], size[0], len(picture.getbands())))
    return value(tag, nested(4, *sizes, nested(4, file.getvalue())))


def image(
    tag: str, data: Any, layout: str, boxes: Any = None, labels: Sequence[str] | None = None, rescale: float = 1
) -> bytes:
    from PIL import Image, ImageDraw

    images = batch_of(data, layout)
    picture = Image.fromarray(tiled(images, min(len(images), 8)))
    pen = ImageDraw.Draw(picture)
    for index, (left, top, right, bottom) in enumerate(() if boxes is None else as_array(boxes).tolist()):
        pen.line([(left, top), (left, bottom), (right, bottom), (right, top), (left, top)], "red", 2)
        if labels:
            pen.rectangle(pen.textbbox((left, bottom), labels[index], anchor="ld"), "red")
            pen.text((left, bottom), labels[index], "black", anchor="ld")
    size = (int(picture.width * rescale), int(picture.height * rescale))
    return _image_value(tag, picture.resize(size, Image.Resampling.LANCZOS), picture.size, format="PNG")


def drawn(figure: Any, close: bool) -> np.ndarray:
    """A figure of matplotlib in the layout HWC."""
    from matplotlib import pyplot
    from matplotlib.backends.backend_agg import FigureCanvasAgg

    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    pixels = np.array(canvas.buffer_rgba())[..., :3]
    if close:
        pyplot.close(figure)
    return pixels


def video(tag: str, data: Any, fps: float) -> bytes:
    from PIL import Image

    clips = as_array(data)
    if clips.ndim != 5:
        raise ValueError(f"a video must have the layout NTCHW, not the shape {clips.shape}")
    columns = math.ceil(math.sqrt(len(clips)))
    first, *others = (Image.fromarray(tiled(batch_of(frames, "NCHW"), columns)) for frames in clips.swapaxes(0, 1))
    animation = {"save_all": True, "append_images": others, "duration": 1000 / fps, "loop": 0}
    return _image_value(tag, first, first.size, format="GIF", **animation)


def audio(tag: str, data: Any, sample_rate: int) -> bytes:
    samples = as_array(data).squeeze()
    if samples.ndim != 1:
        raise AssertionError(f"a sound must have one channel, not the shape {samples.shape}")
    if abs(samples).max() > 1:
        warnings.warn(f"the sound {tag!r} is clipped to the range from -1 to 1", stacklevel=3)
    file = io.BytesIO()
    with wave.open(file, "wb") as sound:
        sound.setparams((1, 2, sample_rate, len(samples), "NONE", ""))
        sound.writeframes((samples.clip(-1, 1) * 32767).astype("<i2").tobytes())
    facts = (single(1, sample_rate), integer(2, 1), integer(3, len(samples)))
    return value(tag, nested(6, *facts, nested(4, file.getvalue()), nested(5, "audio/wav")))
