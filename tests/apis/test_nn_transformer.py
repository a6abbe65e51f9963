from support.cases import case, table
from support.layer_cases import function, layer, program

MHA = "MultiheadAttention"
SETTINGS = "embed_dim kdim vdim num_heads head_dim dropout batch_first add_zero_attn bias_k _qkv_same_embed_dim"
PADDING = "array([[False, False, False], [False, True, True]])"
CAUSAL = "nn.Transformer.generate_square_subsequent_mask(3)"
QKV = "floats(4, 2, 6), floats(3, 2, 6), floats(3, 2, 6)"
INNER = "torch.nn.modules.transformer."


def attend(arguments, inputs, **options):
    return layer(MHA, arguments, inputs, forms=False, **options)


test_multi_head = table(
    layer(MHA, "6, 2, 0.0, True, True, True", f"{QKV}, {PADDING}, attn_mask=floats(4, 3)", SETTINGS),
    attend("6, 3, kdim=2, vdim=5, batch_first=True", "floats(2, 4, 6), floats(2, 3, 2), floats(2, 3, 5)"),
    attend("6, 2, bias=False", f"{QKV}, attn_mask=floats(4, 4, 3), average_attn_weights=False"),
    attend("6, 2", f"{QKV}, need_weights=False, attn_mask=array([[True] * 3] + [[False, True, False]] * 3)"),
    attend("6, 2", "*[floats(3, 6)] * 3, array([False, True, False]), attn_mask=floats(2, 3, 3)"),
    attend("6, 2", f"*[floats(3, 2, 6)] * 3, need_weights=False, attn_mask={CAUSAL}, is_causal=True"),
    attend("6, 2", f"{QKV}, attn_mask=floats(3, 4)", expect_error=True),
    attend("6, 2", f"{QKV}, ints(2, 3)", expect_error=True),
    attend("6, 4", QKV, expect_error=True),
    program(f"torch.nn.{MHA}", f"nn.{MHA}(6, 2).merge_masks(floats(3, 3), floats(2, 3), floats(2, 3, 6))"),
    program(
        f"torch.nn.{MHA}",
        f"""
        m = nn.{MHA}(150, 2, add_bias_kv=True)
        drawn = follows(m.in_proj_weight, uniform, -0.1, 0.1), follows(m.bias_k, normal, 0, 150**-0.5)
        drawn, m.in_proj_bias, m.out_proj.bias
        """,
    ),
    function(
        "multi_head_attention_forward",
        f"{QKV}, 6, 2, floats(18, 6) / 3, floats(18), None, None, False, 0.0, floats(6, 6), floats(6), False,"
        " static_k=floats(4, 5, 3), static_v=floats(4, 5, 3)",
    ),
    function("_in_projection", f"{QKV}, floats(6, 6), floats(6, 6), floats(6, 6), floats(6)"),
    function("_in_projection_packed", f"{QKV}, floats(18, 6), floats(18)"),
    function("_canonical_mask", "bools(2, 3), 'mask', None, '', torch.float64"),
    function("_none_or_dtype", "ints(2)"),
)

FIXED = {"skip_forms": ["defaults omitted"]}  # the default dropout is random
BLOCK = "nn.TransformerEncoderLayer(6, 2, 8, 0.0, batch_first=True)"
test_transformer = table(
    layer(
        "TransformerEncoderLayer",
        "6, 2, 8, 0.0, 'gelu'",
        f"floats(3, 2, 6), {CAUSAL}, {PADDING}",
        "norm_first",
        **FIXED,
    ),
    layer("TransformerEncoderLayer", "6, 2, 8, 0.0, nn.PReLU(), 0.1, True, True, False", "floats(3, 6)", forms=False),
    layer(
        "TransformerDecoderLayer",
        "6, 2, 8, 0.0, F.gelu",
        f"floats(4, 2, 6), floats(3, 2, 6), None, None, None, {PADDING}",
        **FIXED,
    ),
    layer("TransformerEncoder", f"{BLOCK}, 2, nn.LayerNorm(6)", f"floats(2, 3, 6), {CAUSAL}", "num_layers"),
    layer(
        "TransformerDecoder",
        "nn.TransformerDecoderLayer(6, 2, 8, 0.0, norm_first=True), 2",
        f"floats(3, 2, 6), floats(4, 2, 6), {CAUSAL} < 0",
        "num_layers norm",
    ),
    layer(
        "Transformer",
        "6, 2, 1, 1, 8, 0.0, batch_first=True",
        f"floats(2, 3, 6), floats(2, 3, 6), tgt_mask={CAUSAL}, src_key_padding_mask={PADDING}",
        "d_model nhead batch_first",
    ),
    program(
        "torch.nn.TransformerEncoder",
        f"""
        m, x = seeded(nn.TransformerEncoder({BLOCK}, 2)).eval(), floats(2, 3, 6)
        with torch.no_grad():
            inferred = [m(x, src_key_padding_mask=mask) for mask in ({PADDING}, {PADDING}.flip(1))]
        inferred, m(x, src_key_padding_mask={PADDING})
        """,
    ),
    program(
        "torch.nn.TransformerEncoder",
        f"""
        first, second = nn.TransformerEncoder({BLOCK}, 2).layers
        torch.equal(first.linear1.weight, second.linear1.weight), [name for name, _ in first.named_modules()]
        """,
    ),
    program(
        "torch.nn.Transformer",
        "follows(nn.Transformer(50, 2, 1, 1, 100).decoder.layers[0].linear1.weight, uniform, -0.2, 0.2)",
    ),
    case(
        "torch.nn.Transformer.generate_square_subsequent_mask",
        "nn.Transformer.generate_square_subsequent_mask(3, 'cpu', torch.bool)",
    ),
    case(INNER + "_generate_square_subsequent_mask", f"{INNER}_generate_square_subsequent_mask(3)"),
    case(INNER + "_get_clones", f"dict({INNER}_get_clones(seeded(nn.Linear(2, 3)), 2).state_dict())"),
    case(INNER + "_get_activation_fn", f"{INNER}_get_activation_fn('gelu')(floats(3))"),
    case(INNER + "_get_seq_len", f"{INNER}_get_seq_len(floats(2, 3, 4), True)"),
    case(INNER + "_detect_is_causal_mask", f"[{INNER}_detect_is_causal_mask(m) for m in ({CAUSAL}, floats(3, 3))]"),
)
