from support.cases import case, table

UTILS = "torch.nn.utils."


def clipping(call):
    return f"""
        m = seeded(nn.Linear(3, 2))
        m.unused = nn.Parameter(array([1.0]))
        (m(floats(4, 3)) ** 2).sum().backward()
        result = {call}, m.weight.grad.detach(), m.bias.grad.detach()
    """


test_clipping = table(
    # Here torch's norm is 2e-4 short of the true one.
    case(UTILS + "get_total_norm", "nn.utils.get_total_norm([torch.randn(4_000_003) ** 3])", rtol=1e-5, forms=False),
    case(
        UTILS + "clip_grad_norm_",
        clipping("nn.utils.clip_grad_norm_(m.parameters(), 0.5)"),
        grad=False,
        plain="paddle.nn.utils.clip_grad_norm_",
    ),
    case(
        UTILS + "clip_grad_norm_",
        clipping("[nn.utils.clip_grad_norm_(m.weight, 100 / p, p) for p in (1, 3, 1e3 / 25)]"),
        grad=False,
        forms=False,
    ),
    case(
        UTILS + "clip_grad_norm_",
        clipping("nn.utils.clip_grad.clip_grad_norm_(list(m.parameters()), 1, 'inf')"),
        grad=False,
        forms=False,
    ),
    case(UTILS + "clip_grad_norm_", "nn.utils.clip_grad_norm_([], 1.0)"),
    case(UTILS + "clip_grad_norm", clipping("nn.utils.clip_grad_norm(m.parameters(), 0.5, 1)"), grad=False),
    case(UTILS + "clip_grad_value_", clipping("nn.utils.clip_grad_value_(m.parameters(), 0.5)"), grad=False),
    case(
        UTILS + "clip_grads_with_norm_",
        clipping("nn.utils.clip_grads_with_norm_(m.parameters(), 1, array(4.0))"),
        grad=False,
    ),
    case(UTILS + "get_total_norm", "nn.utils.get_total_norm([floats(3), floats(2, 2)], 3)"),
    case(
        UTILS + "get_total_norm",
        "nn.utils.get_total_norm([array([1.0, np.nan, 2.0])], np.inf, True)",
        expect_error=True,
    ),
)

LINEAR = "m = seeded(nn.Linear(3, 2))\n"
NORM = "bn = seeded(nn.BatchNorm1d(2))\nbn(floats(5, 2))\nbn.eval()\n"
STATISTICS = "floats(2), floats(2, low=0.5), 0.1, floats(2), floats(2)"
TIED = """
m = seeded(nn.Sequential(nn.Linear(2, 2), nn.BatchNorm1d(2), nn.Linear(2, 2)))
m[2].weight = m[0].weight
given = {"0.weight": floats(2, 2), "1.running_mean": torch.zeros(2)}
"""

test_parameters = table(
    case(
        UTILS + "parameters_to_vector",
        LINEAR + "nn.utils.parameters_to_vector(m.parameters())",
        plain="paddle.nn.utils.parameters_to_vector",
    ),
    case(
        UTILS + "vector_to_parameters",
        LINEAR + "v = floats(8, grad=False)\nnn.utils.vector_to_parameters(v, m.parameters())\nv.mul_(2)\nm(floats(3))",
        plain="paddle.nn.utils.vector_to_parameters",
    ),
    case(
        UTILS + "vector_to_parameters",
        LINEAR + "nn.utils.vector_to_parameters(floats(7), m.parameters())",
        expect_error=True,
    ),
    case(UTILS + "skip_init", "seeded(nn.utils.skip_init(nn.Linear, 3, 2, bias=False))(floats(3))", forms=False),
    *(
        case(
            f"{UTILS}convert_conv{rank}d_weight_memory_format",
            f"{UTILS}convert_conv{rank}d_weight_memory_format(seeded(nn.Conv{rank}d(2, 2, 2)), torch.{layout}).weight",
        )
        for rank, layout in ((2, "channels_last"), (3, "channels_last_3d"))
    ),
    case(
        UTILS + "fuse_conv_bn_eval",
        NORM + "nn.utils.fusion.fuse_conv_bn_eval(seeded(nn.ConvTranspose1d(2, 2, 2)).eval(), bn, True)(floats(2, 4))",
    ),
    case(UTILS + "fuse_linear_bn_eval", LINEAR + NORM + "nn.utils.fuse_linear_bn_eval(m.eval(), bn)(floats(3))"),
    case(UTILS + "fuse_conv_bn_weights", f"nn.utils.fuse_conv_bn_weights(floats(2, 3, 2), None, {STATISTICS})"),
    case(UTILS + "fuse_linear_bn_weights", f"nn.utils.fuse_linear_bn_weights(floats(2, 3), floats(2), {STATISTICS})"),
    case(
        UTILS + "stateless.functional_call",
        TIED + "nn.utils.stateless.functional_call(m, given, floats(4, 2)), given, dict(m.state_dict())",
    ),
    case(
        "torch.func.functional_call",
        TIED + "torch.func.functional_call(m, (given, {'2.bias': floats(2)}), (floats(4, 2),), tie_weights=False)",
    ),
    case(
        "torch.func.functional_call",
        TIED + "torch.func.functional_call(m, given, floats(4, 2), strict=True)",
        expect_error=True,
    ),
    case(
        "torch.nn.quantized.FloatFunctional",
        """
        f, x, y = nn.quantized.FloatFunctional(), floats(2, 2), floats(2, 2)
        scaled = f.add_scalar(x, 2), f.mul_scalar(x, 2)
        scaled, f.add(x, y), f.mul(x, y), f.cat([x, y], dim=1), f.add_relu(x, y), f.matmul(x, y)
        """,
    ),
)
