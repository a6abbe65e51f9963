from support.cases import case, table

F, NN = "torch.nn.functional.", "torch.nn."


def statistics(call, *shape):
    """The values that ones become, how many take the lower one, and along which axes they are dropped together."""
    return f"""
        x = array(np.ones({shape}, "float32"))
        y = {call}.numpy()
        together = [bool((y == y.take([0], axis)).all()) for axis in range(y.ndim)]
        result = np.unique(y), round(float((y == y.min()).mean()), 1), together, bool((x.numpy() == y).all())
    """


KINDS = {
    "dropout": ("Dropout", (60, 60)),
    "dropout1d": ("Dropout1d", (60, 60, 2)),
    "dropout2d": ("Dropout2d", (60, 60, 2, 2)),
    "dropout3d": ("Dropout3d", (60, 60, 2, 2, 2)),
    "alpha_dropout": ("AlphaDropout", (60, 60)),
    "feature_alpha_dropout": ("FeatureAlphaDropout", (60, 60, 2)),
}

test_api = table(
    *(case(F + name, statistics(f"F.{name}(x, 0.2, True)", *shape)) for name, (_, shape) in KINDS.items()),
    *(case(NN + layer, statistics(f"nn.{layer}(0.2, True)(x)", *shape)) for layer, shape in KINDS.values()),
    case(
        F + "dropout",
        "F.dropout(floats(5), 0.5, False)",
        plain="paddle.nn.functional.dropout",
        skip_forms=["defaults omitted"],
    ),
    case(F + "dropout", statistics("F.dropout(x, np.float32(0.2))", 60, 60), forms=False),
    case(F + "dropout", "F.dropout(ints(3), training=False), F.dropout(floats(3), 1.0)", forms=False),
    case(F + "dropout", "F.dropout(floats(3), 1.5)", expect_error=True),
    case(
        F + "dropout",
        "x = leaf(np.ones(50))\ny = F.dropout(x * 1, 0.3, inplace=True)\ny.sum().backward()\nbool((x.grad == y).all())",
        grad=False,
        forms=False,
    ),
    case(F + "dropout1d", statistics("F.dropout1d(x, 0.2, inplace=True)", 3600, 2), forms=False),
    case(
        F + "dropout2d",
        statistics("F.dropout2d(x, 0.2)", 60, 60, 2),
        forms=False,
        plain="paddle.nn.functional.dropout2d",
    ),
    case(F + "dropout3d", statistics("F.dropout3d(x, 0.2)", 3600, 2, 2, 2), forms=False),
    case(F + "alpha_dropout", "F.alpha_dropout(floats(4))", plain="paddle.nn.functional.alpha_dropout"),
    case(NN + "Dropout", statistics("nn.Dropout(0.2)(x)", 60, 60)),
    case(
        NN + "Dropout",
        "m = nn.Sequential(nn.Dropout(0.4), nn.Dropout2d()).eval()\nm(floats(2, 2, 2, 2)), m[0].p",
        forms=False,
    ),
    case(
        "torch.nn.modules.dropout._DropoutNd",
        "[isinstance(m, nn.modules.dropout._DropoutNd) for m in (nn.Dropout(), nn.Dropout2d(), nn.ReLU())]",
    ),
    case("torch.dropout", statistics("torch.dropout(x, 0.2, True)", 60, 60)),
    case("torch.alpha_dropout", statistics("torch.alpha_dropout(x, 0.2, True)", 60, 60)),
    case("torch.feature_dropout", statistics("torch.feature_dropout(x, 0.2, True)", 60, 60, 2)),
    case("torch.feature_alpha_dropout", statistics("torch.feature_alpha_dropout(x, 0.2, True)", 60, 60, 2)),
)
