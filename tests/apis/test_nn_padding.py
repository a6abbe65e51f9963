from support.cases import case, table
from support.layer_cases import function, layer, signal, variant

SIZES = {1: "(1, 2)", 2: "(1, 2, 0, 3)", 3: "1"}
MODES = ("constant", "reflect", "replicate", "circular")

test_layers = table(
    *(layer(f"ConstantPad{rank}d", f"{sizes}, 1.5", signal(rank), "padding value") for rank, sizes in SIZES.items()),
    *(
        layer(f"{kind}Pad{rank}d", sizes, signal(rank), "padding")
        for kind in ("Zero", "Reflection", "Replication", "Circular")
        for rank, sizes in SIZES.items()
    ),
)

test_functions = table(
    function("pad", "floats(2, 3), (1, 2, 0, 3), 'constant', 1.5", plain="paddle.nn.functional.pad"),
    *(variant("pad", f"floats(2, 5, 6), (2, -1, -1, 3), {mode!r}") for mode in MODES),
    variant("pad", f"{signal(2)}, [0, 0, 0, 0, 1, 2]"),
    variant("pad", "floats(3), (np.int64(1), array(2)), value=-float('inf')"),
    variant("pad", "floats(1, 1, 1, 2, 1, 2, 2), (1, 0)"),
    variant("pad", "floats(2, 0), (1, 1), value=2"),
    variant("pad", "bools(2, 3), (1, 1), value=True"),
    variant("pad", "ints(3), (1, 1), value=2**40 + 1"),
    variant("pad", "ints(1, 3, 3, dtype='uint8'), (1, 1, 1, 1), 'replicate'"),
    variant("pad", "floats(1, 1, 3), (3, 0), 'reflect'", expect_error=True),
    variant("pad", "floats(3), (1, 1, 1, 1)", expect_error=True),
    case("torch.constant_pad_nd", "torch.constant_pad_nd(floats(2, 3), (1, -1), 2.0)"),
)
