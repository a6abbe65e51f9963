"""AutoAugment and its successors. With few choices, many draws give every possible image on both frameworks."""

import pytest
from support.cases import table
from support.vision_cases import assert_same_distribution, once, vision

OUTCOMES = """\
import zlib
from torchvision.transforms import v2
def outcomes(transform, count):
    image = picture(height=20, width=30)
    return sorted({zlib.crc32(transform(image).tobytes()) for _ in range(count)})
"""
NAMESPACES = {"transforms": "T", "transforms.v2": "v2"}


def cases(namespace, alias):
    def outcomes(name, arguments, count):
        return once(f"{namespace}.{name}", f"{OUTCOMES}outcomes({alias}.{name}({arguments}), {count})")

    def shape(name, arguments):
        code = f"{OUTCOMES}[{alias}.{name}({arguments})(image).float() for image in (octets(), octets(2, 1, 9, 9))]"
        return vision(f"{namespace}.{name}", code, atol=1 if name == "AugMix" else 0)  # its mixture is cut to a level

    yield outcomes("RandAugment", "1, 10, 31, InterpolationMode.BILINEAR, 9", 400)
    yield outcomes("TrivialAugmentWide", "3", 900)
    yield shape("RandAugment", "2, 5, 10, InterpolationMode.NEAREST, 1")
    yield shape("TrivialAugmentWide", "9, InterpolationMode.NEAREST, 1")
    yield shape("AutoAugment", "T.AutoAugmentPolicy.SVHN, InterpolationMode.NEAREST, 1")
    yield shape("AugMix", "2, 2, 1, 0.5, False, InterpolationMode.NEAREST, 1")


test_api = table(
    *(case for item in NAMESPACES.items() for case in cases(*item)),
    vision("transforms.AutoAugmentPolicy", "[policy.value for policy in T.AutoAugmentPolicy]"),
    *(
        vision(f"transforms.AutoAugmentPolicy.{name}", f"T.AutoAugment(T.AutoAugmentPolicy.{name}).policies")
        for name in ("IMAGENET", "CIFAR10", "SVHN")
    ),
    once(
        "transforms.AutoAugment",
        f"{OUTCOMES}auto = T.AutoAugment()\nauto.policies = auto.policies[:9]\noutcomes(auto, 2000)",
    ),
)


@pytest.mark.parametrize("transform", ["T.AugMix(6, 2)", "T.AutoAugment()"])
def test_images_have_torchvisions_distribution(transform):
    assert_same_distribution(f"""
        transform, image = {transform}, picture()
        draws(lambda: [(x := np.asarray(transform(image))).mean(), x.std(), x[0, 0, 0]], 200)
    """)
