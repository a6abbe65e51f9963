"""Writing files that `torch.load` reads."""

from __future__ import annotations

import io
import pickle
import struct
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from typing import IO, Any

from .pickling import Call, Global, pickler_class
from .stored import ELEMENT_TYPES, Storage, StoredTensor, numpy_type
from .torch_reading import STREAM_MAGIC, STREAM_VERSION

_ALIGNMENT = 64  # lets torch map the data into memory
_LOCAL_HEADER_SIZE, _ZIP64_FIELD_SIZE, _FIELD_HEADER_SIZE = 30, 20, 4
_SYSTEM = {"protocol_version": STREAM_VERSION, "little_endian": True, "type_sizes": {"short": 2, "int": 4, "long": 4}}


def write_torch(
    value: Any,
    file: IO[bytes],
    translate: Callable[[Any], Any] = lambda value: value,
    *,
    protocol: int = 2,
    as_zip: bool = True,
    pickler_base: type = pickle._Pickler,
) -> None:
    """`translate` turns a framework's objects into `StoredTensor`s, `Global`s and `Call`s."""
    keys: dict[Storage, str] = {}

    def persistent_id(storage: object) -> tuple[Any, ...] | None:
        if not isinstance(storage, Storage):
            return None
        typed = ELEMENT_TYPES[storage.dtype].torch_storage
        kind = Global("torch", typed) if typed else Global("torch.storage", "UntypedStorage")
        identity = ("storage", kind, keys.setdefault(storage, str(len(keys))), storage.location, _count(storage))
        return identity if as_zip else (*identity, None)

    def spelled(item: Any) -> Any:
        item = translate(item)
        return _tensor_call(item) if isinstance(item, StoredTensor) else item

    structure = io.BytesIO()
    pickler = pickler_class(pickler_base)(structure, protocol, spelled)
    pickler.persistent_id = persistent_id
    pickler.dump(value)
    if as_zip:
        _write_zip(file, structure.getvalue(), keys)
    else:
        _write_stream(file, structure.getvalue(), keys, protocol)


def _count(storage: Storage) -> int:
    is_typed = ELEMENT_TYPES[storage.dtype].torch_storage is not None
    return storage.size // numpy_type(storage.dtype).itemsize if is_typed else storage.size


def _tensor_call(tensor: StoredTensor) -> Call:
    is_tracked = tensor.requires_grad and not tensor.is_parameter
    hooks: OrderedDict[int, Any] = OrderedDict()
    view = (tensor.storage, tensor.offset, tensor.shape, tensor.strides, is_tracked, hooks)
    if ELEMENT_TYPES[tensor.dtype].torch_storage:
        data = Global("torch._utils", "_rebuild_tensor_v2")(*view)
    else:
        data = Global("torch._utils", "_rebuild_tensor_v3")(*view, Global("torch", tensor.dtype))
    if tensor.attributes and tensor.is_parameter:
        rebuild = Global("torch._utils", "_rebuild_parameter_with_state")
        return rebuild(data, tensor.requires_grad, OrderedDict(), tensor.attributes)
    if tensor.attributes:
        rebuild = Global("torch._tensor", "_rebuild_from_type_v2")
        return rebuild(data.function, Global("torch", "Tensor"), data.args, tensor.attributes)
    if tensor.is_parameter:
        return Global("torch._utils", "_rebuild_parameter")(data, tensor.requires_grad, OrderedDict())
    return data


class _Sink:
    """Counts from where the archive starts, and asks of the user's file only `write`."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file, self._written = file, 0

    def write(self, data: Any) -> int:
        self._file.write(data)
        self._written += len(data)
        return len(data)

    def tell(self) -> int:
        return self._written

    def flush(self) -> None:
        if hasattr(self._file, "flush"):
            self._file.flush()


def _write_zip(file: IO[bytes], structure: bytes, keys: dict[Storage, str]) -> None:
    sink: Any = _Sink(file)
    with zipfile.ZipFile(sink, "w") as archive:

        def add(name: str, data: Any) -> None:
            info = zipfile.ZipInfo(f"archive/{name}")
            is_large = len(data) > zipfile.ZIP64_LIMIT // 2
            header = _LOCAL_HEADER_SIZE + len(info.filename) + _FIELD_HEADER_SIZE + _ZIP64_FIELD_SIZE * is_large
            padding = -(sink.tell() + header) % _ALIGNMENT
            info.extra = struct.pack("<2sH", b"FB", padding) + bytes(padding)
            with archive.open(info, "w", force_zip64=is_large) as record:
                record.write(data)

        add("data.pkl", structure)
        add("byteorder", b"little")
        for storage, key in keys.items():
            add(f"data/{key}", storage.read().data)
        add("version", b"3\n")


def _write_stream(file: IO[bytes], structure: bytes, keys: dict[Storage, str], protocol: int) -> None:
    sink = _Sink(file)
    for part in (STREAM_MAGIC, STREAM_VERSION, _SYSTEM):
        sink.write(pickle.dumps(part, protocol))
    sink.write(structure)
    sink.write(pickle.dumps(list(keys.values()), protocol))
    for storage in keys:
        sink.write(struct.pack("<q", _count(storage)))
        sink.write(storage.read().data)
    sink.flush()
