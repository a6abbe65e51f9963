"""From one checkpoint format to another, for `torch2paddle weights`."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any, NamedTuple

from .files import destination
from .folders import shards_of, weights_in
from .pdparams import read_pdparams, write_pdparams
from .relayout import relaid
from .safetensors import read_safetensors, write_safetensors
from .stored import CheckpointError, StoredTensor, failing_to, reading
from .torch_writing import write_torch
from .unread import SkippingReader, Unread, refuse_unread, unread_class

FORMATS = {
    **dict.fromkeys((".pt", ".pth", ".bin", ".ckpt", ".tar"), "torch"),
    ".safetensors": "safetensors",
    ".pdparams": "paddle",
}
INDEX = ".json"
Contents = tuple[Any, dict[str, str] | None]  # with the metadata
_DEFAULT_METADATA = {"format": "pt"}  # Hugging Face's loaders ask for it
_KEYS_SHOWN = 8


class Summary(NamedTuple):
    count: int  # type: ignore[assignment]
    size: int
    metadata_left: dict[str, str] | None


def convert(source: Path, target: Path, keys: Sequence[str], layout: Sequence[Any] | None = None) -> Summary:
    """Write the checkpoint, or its entry under `keys`. What the target cannot hold is an error, not left out.

    With `layout`, the `.pdparams` side has the names and layout that it describes.
    """
    wanted = FORMATS[target.suffix.lower()]
    with ExitStack() as opened:
        if source.is_dir():
            with reading(str(source)):
                source = weights_in(source)

        def read(path: Path) -> Contents:
            if target.exists() and path.exists() and path.samefile(target):
                raise CheckpointError(f"cannot write {target}: it is a part of the input")
            with reading(str(path)):
                return _read(opened.enter_context(path.open("rb")), path.suffix.lower())

        value, metadata = _read_shards(source, keys, read) if source.suffix.lower() == INDEX else read(source)
        with reading(str(source)):
            for key in keys:
                value = _entry(value, key)
            _refuse_unread_entries(value)
            value = value if layout is None else relaid(value, layout, wanted == "paddle")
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


def _read(file: IO[bytes], suffix: str) -> Contents:
    if suffix not in FORMATS:
        raise CheckpointError(f"the suffix must be one of {', '.join(FORMATS)}")
    if FORMATS[suffix] == "safetensors":
        return read_safetensors(file)
    return (SkippingReader().read(file) if FORMATS[suffix] == "torch" else read_pdparams(file, unread_class)), None


def _read_shards(index: Path, keys: Sequence[str], read: Callable[[Path], Contents]) -> Contents:
    """With a key, only its shard is opened."""
    with reading(str(index)):
        shards = shards_of(index)
        shards = {keys[0]: _entry(shards, keys[0])} if keys else shards
    tensors: dict[str, Any] = {}
    metadata: dict[str, str] = {}
    for path in sorted(set(shards.values())):
        part, more = read(path)
        if missing := [key for key in shards if shards[key] == path and not (isinstance(part, dict) and key in part)]:
            raise CheckpointError(f"cannot load {path}: it lacks {_listed(missing)}, which {index.name} lists")
        tensors.update({key: item for key, item in part.items() if shards.get(key, path) == path})
        metadata.update(more or {})
    return tensors, metadata or None


def _entry(value: Any, key: str) -> Any:
    value = vars(value).get("entries", value) if isinstance(value, Unread) else value
    if isinstance(value, Unread):
        raise CheckpointError(value.cause)
    entries = {str(name): item for name, item in value.items()} if isinstance(value, dict) else {}
    if key not in entries:
        raise CheckpointError(f"it has no entry {key!r}" + f", only {_listed(list(entries))}" * bool(entries))
    return entries[key]


def _refuse_unread_entries(value: Any) -> None:
    for key, item in value.items() if isinstance(value, dict) else ():
        try:
            refuse_unread(item)
        except CheckpointError as error:
            raise CheckpointError(f"{error}, under {key!r}; choose another entry with --key") from None
    refuse_unread(value)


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
