from support.cases import case, table

ORDERS = "(0, 0.5, 1, 2, 3, float('inf'))"

test_api = table(
    case("torch.nn.functional.normalize", "F.normalize(floats(2, 3, 4), 1, -1)"),
    case(
        "torch.nn.functional.normalize",
        "F.normalize(floats(3, 4) * 0.1, eps=0.2)",
        plain="paddle.nn.functional.normalize",
    ),
    case("torch.nn.functional.normalize", "F.normalize(floats(2, 3, 4), dim=(1, 2))", forms=False),
    case("torch.nn.functional.normalize", "F.normalize(leaf([[0.0, 0.0], [3.0, 4.0]]))", forms=False),
    case(
        "torch.nn.functional.normalize", "[F.normalize(floats(3, 4), p) for p in (0.5, 3, float('inf'))]", forms=False
    ),
    case(
        "torch.cosine_similarity",
        "torch.cosine_similarity(floats(2, 1, 4), floats(3, 4), -1)",
        skip_forms=["defaults omitted"],
    ),
    case(
        "torch.cosine_similarity",
        "F.cosine_similarity(floats(2, 4) * 1e-5, floats(2, 4) * 1e-5)",
        plain="paddle.nn.functional.cosine_similarity",
    ),
    case("torch.cosine_similarity", "F.cosine_similarity(leaf([[0.0, 0.0]]), floats(3, 1))", forms=False),
    case("torch.nn.CosineSimilarity", "nn.CosineSimilarity(0, 2.0)(floats(2, 4), floats(2, 4))"),
    case(
        "torch.pairwise_distance",
        "torch.pairwise_distance(floats(2, 4), floats(4), 3, 0.1, True)",
    ),
    case(
        "torch.pairwise_distance",
        "x = floats(2, 3)\nF.pairwise_distance(x, x, eps=0), F.pairwise_distance(x, ints(3))",
        forms=False,
    ),
    case("torch.nn.PairwiseDistance", "nn.PairwiseDistance(1, keepdim=True)(floats(2, 4), floats(2, 4))"),
    case("torch.cdist", "torch.cdist(floats(2, 1, 3, 4), floats(2, 5, 4), 1.5)"),
    case("torch.cdist", f"x = floats(3, 4)\n[torch.cdist(x, x, p) for p in {ORDERS}]", forms=False),
    case("torch.cdist", "x = leaf(np.arange(60).reshape(30, 2), 'float32')\ntorch.cdist(x, x)", plain="paddle.cdist"),
    case("torch.pdist", "torch.pdist(floats(4, 3), 3)"),
    case("torch.pdist", f"[F.pdist(floats(3, 2), p) for p in {ORDERS}], F.pdist(floats(1, 2))", forms=False),
)
