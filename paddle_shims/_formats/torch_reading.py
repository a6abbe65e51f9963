"""Reading what `torch.save` wrote: a zip archive, the stream of torch before 1.6, or the tar archive before that."""

from __future__ import annotations

import copy
import io
import pickle
import struct
import tarfile
import zipfile
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import IO, Any

import numpy as np

from .files import remaining_size
from .pickling import PLAIN_DATA, Global, Inert, Unpickler
from .stored import ELEMENT_TYPES, CheckpointError, Storage, StoredTensor, numpy_type, read_bytes, storage_in

STREAM_MAGIC = 0x1950A86A20F9469CFC6C
STREAM_VERSION = 1001


@dataclass(frozen=True)
class _StorageType:
    dtype: str


_STORAGE_TYPES = {
    "torch.storage.UntypedStorage": _StorageType("uint8"),
    **{
        f"{module}.{element.torch_storage}": _StorageType(dtype)
        for dtype, element in ELEMENT_TYPES.items()
        for module in ("torch", "torch.cuda")
        if element.torch_storage
    },
}
# Only the tar format names these, and its readers take the type from the storage.
_TENSOR_TYPES = dict.fromkeys(name.replace("Storage", "Tensor") for name in _STORAGE_TYPES)


class TorchReader:
    """Gives a `StoredTensor` for each tensor, valid while the file is open, and refuses all but plain data.

    A subclass makes a framework's objects instead.
    """

    def __init__(self, **pickle_options: Any) -> None:
        self._pickle_options = pickle_options

    def tensor(self, stored: StoredTensor) -> Any:
        return stored

    def parameter(self, data: Any = None, requires_grad: bool = True) -> Any:
        data = StoredTensor.of_array(np.empty(0, "float32"), "float32") if data is None else data
        return replace(data, requires_grad=bool(requires_grad), is_parameter=True)

    def constant(self, name: Global) -> Any:
        """A dtype, or the class `Size` or `device`."""
        return name

    def with_attributes(self, tensor: Any, attributes: Any) -> Any:
        return replace(tensor, attributes=attributes)

    def find_other(self, name: Global) -> Any:
        raise CheckpointError(f"it holds a {name}, which is neither a dense tensor nor plain data")

    def set_state(self, target: Any, state: Any) -> bool:
        """Whether this has taken the place of pickle's own way."""
        if isinstance(target, StoredTensor):  # a parameter of torch before 0.4
            vars(target).update(vars(self.parameter(state[0], state[3])))
        elif isinstance(target, Storage):
            raise CheckpointError("it tries to change a storage")
        return isinstance(target, StoredTensor)

    def unpickler(self, file: IO[bytes]) -> Any:
        return Unpickler(file, self.known(), self.find_other, self.set_state, **self._pickle_options)

    def known(self) -> dict[str, Any]:
        """The names that a file may use whoever wrote it."""
        constants = {name: self.constant(Global("torch", name)) for name in (*ELEMENT_TYPES, "Size", "device")}

        def rebuild(storage: Storage, offset: int, shape: Any, strides: Any, *rest: Any) -> Any:
            return self._rebuild(storage, storage.dtype, offset, shape, strides, *rest)

        def rebuild_as(*args: Any) -> Any:
            storage, offset, shape, strides, requires_grad, hooks, dtype, *flags = args
            name = next(name for name, constant in constants.items() if constant is dtype)
            return self._rebuild(storage, name, offset, shape, strides, requires_grad, hooks, *flags)

        def parameter(data: Any, requires_grad: bool, hooks: Any, attributes: Any = None) -> Any:
            made = self.parameter(data, requires_grad)
            return self.with_attributes(made, attributes) if attributes else made

        def from_type(function: Callable[..., Any], cls: Any, args: Any, attributes: Any) -> Any:
            if cls != Global("torch", "Tensor"):
                raise CheckpointError(f"it holds a subclass of Tensor, {getattr(cls, '__name__', cls)}")
            return self.with_attributes(function(*args), attributes) if attributes else function(*args)

        return {
            **PLAIN_DATA,
            **_STORAGE_TYPES,
            **{f"torch.{name}": constant for name, constant in constants.items()},
            "torch.Tensor": Global("torch", "Tensor"),
            "torch.nn.parameter.Parameter": self.parameter,
            "torch._tensor._rebuild_from_type_v2": from_type,
            "torch._utils._rebuild_tensor": rebuild,
            "torch._utils._rebuild_tensor_v2": rebuild,
            "torch._utils._rebuild_tensor_v3": rebuild_as,
            "torch._utils._rebuild_parameter": parameter,
            "torch._utils._rebuild_parameter_with_state": parameter,
        }

    def read(self, file: IO[bytes]) -> Any:
        start = file.tell()
        head = file.read(512)
        file.seek(start)
        if head.startswith(b"PK\x03\x04"):
            return self._read_zip(file)
        if _is_stream(head):
            return self._read_stream(file)
        if head[257:262] == b"ustar":
            return self._read_tar(file)
        raise CheckpointError(_what_it_is(head))

    def _rebuild(self, storage: Storage, dtype: str, offset: int, shape: Any, strides: Any, *rest: Any) -> Any:
        requires_grad, _, flags = (*rest, None, None, None)[:3]
        stored = StoredTensor(storage, dtype, offset, tuple(shape), tuple(strides), bool(requires_grad))
        if flags:  # torch conjugates and negates lazily
            values = stored.array().conj() if flags.get("conj") else stored.array()
            resolved = StoredTensor.of_array(np.asarray(-values if flags.get("neg") else values), dtype)
            stored = replace(resolved, requires_grad=stored.requires_grad)
        return self.tensor(stored)

    def _load(self, file: IO[bytes], persistent: Callable[[Any], Any]) -> Any:
        unpickler = self.unpickler(file)
        unpickler.persistent_load = persistent
        return unpickler.load()

    def _read_zip(self, file: IO[bytes]) -> Any:
        archive = zipfile.ZipFile(file)
        records = {info.filename.partition("/")[2]: info for info in archive.infolist()}
        if "constants.pkl" in records:
            raise CheckpointError("it is a TorchScript archive; on torch, save its state_dict() instead")
        if "torch2paddle.json" in archive.namelist():
            raise CheckpointError("it is a saved graph; open it with torch.jit.load")
        if "data.pkl" not in records:
            raise CheckpointError("it is a zip archive, but not one that torch.save wrote")
        is_big_endian = "byteorder" in records and _record(archive, records["byteorder"]).tobytes() == b"big"
        storages: dict[str, Storage] = {}

        def storage(identity: tuple[Any, ...]) -> Storage:
            _, kind, key, location, count = identity
            element, info = numpy_type(kind.dtype), records[f"data/{key}"]
            if info.file_size < count * element.itemsize:
                raise CheckpointError(f"its record {info.filename} is too short")
            if is_big_endian and kind is _STORAGE_TYPES["torch.storage.UntypedStorage"]:
                raise CheckpointError("it holds untyped data from a big-endian machine")

            def read() -> np.ndarray:
                data = _record(archive, info)
                return data.view(element).byteswap().view(np.uint8) if is_big_endian else data

            made = Storage(info.file_size, read, kind.dtype, location)
            return storages.setdefault(key, made) if count else made

        return self._load(io.BytesIO(_record(archive, records["data.pkl"])), storage)  # type: ignore[arg-type]

    def _read_stream(self, file: IO[bytes]) -> Any:
        _, version, _ = (_scan(file) for _ in range(3))
        if version != STREAM_VERSION:
            raise CheckpointError(f"its format version {version} is unknown")
        # The data follow the pickle, and only the pickle tells how wide their elements are.
        start, identities = file.tell(), list[Any]()
        _scan(file, identities)
        kinds = {identity[2]: identity for identity in identities if identity[0] == "storage"}
        storages = {key: _next_storage(file, kinds[key][1].dtype, kinds[key][3]) for key in _scan(file)}
        end = file.tell()

        def persistent(identity: tuple[Any, ...]) -> Any:
            if identity[0] == "module":
                return identity[1]
            whole, part = storages[identity[2]], identity[5]
            return whole if part is None else storages.setdefault(part[0], _part_of(whole, *part[1:]))

        file.seek(start)
        result = self._load(file, persistent)
        file.seek(end)
        return result

    def _read_tar(self, file: IO[bytes]) -> Any:
        with tarfile.open(fileobj=file, mode="r:") as archive:
            data, views, main = (archive.extractfile(name) for name in ("storages", "tensors", "pickle"))
        assert data and views and main
        objects: dict[Any, Any] = {}
        for _ in range(_scan(data)):
            key, location, kind = _scan(data)
            objects[key] = _next_storage(data, kind.dtype, location)
        objects.update({key: _part_of(objects[whole], offset, count) for key, whole, offset, count in _scan(data)})
        for _ in range(_scan(views)):
            key, storage_key, _ = _scan(views)
            rank, _ = struct.unpack("<ii", views.read(8))
            *sizes, offset = struct.unpack(f"<{2 * rank + 1}q", views.read(8 * (2 * rank + 1)))
            storage = objects[storage_key]
            objects[key] = self._rebuild(storage, storage.dtype, offset, sizes[:rank], sizes[rank:])
        return self._load(main, lambda key: key[0] if isinstance(key, tuple) else objects[int(key)])


def _record(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> np.ndarray:
    if not info.CRC:  # torch can be told to leave checksums out
        info = copy.copy(info)
        del info.CRC
    with archive.open(info) as record:
        return read_bytes(record, info.file_size)


def _scan(file: IO[bytes], identities: list[Any] | None = None) -> Any:
    """The next pickle, without running anything that it names."""
    unpickler = Unpickler(file, {**_TENSOR_TYPES, **_STORAGE_TYPES}, lambda name: Inert, encoding="latin1")

    def note(identity: Any) -> Any:
        if identities is not None:
            identities.append(identity)
        return Inert

    unpickler.persistent_load = note  # type: ignore[method-assign, assignment]
    return unpickler.load()


def _next_storage(file: IO[bytes], dtype: str, location: str) -> Storage:
    size = struct.unpack("<Q", file.read(8))[0] * numpy_type(dtype).itemsize
    if size > remaining_size(file):
        raise CheckpointError("the file is truncated")
    storage = storage_in(file, file.tell(), size, dtype, location)
    file.seek(file.tell() + size)
    return storage


def _part_of(whole: Storage, offset: int, count: int) -> Storage:
    view = StoredTensor(whole, whole.dtype, offset, (count,), (1,))
    return Storage(view.size, lambda: view.array().view(np.uint8), whole.dtype, whole.location)


def _is_stream(head: bytes) -> bool:
    return any(head.startswith(pickle.dumps(STREAM_MAGIC, protocol)) for protocol in range(6))


def _what_it_is(head: bytes) -> str:
    if not head:
        return "the file is empty"
    if head.startswith(b"version https://git-lfs"):
        return "it is a Git LFS pointer, not the file itself; run `git lfs pull`"
    if head.lstrip()[:5].lower() in (b"<!doc", b"<html"):
        return "it is a web page, not a checkpoint; its download probably failed"
    if head[8:9] == b"{":
        return "it looks like a safetensors file, not one that torch.save wrote"
    if head.startswith(pickle.PROTO):
        return "it is truncated, or a pickle that torch.save did not write, such as a .pdparams file"
    return "it is not a file that torch.save wrote"
