"""The plain translations of layers, losses and their functions: in every argument form, with no patch loaded."""

from support.cases import case, plain_table

INPUTS = {1: "floats(2, 4, 7)", 2: "floats(2, 4, 7, 6)", 3: "floats(2, 4, 5, 6, 4)"}


def layer(name, arguments, given="floats(2, 4)", **options):
    return case(f"torch.nn.{name}", f"seeded(nn.{name}({arguments}))({given})", **options)


def function(name, arguments, **options):
    return case(f"torch.nn.functional.{name}", f"F.{name}({arguments})", **options)


def read(name, arguments, attributes, given):
    reads = ", ".join(f"m.{attribute}" for attribute in attributes.split())
    return case(f"torch.nn.{name}", f"m = seeded(nn.{name}({arguments}))\nm({given}), {reads}")


test_containers = plain_table(
    case(
        "torch.nn.Module",
        "class A(nn.Module):\n    def forward(self, x): return x * 2\nA()(floats(2)), nn.Module().training",
    ),
    case("torch.nn.Sequential", "nn.Sequential(nn.Tanh(), nn.Identity(3))(floats(2))"),
    case("torch.nn.Identity", "nn.Identity(3)(floats(2))"),
    case("torch.nn.ModuleList", "[m(floats(2)) for m in nn.ModuleList([nn.Tanh(), nn.Sigmoid()])]"),
    case("torch.nn.ModuleDict", "nn.ModuleDict({'a': nn.Tanh()})['a'](floats(2))"),
    case("torch.nn.ParameterList", "nn.ParameterList([nn.Parameter(floats(2, grad=False))])[0] * 2"),
    case("torch.nn.Parameter", "nn.Parameter(floats(2, grad=False), False) * floats(2)"),
)

SPECTRAL = """
m = seeded(nn.utils.spectral_norm(nn.ConvTranspose1d(4, 3, 2), 'weight', 2))
m.weight_u.copy_(floats(3, grad=False))
m(floats(2, 4, 4)), m(floats(2, 4, 4)), m.eval()(floats(2, 4, 4)), m.weight_v
"""
test_weighted = plain_table(
    layer("Linear", "4, 3"),
    layer("Linear", "4, 4, False"),
    layer("Linear", "4, 4, None"),
    case("torch.nn.Linear", "m = seeded(nn.Linear(4, 3, True))\nm(floats(2, 4)), m.weight[0] * 1, m.in_features"),
    *(layer(f"Conv{n}d", "4, 6, 3, 2, 1, 1, 2, False", x) for n, x in INPUTS.items()),
    layer("Conv2d", "4, 6, (3, 1), padding=1, padding_mode='reflect'", INPUTS[2]),
    layer("Conv2d", "4, 6, 2, padding='same'", INPUTS[2]),
    *(layer(f"ConvTranspose{n}d", "4, 6, 3, 2, 1, 1, 2, True, 2", x) for n, x in INPUTS.items()),
    *(read(f"Conv{n}d", "4, 6, 3, 2, 1", "in_channels kernel_size stride padding", x) for n, x in INPUTS.items()),
    read("ConvTranspose2d", "4, 6, 3, 2", "out_channels output_padding", INPUTS[2]),
    *(function(f"conv{n}d", f"{x}, floats(6, 2, *[2] * {n}), floats(6), 2, 1, 1, 2") for n, x in INPUTS.items()),
    function("linear", "floats(2, 4), floats(3, 4), floats(3)"),
    layer("Embedding", "10, 3", "ints(2, 5)"),
    case(
        "torch.nn.Embedding",
        "m = nn.Embedding(4, 3, -1)\nm.weight[3].tolist(), seeded(m)(ints(9, high=4))",
        skip_forms=["defaults omitted"],
    ),
    function("embedding", "ints(9, high=4), floats(4, 2), 1"),
    *(
        case("torch.nn.utils.weight_norm", f"seeded(nn.utils.weight_norm(nn.{made}, 'weight', {dim}))(floats(2, 4, 4))")
        for made, dim in (("Linear(4, 3)", 0), ("Conv1d(4, 2, 3)", None), ("ConvTranspose1d(4, 2, 3)", 1))
    ),
    case("torch.nn.utils.spectral_norm", SPECTRAL),
    layer("CosineSimilarity", "1, 1e-6", "floats(2, 4), floats(2, 4)"),
    layer("PReLU", "4, 0.1", INPUTS[2]),
    layer("PReLU", "1", "floats(2, 4, grad=False)"),
    layer("LSTM", "3, 4, 2, True, False, 0.0, True", "floats(5, 2, 3)"),
    layer("LSTM", "3, 4, batch_first=True", "floats(5, 2, 3), (floats(1, 5, 4), floats(1, 5, 4))"),
    layer("GRU", "3, 4, 2, bidirectional=True", "floats(5, 2, 3)"),
    case("torch.nn.GRU", "seeded(nn.GRU(3, 4, 2, dropout=0.5)).eval()(floats(5, 2, 3))"),
    layer("Conv1d", "4, 6, 3", "floats(4, 7)"),
    layer("ConvTranspose3d", "4, 2, 2", "floats(4, 2, 3, 2)"),
    layer("LSTMCell", "3, 4", "floats(2, 3)"),
    layer("GRUCell", "3, 4", "floats(2, 3), floats(2, 4)"),
    layer("MultiheadAttention", "6, 2, 0.0, batch_first=True", "floats(2, 4, 6), floats(2, 3, 6), floats(2, 3, 6)"),
    layer("MultiheadAttention", "6, 2", "*[floats(3, 2, 6)] * 3, attn_mask=array(np.triu(np.ones((3, 3)), 1) > 0)"),
    function(
        "scaled_dot_product_attention", "floats(2, 3, 5), floats(2, 6, 5), floats(2, 6, 2), bools(3, 6), scale=0.3"
    ),
    function("scaled_dot_product_attention", "*[floats(2, 2, 3, 5)] * 3, is_causal=True", forms=False),
)

FROZEN = "for p in m.parameters():\n    p.requires_grad = False\n"
test_norms = plain_table(
    *(layer(f"BatchNorm{n}d", "4, 1e-3, 0.3, False", x) for n, x in INPUTS.items()),
    case(
        "torch.nn.BatchNorm2d", f"m = seeded(nn.BatchNorm2d(4))\n{FROZEN}m({INPUTS[2]}), m.eval()({INPUTS[2]}).shape[0]"
    ),
    read("BatchNorm1d", "4, momentum=0.25", "running_mean.detach() eps momentum num_features", "floats(5, 4)"),
    *(layer(f"InstanceNorm{n}d", "4, 1e-3", x) for n, x in INPUTS.items()),
    *(layer(f"InstanceNorm{n}d", "4, affine=True", x) for n, x in INPUTS.items()),
    layer("InstanceNorm1d", "4, affine=True", "floats(2, 4, 7, grad=False)"),
    layer("LayerNorm", "6, 1e-4, True, False", INPUTS[2]),
    case(
        "torch.nn.LayerNorm",
        f"m = nn.LayerNorm(4)\nm.weight.data.copy_(floats(4, grad=False))\n{FROZEN}m(floats(3, 4))",
    ),
    layer("GroupNorm", "2, 4, 1e-4", INPUTS[2]),
    layer("GroupNorm", "2, 4, affine=False", INPUTS[2]),
    function("layer_norm", "floats(2, 4), (4,), floats(4), floats(4), 1e-4"),
    case(
        "torch.nn.functional.layer_norm",
        "w = leaf([1.0, 2, 3])\nw.requires_grad = False\nF.layer_norm(floats(2, 3), [3], w)",
    ),
    function("group_norm", f"{INPUTS[1]}, 2, None, None, 1e-4"),
    function("group_norm", f"{INPUTS[1]}, 2, floats(4), floats(4)"),
    function("batch_norm", f"{INPUTS[2]}, None, None, floats(4), None, True, 0.3"),
    function("batch_norm", "floats(3, 2), array([1.0, 2.0]), array([0.5, 3.0])"),
    function("normalize", "floats(2, 4), 1.5, -1"),
    function("normalize", "floats(2, 4, 3), dim=(1, 2), eps=9.0"),
    case("torch.cosine_similarity", "torch.cosine_similarity(floats(2, 4) * 1e-5, floats(1, 4) * 1e-5, 1)"),
)

test_pooling_and_padding = plain_table(
    *(
        entry
        for n, x in INPUTS.items()
        for entry in (
            *(layer(f"MaxPool{n}d", given, x) for given in ("3, 2, 1", "2, ceil_mode=True")),
            *(function(f"max_pool{n}d", f"{x}, {given}") for given in ("3, 2, 1", "3, 2, ceil_mode=True")),
            *(
                layer(f"AvgPool{n}d", given, x)
                for given in ("3, 2", "2, ceil_mode=True", "3, 2, 1", "3, 1, 1, False, False")
            ),
            *(function(f"avg_pool{n}d", f"{x}, {given}") for given in ("2", "3, 2, 0, True", "3, 2, 1")),
            *(layer(f"Adaptive{kind}Pool{n}d", "3", x) for kind in ("Avg", "Max")),
            *(layer(f"{kind}Pad{n}d", str((1, 2) * n), x) for kind in ("Zero", "Reflection", "Replication")),
            layer(f"ConstantPad{n}d", "1, 1.5", x),
        )
    ),
    read("MaxPool2d", "2", "kernel_size stride", INPUTS[2]),
    function("pad", f"{INPUTS[2]}, (1, 2, 0, 1), 'constant', 1.5"),
    *(function("pad", f"{INPUTS[2]}, (2, -1, -1, 3), {mode!r}") for mode in ("constant", "reflect", "circular")),
    layer("Flatten", "0, 1", INPUTS[1]),
    layer("Unflatten", "1, (2, 2)"),
    layer("PixelShuffle", "2", INPUTS[2]),
    layer("PixelUnshuffle", "2", "floats(1, 2, 4, 4)"),
    layer("ChannelShuffle", "2", INPUTS[2]),
    layer("Unfold", "2, 1, 1, 2", INPUTS[2]),
    function("unfold", f"{INPUTS[2]}, 2, 1, 1, 2"),
)

test_resampling = plain_table(
    layer("Upsample", "None, 2, 'bilinear', True", INPUTS[2]),
    layer("Upsample", "(3, 9)", INPUTS[2]),
    layer("UpsamplingNearest2d", "scale_factor=2", INPUTS[2]),
    layer("UpsamplingBilinear2d", "scale_factor=(2, 1.5)", INPUTS[2]),
    function("interpolate", f"{INPUTS[2]}, scale_factor=2, mode='bicubic', align_corners=False"),
    *(
        function("interpolate", f"{INPUTS[n]}, mode={mode!r}, {target}", forms=False)
        for n, mode in ((1, "nearest"), (1, "linear"), (2, "nearest"), (2, "bilinear"), (2, "area"), (3, "trilinear"))
        for target in ("size=1", "size=9", "scale_factor=1.5", "scale_factor=0.7", "scale_factor=3")
    ),
    function("upsample", f"{INPUTS[2]}, (4, 3), mode='bilinear', align_corners=True"),
    function("grid_sample", "floats(2, 1, 4, 4, grad=False), floats(2, 3, 4, 2, low=-1.5, high=1.5)"),
    function("one_hot", "ints(3), 10"),
)

ACTIVATIONS = {
    ("ReLU", "relu"): "",
    ("ReLU6", "relu6"): "",
    ("LeakyReLU", "leaky_relu"): "0.2, ",
    ("ELU", "elu"): "0.5, ",
    ("SELU", "selu"): "",
    ("SiLU", "silu"): "",
    ("Hardswish", "hardswish"): "",
    ("Mish", "mish"): "",
    ("Hardsigmoid", "hardsigmoid"): "",
    ("Hardtanh", "hardtanh"): "-0.5, 0.7, ",
    ("Dropout", "dropout"): "0.0, ",
    ("Dropout2d", "dropout2d"): "0.0, ",
    ("Dropout3d", "dropout3d"): "0.0, ",
}


def _activation(name, lower, given):
    x = INPUTS[3 if name.endswith("3d") else 2]
    given_to_function = f"{given}True, " if "Dropout" in name else given
    api = f"torch.nn.functional.{lower}"
    cases = (
        layer(name, given, x),
        case(f"torch.nn.{name}", f"nn.{name}({given}True)({x} * 4)"),
        case(f"torch.nn.{name}", f"x = {x}\ny = nn.{name}({given}True)(x)\nx, y"),
        function(lower, f"{x}, {given_to_function}"),
        function(lower, f"{x} * 4, {given_to_function}True"),
        case(api, f"x = {x}\ny = F.{lower}(x, {given_to_function}True)\nx, y"),
        case(api, f"x, inplace = {x}, bool(1)\ny = F.{lower}(x, {given_to_function}inplace)\nx, y"),
    )
    # Without `p`, dropout draws.
    return [entry._replace(options={"skip_forms": ["defaults omitted"] * ("Dropout" in name)}) for entry in cases]


test_activations = plain_table(
    *(entry for (name, lower), given in ACTIVATIONS.items() for entry in _activation(name, lower, given)),
    function("silu", "leaf([-100.0, 100.0])"),
    case("torch.nn.functional.dropout", "F.dropout(floats(9), 0.5, False)", skip_forms=["defaults omitted"]),
    *(layer(name, given, INPUTS[1]) for name in ("Softmax", "LogSoftmax") for given in ("1", "")),
    *(function(name, f"{INPUTS[1]} * 50{given}") for name in ("softmax", "log_softmax") for given in (", 1", "")),
    case("torch.log_softmax", "torch.log_softmax(floats(2, 3) * 99, 1)"),
    case("torch.Tensor.log_softmax", "floats(2, 3).log_softmax(1)"),
    layer("Softplus", "2.0, 3.0"),
    case("torch.nn.functional.softplus", "F.softplus(leaf([-30.0, -10.0, 0.0, 99.0]), 1.0, 20.0).log()"),
)

UNIT = "floats(4, 3, low=0.05, high=0.95)"
LOSSES = {
    ("MSELoss", "mse_loss"): "floats(4, 3), floats(4, 3)",
    ("L1Loss", "l1_loss"): "floats(4, 3), floats(4, 3)",
    ("SmoothL1Loss", "smooth_l1_loss"): "floats(4, 3), floats(4, 3)",
    ("BCELoss", "binary_cross_entropy"): f"{UNIT}, {UNIT}.detach()",
    ("BCEWithLogitsLoss", "binary_cross_entropy_with_logits"): f"floats(4, 3).round(), {UNIT}",
    ("KLDivLoss", "kl_div"): f"floats(4, 3), {UNIT}",
    ("NLLLoss", "nll_loss"): "floats(4, 3), array([0, 2, -100, 1])",
    ("CrossEntropyLoss", "cross_entropy"): "floats(4, 3) * 60, array([0, 2, -100, 1])",
}
REDUCTIONS = ("reduction='mean'", "size_average=True", "size_average=False", "reduce=False")
WEIGHT = "weight=array([0.5, 1.0, 2.0])"

test_losses = plain_table(
    *(layer(name, options, given) for (name, _), given in LOSSES.items() for options in REDUCTIONS),
    *(function(name, f"{given}, {options}") for (_, name), given in LOSSES.items() for options in REDUCTIONS),
    function("cross_entropy", f"floats(2, 3, 4), ints(2, 4, high=3), {WEIGHT}, ignore_index=1, label_smoothing=0.2"),
    function("cross_entropy", f"floats(4, 3), {UNIT}, {WEIGHT}, label_smoothing=0.1"),
    function("cross_entropy", "floats(3), array(1)"),
    function(
        "kl_div", "floats(4, 3), floats(4, 3), reduction='batchmean', log_target=True", skip_forms=["defaults omitted"]
    ),
    case("torch.nn._reduction.get_enum", "nn._reduction.get_enum('sum')"),
    function("binary_cross_entropy_with_logits", f"floats(4, 3) * 60, {UNIT}, {WEIGHT}, pos_{WEIGHT}"),
)
