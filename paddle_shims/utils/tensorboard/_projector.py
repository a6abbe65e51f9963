"""The files of TensorBoard's embedding projector."""

from __future__ import annotations

import json
import math
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ._media import batch_of, tiled
from ._summaries import as_array


def _write_lines(path: Path, lines: Iterable[str]) -> None:
    path.write_bytes("".join(f"{line}\n" for line in lines).encode())


def write_embedding(
    root: Path, tag: str, step: int, matrix: Any, labels: Any, header: Sequence[str] | None, images: Any
) -> str:
    """Returns its entry in the projector's configuration."""
    points = as_array(matrix)
    if points.ndim != 2:
        raise AssertionError(f"an embedding must be a matrix, not have the shape {points.shape}")
    for name, items in (("metadata", labels), ("label_img", images)):
        if items is not None and len(items) != len(points):
            raise AssertionError(f"{name} has {len(items)} entries for {len(points)} points")
    place = f"{step:05d}/" + "".join(f"%{ord(letter):02x}" if letter in "%/\\" else letter for letter in tag)
    folder = root / place
    folder.mkdir(parents=True, exist_ok=True)

    def field(name: str, text: str) -> str:
        return f"{name}: {json.dumps(text, ensure_ascii=False)}"

    _write_lines(folder / "tensors.tsv", ("\t".join(map(str, row)) for row in points.tolist()))
    entry = [field("tensor_name", f"{tag}:{step:05d}"), field("tensor_path", f"{place}/tensors.tsv")]
    if labels is not None:
        labels = labels.tolist() if hasattr(labels, "tolist") else labels
        rows = [[label] for label in labels] if header is None else [header, *labels]
        _write_lines(folder / "metadata.tsv", ("\t".join(map(str, row)) for row in rows))
        entry.append(field("metadata_path", f"{place}/metadata.tsv"))
    if images is not None:
        from PIL import Image

        batch, side = batch_of(images, "NCHW"), math.ceil(math.sqrt(len(points)))
        Image.fromarray(tiled(batch, side, side)).save(folder / "sprite.png")
        sizes = f"single_image_dim: [{batch.shape[2]}, {batch.shape[1]}]"
        entry.append(f"sprite {{ {field('image_path', f'{place}/sprite.png')} {sizes} }}")
    return f"embeddings {{ {' '.join(entry)} }}\n"
