"""From bytes to text and back, so that a file keeps its encoding, byte-order mark and line ends."""

from __future__ import annotations

import codecs
import io
import re
import tokenize
from typing import NamedTuple

from ..errors import SourceError
from ..report.results import Change

_BYTE_ORDER_MARKS = {
    codecs.BOM_UTF8: "utf-8",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
}
_LINE_END = re.compile(rb"\r\n|\r|\n")


class Decoded(NamedTuple):
    data: bytes
    text: str
    encoding: str
    mark: bytes = b""
    errors: str = "backslashreplace"  # for advice in a mark that the encoding cannot hold

    def changed_to(self, text: str) -> Change | None:
        if text == self.text:
            return None
        return Change(self.data, self.mark + text.encode(self.encoding, self.errors), self.encoding)


def decode_python(data: bytes) -> Decoded:
    """Decode as Python does. Raises SourceError."""
    mark = _mark_of(data)
    if mark and mark != codecs.BOM_UTF8:
        raise SourceError("cannot decode: Python does not read UTF-16, so save the file as UTF-8")
    # The coding line may itself hold characters of the encoding that it names.
    head = b"\n".join(_LINE_END.split(data[len(mark) :], maxsplit=2)[:2]).decode("ascii", "ignore").encode()
    try:
        encoding = tokenize.detect_encoding(io.BytesIO(mark + head).readline)[0].removesuffix("-sig")
        return Decoded(data, data[len(mark) :].decode(encoding), encoding, mark)
    except UnicodeDecodeError as error:
        line = len(_LINE_END.findall(data, 0, len(mark) + error.start)) + 1
        cause = f"cannot decode as {error.encoding}: {error.reason}; name the encoding in a `# coding:` line"
        raise SourceError(cause, line) from None
    except (SyntaxError, LookupError, UnicodeError) as error:
        raise SourceError(f"cannot decode: {error}") from None


def decode_text(data: bytes) -> Decoded:
    """Decode a file that names no encoding. Bytes that are not UTF-8 pass through. Raises SourceError."""
    mark = _mark_of(data)
    encoding = _BYTE_ORDER_MARKS.get(mark, "utf-8")
    errors = "surrogateescape" if encoding == "utf-8" else "surrogatepass"
    try:
        return Decoded(data, data[len(mark) :].decode(encoding, errors), encoding, mark, errors)
    except UnicodeDecodeError as error:
        raise SourceError(f"cannot decode as {encoding}: {error.reason}") from None


def _mark_of(data: bytes) -> bytes:
    return next(filter(data.startswith, _BYTE_ORDER_MARKS), b"")
