"""`torch.hub`: downloads, kept in torch's own cache so that nothing is fetched twice."""

from __future__ import annotations

import hashlib
import io
import os
import re
import sys
import urllib.request
import zipfile
from typing import Any
from urllib.parse import urlparse

from ._core.lazy import lazy_namespace
from ._formats.files import destination
from .serialization._loading import load as _load

_CHUNK = 1 << 17
HASH_REGEX = re.compile(r"-([a-f0-9]*)\.")
_folder: str | None = None


def _get_torch_home() -> str:
    default = os.path.join(os.environ.get("XDG_CACHE_HOME", "~/.cache"), "torch")
    return os.path.expanduser(os.environ.get("TORCH_HOME", default))


def get_dir() -> str:
    return os.path.join(_get_torch_home(), "hub") if _folder is None else _folder


def set_dir(d: str | os.PathLike[str]) -> None:
    global _folder
    _folder = os.path.expanduser(d)


def download_url_to_file(url: str, dst: Any, hash_prefix: str | None = None, progress: bool = True) -> None:
    """`dst` changes only once the whole download has arrived and passed its check."""
    request = urllib.request.Request(url, headers={"User-Agent": "paddle_shims.hub"})
    with urllib.request.urlopen(request) as response, destination(os.path.expanduser(dst)) as file:
        total, received, digest = int(response.headers.get("Content-Length") or 0), 0, hashlib.sha256()
        while chunk := response.read(_CHUNK):
            file.write(chunk)
            digest.update(chunk)
            received += len(chunk)
            if progress and total and 100 * received // total > 100 * (received - len(chunk)) // total:
                print(f"\r{100 * received // total}%", end="\n" * (received == total), file=sys.stderr, flush=True)
        if received < total:
            raise RuntimeError(f"the download of {url} ended after {received} of {total} bytes")
        if hash_prefix is not None and not digest.hexdigest().startswith(hash_prefix):
            raise RuntimeError(f"{url} has the SHA-256 hash {digest.hexdigest()}, which should start {hash_prefix}")


def load_state_dict_from_url(
    url: str,
    model_dir: Any = None,
    map_location: Any = None,
    progress: bool = True,
    check_hash: bool = False,
    file_name: str | None = None,
    weights_only: bool = False,
) -> Any:
    folder = os.path.join(get_dir(), "checkpoints") if model_dir is None else model_dir
    name = file_name or os.path.basename(urlparse(url).path)
    path = os.path.join(folder, name)
    if not os.path.exists(path):
        os.makedirs(folder, exist_ok=True)
        print(f'Downloading: "{url}" to {path}')
        named_hash = HASH_REGEX.search(name) if check_hash else None
        download_url_to_file(url, path, named_hash[1] if named_hash else None, progress)
    return _load(_unzipped(path), map_location, weights_only=weights_only)


def _unzipped(path: str) -> Any:
    """Some checkpoints are published as the only file of a zip archive."""
    if not zipfile.is_zipfile(path):
        return path
    with zipfile.ZipFile(path) as archive:
        if len(members := archive.namelist()) != 1:
            return path
        content = io.BytesIO(archive.read(members[0]))
    content.name = path
    return content


__getattr__ = lazy_namespace(__name__)
