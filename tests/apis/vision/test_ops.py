"""`torchvision.ops`. Where its compiled operators do not load, `vision_kernels.py` stands in for them."""

import pytest
from support.cases import table
from support.vision_cases import assert_same_distribution, once, refused, vision

HELPERS = """\
def boxes(*shape, **options):
    low = floats(*shape, 2, low=0, high=6, **options)
    return torch.cat([low, low + floats(*shape, 2, low=0.5, high=6, **options)], -1)
def regions():
    rows = [[2, 1, 2, 9, 7], [0, -5, -3, 4.4, 5.2], [2, 3.1, 3.1, 3.4, 3.3], [0, 6.2, 1.7, 19, 15], [2, 0, 0, 11, 9]]
    return array(rows)
"""
MAPS = "floats(3, 6, 7, 8)"
TIED = "array([[0.0, 0, 2, 2], [0, 0, 2, 2], [0, 0, 2, 1], [5, 5, 5, 5], [5, 5, 5, 5], [3, 3, 1, 1], [0, 1, 2, 3]])"


def op(name, *calls, **options):
    """The first arguments in every form, and the others as written."""
    for index, arguments in enumerate(calls):
        yield (once if index else vision)(f"ops.{name}", f"{HELPERS}ops.{name}({arguments})", **options)


def layer(name, arguments, inputs, **options):
    return vision(f"ops.{name}", f"{HELPERS}layer = seeded(ops.{name}({arguments}))\nlayer({inputs})", **options)


test_boxes = table(
    *op("box_area", "boxes(2, 3), 'cxcywh'", "boxes(3).to(torch.int16)", "boxes(3).half()", "boxes(0)"),
    *op("boxes.box_area", "boxes(3)"),
    *op("box_iou", "boxes(3), boxes(4), 'xywh'", "boxes(2, 3), boxes(2, 4)", "boxes(3).long(), boxes(2).long()"),
    *op("box_iou", "boxes(0), boxes(2)", grad=False),
    *(
        case
        for kind in ("generalized", "distance", "complete")
        for case in (
            *op(f"{kind}_box_iou", "boxes(3), boxes(4)"),
            *op(
                f"{kind}_box_iou_loss",
                "boxes(5), boxes(5), 'mean', 1e-3",
                "boxes(2, 3), boxes(2, 3), 'sum'",
                "leaf([[0.0, 0, 2, 3]]), leaf([[0.0, 1, 2, 4]])",
                "boxes(0, grad=False), boxes(0, grad=False), 'mean'",
            ),
        )
    ),
    *op("box_convert", "boxes(3), 'xywh', 'cxcywh'"),
    once(
        "ops.box_convert",
        f"""{HELPERS}formats = ["xyxy", "xywh", "cxcywh"]
[ops.box_convert(x, a, b) for a in formats for b in formats for x in (boxes(2, 3), boxes(3).long())]""",
    ),
    *op("clip_boxes_to_image", "boxes(2, 3) - 2, (5, 7)", "boxes(3).long() - 2, torch.Size([5, 7])"),
    *op("remove_small_boxes", "boxes(9), 2.5", "boxes(9).long(), 2.5", "boxes(0), 1"),
    *op("masks_to_boxes", "ints(4, 5, 6, high=9) == 0", "torch.zeros(0, 2, 2)", "torch.zeros(1, 2, 2)"),
    *op(
        "nms",
        "boxes(150), floats(150), 0.3",
        "boxes(30, dtype='float64'), floats(30, dtype='float64').round(), 0",
        f"{TIED}, torch.ones(7), 0.5",
        "boxes(0), floats(0), 0.5",
    ),
    *op("batched_nms", "boxes(40), floats(40), ints(40, high=3), 0.2", "boxes(0), floats(0), ints(0), 0.5"),
    *op(
        "sigmoid_focal_loss",
        "floats(3, 4) * 9, bools(3, 4).float(), 0.4, 1.5, 'mean'",
        "floats(3), floats(3, low=0, high=1), -1, reduction='sum'",
    ),
    refused("ops.box_convert", "ops.box_convert(floats(1, 4), 'xyxy', 'yxyx')"),
    refused("ops.sigmoid_focal_loss", "ops.sigmoid_focal_loss(floats(1), floats(1), reduction='max')"),
)

test_regions = table(
    *op(
        "roi_align",
        f"{MAPS}, regions(), (2, 3), 0.6, 2, True",
        f"{MAPS}, regions(), 2, 0.6, aligned=True",
        f"{MAPS}, [boxes(2, grad=False), boxes(0, grad=False), boxes(1, grad=False)], 2",
        "floats(3, 2, 7, 8, dtype='float64'), regions().double(), 2, 0.5, 2",
        f"{MAPS}, regions()[:0], 2",
    ),
    *op("roi_pool", f"{MAPS}, regions(), (2, 3), 0.5", f"{MAPS}, [boxes(2, grad=False)], 3"),
    *op("ps_roi_align", f"{MAPS}, regions(), (2, 3), 0.6, 2"),
    *op("ps_roi_pool", "floats(3, 12, 7, 8, grad=False), regions(), (2, 3), 0.5", "floats(3, 4, 18, 22), regions(), 2"),
    layer("RoIAlign", "2, 0.6, 2, True", f"{MAPS}, regions()"),
    layer("RoIPool", "2, 0.6", f"{MAPS}, regions()"),
    layer("PSRoIAlign", "(3, 1), 0.6, 2", f"{MAPS}, regions()"),
    layer("PSRoIPool", "(3, 1), 0.3", f"{MAPS}, regions()"),
    layer(
        "MultiScaleRoIAlign",
        "['a', 'c', 'b'], 2, 2, canonical_scale=3, canonical_level=1",
        "{name: floats(2, 2, size, size) for name, size in zip('abcd', (16, 8, 4, 2))}, "
        "[boxes(4, grad=False), boxes(3, grad=False)], [(15, 16), (12, 9)]",
    ),
    refused("ops.roi_align", f"ops.roi_align({MAPS}, floats(2, 4), 2)"),
    *op(
        "deform_conv2d",
        "floats(2, 4, 6, 7), floats(2, 24, 3, 7), floats(6, 2, 3, 2), floats(6), (2, 1), (1, 1), (1, 2), "
        "floats(2, 12, 3, 7)",
        "floats(3, 2, 4, 4), floats(3, 18, 2, 2), floats(1, 2, 3, 3)",
        "floats(1, 2, 4, 4, grad=False), floats(1, 8, 3, 3), floats(3, 2, 2, 2, grad=False)",
        "floats(1, 2, 4, 4), floats(1, 8, 3, 3, grad=False), floats(3, 2, 2, 2), mask=floats(1, 4, 3, 3, grad=False)",
        "floats(1, 2, 4, 4, grad=False), floats(1, 8, 3, 3, grad=False), floats(3, 2, 2, 2)",
        skip_forms=["defaults omitted"],
    ),
    layer("DeformConv2d", "4, 2, 3, 2, 2, 2, 2, False", "floats(2, 4, 5, 5), floats(2, 18, 3, 3), floats(2, 9, 3, 3)"),
    refused("ops.deform_conv2d", "ops.deform_conv2d(floats(1, 2, 4, 4), floats(1, 7, 3, 3), floats(3, 2, 2, 2))"),
)

PYRAMID = "{'fine': floats(2, 2, 9, 9), 'coarse': floats(2, 4, 4, 5)}"
LEVELS = "[floats(1, 3, 5, 5)], [floats(1, 2, 5, 5)], ['a']"
FPN = "feature_pyramid_network"

test_layers = table(
    layer("FeaturePyramidNetwork", f"[2, 4], 3, ops.{FPN}.LastLevelMaxPool(), nn.InstanceNorm2d", PYRAMID),
    once(
        "ops.FeaturePyramidNetwork",
        f"""
        net = nn.ModuleDict({{"fpn": ops.FeaturePyramidNetwork([2, 4], 3)}})
        old = {{key.replace(".0.w", ".w").replace(".0.b", ".b"): t * 0 + 1 for key, t in net.state_dict().items()}}
        net.load_state_dict(old)
        net["fpn"]({PYRAMID}), tree(net)
        """,
    ),
    layer(f"{FPN}.LastLevelMaxPool", "", LEVELS),
    layer(f"{FPN}.LastLevelP6P7", "2, 3", LEVELS),
    vision(f"ops.{FPN}.ExtraFPNBlock", f"isinstance(ops.{FPN}.LastLevelMaxPool(), ops.{FPN}.ExtraFPNBlock)"),
    *op("stochastic_depth", "floats(3, 2), 1, 'row', True", "floats(3, 2), 0.5, 'batch', False"),
    *op("drop_block2d", "floats(1, 2, 3, 3), 1, 3, True, 1e-6, True", "floats(1, 2, 5, 5), 0.5, 3, training=False"),
    *op("drop_block3d", "floats(1, 2, 3, 3, 3), 1, 5"),
    layer("StochasticDepth", "1, 'batch'", "floats(3, 2)"),
    layer("DropBlock2d", "1, 3", "floats(1, 2, 3, 3)"),
    layer("DropBlock3d", "0, 3", "floats(1, 2, 3, 3, 3)"),
)


@pytest.mark.parametrize(
    "draw",
    [
        "[(x := ops.stochastic_depth(torch.ones(2, 2), 0.3, 'row')), x.sum()]",
        "[ops.StochasticDepth(0.3, 'batch')(torch.ones(3, 2)).sum()]",
        "[ops.DropBlock2d(0.3, 3)(torch.ones(1, 2, 5, 6))[0, 0, :3, 1].round(decimals=3)]",
    ],
)
def test_drops_have_torchvisions_distribution(draw):
    assert_same_distribution(f"draws(lambda: {draw})")
