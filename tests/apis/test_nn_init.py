from support.cases import case, table
from support.layer_cases import program

# For a weight of the shape (32, 8, 4, 4): a fan in of 128, and a fan out of 512.
DISTRIBUTIONS = {
    "uniform_": ("-1, 3", "uniform, -1, 3"),
    "normal_": ("1, 0.5", "normal, 1, 0.5"),
    "trunc_normal_": ("1, 2, 0, 2.5", "normal, 1, 2, 0, 2.5"),
    "xavier_uniform_": ("2.0", "uniform, -2 * (6 / 640) ** 0.5, 2 * (6 / 640) ** 0.5"),
    "xavier_normal_": ("2.0", "normal, 0, 2 * (2 / 640) ** 0.5"),
    "kaiming_uniform_": ("1", "uniform, -(3 / 128) ** 0.5, (3 / 128) ** 0.5"),
    "kaiming_normal_": ("0, 'fan_out', 'relu'", "normal, 0, 1 / 16"),
    "_no_grad_uniform_": ("-1, 3", "uniform, -1, 3"),
    "_no_grad_normal_": ("1, 0.5", "normal, 1, 0.5"),
    "_no_grad_trunc_normal_": ("1, 2, 0, 2.5", "normal, 1, 2, 0, 2.5"),
}
EXACT = {
    "constant_": "floats(2, 3), 0.1",
    "ones_": "ints(2, 3)",
    "zeros_": "nn.Parameter(floats(2, 3))",
    "eye_": "floats(2, 3, grad=False)",
    "dirac_": "floats(6, 2, 3, 2, grad=False), 2",
    "_no_grad_fill_": "floats(2, dtype='float64'), 0.1",
    "_no_grad_zero_": "floats(2)",
    "calculate_gain": "'leaky_relu', 0.2",
    "_calculate_fan_in_and_fan_out": "floats(2, 3)",
    "_calculate_correct_fan": "floats(2, 3, 4), 'fan_out'",
}
FORMS = "p = nn.Parameter(floats(4, 4, grad=False))\nnn.init.{name}(p, {arguments}) is p"

test_exact = table(
    *(case(f"torch.nn.init.{name}", f"nn.init.{name}({arguments})", grad=False) for name, arguments in EXACT.items()),
    program(
        "torch.nn.init.calculate_gain", "[nn.init.calculate_gain(n, 0.2) for n in ('conv2d', 'tanh', 'relu', 'selu')]"
    ),
    program("torch.nn.init.constant_", "nn.init.constant_(floats(2, grad=False), array(1.5))"),
    program(
        "torch.nn.init.normal_",
        "nn.init.normal_(floats(2, grad=False), 1, 0), nn.init.uniform_(floats(2, grad=False), 2, 2)",
    ),
    program("torch.nn.init.xavier_normal_", "nn.init.xavier_normal_(floats(3, grad=False))", expect_error=True),
)

test_returns_the_tensor = table(
    *(
        case(f"torch.nn.init.{name}", FORMS.format(name=name, arguments=arguments))
        for name, (arguments, _) in {**DISTRIBUTIONS, "orthogonal_": ("2", ""), "sparse_": ("0.5, 2", "")}.items()
    )
)

test_distributions = table(
    *(
        program(
            f"torch.nn.init.{name}",
            f"""
            whole, data, part = (nn.Parameter(floats(32, size, 4, 4, low=9, high=9, grad=False)) for size in (8, 8, 9))
            for tensor in (whole, data.data, part[:, 1:]):
                nn.init.{name}(tensor, {arguments})
            [follows(tensor, {expected}) for tensor in (whole, data, part[:, 1:])], part[:, 0]
            """,
        )
        for name, (arguments, expected) in DISTRIBUTIONS.items()
    ),
    program(
        "torch.nn.init.kaiming_normal_",
        """
        weight = floats(512, 8, grad=False)
        nn.init.kaiming_normal_(weight)
        follows(weight, normal, 0, 0.5)
        """,
        plain="paddle.nn.init.kaiming_normal_",
    ),
    program(
        "torch.nn.init.orthogonal_",
        """
        wide, tall = (nn.init.orthogonal_(floats(*shape, grad=False), 2) for shape in [(3, 2, 4), (5, 2)])
        wide.flatten(1) @ wide.flatten(1).T, tall.T @ tall
        """,
    ),
    program(
        "torch.nn.init.sparse_",
        """
        weight = nn.init.sparse_(floats(50, 40, grad=False), 0.25, 2)
        (weight == 0).sum(0), follows(weight[weight != 0], normal, 0, 2)
        """,
    ),
)


test_plain_paddle_fills_parameters = table(
    *(
        case(
            f"torch.nn.init.{name}",
            f"""
            layers = [nn.Linear(2, 2), nn.Linear(2, 2).double(), nn.utils.weight_norm(nn.Linear(2, 2))]
            aliases = [layer.weight.data for layer in layers]
            for layer in layers:
                nn.init.{name}(layer.weight{value})
            [layer.weight for layer in layers], aliases
            """,
            grad=False,
        )
        for name, value in (("constant_", ", 0.1"), ("zeros_", ""), ("ones_", ""))
    )
)
