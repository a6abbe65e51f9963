from support.cases import case, table
from support.layer_cases import function, layer, program, variant

SETTINGS = "num_embeddings embedding_dim padding_idx max_norm norm_type scale_grad_by_freq sparse"
BAGS = "ints(7, high=5), floats(5, 3), array([0, 2, 2, 7])"

test_layers = table(
    layer("Embedding", "5, 3, -1, 0.5, 1.0, True", "ints(4, 3, high=5)", SETTINGS),
    layer("Embedding", "5, 3, padding_idx=0", "array([0, 1, 0], 'int32')", forms=False),
    *(layer("Embedding", "5, 3, 0", f"array([{index}])", forms=False, expect_error=True) for index in (5, -1)),
    layer("EmbeddingBag", "5, 3, 0.5, mode='sum', padding_idx=1", "ints(4, 3, high=5)", f"{SETTINGS} mode"),
    program(
        "torch.nn.Embedding",
        """
        weight = nn.Embedding(100, 64, padding_idx=99).weight
        follows(weight[:99], normal, 0, 1), weight[99].detach(), follows(nn.EmbeddingBag(99, 64).weight, normal, 0, 1)
        """,
    ),
    program(
        "torch.nn.Embedding",
        """
        table = seeded(nn.Embedding(5, 3, max_norm=0.3))
        table(array([0, 1])), table(array([1, 2])), state(table)
        """,
    ),
    *(
        program(
            f"torch.nn.{name}.from_pretrained",
            f"""
            frozen = nn.{name}.from_pretrained(floats(5, 3), padding_idx=1)
            trained = torch.nn.{name}.from_pretrained(floats(5, 3, grad=False), freeze=False)
            [(table(array([[1, 2]])), facts(table)) for table in (frozen, trained)]
            """,
        )
        for name in ("Embedding", "EmbeddingBag")
    ),
)

test_functions = table(
    function("embedding", "array([[1, 2], [1, 0]]), floats(4, 3), 1", plain="paddle.nn.functional.embedding"),
    variant("embedding", "array(2), ints(4, 3)"),
    variant("embedding", "array([1.0]), floats(4, 3)", expect_error=True),
    case("torch.embedding", "torch.embedding(floats(4, 3), array([1, 3, 1]), 3, True)"),
    function("embedding_bag", f"{BAGS}, mode='sum', per_sample_weights=floats(7), include_last_offset=True"),
    *(variant("embedding_bag", f"{BAGS}, mode={mode!r}, padding_idx=3") for mode in ("mean", "max")),
    variant("embedding_bag", "ints(3, high=5), floats(5, 3), array([1, 2])", expect_error=True),
)
