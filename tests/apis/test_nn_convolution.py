from support.cases import case, table
from support.layer_cases import function, layer, program, signal, variant

RANKS = (1, 2, 3)
SETTINGS = "in_channels out_channels kernel_size stride padding dilation groups output_padding transposed padding_mode"


def kernel(rank, first, second):
    return f"floats({first}, {second}{', 2' * rank})"


test_layers = table(
    *(layer(f"Conv{rank}d", "4, 6, 3, 2, 1, 1, 2", signal(rank), SETTINGS) for rank in RANKS),
    *(layer(f"ConvTranspose{rank}d", "4, 6, 3, 2, 1, 1, 2, False, 2", signal(rank), SETTINGS) for rank in RANKS),
    *(
        layer(
            "Conv2d",
            f"4, 2, (2, 3), padding={padding!r}, dilation=(1, 2), padding_mode={mode!r}",
            "floats(4, 5, 6)",
            SETTINGS,
            forms=False,
        )
        for mode, padding in [("zeros", "same"), ("reflect", "same"), ("circular", (1, 2)), ("replicate", "valid")]
    ),
    program(
        "torch.nn.Conv2d", "seeded(nn.Conv2d(np.int64(4), 4, np.int64(3), np.int64(2), groups=4))(floats(1, 4, 5, 5))"
    ),
    layer("ConvTranspose2d", "4, 2, 3, 2", "floats(4, 3, 3), output_size=(8, 7)", forms=False),
    layer("ConvTranspose2d", "4, 2, 3, 2", "floats(4, 3, 3), output_size=(9, 7)", forms=False, expect_error=True),
    layer("Conv2d", "4, 2, 5, 2", "floats(1, 4, 4, 4)", forms=False, expect_error=True),
    program("torch.nn.Conv2d", "nn.Conv2d(4, 2, 3, 2, 'same').stride", expect_error=True),
    program("torch.nn.Conv2d", "nn.Conv2d(4, 3, 3, groups=2).stride", expect_error=True),
)

test_default_initialisation = table(
    program(
        "torch.nn.Conv2d", "[follows(p, uniform, -1 / 6, 1 / 6) for p in nn.Conv2d(8, 900, 3, groups=2).parameters()]"
    ),
    program(
        "torch.nn.ConvTranspose1d",
        "[follows(p, uniform, -1 / 60, 1 / 60) for p in nn.ConvTranspose1d(2, 900, 4).parameters()]",
    ),
)

test_subclasses = table(
    program(
        "torch.nn.Conv2d",
        """
        class Centred(nn.Conv2d):
            def reset_parameters(self):
                nn.init.constant_(self.bias, 0.5)
                nn.init.dirac_(self.weight)

            def forward(self, x):
                return self._conv_forward(x, self.weight - self.weight.mean(), self.bias)

        conv = Centred(2, 2, 3, padding=1, padding_mode="reflect")
        conv.stride = (2, 2)
        conv(floats(1, 2, 5, 5)), isinstance(conv, nn.modules.conv._ConvNd), isinstance(conv, nn.ConvTranspose2d)
        """,
    ),
    program(
        "torch.nn.modules.conv._ConvNd",
        """
        from torch.nn.modules.conv import _ConvNd, _pair

        class Own(_ConvNd):
            def __init__(self):
                super().__init__(2, 4, _pair(3), _pair(1), _pair(1), _pair(2), False, _pair(0), 2, True, "zeros")

            def forward(self, x):
                return F.conv2d(x, self.weight, self.bias, self.stride, self.padding, self.dilation, self.groups)

        seeded(Own())(floats(1, 2, 5, 5)), facts(Own())
        """,
    ),
    *(
        program(
            f"torch.nn.modules.conv.{base}",
            f"""
            class Own(nn.modules.conv.{base}):
                def forward(self, x, size):
                    extra = self._output_padding(x, size, self.stride, self.padding, self.kernel_size, 1)
                    return F.conv_transpose1d(x, self.weight, self.bias, self.stride, self.padding, extra)

            seeded(Own(2, 3, (3,), (2,), (1,), (1,), True, (0,), 1, True, "zeros"))(floats(1, 2, 4), [8])
            """,
        )
        for base in ("_ConvTransposeNd", "_ConvTransposeMixin")
    ),
)

test_functions = table(
    *(function(f"conv{rank}d", f"{signal(rank)}, {kernel(rank, 6, 2)}, floats(6), 2, 1, 2, 2") for rank in RANKS),
    *(
        function(f"conv_transpose{rank}d", f"{signal(rank)}, {kernel(rank, 4, 3)}, floats(6), 2, 1, 1, 2")
        for rank in RANKS
    ),
    variant(
        "conv2d", f"{signal(2)}, floats(2, 4, 3, 2), padding='same', dilation=2", plain="paddle.nn.functional.conv2d"
    ),
    variant("conv2d", f"{signal(2)}, floats(2, 4, 4, 2), padding='same'"),
    variant("conv2d", "floats(2, 5, 5), floats(3, 2, 2, 2), stride=(2,), padding=np.int64(1)"),
    variant("conv2d", "ints(1, 2, 5, 5), ints(3, 2, 2, 2), ints(3)"),
    variant("conv1d", "floats(2, 5, dtype='bfloat16'), floats(3, 2, 2, dtype='bfloat16')"),
    variant(
        "conv1d", "floats(1, 2, 5, dtype='complex64'), floats(3, 2, 2, dtype='complex64'), floats(3, dtype='complex64')"
    ),
    variant("conv1d", "ints(1, 2, 5), floats(3, 2, 2)", expect_error=True),
    variant("conv_transpose2d", f"{signal(2)}, {kernel(2, 4, 3)}, None, 2, 1, 0, 2, 3"),
    variant("conv_transpose2d", f"floats(4, 3, 3), {kernel(2, 4, 3)}, floats(3), 1, (1, 0), 1, dilation=2"),
    function("conv_tbc", "floats(5, 2, 3), floats(2, 3, 4), floats(4), 1"),
)


test_the_gradient_of_a_bias_keeps_its_digits = table(
    case("torch.nn.Conv2d", "seeded(nn.Conv2d(1, 4, 1))(torch.zeros(8, 1, 96, 96)).mean((2, 3))", forms=False),
)
