from support.cases import case, table
from support.layer_cases import function, layer, signal, variant


def plain_layer(name, arguments, shape, attributes):
    read = ", ".join(f"layer.{attribute}" for attribute in attributes.split())
    return case(
        f"torch.nn.{name}", f"layer = nn.{name}({arguments})\nlayer(floats{shape}), type(layer).__name__, {read}"
    )


test_layers = table(
    plain_layer("Identity", "3, unused=True", (2, 3), "training"),
    plain_layer("Flatten", "0, 1", (2, 3, 4), "start_dim end_dim"),
    plain_layer("Unflatten", "-1, (2, -1)", (2, 6), "dim unflattened_size"),
    plain_layer("PixelShuffle", "2", (8, 2, 3), "upscale_factor"),
    plain_layer("PixelUnshuffle", "2", (2, 1, 3, 2, 4), "downscale_factor"),
    plain_layer("ChannelShuffle", "2", (2, 6, 3), "groups"),
    case("torch.nn.Flatten", "layer = nn.Flatten()\nlayer.start_dim = 2\nlayer(floats(2, 3, 4, 5))", forms=False),
    layer("Unfold", "(2, 3), 2, 1, (1, 2)", signal(2), "kernel_size dilation padding stride"),
    layer("Fold", "(4, 5), 2, 1, 1, 2", "floats(8, 9)", "output_size kernel_size", skip_forms=["defaults omitted"]),
)

test_functions = table(
    function("pixel_shuffle", "floats(2, 8, 2, 3), 2"),
    variant("pixel_shuffle", "bools(4, 2, 3), 2"),
    function("pixel_unshuffle", "floats(2, 2, 4, 6), 2"),
    function("channel_shuffle", "floats(2, 6, 2, 2, grad=False), 3"),
    function("unfold", f"{signal(2)}, (2, 3), 2, 1, (1, 2)", plain="paddle.nn.functional.unfold"),
    variant("unfold", "floats(2, 4, 4), 2"),
    function("fold", "floats(2, 8, 9), (4, 5), 2, 1, 1, 2"),
)
