"""The classes of `torchvision.transforms`. Random ones are compared where they have no choice, and by distribution."""

import pytest
from support.cases import table
from support.vision_cases import IMAGES, PICTURES, TENSORS, assert_same_distribution, once, refused, vision

SMOOTH = "InterpolationMode.BILINEAR"
FLOATS = "floats(3, 9, 12, low=0, high=1)"
FIXED = {"skip_forms": ["defaults omitted"]}  # with its defaults, the transform has a choice


def transform(name, arguments="", on=IMAGES, **options):
    code = f"transform = T.{name}({arguments})\nseen([transform(image) for image in [{on}]])"
    return vision(f"transforms.{name}", code, **options)


def with_params(name, arguments, drawn, on=IMAGES):
    """A subclass that replaces the draw."""
    code = f"""
        class Fixed(T.{name}):
            get_params = staticmethod(lambda *args, **kwargs: {drawn})
        seen([Fixed({arguments})(image) for image in [{on}]])
    """
    return once(f"transforms.{name}", code)


test_api = table(
    transform("Compose", "[T.Resize(6), T.CenterCrop(5), T.ToTensor(), T.Normalize([0.5], [0.2])]", PICTURES),
    transform("Lambda", "lambda image: [image]"),
    transform("ToTensor", on=PICTURES),
    transform("PILToTensor", on=PICTURES),
    transform("ToPILImage", "'YCbCr'", "octets()"),
    transform("ConvertImageDtype", "torch.float32", TENSORS),
    transform("Normalize", "[0.5, 0.4, 0.3], [0.2, 0.3, 0.4], True", FLOATS),
    transform(
        "LinearTransformation",
        "array(np.eye(12)[::-1] * 2, 'float32'), floats(12, grad=False)",
        "floats(2, 3, 2, 2)",
        forms=False,
    ),
    transform("Resize", "5, 3, 6, True", f"{PICTURES}, {FLOATS}"),
    transform("CenterCrop", "(4, 5)"),
    transform("FiveCrop", "4"),
    transform("TenCrop", "4, True"),
    transform("Pad", "(1, 2), 0, 'reflect'"),
    transform("Grayscale", "3"),
    transform("RandomApply", "[T.CenterCrop(4), T.Pad(1)], 1", **FIXED),
    transform("RandomApply", "nn.ModuleList([T.CenterCrop(4)]), 0", forms=False),
    transform("RandomChoice", "[T.CenterCrop(4), T.Pad(1), T.Pad(2)], [0.2, 0.5, 0.3]"),
    transform("RandomOrder", "[T.CenterCrop(4), T.Pad(1), T.Pad(2)]"),
    transform("RandomCrop", "(13, 14), (1, 2), True, 1, 'constant'", "picture(), octets()", **FIXED),
    transform("RandomResizedCrop", f"(4, 5), (2, 2), (0.5, 0.6), {SMOOTH}, True", **FIXED),
    transform("RandomResizedCrop", "5, (2, 2), (2, 3)", forms=False),
    transform("RandomErasing", "1, (1, 1), (1, 1), 0, False", TENSORS, **FIXED),
    transform("RandomRotation", f"(33, 33), {SMOOTH}, True, (4, 3), 1"),
    transform("RandomAffine", f"(25, 25), (0, 0), (1.25, 1.25), (9, 9, -7, -7), {SMOOTH}, 1, (4, 3)"),
    transform("RandomPerspective", "0, 1, InterpolationMode.NEAREST, 1", **FIXED),
    transform("ElasticTransform", "0.0, 1.0, InterpolationMode.NEAREST, 1", **FIXED),
    transform("ColorJitter", "0, (1.5, 1.5), 0, 0"),
    transform("GaussianBlur", "(3, 5), 1.5", **FIXED),
    *(transform(f"Random{name}", "1", **FIXED) for name in ("HorizontalFlip", "VerticalFlip", "Grayscale", "Invert")),
    transform("RandomAutocontrast", "1", grad=False, **FIXED),
    transform("RandomEqualize", "1", "picture(), octets(3, 30, 40)", **FIXED),
    transform("RandomPosterize", "3, 1", "picture(), octets()", **FIXED),
    transform("RandomSolarize", "0.5, 1", **FIXED),
    transform("RandomAdjustSharpness", "2, 1", **FIXED),
    with_params("RandomCrop", "(14, 5), 1, True, padding_mode='edge'", "(1, 2, 14, 5)"),
    with_params("RandomResizedCrop", "4", "(1, 2, 7, 5)"),
    with_params("RandomErasing", "1", "(1, 2, 3, 4, array(1))", TENSORS),
    with_params("RandomPerspective", "p=1", "([[0, 0], [8, 0], [8, 8], [0, 8]], [[1, 2], [7, 1], [8, 7], [2, 6]])"),
    with_params("ColorJitter", "", "(array([2, 0, 3, 1]), 1.2, 0.8, 1.3, 0.1)"),
    vision("transforms.InterpolationMode", "[(mode.name, mode.value) for mode in T.InterpolationMode]"),
    *(
        vision(f"transforms.InterpolationMode.{mode}", f"seen(T.Resize(5, InterpolationMode.{mode})(picture()))")
        for mode in ("NEAREST", "NEAREST_EXACT", "BILINEAR", "BICUBIC", "BOX", "HAMMING", "LANCZOS")
    ),
    once(
        "transforms.Compose",
        """
        import copy, pickle
        from torchvision.transforms import transforms
        steps = [T.Resize(8), T.CenterCrop(6), T.RandomCrop(4, 1), T.RandomResizedCrop(3), T.RandomRotation(5)]
        steps += [T.RandomAffine(5, shear=3), T.ColorJitter(2, 0.1, 0, 0.1), T.GaussianBlur(3), T.RandomErasing()]
        steps += [T.RandomPerspective(), T.Pad(1), T.Normalize([0.5], [0.2]), T.ElasticTransform(), T.ToPILImage()]
        restored = pickle.loads(pickle.dumps(copy.deepcopy(transforms.Compose(steps))))
        list(map(settings, restored.transforms)), repr(T.Compose([T.ToTensor(), T.Resize(4), T.RandomVerticalFlip()]))
        """,
    ),
    once(
        "transforms.Normalize",
        """
        net = seeded(nn.Sequential(T.Resize(6), T.Normalize(floats(3, grad=False), [2]), nn.Conv2d(3, 1, 1)))
        net(floats(2, 3, 9, 12)), list(net.state_dict()), isinstance(net[0], nn.Module)
        """,
    ),
    refused("transforms.RandomCrop", "T.RandomCrop(10)(picture())"),
    refused("transforms.ColorJitter", "T.ColorJitter(hue=0.7)"),
    refused("transforms.ColorJitter", "T.ColorJitter(brightness=-0.1)"),
    refused("transforms.RandomRotation", "T.RandomRotation(-5)"),
    refused("transforms.RandomErasing", "T.RandomErasing(1, value=(1, 2))(octets())"),
    once(
        "transforms.RandomCrop",
        """
        augment = T.Compose([T.RandomCrop(4), T.ColorJitter(0.5), T.RandomHorizontalFlip(), T.ToTensor()])
        def run(seed):
            torch.manual_seed(seed)
            return torch.stack([augment(picture()) for _ in range(4)])
        torch.equal(run(1), run(1)), torch.equal(run(1), run(2))
        """,
    ),
)


@pytest.mark.parametrize(
    "draw",
    [
        "T.RandomCrop.get_params(image, (7, 9))",
        "T.RandomResizedCrop.get_params(image, (0.08, 1), (0.5, 1.5))",
        "T.RandomErasing.get_params(tensor, (0.1, 0.5), (0.3, 2), [1])",
        "[T.RandomErasing(0.8, value='random')(torch.zeros(1, 9, 12)).square().sum()]",
        "[T.RandomRotation.get_params([-10, 30])]",
        "T.RandomAffine.get_params([-10, 30], (0.2, 0.4), (0.5, 2), (-5, 9, 1, 3), [12, 9])",
        "T.RandomPerspective.get_params(12, 9, 0.6)",
        "T.ColorJitter.get_params((0.5, 1.5), (0.9, 1), (0, 2), (-0.1, 0.2))",
        "[T.GaussianBlur.get_params(0.1, 2)]",
        "[T.ElasticTransform.get_params([20.0, 50.0], [0.5, 0.9], [6, 9])[0, 2, 3]]",
        "[T.RandomHorizontalFlip(0.2)(image) is image, T.RandomApply([T.Pad(1)], 0.8)(image) is image]",
    ],
)
def test_draws_have_torchvisions_distribution(draw):
    assert_same_distribution(f"image, tensor = picture(), octets()\ndraws(lambda: {draw})")
