from support.cases import case, table
from support.layer_cases import function, layer, program, signal, variant

RANKS = (1, 2, 3)
WINDOW = "kernel_size stride padding"


def samples(rank):
    return f"_random_samples=floats(2, 4, {rank}, low=0, high=1, grad=False)"


def pooled(rank):
    return f"x = {signal(rank)}\nvalues, indices = F.max_pool{rank}d(x, 2, return_indices=True)\n"


test_layers = table(
    *(layer(f"MaxPool{r}d", "2, 2, 1, 1, True, True", signal(r), f"{WINDOW} dilation ceil_mode") for r in RANKS),
    *(layer(f"AvgPool{r}d", "3, 2, 1, True", signal(r), f"{WINDOW} count_include_pad") for r in RANKS),
    *(layer(f"AdaptiveAvgPool{r}d", "3", signal(r), "output_size") for r in RANKS),
    *(layer(f"AdaptiveMaxPool{r}d", "3, True", signal(r), "output_size return_indices") for r in RANKS),
    *(layer(f"LPPool{r}d", "2, 3, 2, True", signal(r), "norm_type kernel_size stride") for r in RANKS),
    *(
        layer(
            f"FractionalMaxPool{r}d",
            f"2, 3, return_indices=True, {samples(r)}",
            signal(r),
            "kernel_size output_size",
            skip_forms=["defaults omitted"],
        )
        for r in (2, 3)
    ),
    *(
        program(
            f"torch.nn.MaxUnpool{r}d",
            f"{pooled(r)}up = nn.MaxUnpool{r}d(2)\nup(values, indices, x.shape), facts(up)",
            forms=True,
        )
        for r in RANKS
    ),
    layer("MaxPool2d", "3, 2, 1", "floats(2, 7, 7)", forms=False),
    layer("MaxPool2d", "3", "floats(1, 1, 2, 2)", forms=False, expect_error=True),
    layer("AdaptiveAvgPool2d", "(None, 1)", "floats(2, 3, 4)", forms=False),
    layer("FractionalMaxPool2d", "2, output_ratio=0.5", signal(2), forms=False),
    *(
        program(
            f"torch.nn.modules.pooling._{name}Nd",
            f"[isinstance(m, nn.modules.pooling._{name}Nd) for m in (nn.{name}3d(2), nn.LPPool1d(1, 2))]",
        )
        for name in ("MaxPool", "AvgPool", "AdaptiveMaxPool", "AdaptiveAvgPool")
    ),
)

test_max_pooling = table(
    *(function(f"max_pool{r}d", f"{signal(r)}, 3, 2, 1") for r in RANKS),
    *(function(f"max_pool{r}d_with_indices", f"{signal(r)}, 2, 1, 1, 2") for r in RANKS),
    *(case(f"torch.max_pool{r}d", f"torch.max_pool{r}d({signal(r)}, 2)") for r in RANKS),
    case("torch.max_pool1d_with_indices", f"torch.max_pool1d_with_indices({signal(1)}, 2)"),
    variant("max_pool2d", "floats(1, 2, 5, 5), 2, 2, 1, ceil_mode=True", plain="paddle.nn.functional.max_pool2d"),
    variant("max_pool2d", "floats(2, 5, 5), 2, 1, 0, (2, 1)"),
    variant("max_pool2d", "floats(2, 5, 5), (2,), return_indices=True"),
    variant("max_pool2d", "ints(1, 2, 4, 4), np.int64(2)"),
    variant("max_pool2d", "leaf(np.ones((1, 1, 4, 4))), 2, 1, 1, 2, return_indices=True"),
    variant("max_pool1d", "floats(2, 3, 5, dtype='float16'), 5"),
    *(function(f"adaptive_max_pool{r}d", f"{signal(r)}, 3") for r in RANKS),
    *(function(f"adaptive_max_pool{r}d_with_indices", f"{signal(r)}, 4") for r in RANKS),
    variant("adaptive_max_pool2d", f"{signal(2)}, (2, None), True", plain="paddle.nn.functional.adaptive_max_pool2d"),
    case("torch.adaptive_max_pool1d", "torch.adaptive_max_pool1d(floats(2, 5), 2)"),
    *(function(f"fractional_max_pool{r}d", f"{signal(r)}, 2, 3, {samples(r)}") for r in (2, 3)),
    *(
        function(f"fractional_max_pool{r}d_with_indices", f"{signal(r)}, 2, None, {(0.6,) * r}, {samples(r)}")
        for r in (2, 3)
    ),
    *(
        case(
            f"torch.nn.functional.max_unpool{r}d",
            f"{pooled(r)}F.max_unpool{r}d(values, indices, 2, output_size=x.shape)",
        )
        for r in RANKS
    ),
    variant("max_unpool1d", "floats(1, 2), array([[0, 4]]), 2", expect_error=True),
)

test_average_pooling = table(
    *(function(f"avg_pool{r}d", f"{signal(r)}, 3, 2, 1", plain=f"paddle.nn.functional.avg_pool{r}d") for r in RANKS),
    function("avg_pool2d", f"{signal(2)}, 3, 2, 1, False, False"),
    variant("avg_pool2d", "floats(1, 2, 5, 5), 2, 2, 1, True"),
    variant("avg_pool2d", f"{signal(2)}, 3, 3, 1, True, False"),
    variant("avg_pool2d", f"{signal(2)}, 3, 2, 1, True, divisor_override=2"),
    variant("avg_pool2d", "floats(2, 4, 6), floats(2, 4, 6).shape[1:]"),
    variant("avg_pool2d", "ints(1, 1, 4, 4), 2"),
    *(function(f"adaptive_avg_pool{r}d", f"{signal(r)}, 4") for r in RANKS),
    variant("adaptive_avg_pool1d", "floats(2, 5), (2,)"),
    *(function(f"lp_pool{r}d", f"{signal(r)}, 2, 3, 2, True") for r in RANKS),
    variant("lp_pool1d", "leaf([[[0.0, 0.0, 1.0, 2.0]]]), 2, 2"),
)
