"""The classification models. Each is built and compared layer by layer; one of each kind is also run."""

import numpy as np
import pytest
from support.cases import table
from support.sides import assert_identical, on_paddle, on_torch
from support.vision_cases import IMPORTS, once, refused, vision
from torch2paddle.rules.ruleset import builtin_rules

NAMES = [rule.name.removeprefix("torchvision.") for rule in builtin_rules() if not rule.unsupported]
WEIGHTS = [name for name in NAMES if name.startswith("models.") and "_Weights" in name]
BUILDERS = [rule.leaf for rule in builtin_rules() if rule.owner == "torchvision.models" and rule.returns == "object"]


def built(name, arguments="", **options):
    code = f"with unfilled():\n    model = models.{name}({arguments})\ntree(model)"
    return vision(f"models.{name}", code, grad=False, **{"forms": False, **options})


def running(name, arguments, size, part="model"):
    """The output, and the gradient of the input."""
    code = f"""
        with unfilled():
            model = models.{name}({arguments})
        filled({part}).eval().requires_grad_(False)(floats(1, 3, {size}, {size})), tree(model)
    """
    return once(f"models.{name}", code)


def block(name, arguments, inputs="floats(2, 4, 7, 7)", **options):
    module, _, leaf = name.rpartition(".")
    code = f"""
        from torchvision.models.{module} import {leaf}
        layer = filled({leaf}({arguments})).eval()
        layer({inputs}), tree(layer)
    """
    return vision(f"models.{name}", code, **options)


test_architectures = table(*(built(name, "weights=None, progress=False") for name in BUILDERS))

test_outputs = table(
    running("resnet18", "num_classes=5", 40),
    running(
        "ResNet",
        "models.resnet.Bottleneck, [1, 2, 1, 1], 5, True, 2, 4, [False, True, True], lambda n: nn.GroupNorm(2, n)",
        32,
    ),
    running("DenseNet", "4, (2, 3), 8, 2, 0.1, 5, True", 32),
    running("MobileNetV2", "5, 0.25", 32),
    running("mobilenet_v3_small", "width_mult=0.5, reduced_tail=True, dilated=True", 32),
    running("ShuffleNetV2", "[1, 2, 1], [4, 8, 16, 32, 64], 5", 32),
    running("SqueezeNet", "'1_1', 5, 0.1", 40),
    running("AlexNet", "5, 0.1", 64),
    running("VGG", "models.vgg.make_layers([4, 'M', 8], True), 5, False, 0.1", 16, "model.features"),
    running("GoogLeNet", "5, False, True, False", 32),
    running("Inception3", "5, False, True, init_weights=False", 75),
    once(
        "models.VGG",
        """
        with unfilled():
            model = models.VGG(nn.Conv2d(3, 2, 1))
        model.classifier = nn.Linear(98, 3)
        seeded(model)(floats(2, 3, 14, 14))
        """,
    ),
    once(
        "models.GoogLeNetOutputs",
        """
        with unfilled():
            model = models.googlenet(num_classes=3, init_weights=False, dropout=0, dropout_aux=0)
        filled(model).requires_grad_(False)
        for layer in model.modules():
            layer.training = not isinstance(layer, nn.BatchNorm2d)
        outputs = model(floats(1, 3, 64, 64, grad=False))
        outputs, isinstance(outputs, models.GoogLeNetOutputs)
        """,
    ),
    vision("models.InceptionOutputs", "models.InceptionOutputs(floats(2), None)"),
    once(
        "models.resnet18",
        """
        with unfilled():
            model = models.resnet18()
        model.layer3 = model.layer4 = nn.Identity()
        model.fc = nn.Linear(model.fc.in_features // 4, 3)
        body = nn.Sequential(*list(filled(model).children())[:-1])
        x = floats(4, 3, 32, 32, grad=False)
        model(x), body(x), model.bn1.running_var, model.layer2[0].downsample[1].num_batches_tracked
        """,
        grad=False,
    ),
    built("squeezenet1_1", "None, False, num_classes=3", forms=True),
    built(
        "MobileNetV3",
        "[models.mobilenetv3.InvertedResidualConfig(8, 3, 16, 8, True, 'HS', 1, 1, 1)], 16, 3",
        forms=True,
    ),
    refused("models.ResNet", "models.ResNet(models.resnet.BasicBlock, [1] * 4, groups=2)"),
    refused("models.resnet18", "models.resnet18(weights=models.ResNet34_Weights.DEFAULT)"),
    refused("models.resnet18", "models.resnet18(weights='DEFAULT', num_classes=3)"),
)

test_parts = table(
    block("resnet.BasicBlock", "4, 6, 2, nn.Conv2d(4, 6, 1, 2)", skip_forms=["defaults omitted"]),
    block("resnet.Bottleneck", "4, 1, 1, None, 2, 128, 2, nn.InstanceNorm2d"),
    block("resnet.conv1x1", "4, 2, 2"),
    block("resnet.conv3x3", "4, 2, 2, 2, 2"),
    block("densenet._DenseLayer", "4, 3, 2, 0.5, False"),
    block("densenet._DenseBlock", "2, 4, 2, 3, 0.5, False"),
    block("densenet._Transition", "4, 2"),
    *(block(f"{module}.BasicConv2d", "4, 2, kernel_size=3", forms=False) for module in ("inception", "googlenet")),
    *(block(f"inception.Inception{kind}", "4, 8", forms=False) for kind in "AC"),
    *(block(f"inception.Inception{kind}", "4", forms=False) for kind in "BDE"),
    block("inception.InceptionAux", "4, 3", "floats(1, 4, 17, 17)", forms=False),
    block("googlenet.Inception", "4, 1, 2, 3, 2, 3, 2"),
    block("googlenet.InceptionAux", "4, 3", forms=False),
    block("mobilenetv2.InvertedResidual", "4, 4, 1, 2"),
    block(
        "mobilenetv3.InvertedResidual",
        "models.mobilenetv3.InvertedResidualConfig(8, 3, 16, 8, True, 'HS', 1, 2, 1), nn.BatchNorm2d",
        "floats(2, 8, 5, 5)",
    ),
    vision(
        "models.mobilenetv3.InvertedResidualConfig",
        "settings(models.mobilenetv3.InvertedResidualConfig(16, 3, 72, 24, True, 'RE', 2, 1, 0.75))",
    ),
    block("shufflenetv2.InvertedResidual", "4, 8, 2"),
    vision("models.shufflenetv2.channel_shuffle", "models.shufflenetv2.channel_shuffle(floats(1, 6, 2, 2), 2)"),
    block("squeezenet.Fire", "4, 2, 3, 5"),
    block("vgg.make_layers", "[4, 'M', 2], True", "floats(2, 3, 6, 6)"),
    vision("models.vgg.cfgs", "models.vgg.cfgs"),
    vision("models._utils._make_divisible", "[models._utils._make_divisible(v, 8, 16) for v in range(1, 99, 4)]"),
    vision(
        "models._utils.IntermediateLayerGetter",
        """
        net = seeded(nn.Sequential(nn.Linear(2, 3), nn.Tanh(), nn.Linear(3, 4), nn.Linear(4, 1)))
        getter = models._utils.IntermediateLayerGetter(net, {"2": "deep", "0": "shallow"})
        getter(floats(2, 2)), list(getter.state_dict())
        """,
    ),
)

test_register = table(
    vision("models.get_model", "with unfilled():\n    m = models.get_model('SqueezeNet1_1', num_classes=2)\ntree(m)"),
    vision("models.get_model_builder", "models.get_model_builder('vgg11') is models.vgg11"),
    vision("models.get_model_weights", "list(map(repr, models.get_model_weights(models.resnet50)))"),
    vision(
        "models.get_weight", "models.get_weight('ResNet50_Weights.DEFAULT') is models.ResNet50_Weights.IMAGENET1K_V2"
    ),
    vision(
        "models.list_models", "models.list_models(models, ['vgg*', 'resnet*'], '*_bn')", skip_forms=["defaults omitted"]
    ),
    vision("models.WeightsEnum", "isinstance(models.VGG11_Weights.DEFAULT, models.WeightsEnum)"),
    once("models.resnet18", "[models.__dict__['resnet18'] is models.resnet18, getattr(models, 'vgg' + '11').__name__]"),
    *(
        vision(name, f"{name}.url, settings({name}.transforms()), repr({name})")
        if name.count(".") == 2
        else vision(name, f"list({name}.__members__)")
        for name in WEIGHTS
    ),
    once(
        "models.ResNet50_Weights.DEFAULT",
        "[models.ResNet50_Weights.DEFAULT.transforms(crop_size=5, resize_size=7)(x) for x in (picture(), octets())]",
    ),
)


@pytest.mark.parametrize(
    "model",
    [
        "ResNet(models.resnet.Bottleneck, [1] * 4, 5, True, width_per_group=8)",
        "DenseNet(16, (2, 2))",
        "MobileNetV2(50, 0.25)",
        "mobilenet_v3_small(width_mult=0.25, num_classes=50)",
        "squeezenet1_0(num_classes=50)",
        "VGG(models.vgg.make_layers([16, 32], True))",
    ],
)
def test_new_parameters_have_torchvisions_spread(model):
    code = f"{IMPORTS}with partly_filled():\n    model = models.{model}\nspreads(model)"
    wanted, got = on_torch(code)["data"], on_paddle(code)["data"]
    # Five standard errors of the difference of two such estimates.
    assert np.all(np.abs(got[:, 0] - wanted[:, 0]) <= 5 * wanted[:, 0] / np.sqrt(wanted[:, 1]))


@pytest.mark.parametrize(
    ("name", "weights", "prepare"),
    [
        ("squeezenet1_1", "SqueezeNet1_1_Weights", ""),
        (
            "densenet121",
            "DenseNet121_Weights",
            "state = {re.sub(r'(layer\\d+.[a-z]+)(\\d)', r'\\1.\\2', k): v for k, v in state.items()}",
        ),
        ("googlenet", "GoogLeNet_Weights", ""),
    ],
)
def test_pretrained_weights_come_from_torchs_cache(tmp_path, name, weights, prepare):
    (tmp_path / "checkpoints").mkdir()
    save = f"""
import re
with unfilled():
    state = filled(models.{name}()).state_dict()
state = {{key: tensor for key, tensor in state.items() if "num_batches" not in key}}  # as in the published files
{prepare}
torch.save(state, folder + "/checkpoints/" + models.{weights}.DEFAULT.url.rpartition("/")[2])
"""
    load = f"""
from unittest import mock
before = torch.hub.get_dir()
torch.hub.set_dir(folder)
try:
    with unfilled(), mock.patch("socket.create_connection", side_effect=AssertionError("nothing is to be fetched")):
        loaded = [models.{name}(pretrained=True)]
        loaded += [models.{name}(True), models.{name}(weights="DEFAULT")] if {name == "squeezenet1_1"} else []
finally:
    torch.hub.set_dir(before)
[(tree(m), [p.flatten()[:3].detach() for p in m.parameters()], getattr(m, "transform_input", 0)) for m in loaded]
"""
    on_torch(IMPORTS + save, folder=tmp_path)
    assert_identical(on_torch(IMPORTS + load, folder=tmp_path), on_paddle(IMPORTS + load, folder=tmp_path))
