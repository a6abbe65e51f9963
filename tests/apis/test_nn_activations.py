import pytest
from support.cases import case, table
from torch2paddle.project.convert import convert_text
from torch2paddle.rules.ruleset import builtin_rules

F, NN = "torch.nn.functional.", "torch.nn."
# Both sides of every bend, some bends themselves, and values at which an exponential overflows.
EDGES = "leaf([-100.0, -20.0, -3.5, -1.0, -0.3, -1e-3, 0.3, 1.0, 2.5, 6.0, 7.0, 25.0, 100.0]).clone()"
IN_PLACE = {
    "relu": ("ReLU", ""),
    "relu6": ("ReLU6", ""),
    "leaky_relu": ("LeakyReLU", "0.2, "),
    "elu": ("ELU", "0.5, "),
    "celu": ("CELU", "2.0, "),
    "selu": ("SELU", ""),
    "silu": ("SiLU", ""),
    "mish": ("Mish", ""),
    "hardswish": ("Hardswish", ""),
    "hardsigmoid": ("Hardsigmoid", ""),
    "hardtanh": ("Hardtanh", "-0.5, 1.0, "),
    "threshold": ("Threshold", "0.3, -2.0, "),
}
OTHERS = {
    "sigmoid": ("Sigmoid", ""),
    "tanh": ("Tanh", ""),
    "softsign": ("Softsign", ""),
    "tanhshrink": ("Tanhshrink", ""),
    "logsigmoid": ("LogSigmoid", ""),
    "gelu": ("GELU", "approximate='tanh'"),
    "softplus": ("Softplus", "2, 5"),
    "softshrink": ("Softshrink", "0.3"),
    "hardshrink": ("Hardshrink", "0.3"),
}
EVERY = IN_PLACE | OTHERS
FAR_APART = "leaf([[0.0, -200.0, 3.0], [1e4, -1e4, 1e4]])"


def changing(call):
    return f"x = {EDGES}\nshared, view = x, x[2:5]\ny = {call}\ny is x, shared, view.detach()"


test_functions = table(
    *(case(F + name, f"F.{name}({EDGES}, {arguments})") for name, (_, arguments) in EVERY.items()),
    *(
        case(F + name, changing(f"F.{name}(x, {arguments}True)"), forms=False)
        for name, (_, arguments) in IN_PLACE.items()
    ),
    *(
        case(f"{F}{name}_", changing(f"F.{name}_(x, {IN_PLACE[name][1]})"))
        for name in ("relu", "leaky_relu", "elu", "celu", "selu", "hardtanh", "threshold")
    ),
    case(F + "relu", "F.relu(floats(3) * 2, inplace=True)"),
    case(F + "relu", "x = floats(4, 3, grad=False)\nF.relu(x[1], True), F.relu(x.T[0], True), x", forms=False),
    case(F + "relu", "x = floats(4) / floats(4)\nF.relu(x, True), x", forms=False),
    case(F + "relu", "F.relu(leaf([1.0]), True)", expect_error=True),
    case(F + "relu", "[f(ints(6, low=-9)) for f in (F.relu, F.relu6, F.hardtanh, F.sigmoid, F.tanh, F.softsign)]"),
    case(F + "leaky_relu", "F.leaky_relu(floats(5), np.float32(1.5)), F.leaky_relu(floats(5), -1)", forms=False),
    case(F + "gelu", f"F.gelu({EDGES})"),
    case(F + "gelu", "[f(floats(4, dtype='bfloat16', grad=False)) for f in (F.gelu, F.relu, F.silu, F.softplus)]"),
    case(F + "softplus", "F.softplus(leaf([-30.0, -17.0, -10.0])).log()", plain="paddle.nn.functional.softplus"),
    case(F + "relu", "[f(leaf([0.0])) for f in (F.relu, F.relu6, F.elu, F.selu, F.celu, F.silu)]", forms=False),
    case(F + "leaky_relu", "F.leaky_relu(floats(6), 0.0, True)", forms=False),
    case(F + "silu", f"F.silu({EDGES})", forms=False, plain="paddle.nn.functional.silu"),
    case(F + "celu", f"F.celu({EDGES})", forms=False, plain="paddle.nn.functional.celu"),
    case(F + "hardshrink", "F.hardshrink(leaf([0.5]))", forms=False, plain="paddle.nn.functional.hardshrink"),
    case(F + "glu", "F.glu(floats(4, 3), 0)"),
    case(F + "prelu", "F.prelu(floats(2, 3, 4), floats(3))"),
    case(F + "prelu", f"F.prelu({EDGES}, floats())"),
    case(F + "rrelu", "F.rrelu(floats(6), 0.1, 0.5)", plain="paddle.nn.functional.rrelu"),
    case(F + "rrelu_", changing("F.rrelu_(x, 0.1, 0.5)")),
    case(
        F + "rrelu",
        "slopes = -F.rrelu(array([-1.0] * 4000), 0.1, 0.5, True).numpy()\n"
        "[round(float(value), 1) for value in (slopes.min(), slopes.mean(), slopes.max())]",
        forms=False,
    ),
    case("torch.relu", "torch.relu(floats(5))"),
    case("torch.selu", "torch.selu(floats(5))"),
    case("torch.celu", "torch.celu(floats(5), 0.5)"),
    case("torch.threshold", "torch.threshold(ints(5), 4, -1)"),
    case("torch.rrelu", "torch.rrelu(floats(5), 0.2)"),
    case("torch.Tensor.relu", "floats(5).relu()"),
    case("torch.Tensor.relu_", changing("x.relu_()")),
    case("torch.Tensor.prelu", "floats(2, 3).prelu(floats(3))"),
    case("torch.Tensor.hardshrink", "floats(9).hardshrink(1.0)"),
)

test_layers = table(
    *(case(NN + layer, f"nn.{layer}({arguments})({EDGES})") for layer, arguments in EVERY.values()),
    *(
        case(NN + layer, changing(f"nn.{layer}({arguments}True)(x)"), forms=False)
        for layer, arguments in IN_PLACE.values()
    ),
    case(NN + "GLU", "nn.GLU(0)(floats(4, 3))"),
    case(NN + "RReLU", "nn.RReLU(0.1, 0.5).eval()(floats(6))"),
    case(NN + "PReLU", "m = nn.PReLU(3, 0.1)\nm(floats(2, 3, 2)), m.state_dict()", plain="paddle.nn.PReLU"),
    case(NN + "PReLU", "seeded(nn.PReLU())(floats(4))"),
    case(
        NN + "ReLU",
        """
        layers = [nn.ReLU(), nn.ReLU(True), nn.LeakyReLU(0.3), nn.ELU(2.0), nn.GELU(), nn.Softplus(2.0, 9.0)]
        layers.append(nn.Softmax(1))
        layers[2].negative_slope = 0.5
        names = ("inplace", "negative_slope", "alpha", "approximate", "beta", "threshold", "dim")
        described = [(type(m).__name__, isinstance(m, nn.ReLU), [getattr(m, n, None) for n in names]) for m in layers]
        described, layers[2](floats(4))
        """,
        forms=False,
    ),
    case(
        NN + "Hardtanh",
        """
        class Capped(nn.Hardtanh):
            def __init__(self):
                super().__init__(0, 1, True)
        class Shifted(nn.LeakyReLU):
            def forward(self, x):
                return super().forward(x) + self.negative_slope
        Capped()(floats(6)), Shifted(0.2, inplace=True)(floats(6))
        """,
        forms=False,
    ),
)

test_softmax = table(
    case(F + "softmax", "F.softmax(floats(2, 3, 4), 1, dtype=torch.float64)", rtol=1e-6),
    case(F + "softmax", "F.softmax(floats(2, 3, 4))", plain="paddle.nn.functional.softmax"),
    case(F + "softmax", "[F.softmax(floats(*[2] * rank), dim=None) for rank in range(5)]", forms=False),
    case(F + "softmax", "F.softmax(floats(2, 3, dtype='float16', grad=False), dim=1)", forms=False),
    case(F + "softmin", "F.softmin(floats(2, 3, 4), -1)"),
    case(F + "log_softmax", f"F.log_softmax({FAR_APART}, 1)", plain="paddle.nn.functional.log_softmax"),
    case(F + "log_softmax", "[F.log_softmax(floats(*[2] * rank)) for rank in range(5)]", forms=False),
    case(F + "log_softmax", "F.log_softmax(leaf([0.0, -np.inf, 1.0]), 0), F.log_softmax(floats(0, 3), 0)", forms=False),
    case("torch.softmax", "torch.softmax(floats(2, 3), 0)"),
    case("torch.log_softmax", f"torch.log_softmax({FAR_APART}, 0)"),
    case("torch.log_softmax", "torch.log_softmax(ints(2, 3), 1, torch.float64)"),
    case("torch.Tensor.softmax", "floats(2, 3).softmax(0)"),
    case("torch.Tensor.log_softmax", f"{FAR_APART}.log_softmax(-1)"),
    case(NN + "Softmax", "nn.Softmax(0)(floats(2, 3))"),
    case(NN + "Softmax", "nn.Softmax()(floats(2, 3, 4))", plain="paddle.nn.Softmax"),
    case(NN + "Softmin", "nn.Softmin(0)(floats(2, 3))"),
    case(NN + "Softmax2d", "nn.Softmax2d()(floats(2, 3, 2, 2))"),
    case(NN + "LogSoftmax", f"nn.LogSoftmax(1)({FAR_APART})", plain="paddle.nn.LogSoftmax"),
    case(F + "gumbel_softmax", "F.gumbel_softmax(floats(2, 3), floats(1, low=1), True, dim=0)"),
    case(
        F + "gumbel_softmax",
        "draws = F.gumbel_softmax(array([np.log([0.1, 0.2, 0.7]).tolist()] * 5000), hard=True).numpy()\n"
        "[round(float(share), 1) for share in draws.mean(0)], np.unique(draws.round(5)).tolist()",
        forms=False,
    ),
)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("F.relu(x + 1, inplace=True)", "F.relu(x + 1)"),
        ("F.relu(x, inplace=True)", "F.relu(x, inplace=True)"),
        ("F.softmax(x, dim=1)", "F.softmax(x, axis=1)"),
    ],
)
def test_plain_paddle_is_written_where_it_is_right(before, after):
    assert (
        f"    return {after}\n"
        in convert_text(f"import torch.nn.functional as F\ndef f(x):\n    return {before}\n", builtin_rules()).code
    )
