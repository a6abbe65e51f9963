from support.cases import table
from support.layer_cases import function, layer, program, variant

test_api = table(
    layer("Linear", "3, 3, False", "floats(2, 3)", "in_features out_features bias"),
    layer("modules.linear.NonDynamicallyQuantizableLinear", "3, 2", "floats(3)", forms=False),
    layer("Bilinear", "2, 3, 4", "floats(5, 2, 2), floats(5, 2, 3)", "in1_features in2_features out_features"),
    function("linear", "floats(2, 3), floats(3, 3), floats(3)", plain="paddle.nn.functional.linear"),
    variant("linear", "floats(2, 4, 3), floats(3)"),
    function("bilinear", "floats(2), floats(3), floats(4, 2, 3), floats(4)", plain="paddle.nn.functional.bilinear"),
    variant("bilinear", "floats(1, 2), floats(5, 3), floats(4, 2, 3)", expect_error=True),
)

test_default_initialisation = table(
    program("torch.nn.Linear", "[follows(p, uniform, -0.2, 0.2) for p in nn.Linear(25, 900).parameters()]"),
    program("torch.nn.Bilinear", "[follows(p, uniform, -0.5, 0.5) for p in nn.Bilinear(4, 9, 900).parameters()]"),
)
