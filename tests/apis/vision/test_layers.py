"""The layers of `torchvision.ops` from which models are built."""

from support.cases import table
from support.vision_cases import once, vision


def layer(name, arguments, inputs="floats(2, 4, 6, 5)", **options):
    return vision(f"ops.{name}", f"layer = seeded(ops.{name}({arguments}))\nlayer({inputs}), tree(layer)", **options)


test_api = table(
    layer("Conv2dNormActivation", "4, 6, (3, 1), 2, None, 2, nn.InstanceNorm2d, nn.GELU, 2, None, True"),
    layer("Conv3dNormActivation", "4, 2, 3, 1, None, 1, None, nn.ReLU6", "floats(2, 4, 3, 4, 3)"),
    layer(
        "misc.ConvNormActivation",
        "4, 2, 3, norm_layer=None, conv_layer=nn.Conv1d",
        "floats(2, 4, 6)",
        skip_forms=["defaults omitted"],
    ),
    layer("SqueezeExcitation", "4, 2, nn.SiLU, nn.Hardsigmoid"),
    layer("MLP", "5, [7, 3], nn.LayerNorm, nn.ReLU, True, False, 0.0"),
    layer("Permute", "[0, 2, 3, 1]"),
    vision(
        "ops.FrozenBatchNorm2d", "layer = filled(ops.FrozenBatchNorm2d(4, 0.1))\nlayer(floats(2, 4, 3, 3)), repr(layer)"
    ),
    once(
        "ops.FrozenBatchNorm2d",
        """
        net = nn.Sequential(ops.FrozenBatchNorm2d(4))
        net.load_state_dict(filled(nn.Sequential(nn.BatchNorm2d(4))).state_dict())
        net(floats(2, 4, 3, 3)), list(net.parameters())
        """,
    ),
    vision("ops.misc.interpolate", "ops.misc.interpolate(floats(1, 2, 3, 3), (4, 5))", skip_forms=["defaults omitted"]),
)
