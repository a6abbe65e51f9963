"""`torchvision.transforms.functional`, on Pillow's images and on tensors."""

from support.cases import table
from support.vision_cases import IMAGES, PICTURES, TENSORS, once, refused, vision

NAMESPACE = "transforms.functional"
MODES = ", ".join(f"picture({mode!r})" for mode in ("RGB", "RGBA", "L", "LA", "1", "P", "I", "F", "CMYK", "I;16"))
FLOATS = "floats(3, 9, 12, low=0, high=1)"
CORNERS = "[[0, 0], [11, 0], [11, 8], [0, 8]], [[1, 2], [9, 1], [10, 7], [2, 6]]"
SMOOTH = "InterpolationMode.BILINEAR"


def each(name, *calls, on=IMAGES, **options):
    """The first arguments in every form, and the others as written, on each of the images."""
    for index, arguments in enumerate(calls or [""]):
        code = f"seen([TF.{name}({', '.join(filter(None, ['image', arguments]))}) for image in [{on}]])"
        yield (once if index else vision)(f"{NAMESPACE}.{name}", code, **options)


def more(name, *calls, on=IMAGES, **options):
    """Further calls, as written."""
    return list(each(name, "", *calls, on=on, **options))[1:]


def bad(name, *calls):
    return [refused(f"{NAMESPACE}.{name}", f"TF.{name}({arguments})") for arguments in calls]


test_conversion = table(
    *each("to_tensor", on=f"{MODES}, pixels(), pixels()[:, :, 0], pixels() / 2, pixels().astype('int32')"),
    once(f"{NAMESPACE}.to_tensor", "torch.set_default_dtype(torch.float64)\nTF.to_tensor(picture())"),
    *each("pil_to_tensor", on=MODES.removesuffix(", picture('I;16')")),
    *each("to_pil_image", on=f"{FLOATS}, octets(), octets(1, 4, 5), octets(2, 4, 5), octets(4, 4, 5), octets(4, 5)"),
    *more("to_pil_image", "", on="pixels(), pixels() / 255, ints(4, 5, dtype='int32'), ints(1, 4, 5, dtype='int16')"),
    *more("to_pil_image", "'HSV'", on="octets()"),
    *more("to_pil_image", "'F'", on="floats(4, 5)"),
    *each("convert_image_dtype", "torch.float64", "torch.uint8", "torch.int16", "torch.float16", on=TENSORS),
    *more("convert_image_dtype", "torch.uint8", "torch.int64", on="ints(9, high=32768, dtype='int16'), octets()"),
    *each("normalize", "[0.5, 0.4, 0.3], (0.2, 0.3, 0.4), False", "0.5, [2]", on=f"{FLOATS}, floats(2, 3, 4, 4)"),
    *more("normalize", "floats(3), floats(3, 1, 1, low=1)", "np.ones(3), np.full(3, 0.5)", on=FLOATS),
    once(f"{NAMESPACE}.normalize", f"x = {FLOATS}\nTF.normalize(x, [0.5], [0.2], inplace=True) is x, x"),
    *(case for name in ("get_dimensions", "get_image_size", "get_image_num_channels") for case in each(name)),
    *each("_is_pil_image"),
    *each("_interpolation_modes_from_int", on="0, 1, 2, 3, 4, 5"),
    vision(f"{NAMESPACE}.pil_modes_mapping", "[TF.pil_modes_mapping[mode] for mode in InterpolationMode]"),
    *bad("to_tensor", "floats(3, 4, 4)", "np.ones(3)"),
    *bad("to_pil_image", "floats(5, 4, 4)", "ints(3, 4, 4)", "octets(), 'L'", "floats(1, 3, 4, 4)"),
    *bad("convert_image_dtype", "floats(3, 4, 4), torch.int32"),
    *bad("normalize", "octets(), [0], [1]", "floats(1, 4, 4), [0] * 3, [1] * 3", "floats(3, 4, 4), [0], [1, 0, 1]"),
    *bad("normalize", "picture(), [0], [1]", "floats(4, 4), [0], [1]"),
)

test_framing = table(
    *each("resize", f"[7], {SMOOTH}, 8, True", "(5, 17)", "9", "(14, 7), 3", on=f"{PICTURES}, {FLOATS}"),
    *more("resize", "(5, 17)", "(14, 7), 3", on=TENSORS),
    # An exact half between two levels is rounded by the last bit of a sum.
    once(f"{NAMESPACE}.resize", "TF.resize(octets(), 7).float()", atol=1, rtol=0),
    *more("resize", "(7, 7), antialias=False", "(5, 19), 3, antialias=None", on=f"picture(), octets(), {FLOATS}"),
    *more("resize", "(4, 17), InterpolationMode.NEAREST", "(4, 17), InterpolationMode.NEAREST_EXACT"),
    *more("resize", *(f"5, InterpolationMode.{mode}" for mode in ("BOX", "HAMMING", "LANCZOS")), on=PICTURES),
    *more("resize", "(4, 5), InterpolationMode.NEAREST", on="ints(1, 9, 12), bools(1, 9, 12), picture('P')"),
    *each("pad", "[1, 2, 3, 0], 1, 'constant'", "2", "[2]", "(-1, 2)"),
    *more("pad", *(f"[1, 2, 3, 1], padding_mode={mode!r}" for mode in ("edge", "reflect", "symmetric"))),
    *more("pad", "[-1, 2, 3, -2], padding_mode='symmetric'", "[-1, 2, 3, -2], padding_mode='edge'"),
    *more("pad", "2, (10, 20, 30)", on="picture()"),
    *more("pad", "2, 7", "2, padding_mode='reflect'", on="picture('P'), picture('F'), octets(4, 5)"),
    *each("crop", "1, 2, 4, 5", "-2, -1, 6, 20", "7, 3, 9, 4"),
    *each("center_crop", "4", "(6, 7)", "[14]", "(4, 15)"),
    *each("resized_crop", f"1, 2, 7, 5, (4, 9), {SMOOTH}, True"),
    *each("hflip"),
    *each("vflip"),
    *each("five_crop", "(4, 5)"),
    *each("ten_crop", "4, True"),
    *each("erase", "1, 2, 3, 4, array(1), False", on=TENSORS),
    once(f"{NAMESPACE}.erase", f"x = {FLOATS}\nTF.erase(x, 1, 2, 3, 4, floats(3, 1, 1), True) is x, x"),
    *bad("resize", "picture(), (1, 2, 3)", "picture(), (4, 4), max_size=9", "pixels(), 4", "octets(), 4, 4"),
    *bad("pad", "picture(), (1, 2, 3)", "picture(), 1, padding_mode='wrap'", "picture(), 1, (1, 2)"),
    *bad("five_crop", "picture(), 10"),
)

test_warping = table(
    *each("rotate", f"33.0, {SMOOTH}, True, [4, 3], [0.5]", "20", "-71, expand=True", "180", "90, expand=True"),
    *more("rotate", "33, fill=[10, 20, 30]", on="picture(), octets()"),
    *each("affine", f"25.0, [1, -2], 1.3, [10.0, -7.0], {SMOOTH}, [1], [4, 3]", "-10, (2, 0), 0.83, 12"),
    *more("affine", "0, [2, 1], 1.0, [0.0]"),
    *each("perspective", f"{CORNERS}, {SMOOTH}, [1]", f"{CORNERS}, InterpolationMode.NEAREST"),
    *each("elastic_transform", f"floats(1, 9, 12, 2, grad=False) / 5, {SMOOTH}, [1]", on=f"{PICTURES}, {FLOATS}"),
    *each("_get_inverse_affine_matrix", *(f"30, [1, 2], 1.5, [10, 5], {flag}" for flag in (True, False)), on="[3, 4]"),
    *bad("affine", "picture(), 0, [0, 0], 0, 0", "octets(), 0, [0], 1, 0"),
    *bad("rotate", "octets(), 10, InterpolationMode.BICUBIC"),
)

test_colour = table(
    *each("adjust_brightness", "1.3", "0"),
    *each("adjust_contrast", "1.7", "0.4"),
    *each("adjust_saturation", "1.6", "0.3"),
    *each("adjust_sharpness", "2.5", "0"),
    *each("adjust_hue", "0.2", "-0.37", "0.5"),
    *each("adjust_gamma", "0.7, 1.2", "2"),
    *each("rgb_to_grayscale", "3"),
    *each("to_grayscale", "3", on=PICTURES),
    *each("invert"),
    *each("posterize", "3", "8", on=f"{PICTURES}, octets()"),
    *each("solarize", "0.6"),
    *more("solarize", "100", on=f"{PICTURES}, octets()"),
    *each("autocontrast", on=f"{IMAGES}, octets() // 3, torch.ones(3, 2, 2) / 2", grad=False),
    *each("equalize", on=f"{PICTURES}, octets(), octets(2, 3, 30, 40) // 3"),
    *each("gaussian_blur", "[3, 5], [0.8, 1.5]", "5", "3, 2"),
    *bad("adjust_brightness", "octets(), -1", "octets(2, 4, 4), 1"),
    *bad("adjust_hue", "picture(), 0.6"),
    *bad("posterize", f"{FLOATS}, 3"),
    *bad("gaussian_blur", "octets(), 4"),
)
