"""The torch side runs the reference in `both_sides/flash_attn`."""

from support.cases import case, table

IMPORTS = "import flash_attn.bert_padding\nimport flash_attn.layers.rotary\n"
Q, K = "floats(2, 3, 4, 6)", "floats(2, 5, 2, 6)"
SLOPES = "floats(2, 4, low=0, grad=False)"
ENDS = "array([0, 2, 5], 'int32'), array([0, 4, 7], 'int32'), 3, 4"
UNEVEN = {
    "": f"floats(5, 4, 6), floats(7, 2, 6), floats(7, 2, 6), {ENDS}",
    "kvpacked_": f"floats(5, 4, 6), floats(7, 2, 2, 6), {ENDS}",
    "qkvpacked_": "floats(5, 3, 4, 6), array([0, 2, 5], 'int32'), 3",
}
ANGLES = "floats(9, 2, grad=False), floats(9, 2, grad=False)"


def call(name, arguments, **options):
    return case(f"flash_attn.{name}", f"{IMPORTS}flash_attn.{name}({arguments})", **options)


def cached(arguments, **options):
    code = f"""
        from flash_attn import flash_attn_with_kvcache
        keys, values = floats(3, 8, 2, 6, grad=False), floats(3, 8, 2, 6, grad=False)
        new = [floats(2, 3, 2, 6, grad=False) for _ in range(2)]
        flash_attn_with_kvcache({Q}, keys, values, {arguments}), keys, values
    """
    return case("flash_attn.flash_attn_with_kvcache", code, **{"forms": False, **options})


test_attention = table(
    call("flash_attn_func", f"{Q}, {K}, {K}, 0.0, 0.3, True, (2, -1), 1.5, {SLOPES}"),
    call("flash_attn_func", f"floats(2, 7, 2, 6), {K}, {K}, causal=True", forms=False),
    call("flash_attn_func", f"{Q}, {K}, {K}, window_size=(1, 1)", forms=False),
    call("flash_attn_func", f"{Q}, {K}, {K}, return_attn_probs=True", expect_mark="T102"),
    call("flash_attn_kvpacked_func", f"{Q}, floats(2, 5, 2, 2, 6), softmax_scale=0.2"),
    call("flash_attn_qkvpacked_func", "floats(2, 3, 3, 2, 6), causal=True"),
    *(
        call(f"flash_attn_varlen_{kind}func", f"{given}, causal=True, alibi_slopes={SLOPES}")
        for kind, given in UNEVEN.items()
    ),
    *(
        call(f"flash_attn_interface.flash_attn_unpadded_{kind}func", f"{given}, 0.0, 0.4")
        for kind, given in UNEVEN.items()
    ),
    cached("cache_batch_idx=array([2, 0]), return_softmax_lse=True", forms=True, skip_forms=["defaults omitted"]),
    cached(f"*new, {ANGLES}, array([1, 4], 'int32'), causal=True"),
    cached(f"*new, {ANGLES}, 2, cache_leftpad=array([0, 1], 'int32'), rotary_interleaved=False"),
    cached("*new, cache_seqlens=6", expect_error=True),
    case("flash_attn.__version__", "import flash_attn\nflash_attn.__version__"),
)

test_helpers = table(
    call("layers.rotary.apply_rotary_emb", f"{Q}, {ANGLES}, True, True, array([1, 3])"),
    call("layers.rotary.apply_rotary_emb", f"floats(5, 2, 4), {ANGLES}, cu_seqlens=array([0, 2, 5])", forms=False),
    call("bert_padding.unpad_input", "floats(2, 3, 4), array([[1, 0, 0], [1, 1, 0]]), array([[0, 1, 0], [0, 0, 0]])"),
    call("bert_padding.pad_input", "floats(3, 4), array([0, 3, 4]), 2, 3"),
    call("bert_padding.index_first_axis", "floats(4, 2), array([3, 0])"),
    call("bert_padding.index_put_first_axis", "floats(2, 2), array([3, 0]), 5"),
)
