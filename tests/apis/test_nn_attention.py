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
    case(SDPA, f"F.scaled_dot_product_attention({QKV}, dropout_p=0.5)", forms=False, check_values=False),
)
