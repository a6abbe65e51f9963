"""The safetensors format: the length of a JSON header, the header, and the tensors' bytes without gaps."""

from __future__ import annotations

import json
import struct
from collections.abc import Mapping
from typing import IO, Any

from .files import remaining_size
from .stored import ELEMENT_TYPES, CheckpointError, StoredTensor, bytes_of, numpy_type, storage_in

_METADATA = "__metadata__"
_DTYPES = {element.safetensors: dtype for dtype, element in ELEMENT_TYPES.items() if element.safetensors}


def read_safetensors(file: IO[bytes]) -> tuple[dict[str, StoredTensor], dict[str, str] | None]:
    """The tensors in the order of their data, valid while the file is open, and the metadata."""
    head = file.read(9)
    if head[8:] != b"{":
        raise CheckpointError("it is not a safetensors file" if head else "the file is empty")
    length = struct.unpack("<Q", head[:8])[0]
    if not 2 <= length <= remaining_size(file) + 1:
        raise CheckpointError("the file is truncated, or its header is damaged")
    header = json.loads(b"{" + file.read(length - 1))
    metadata = header.pop(_METADATA, None)
    start, tensors, covered = file.tell(), {}, 0
    for name, entry in sorted(header.items(), key=lambda item: item[1]["data_offsets"]):
        if entry["dtype"] not in _DTYPES:
            raise CheckpointError(f"the tensor {name!r} has the type {entry['dtype']}, which Paddle lacks")
        begin, end = entry["data_offsets"]
        storage = storage_in(file, start + begin, end - begin, _DTYPES[entry["dtype"]])
        tensors[name] = StoredTensor.dense(storage, entry["shape"])
        if begin != covered or tensors[name].size != storage.size:
            raise CheckpointError(f"the header is damaged at the tensor {name!r}")
        covered = end
    if covered != remaining_size(file):
        raise CheckpointError("the file is truncated" if covered > remaining_size(file) else "data follow its end")
    return tensors, metadata


def write_safetensors(
    tensors: Mapping[str, StoredTensor], file: IO[bytes], metadata: Mapping[str, str] | None = None
) -> None:
    header: dict[str, Any] = {} if metadata is None else {_METADATA: dict(metadata)}
    if not all(isinstance(text, str) for entry in (metadata or {}).items() for text in entry):
        raise TypeError("the keys and values of safetensors metadata must be strings")
    # With the widest elements first, each tensor is aligned.
    ordered = sorted(tensors.items(), key=lambda item: -numpy_type(item[1].dtype).itemsize)
    offset = 0
    for name, tensor in ordered:
        code = ELEMENT_TYPES[tensor.dtype].safetensors
        if code is None or not isinstance(name, str) or name == _METADATA:
            raise CheckpointError(f"safetensors cannot hold a {tensor.dtype} tensor named {name!r}")
        header[name] = {"dtype": code, "shape": list(tensor.shape), "data_offsets": [offset, offset + tensor.size]}
        offset += tensor.size
    text = json.dumps(header, separators=(",", ":")).encode()
    text += b" " * (-len(text) % 8)
    file.write(struct.pack("<Q", len(text)) + text)
    for _, tensor in ordered:
        file.write(bytes_of(tensor.array()).data)
