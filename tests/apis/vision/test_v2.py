"""`torchvision.transforms.v2` and its functions."""

import textwrap

import pytest
from support.cases import table
from support.vision_cases import IMAGES, PICTURES, TENSORS, assert_same_distribution, vision

IMPORT = "from torchvision.transforms import v2\nimport torchvision.transforms.v2.functional as TF2\n"
FLOATS = "floats(3, 9, 12, low=0, high=1), floats(2, 1, 12, 9, low=0, high=1)"
SMOOTH = f"{PICTURES}, {FLOATS}"  # for changes of colour, which round integers in another way
FIXED = {"skip_forms": ["defaults omitted"]}  # with its defaults, the transform has a choice
CORNERS = "[[0, 0], [11, 0], [11, 8], [0, 8]], [[1, 2], [9, 1], [10, 7], [2, 6]]"


def using(name, code, **options):
    return vision(f"transforms.v2.{name}", IMPORT + textwrap.dedent(code).strip("\n"), **{"grad": False, **options})


def transform(name, arguments="", on=IMAGES, **options):
    return using(name, f"transform = v2.{name}({arguments})\nseen([transform(x, 'label') for x in [{on}]])", **options)


def function(name, arguments="", on=IMAGES, **options):
    call = f"TF2.{name}({', '.join(filter(None, ['image', arguments]))})"
    return using(f"functional.{name}", f"seen([{call} for image in [{on}]])", **options)


test_transforms = table(
    transform(
        "Compose", "[v2.ToImage(), v2.Resize(6), v2.ToDtype(torch.float32, True), v2.Normalize([0.5], [0.2])]", PICTURES
    ),
    transform("Identity"),
    transform("Lambda", "lambda x: x * 2, torch.Tensor, str"),
    transform("RGB"),
    *(transform(name, on=f"{IMAGES}, pixels()") for name in ("ToTensor", "PILToTensor")),
    transform("ToImage", on=f"{IMAGES}, pixels(), pixels()[..., 0], octets(4, 5)"),
    transform("ToPureTensor", on="v2.ToImage()(picture())"),
    transform("ToPILImage", "None", "octets(), pixels(), picture()"),
    transform("ToDtype", "torch.float32, True"),
    transform("ToDtype", "{torch.Tensor: torch.float64, 'others': None}", forms=False),
    transform("ConvertImageDtype", "torch.float64"),
    transform("Normalize", "[0.5], [0.2], False", FLOATS),
    transform("LinearTransformation", "torch.eye(4).flip(0), torch.ones(4)", "floats(3, 1, 2, 2)"),
    transform("Resize", "7, 'bicubic', 8, True"),
    transform("CenterCrop", "(4, 14)"),
    transform("FiveCrop", "4"),
    transform("TenCrop", "4, True"),
    transform("Pad", "(1, 2), 0, 'reflect'"),
    transform("Grayscale", "3", SMOOTH),
    transform("RandomApply", "[v2.CenterCrop(4), v2.Pad(1)], 1", **FIXED),
    transform("RandomChoice", "[v2.CenterCrop(4), v2.Pad(1), v2.Pad(2)], [0, 3, 0]", **FIXED),
    transform("RandomOrder", "[v2.Pad(1), v2.Pad(2)]"),
    transform("RandomCrop", "(13, 14), (1, 2), True, 1, 'constant'", "picture(), octets()", **FIXED),
    transform("RandomResizedCrop", "(4, 5), (2, 2), (0.5, 0.6), 'bilinear', True", **FIXED),
    transform("RandomErasing", "1, (1, 1), (1, 1), 0, False", **FIXED),
    transform("RandomRotation", "(33, 33), 'bilinear', True, (4, 3), 1", SMOOTH),
    transform("RandomAffine", "(25, 25), (0, 0), (1.25, 1.25), (9, 9, -7, -7), 'nearest', 1, (4, 3)"),
    transform("RandomPerspective", "0, 1, 'nearest', 1", **FIXED),
    transform("ElasticTransform", "0.0, 1.0, 'nearest', 1", **FIXED),
    transform("ColorJitter", "None, (1.5, 1.5)", SMOOTH),
    transform("GaussianBlur", "(3, 5), 1.5", **FIXED),
    transform("GaussianNoise", "0.3, 0, True", TENSORS, **FIXED),
    transform("RandomChannelPermutation", on="picture('L'), octets(1, 4, 4)"),
    *(
        transform(f"Random{name}", "1", SMOOTH, **FIXED)
        for name in ("HorizontalFlip", "VerticalFlip", "Grayscale", "Invert", "Autocontrast", "Equalize")
    ),
    transform("RandomPosterize", "3, 1", **FIXED),
    transform("RandomSolarize", "0.5, 1", **FIXED),
    transform("RandomAdjustSharpness", "2, 1", SMOOTH, **FIXED),
    *(
        using(name, f"v2.{name}(alpha=0.5, num_classes=4)(torch.ones(3, 1, 4, 4), array([2, 2, 2]))")
        for name in ("MixUp", "CutMix")
    ),
    using(
        "Transform",
        """
        class Doubled(v2.Transform):
            def make_params(self, flat_inputs):
                return {"count": len(flat_inputs)}
            def transform(self, inpt, params):
                return params["count"]
        image = v2.ToImage()(octets())
        samples = [(octets(), octets()), {"a": [octets(), picture()], "b": (image, 3)}, [image + 1, image], pixels()]
        seen([Doubled()(sample) for sample in samples])
        """,
    ),
    using(
        "Compose",
        """
        import pickle
        steps = [v2.ToImage(), v2.RandomResizedCrop(5), v2.RandomHorizontalFlip(), v2.ToDtype(torch.float32, True)]
        augment = pickle.loads(pickle.dumps(v2.Compose([*steps, v2.RandomRotation(40), v2.ColorJitter(0.3)])))
        pairs = [augment(picture(), picture(), ints(2)) for _ in range(5)]
        [(torch.equal(first, second), second.shape, second.dtype, label) for first, second, label in pairs]
        """,
        forms=False,
    ),
)

test_functions = table(
    *(
        function(f"adjust_{name}", "0.4", SMOOTH)
        for name in ("brightness", "contrast", "gamma", "saturation", "sharpness")
    ),
    function("adjust_hue", "0.4", f"{PICTURES}, floats(3, 9, 12, low=0, high=1, grad=False)"),
    *(
        function(name)
        for name in ("get_dimensions", "get_size", "get_num_channels", "invert", "equalize", "grayscale_to_rgb")
    ),
    *(function(name) for name in ("hflip", "vflip", "horizontal_flip", "vertical_flip", "to_image")),
    *(function(name, on=SMOOTH) for name in ("autocontrast", "rgb_to_grayscale", "to_grayscale")),
    *(function(name, on=PICTURES) for name in ("to_tensor", "pil_to_tensor")),
    function("to_pil_image", on="octets()"),
    function("to_dtype", "torch.uint8, True", TENSORS),
    function("convert_image_dtype", "torch.float64", TENSORS),
    function("normalize", "[0.5], [0.2]", FLOATS),
    function("resize", "[7], InterpolationMode.BILINEAR, 8, True"),
    *(
        function("resize", arguments, f"{FLOATS}, octets(), octets(2, 1, 30, 17)", forms=False)
        for mode in ("bilinear", "bicubic")
        for arguments in (f"(5, 19), {mode!r}", f"(13, 5), {mode!r}, antialias=False")
    ),
    function("resize", "(5, 19), 'lanczos'", forms=False),
    function("resize", "None, max_size=7", forms=False),
    function("resized_crop", "1, 2, 7, 5, (4, 9)"),
    function("crop", "-1, 2, 4, 15"),
    function("center_crop", "[4]"),
    function("five_crop", "[4]"),
    function("ten_crop", "[4], True"),
    function("pad", "[1, 2], [10, 20, 30]", "picture(), octets()"),
    function("erase", "1, 2, 3, 4, array(1)"),
    function("rotate", "20, expand=True"),
    function("affine", "25.0, [1, -2], 1.3, [10.0, -7.0]"),
    function("perspective", CORNERS, SMOOTH),
    function("perspective", "None, None, coefficients=[1, 0.1, 0, 0, 1.2, 1, 0.01, 0]", SMOOTH, forms=False),
    *(function(name, "floats(1, 9, 12, 2) / 5", "floats(3, 9, 12)") for name in ("elastic", "elastic_transform")),
    function("gaussian_blur", "[3, 5]"),
    function("gaussian_noise", "0.3, 0, False", FLOATS, **FIXED),
    function("posterize", "3"),
    function("solarize", "0.5"),
    function("permute_channels", "[2, 0, 1]", "picture(), octets()"),
    # The two versions round in another order.
    *(
        using(f"functional.{name}", f"TF2.{name}(octets(3, 30, 40){factor}).float()", forms=False, atol=1, rtol=0)
        for name, factor in (
            *((f"adjust_{name}", ", 0.4") for name in ("brightness", "contrast", "hue", "saturation", "sharpness")),
            *((name, "") for name in ("autocontrast", "rgb_to_grayscale")),
        )
    ),
)


@pytest.mark.parametrize(
    "draw",
    [
        "[(x := v2.MixUp(alpha=0.4, num_classes=2)(batch, labels))[0][0, 0, 0, 0], x[0][0].mean() - x[1][0, 1]]",
        "[(x := v2.CutMix(alpha=2.0)({'x': batch, 'my_label': torch.eye(2)}))['x'][0, 0, 2, 1], x['my_label'][0]]",
        "[v2.GaussianNoise(0.1, 0.3)(batch)[0, 0, 0, 0], v2.GaussianNoise()(octets())[0, 0, 0]]",
        "[v2.RandomChoice([v2.Pad(1), v2.Pad(2), v2.Pad(3)], [1, 5, 2])(batch).shape[-1]]",
        "[v2.RandomChannelPermutation()(octets())[:, 0, 0]]",
    ],
)
def test_draws_have_torchvisions_distribution(draw):
    batch = "batch, labels = torch.arange(2.0).view(2, 1, 1, 1).repeat(1, 1, 7, 9), array([0, 1])\n"
    assert_same_distribution(f"{IMPORT}{batch}draws(lambda: {draw}, 200)")
