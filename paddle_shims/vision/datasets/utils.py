"""Fetching, checking and unpacking the files of data sets."""

from __future__ import annotations

import bz2
import gzip
import hashlib
import lzma
import os
import shutil
import tarfile
import urllib.parse
import zipfile
from collections.abc import Iterable
from pathlib import Path
from typing import IO, Any

from ... import hub
from ..._core.lazy import lazy_namespace
from ..._formats.files import destination

_CHUNK = 1 << 20
_DECOMPRESSORS: dict[str, Any] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_TAR_SUFFIXES = (".tar", ".tgz", ".tbz", ".tbz2", ".tar.gz", ".tar.bz2", ".tar.xz")


def calculate_md5(fpath: Any, chunk_size: int = _CHUNK) -> str:
    digest = hashlib.md5(usedforsecurity=False)
    with open(fpath, "rb") as file:
        while chunk := file.read(chunk_size):
            digest.update(chunk)
    return digest.hexdigest()


def check_md5(fpath: Any, md5: str, **kwargs: Any) -> bool:
    return calculate_md5(fpath, **kwargs) == md5


def check_integrity(fpath: Any, md5: str | None = None) -> bool:
    return os.path.isfile(fpath) and (md5 is None or check_md5(fpath, md5))


def _file_name(url: str, filename: Any) -> Any:
    return filename or os.path.basename(urllib.parse.urlparse(url).path)


def download_url(url: str, root: Any, filename: Any = None, md5: str | None = None, max_redirect_hops: int = 3) -> None:
    """Redirects are followed as far as urllib does."""
    path = Path(root).expanduser() / _file_name(url, filename)
    if check_integrity(path, md5):
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    arrived = path.with_name(f"{path.name}.{os.getpid()}.unchecked")
    try:
        hub.download_url_to_file(url, arrived)
        if not check_integrity(arrived, md5):
            raise RuntimeError(f"{url} does not have the MD5 sum {md5}, so {path} was not written")
        arrived.replace(path)
    finally:
        arrived.unlink(missing_ok=True)


def extract_archive(from_path: Any, to_path: Any = None, remove_finished: bool = False) -> Any:
    archive = Path(from_path)
    result = folder = archive.parent if to_path is None else Path(to_path)
    try:
        if archive.name.endswith(_TAR_SUFFIXES):
            _extract_tar(archive, folder)
        elif archive.suffix == ".zip":
            with zipfile.ZipFile(archive) as members:
                members.extractall(folder)
        elif archive.suffix in _DECOMPRESSORS:
            with _DECOMPRESSORS[archive.suffix](archive) as content:
                _write(content, result := folder / archive.stem)
        else:
            raise RuntimeError(f"{archive} has no suffix of a known kind of archive")
    except (tarfile.TarError, zipfile.BadZipFile, gzip.BadGzipFile, lzma.LZMAError, EOFError) as error:
        raise RuntimeError(f"{archive} is damaged: {error}") from None
    if remove_finished:
        archive.unlink()
    return result if isinstance(from_path, Path) else os.fspath(result)


def _extract_tar(archive: Path, folder: Path) -> None:
    with tarfile.open(archive) as members:
        for member in members:
            path = folder / member.name
            if Path(member.name).anchor or ".." in Path(member.name).parts:
                raise RuntimeError(f"{archive} holds {member.name}, which lies outside {folder}")
            if member.isdir():
                path.mkdir(parents=True, exist_ok=True)
            elif content := members.extractfile(member):  # a link becomes a copy
                _write(content, path)


def _write(content: IO[bytes], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with destination(path) as file:
        shutil.copyfileobj(content, file)


def download_and_extract_archive(
    url: str,
    download_root: Any,
    extract_root: Any = None,
    filename: Any = None,
    md5: str | None = None,
    remove_finished: bool = False,
) -> None:
    download_url(url, download_root, filename, md5)
    extract_archive(Path(download_root).expanduser() / _file_name(url, filename), extract_root, remove_finished)


def list_dir(root: Any, prefix: bool = False) -> list[str]:
    with os.scandir(os.path.expanduser(root)) as entries:
        return [entry.path if prefix else entry.name for entry in entries if entry.is_dir()]


def list_files(root: Any, suffix: Any, prefix: bool = False) -> list[str]:
    with os.scandir(os.path.expanduser(root)) as entries:
        return [item.path if prefix else item.name for item in entries if item.is_file() and item.name.endswith(suffix)]


def verify_str_arg(
    value: Any, arg: str | None = None, valid_values: Iterable[str] | None = None, custom_msg: str | None = None
) -> Any:
    if not isinstance(value, str):
        raise ValueError(f"{arg or 'the value'} must be a string, not a {type(value).__name__}")
    if valid_values is not None and value not in valid_values:
        raise ValueError(custom_msg or f"{arg or 'the value'} must be one of {list(valid_values)}, not {value!r}")
    return value


def require_files(paths: Iterable[Any]) -> None:
    for path in paths:
        if not os.path.exists(path):
            raise RuntimeError(f"Dataset not found: {path} is missing. download=True fetches it.")


__getattr__ = lazy_namespace(__name__)
