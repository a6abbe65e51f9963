"""From one checkpoint format to another, for `torch2paddle weights`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

from .files import destination
from .pdparams import read_pdparams, write_pdparams
from .safetensors import read_safetensors, write_safetensors
from .stored import CheckpointError, StoredTensor, failing_to, reading
from .torch_reading import TorchReader
from .torch_writing import write_torch

FORMATS = {
    **dict.fromkeys((".pt", ".pth", ".bin", ".ckpt", ".tar"), "torch"),
    ".safetensors": "safetensors",
    ".pdparams": "paddle",
}
_DEFAULT_METADATA = {"format": "pt"}  # Hugging Face's loaders ask for it
_KEYS_SHOWN = 8


class Summary(NamedTuple):
    count: int  # type: ignore[assignment]
    size: int
    metadata_left: dict[str, str] | None


def convert(source: Path, target: Path, keys: Sequence[str]) -> Summary:
    """Write the checkpoint, or its entry under `keys`. What the target cannot hold is an error, not left out."""
    wanted = FORMATS[target.suffix.lower()]
    with source.open("rb") as file:
        with reading(str(source)):
            value, metadata = _read(file, FORMATS[source.suffix.lower()])
            for key in keys:
                value = _entry(value, key)
            tensors = list(_tensors_in(value))
        with failing_to(f"convert {source} to {target}"), destination(target) as output:
            if wanted == "torch":
                write_torch(value, output)
            elif wanted == "paddle":
                write_pdparams(value, output)
            else:
                write_safetensors(_flat(value), output, metadata or _DEFAULT_METADATA)
    is_carried = wanted == "safetensors" or metadata == _DEFAULT_METADATA
    return Summary(len(tensors), sum(tensor.size for tensor in tensors), None if is_carried else metadata)


def _read(file: IO[bytes], kind: str) -> tuple[Any, dict[str, str] | None]:
    if kind == "safetensors":
        return read_safetensors(file)
    return (TorchReader().read(file) if kind == "torch" else read_pdparams(file)), None


def _entry(value: Any, key: str) -> Any:
    entries = {str(name): item for name, item in value.items()} if isinstance(value, dict) else {}
    if key not in entries:
        raise CheckpointError(f"it has no entry {key!r}" + f", only {_listed(list(entries))}" * bool(entries))
    return entries[key]


def _tensors_in(value: Any) -> Iterator[StoredTensor]:
    if isinstance(value, StoredTensor):
        yield value
    elif isinstance(value, dict | list | tuple):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _tensors_in(item)


def _flat(value: Any) -> dict[str, StoredTensor]:
    if not isinstance(value, dict):
        raise CheckpointError("safetensors holds a dict of tensors, and this is no dict")
    if others := [name for name, item in value.items() if not isinstance(item, StoredTensor)]:
        raise CheckpointError(f"safetensors holds only tensors, not {_listed(others)}; choose an entry with --key")
    return value


def _listed(keys: list[Any]) -> str:
    return ", ".join(map(repr, keys[:_KEYS_SHOWN])) + ", ..." * (len(keys) > _KEYS_SHOWN)
