from support.cases import case, table

F, NN, PADDLE = "torch.nn.functional.", "torch.nn.", "paddle.nn.functional."
PAIR = "floats(4, 3), floats(4, 3)"
CHANCES = "floats(4, 3, low=0.05, high=0.95)"
SIGNS = "array([1.0, -1.0, -1.0, 1.0])"
WEIGHTS = "weight=array([0.5, 1.0, 2.0])"
CLASSES = "floats(4, 3), array([0, 2, 1, 2])"
TRIPLE = f"{PAIR}, floats(4, 3)"
SPEECH = "floats(6, 3, 4).log_softmax(2), array([[1, 1, 2], [3, 2, 1], [2, 1, 1]]), array([6, 4, 5]), array([3, 2, 0])"
# The function, its layer, their tensors and their options.
LOSSES = [
    ("l1_loss", "L1Loss", "floats(4, 3), floats(3)", "reduction='sum'"),
    ("mse_loss", "MSELoss", "floats(4, 1), floats(4)", "reduction='none'"),
    ("smooth_l1_loss", "SmoothL1Loss", "floats(4, 3), floats(3)", "beta=0.5"),
    ("huber_loss", "HuberLoss", PAIR, "reduction='sum', delta=0.5"),
    ("soft_margin_loss", "SoftMarginLoss", f"floats(4), {SIGNS}", "reduce=False"),
    ("binary_cross_entropy", "BCELoss", f"{CHANCES}, {CHANCES}", f"{WEIGHTS}, size_average=False"),
    (
        "binary_cross_entropy_with_logits",
        "BCEWithLogitsLoss",
        f"floats(4, 3) * 60, {CHANCES}",
        f"{WEIGHTS}, pos_weight=array([3.0, 1.0, 0.2])",
    ),
    ("kl_div", "KLDivLoss", f"floats(4, 3), {CHANCES}", "reduction='batchmean'"),
    ("poisson_nll_loss", "PoissonNLLLoss", f"{CHANCES}, floats(4, 3, low=0.1, high=4)", "log_input=False, full=True"),
    ("gaussian_nll_loss", "GaussianNLLLoss", f"{PAIR}, floats(4, low=0)", "full=True, eps=0.7"),
    ("nll_loss", "NLLLoss", "floats(2, 3, 4), ints(2, 4, high=3)", f"{WEIGHTS}, ignore_index=1"),
    (
        "cross_entropy",
        "CrossEntropyLoss",
        "floats(2, 3, 3), ints(2, 3, high=3)",
        f"{WEIGHTS}, ignore_index=1, label_smoothing=0.2",
    ),
    ("multi_margin_loss", "MultiMarginLoss", CLASSES, f"p=2, margin=0.5, {WEIGHTS}"),
    (
        "multilabel_margin_loss",
        "MultiLabelMarginLoss",
        "floats(3, 4), array([[3, 0, -1, 1], [-1, 0, 0, 0], [1, 1, 2, -1]])",
        "reduction='none'",
    ),
    ("multilabel_soft_margin_loss", "MultiLabelSoftMarginLoss", "floats(4, 3), ints(4, 3, high=2)", WEIGHTS),
    ("hinge_embedding_loss", "HingeEmbeddingLoss", f"floats(2, 4), {SIGNS}", "margin=0.5"),
    ("margin_ranking_loss", "MarginRankingLoss", f"floats(4), floats(4), {SIGNS}", "margin=0.5"),
    ("cosine_embedding_loss", "CosineEmbeddingLoss", f"{PAIR}, {SIGNS}", "margin=-0.5, reduction='none'"),
    ("triplet_margin_loss", "TripletMarginLoss", TRIPLE, "margin=2.0, p=3, swap=True"),
    (
        "triplet_margin_with_distance_loss",
        "TripletMarginWithDistanceLoss",
        TRIPLE,
        "distance_function=lambda a, b: (a * b).sum(1), swap=True",
    ),
    ("ctc_loss", "CTCLoss", SPEECH, "reduction='sum'"),
]

test_every_loss = table(
    *(case(F + name, f"F.{name}({tensors}, {options})") for name, _, tensors, options in LOSSES),
    *(
        case(NN + layer, f"m = nn.{layer}({options})\nm({tensors}), m.state_dict(), m.reduction")
        for _, layer, tensors, options in LOSSES
    ),
)


def once(name, code, plain=False, **options):
    """An edge of one function, for which the other argument forms would show nothing new."""
    return case(F + name, code, forms=False, plain=PADDLE + name if plain else None, **options)


test_cross_entropy = table(
    once("cross_entropy", "F.cross_entropy(floats(4, 3), array([0, -100, 1, 2]))", plain=True),
    once("cross_entropy", "F.cross_entropy(floats(3, 3, 3), ints(3, 3, high=3))", plain=True),
    once("cross_entropy", "F.cross_entropy(leaf([[0.0, 200.0]]), array([0]))", plain=True),
    once("cross_entropy", "F.cross_entropy(floats(2, 300, 60), ints(2, 60, high=4), ignore_index=2, reduction='none')"),
    once("cross_entropy", "F.cross_entropy(floats(128, 300) * 50, ints(128), reduction='none')"),
    once("cross_entropy", f"F.cross_entropy(floats(4, 3), {CHANCES}, {WEIGHTS}, label_smoothing=0.1)"),
    once(
        "cross_entropy", "F.cross_entropy(floats(3), array(1)), F.cross_entropy(floats(0, 3), ints(0), reduction='sum')"
    ),
    once("cross_entropy", "F.cross_entropy(leaf([[-np.inf, 1.0, 0.0]] * 2), array([1, -100]))"),
    once("cross_entropy", "F.cross_entropy(floats(2, 3), array([-100, -100]))", grad=False),
    once("cross_entropy", "F.cross_entropy(floats(4, 3, dtype='bfloat16', grad=False), ints(4, high=3))"),
    once("cross_entropy", "F.cross_entropy(floats(2, 3), array([0, 3]))", expect_error=True),
    once("cross_entropy", "F.cross_entropy(floats(2, 3), array([0, -1]))", expect_error=True),
    once("cross_entropy", "F.cross_entropy(floats(2, 3), ints(2, 1, high=3))", expect_error=True),
    once("nll_loss", "F.nll_loss(floats(3), array(1)), F.nll_loss(floats(3, 3), array([0, -100, 1]))"),
    once("nll_loss", f"F.nll_loss({CLASSES}, size_average=False)"),
    once("nll_loss", "F.nll_loss(floats(2, 3), array([0, 3]))", expect_error=True),
    case(NN + "NLLLoss2d", "nn.NLLLoss2d(ignore_index=0)(floats(2, 3, 2, 2), ints(2, 2, 2, high=3))"),
    case(
        F + "linear_cross_entropy",
        f"F.linear_cross_entropy(floats(4, 5), floats(3, 5), ints(4, high=3), linear_bias=floats(3), {WEIGHTS})",
    ),
    case(
        NN + "LinearCrossEntropyLoss",
        "m = seeded(nn.LinearCrossEntropyLoss(5, 3, out_features=(2,), bias=True))\n"
        "m(floats(4, 5), ints(4, 2, high=3)), m.state_dict()",
        skip_forms=["defaults omitted"],
    ),
    case(F + "one_hot", "F.one_hot(ints(2, 3, high=4), 5)", plain=PADDLE + "one_hot"),
    once(
        "one_hot",
        "F.one_hot(array(2)), F.one_hot(ints(0), 3), F.one_hot(ints(3), array(10)), F.one_hot(ints(1), np.int64(10))",
    ),
    once("one_hot", "F.one_hot(array([3]), 3)", expect_error=True),
    once("one_hot", "F.one_hot(array([-1]), 3)", expect_error=True),
    case(
        NN + "AdaptiveLogSoftmaxWithLoss",
        """
        m = seeded(nn.AdaptiveLogSoftmaxWithLoss(8, 12, [3, 6, 9], 2.0, True))
        x = floats(5, 8)
        m(x, array([0, 4, 11, 2, 9])), m(x[0], array(5)), m.log_prob(x), m.predict(x), m.state_dict()
        """,
        skip_forms=["defaults omitted"],
    ),
)

test_edges = table(
    once(
        "mse_loss",
        "F.mse_loss(floats(3), ints(3)), F.l1_loss(floats(3), floats(3, dtype='float64'))",
        rtol=1e-6,
        grad=False,
    ),
    once(
        "mse_loss",
        f"F.mse_loss({PAIR}, weight={CHANCES}), F.l1_loss({PAIR}, weight={CHANCES}), "
        f"F.huber_loss({PAIR}, weight={CHANCES})",
    ),
    once("mse_loss", f"[F.mse_loss({PAIR}, a, b) for a in (None, True, False) for b in (None, True, False)]"),
    once("mse_loss", f"F.mse_loss({PAIR}, reduction='all')", expect_error=True),
    once(
        "smooth_l1_loss", f"F.smooth_l1_loss({PAIR}, beta=0), F.smooth_l1_loss(leaf([0.0, 1.0, 2.0]), array([1.0] * 3))"
    ),
    once("binary_cross_entropy", f"F.binary_cross_entropy({CHANCES}, {CHANCES})", plain=True),
    once("binary_cross_entropy", "F.binary_cross_entropy(leaf([0.0, 1.0, 0.0, 1.0]), array([0.0, 0.0, 1.0, 1.0]))"),
    once("binary_cross_entropy", "F.binary_cross_entropy(array([1.5]), array([1.0]))", expect_error=True),
    once("binary_cross_entropy", "F.binary_cross_entropy(array([[0.5], [0.5]]), array([1.0, 1.0]))", expect_error=True),
    once(
        "binary_cross_entropy_with_logits", f"F.binary_cross_entropy_with_logits(floats(4, 3), {CHANCES})", plain=True
    ),
    once("binary_cross_entropy_with_logits", "F.binary_cross_entropy_with_logits(leaf([0.0, 0.0]), array([0.0, 1.0]))"),
    once("kl_div", f"F.kl_div(floats(4, 3), {CHANCES})", plain=True),
    once("kl_div", f"F.kl_div({PAIR}, log_target=True), F.kl_div(floats(2), array([0.0, 1.0]))"),
    once("gaussian_nll_loss", f"F.gaussian_nll_loss({PAIR}, 0.5)", plain=True),
    once("triplet_margin_loss", "x = floats(2, 3)\nF.triplet_margin_loss(x, x, floats(2, 3), 9.0, eps=0)"),
    once("ctc_loss", f"F.ctc_loss({SPEECH})", plain=True),
    once("ctc_loss", "F.ctc_loss(floats(5, 2, 3), array([0, 1, 1], 'int32'), (5, 3), (2, 1), blank=2)"),
    once(
        "ctc_loss",
        "F.ctc_loss((floats(5, 3) * 60).log_softmax(1), array([1, 2]), array(5), array(2), reduction='none')",
    ),
    once("ctc_loss", "F.ctc_loss(floats(3, 2, 3), array([[1, 1], [1, 2]]), [2, 2], [2, 2], 0, 'none')", grad=False),
    once("ctc_loss", "F.ctc_loss(floats(3, 3, 3), array([[1, 1]] * 3), [2, 3, 0], [2, 2, 0], zero_infinity=True)"),
    once("ctc_loss", "F.ctc_loss(floats(3, 1, 3), array([[1]]), [4], [1])", expect_error=True),
    case(
        NN + "MSELoss", "nn.MSELoss()(input=floats(3), target=floats(3)), nn.L1Loss()(floats(3), ints(3))", forms=False
    ),
)

test_base_classes = table(
    case(
        "torch.nn.modules.loss._Loss",
        """
        from torch.nn.modules.loss import _Loss
        class Own(_Loss):
            def forward(self, x):
                return F.l1_loss(x, x * 3, reduction=self.reduction)
        Own(size_average=False)(floats(3)), [isinstance(m, _Loss) for m in (nn.MSELoss(), nn.BCELoss(), nn.ReLU())]
        """,
    ),
    case(
        "torch.nn.modules.loss._WeightedLoss",
        "nn.modules.loss._WeightedLoss(array([1.0, 2.0]), reduction='sum').double().state_dict()",
    ),
    case(
        NN + "MSELoss",
        f"""
        class Root(nn.MSELoss):
            def __init__(self):
                super().__init__(None, None, "sum")
            def forward(self, x, y):
                return super().forward(x, y) ** 0.5
        Root()({PAIR})
        """,
        forms=False,
    ),
    case("torch.nn._reduction.get_enum", "[F._Reduction.get_enum(name) for name in ('none', 'mean', 'sum')]"),
    case(
        "torch.nn._reduction.legacy_get_enum",
        "from torch.nn import _reduction\n_reduction.legacy_get_enum(False, True)",
    ),
    case("torch.nn._reduction.legacy_get_string", "import torch.nn._reduction as R\nR.legacy_get_string(None, False)"),
)
