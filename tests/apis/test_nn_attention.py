from support.cases import case, table

SDPA = "torch.nn.functional.scaled_dot_product_attention"
QKV = "floats(2, 4, 3, 5), floats(2, 4, 6, 5), floats(2, 4, 6, 2)"

test_scaled_dot_product = table(
    case(SDPA, f"F.scaled_dot_product_attention({QKV})", plain="paddle.nn.functional.scaled_dot_product_attention"),
    case(SDPA, f"F.scaled_dot_product_attention({QKV}, is_causal=True, scale=0.7)"),
    case(SDPA, f"F.scaled_dot_product_attention({QKV}, floats(4, 1, 6))", forms=False),
    case(
        SDPA,
        f"F.scaled_dot_product_attention({QKV}, array([[False] * 6, [True] * 6, [True, False] * 3]))",
        forms=False,
        plain="paddle.compat.nn.functional.scaled_dot_product_attention",
    ),
    case(SDPA, "F.scaled_dot_product_attention(floats(3, 5), floats(6, 5), floats(6, 2))", forms=False),
    case(
        SDPA,
        "F.scaled_dot_product_attention(floats(1, 4, 3, 5), floats(1, 2, 6, 5), floats(1, 2, 6, 5), enable_gqa=True)",
        forms=False,
    ),
    case(SDPA, f"F.scaled_dot_product_attention({QKV}, dropout_p=0.5)", forms=False),
)

KERNELS = "from torch.nn.attention import SDPBackend, _cur_sdpa_kernel_backends, sdpa_kernel\n"
BACKENDS = ("ERROR", "MATH", "FLASH_ATTENTION", "EFFICIENT_ATTENTION", "CUDNN_ATTENTION", "OVERRIDEABLE")
ATTENTION = "torch.nn.attention."
FLEX = "from torch.nn.attention import flex_attention\nplaces = ints(), ints(), ints(4, 1), ints(5)\n"
MASKS = "lambda b, h, q, k: q >= k, lambda b, h, q, k: k > 4"

test_kernels_and_masks = table(
    case(
        ATTENTION + "sdpa_kernel",
        f"""{KERNELS}with sdpa_kernel([SDPBackend.MATH, SDPBackend.FLASH_ATTENTION], True):
    inside = F.scaled_dot_product_attention({QKV}), torch.backends.cuda.mem_efficient_sdp_enabled()
    order = [backend.name for backend in _cur_sdpa_kernel_backends(True)]
inside, order, torch.backends.cuda.mem_efficient_sdp_enabled()""",
    ),
    case(ATTENTION + "_cur_sdpa_kernel_backends", f"{KERNELS}[b.name for b in _cur_sdpa_kernel_backends(True)]"),
    case(ATTENTION + "SDPBackend", f"{KERNELS}SDPBackend(1).name, isinstance(SDPBackend.MATH, SDPBackend)"),
    *(case(f"{ATTENTION}SDPBackend.{name}", f"{KERNELS}int(SDPBackend.{name})") for name in BACKENDS),
    *(
        case(
            f"{ATTENTION}bias.{name}",
            f"from torch.nn.attention.bias import {name}\nF.scaled_dot_product_attention({QKV}, {name}(3, 6))",
        )
        for name in ("causal_upper_left", "causal_lower_right")
    ),
    case(ATTENTION + "flex_attention.and_masks", f"{FLEX}flex_attention.and_masks({MASKS})(*places)"),
    case(ATTENTION + "flex_attention.or_masks", f"{FLEX}flex_attention.or_masks({MASKS})(*places)"),
    case(ATTENTION + "flex_attention.noop_mask", f"{FLEX}flex_attention.noop_mask(ints(), ints(), ints(), ints())"),
)
