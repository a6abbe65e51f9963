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
