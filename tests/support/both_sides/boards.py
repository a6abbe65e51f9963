"""What TensorBoard's own reader finds in a folder of logs."""

import io
from pathlib import Path

import numpy as np
from google.protobuf import json_format, text_format
from PIL import Image, ImageSequence
from tensorboard.backend.event_processing.event_file_loader import LegacyEventFileLoader
from tensorboard.plugins.hparams.plugin_data_pb2 import HParamsPluginData
from tensorboard.plugins.projector import ProjectorConfig


def events(folder):
    return [
        event for path in sorted(Path(folder).glob("*tfevents*")) for event in LegacyEventFileLoader(str(path)).Load()
    ]


def pixels(data):
    return np.stack([np.array(frame.convert("RGBA")) for frame in ImageSequence.Iterator(Image.open(io.BytesIO(data)))])


def _described(event):
    """Without what may be encoded in several ways: images, and maps."""
    decoded = []
    for value in event.summary.value:
        plugin = value.metadata.plugin_data
        if value.HasField("image"):
            decoded.append(pixels(value.image.encoded_image_string))
            value.image.encoded_image_string = b""
        elif plugin.plugin_name == "hparams":
            decoded.append(_fields(HParamsPluginData.FromString(plugin.content)))
            plugin.content = b""
    event.wall_time *= event.wall_time < 1e9  # keeps only a time that was given
    return _fields(event), decoded


def _fields(message):
    def in_order(value):
        if isinstance(value, dict):
            return {key: in_order(value[key]) for key in sorted(value)}
        return [in_order(item) for item in value] if isinstance(value, list) else value

    return in_order(json_format.MessageToDict(message))


def board(folder):
    found = {}
    for path in sorted(path for path in Path(folder).rglob("*") if path.is_file()):
        name = path.relative_to(folder).as_posix()
        if "tfevents" in name:
            run = name.partition("events.out")[0]
            found[run] = [_described(event) for event in events(path.parent) if not event.file_version]
        elif path.suffix == ".pbtxt":
            found[name] = _fields(text_format.Parse(path.read_text(), ProjectorConfig()))
        else:
            found[name] = pixels(path.read_bytes()) if path.suffix == ".png" else path.read_text()
    return found
