from support.cases import case, table
from support.layer_cases import function, layer, program, signal, variant

RANKS = (1, 2, 3)
SETTINGS = "num_features eps momentum affine track_running_stats"
STATISTICS = "mean, var = floats(4, grad=False), floats(4, low=0.5, grad=False)\n"

test_layers = table(
    *(layer(f"BatchNorm{rank}d", "4, 1e-3, 0.3", signal(rank), SETTINGS) for rank in RANKS),
    *(layer(f"InstanceNorm{rank}d", "4, 1e-3, 0.3, True, True", signal(rank), SETTINGS) for rank in RANKS),
    layer("BatchNorm1d", "4, bias=False, dtype=torch.float64", "floats(5, 4, dtype='float64')", forms=False),
    layer("BatchNorm1d", "4", "floats(5, 4, dtype='bfloat16')", forms=False),
    layer("BatchNorm1d", "4", "floats(1, 4)", forms=False, expect_error=True),
    layer("BatchNorm2d", "4", "floats(2, 4, 3)", forms=False, expect_error=True),
    layer("BatchNorm2d", "4, affine=False", "floats(2, 3, 3, 3)", forms=False, expect_error=True),
    layer("InstanceNorm2d", "4", "floats(4, 3, 3)", "weight running_mean", forms=False),
    layer("InstanceNorm1d", "4", "floats(2, 4, 1)", forms=False, expect_error=True),
    layer("LayerNorm", "(7, 6), 0.1", signal(2), "normalized_shape eps elementwise_affine"),
    layer("LayerNorm", "4, bias=False", "floats(4)", "normalized_shape bias", forms=False),
    layer("GroupNorm", "2, 4, 1e-3", signal(2), "num_groups num_channels eps affine"),
    layer("GroupNorm", "2, 4, affine=False", signal(1), "weight", forms=False),
    layer("RMSNorm", "7", signal(1), "normalized_shape eps elementwise_affine"),
    case(
        "torch.nn.LocalResponseNorm",
        f"m = nn.LocalResponseNorm(2, 0.5, 0.6, 2.0)\nm({signal(2)}), m.size, m.alpha, m.k",
    ),
    case("torch.nn.CrossMapLRN2d", "nn.CrossMapLRN2d(3)", expect_mark="T101"),
    program(
        "torch.nn.LayerNorm",
        "[state(m) for m in (nn.LayerNorm(2), nn.GroupNorm(1, 2), nn.RMSNorm(2), nn.BatchNorm1d(2))]",
    ),
)

test_training_then_evaluation = table(
    *(
        program(
            f"torch.nn.{name}",
            f"""
            norm = seeded(nn.{name}(4, {options}))
            outputs = [norm({signal(2)}) for _ in range(3)]
            outputs, norm.eval()({signal(2)}), state(norm)
            """,
        )
        for name, options in [
            ("BatchNorm2d", ""),
            ("BatchNorm2d", "momentum=None"),
            ("BatchNorm2d", "affine=False, track_running_stats=False"),
            ("InstanceNorm2d", "track_running_stats=True"),
        ]
    ),
    program(
        "torch.nn.BatchNorm1d",
        """
        norm = nn.BatchNorm1d(4)
        norm(floats(5, 4))
        norm.track_running_stats = False
        frozen = norm(floats(5, 4)), {key: value.clone() for key, value in state(norm).items()}
        norm.track_running_stats = True
        norm.reset_running_stats()
        frozen, state(norm)
        """,
    ),
    program(
        "torch.nn.BatchNorm1d",
        """
        norm = nn.BatchNorm1d(4)
        early = {key: floats(4, grad=False) for key in ("weight", "bias", "running_mean", "running_var")}
        norm.load_state_dict(early)
        state(norm), list(early)
        """,
    ),
)

# Paddle's kernels give wrong gradients for several of these mixes.
test_trained_frozen_and_missing_parameters = table(
    *(
        program(
            f"torch.nn.functional.{name}",
            f"""
            {STATISTICS.strip()}
            def vector(trained):
                return None if trained is None else floats(4, grad=trained)
            [
                F.{name}(floats(3, 4, 4, grad=tracked), {arguments}, weight=vector(weight), bias=vector(bias))
                for tracked in (True, False)
                for weight, bias in [(a, b) for a in (True, False) for b in (True, False, None)] + [(None, None)]
            ]
            """,
            **options,
        )
        for name, arguments, options in [
            ("batch_norm", "mean, var", {}),
            ("batch_norm", "None, None, training=True", {}),
            ("instance_norm", "eps=1e-5", {"plain": "paddle.nn.functional.instance_norm"}),
            ("group_norm", "2", {"plain": "paddle.nn.functional.group_norm"}),
            ("layer_norm", "(4,)", {"plain": "paddle.nn.functional.layer_norm"}),
        ]
    )
)

test_subclasses = table(
    program(
        "torch.nn.modules.batchnorm._BatchNorm",
        """
        from torch.nn.modules.batchnorm import _BatchNorm

        class AnyRank(_BatchNorm):
            def _check_input_dim(self, input):
                pass

        norm = seeded(AnyRank(2))
        norm(floats(2, 2, 2, 1, 2, 2)), state(norm), isinstance(nn.BatchNorm2d(1), _BatchNorm)
        """,
    ),
    program(
        "torch.nn.modules.batchnorm._NormBase",
        """
        class Slim(nn.modules.batchnorm._NormBase):
            def forward(self, x):
                used = [part[: x.shape[1]] for part in (self.running_mean, self.running_var, self.weight, self.bias)]
                return F.batch_norm(x, *used, self.training, self.momentum, self.eps)

        norm = seeded(Slim(5))
        norm(floats(4, 3)), state(norm)
        """,
    ),
    program(
        "torch.nn.modules.instancenorm._InstanceNorm",
        "[isinstance(m, nn.modules.instancenorm._InstanceNorm) for m in (nn.InstanceNorm2d(1), nn.BatchNorm2d(1))]",
    ),
)

test_functions = table(
    case(
        "torch.nn.functional.batch_norm",
        f"{STATISTICS}F.batch_norm({signal(2)}, mean, var, floats(4), floats(4), True, 0.3), mean, var",
        plain="paddle.nn.functional.batch_norm",
    ),
    case(
        "torch.nn.functional.instance_norm",
        f"{STATISTICS}F.instance_norm({signal(2)}, mean, var, momentum=0.3), mean, var",
    ),
    variant("batch_norm", "floats(2, 4), None, None", expect_error=True),
    function("layer_norm", f"{signal(2)}, (7, 6), floats(7, 6), floats(7, 6), 0.01"),
    variant("layer_norm", "floats(2, 8, dtype='float16'), [8], floats(8, dtype='float16')"),
    variant("layer_norm", "floats(2, 2, 3), (2, 3), floats(3, 2)", expect_error=True),
    function("group_norm", f"{signal(3)}, 2, floats(4), floats(4), 0.01"),
    function("rms_norm", f"{signal(2)}, (7, 6), floats(7, 6), 0.01"),
    function("local_response_norm", "floats(2, 4, 2, 1, 2, 2), 3, 0.5"),
    function("local_response_norm", "ints(2, 4, 3) - 3, 2, 0.5"),
    case(
        "torch.batch_norm",
        f"{STATISTICS}torch.batch_norm({signal(1)}, floats(4), None, mean, var, True, 0.3, 0.01, False), var",
    ),
    case(
        "torch.instance_norm",
        f"torch.instance_norm({signal(1)}, floats(4), floats(4), None, None, True, 0.3, 0.01, False)",
    ),
    case("torch.layer_norm", f"torch.layer_norm({signal(1)}, [7], floats(7), floats(7), 0.01, False)"),
    case("torch.group_norm", f"torch.group_norm({signal(1)}, 2, floats(4), floats(4), 0.01, False)"),
    case("torch.batch_norm_stats", "torch.batch_norm_stats(floats(2, 2), 1e-5)", expect_mark="T101"),
)


test_a_large_mean = table(
    *(
        case(f"torch.nn.{layer}", f"nn.{layer}({arguments})(floats(2, 4, 8, grad=False).round() / 4 + 64)", forms=False)
        for layer, arguments in (
            ("GroupNorm", "2, 4"),
            ("BatchNorm1d", "4"),
            ("InstanceNorm1d", "4"),
            ("LayerNorm", "8"),
        )
    )
)
