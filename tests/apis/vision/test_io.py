"""`torchvision.io`. Where its compiled codecs do not load, `vision_codecs.py` stands in for them."""

import textwrap

import pytest
from support.cases import table
from support.sides import on_paddle
from support.vision_cases import IMPORTS, vision

HELPERS = """\
import io, pathlib
from dataset_files import folder
from PIL import Image
from torchvision.io import ImageReadMode
path = pathlib.Path(folder(), "image")
def saved(format, mode="RGB", **options):
    picture(mode).save(path, format, **options)
    return str(path)
def coded(*args, **options):
    return array(np.fromfile(saved(*args, **options), "uint8"))
def opened(data):
    return seen(Image.open(io.BytesIO(bytes(data.tolist()))))
turned = Image.Exif()
turned[274] = 6
"""


def using(name, code, **options):
    return vision(f"io.{name}", HELPERS + textwrap.dedent(code).strip("\n"), **options)


def call(name, arguments, **options):
    return using(name, f"torchvision.io.{name}({arguments})", **options)


test_api = table(
    call("read_file", "saved('png')"),
    call("read_image", "saved('jpeg', exif=turned), ImageReadMode.RGB, True"),
    call("decode_image", "coded('png', 'L'), 'rgb', False"),
    *(
        call("decode_image", arguments, forms=False)
        for arguments in (
            *(f"saved('png', {mode!r})" for mode in ("RGBA", "LA", "P")),
            "saved('png', 'P'), 'RGB'",
            "saved('webp', lossless=True)",
            "saved('jpeg', 'L'), 'RGB'",
        )
    ),
    call("decode_png", "coded('png', 'RGBA'), ImageReadMode.RGB, False"),
    call("decode_jpeg", "[coded('jpeg'), coded('jpeg', 'L')], ImageReadMode.GRAY, 'cpu', False"),
    using("encode_png", "opened(torchvision.io.encode_png(octets(), 1))"),
    using("encode_jpeg", "opened(torchvision.io.encode_jpeg(octets(), 90))"),
    using("write_file", "torchvision.io.write_file(path, octets(9))\npath.read_bytes()"),
    using("write_png", "torchvision.io.write_png(octets(1, 4, 5), path, 1)\nseen(Image.open(path))"),
    using("write_jpeg", "torchvision.io.write_jpeg(octets(), path, 50)\nseen(Image.open(path))"),
    using("ImageReadMode", "{name: mode.value for name, mode in torchvision.io.ImageReadMode.__members__.items()}"),
    *(
        using(f"ImageReadMode.{mode}", f"torchvision.io.read_image(saved('png', 'LA'), ImageReadMode.{mode})")
        for mode in ("UNCHANGED", "GRAY", "GRAY_ALPHA", "RGB", "RGB_ALPHA", "RGBA")
    ),
    call("read_file", "path", expect_error=True),
    call("encode_png", "floats(3, 4, 4)", expect_error=True),
)


@pytest.mark.parametrize(
    ("prepare", "cause"),
    [
        ("path.write_bytes(b'text')", "none of the formats"),
        ("path.write_bytes(bytes(coded('png').tolist())[:99])", "damaged"),
        ("saved('png', 'I;16')", "16 bits"),
        ("pass", "No such file"),
    ],
)
def test_an_unreadable_file_is_named(prepare, cause):
    code = f"""
{prepare}
try:
    torchvision.io.read_image(path)
except RuntimeError as error:
    message = str(error)
str(path) in message, {cause!r} in message
"""
    assert on_paddle(IMPORTS + HELPERS + code) == (True, True)
