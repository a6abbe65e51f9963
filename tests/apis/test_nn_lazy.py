from support.cases import table
from support.layer_cases import program, signal

RANKS = (1, 2, 3)


def lazy(name, arguments, input):
    code = f"""
        layer = nn.{name}({arguments})
        before = type(layer).__name__, layer.has_uninitialized_params(), list(layer.state_dict())
        layer({input})
        before, seeded(layer)({input}), facts(layer)
    """
    return program(f"torch.nn.{name}", code, forms=name.endswith(("Linear", "2d")))


test_layers = table(
    lazy("LazyLinear", "3", "floats(2, 4)"),
    *(lazy(f"LazyConv{rank}d", "6, 3, 2, groups=2", signal(rank)) for rank in RANKS),
    *(lazy(f"LazyConvTranspose{rank}d", "2, 2, 2, bias=False", signal(rank)) for rank in RANKS),
    *(lazy(f"Lazy{kind}Norm{rank}d", "1e-3, 0.3", signal(rank)) for kind in ("Batch", "Instance") for rank in RANKS),
)

test_life_cycle = table(
    program(
        "torch.nn.LazyLinear",
        """
        import copy

        net = nn.Sequential(copy.deepcopy(nn.LazyLinear(900)), nn.LazyBatchNorm1d()).double()
        held = list(net.parameters())
        net(floats(4, 25, dtype="float64"))
        [a is b for a, b in zip(held, net.parameters())], follows(held[0], uniform, -0.2, 0.2), held[0].dtype, held[2]
        """,
    ),
    program(
        "torch.nn.LazyLinear",
        """
        net = nn.Sequential(nn.LazyLinear(3), nn.LazyBatchNorm1d())
        net.load_state_dict(seeded(nn.Sequential(nn.Linear(4, 3), nn.BatchNorm1d(3))).state_dict())
        net(floats(5, 4)), net[0].in_features, state(net)
        """,
    ),
    *(
        program(
            api,
            """
            from torch.nn.modules.lazy import LazyModuleMixin
            from torch.nn.parameter import UninitializedBuffer, UninitializedParameter
            from torch.nn.parameter import UninitializedTensorMixin, is_lazy

            class Scale(LazyModuleMixin, nn.Module):
                def __init__(self):
                    super().__init__()
                    self.scale = UninitializedParameter()
                    self.register_buffer("shift", UninitializedBuffer())

                def initialize_parameters(self, x):
                    for tensor in (self.scale, self.shift):
                        tensor.materialize(x.shape[-1:])
                        nn.init.constant_(tensor, 2)

                def forward(self, x):
                    return x * self.scale + self.shift

            layer = Scale()
            before = is_lazy(layer.scale), isinstance(layer.shift, UninitializedTensorMixin)
            before, layer(floats(2, 3)), layer(floats(3)), is_lazy(layer.shift), isinstance(layer.scale, nn.Parameter)
            """,
        )
        for api in (
            "torch.nn.modules.lazy.LazyModuleMixin",
            "torch.nn.UninitializedParameter",
            "torch.nn.UninitializedBuffer",
            "torch.nn.parameter.UninitializedTensorMixin",
            "torch.nn.parameter.is_lazy",
        )
    ),
)
