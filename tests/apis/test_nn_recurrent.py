from support.cases import case, table
from support.layer_cases import layer, program

SETTINGS = "mode input_size hidden_size num_layers bias batch_first dropout bidirectional proj_size _all_weights"
RNN = "torch.nn.utils.rnn."
KINDS = ("LSTM", "GRU", "RNN")
PACKED = "nn.utils.rnn.pack_padded_sequence(floats(5, 4, 3), [2, 5, 1, 2], enforce_sorted=False)"


def start(kind, *shape):
    return f"(floats{shape}, floats{shape})" if kind == "LSTM" else f"floats{shape}"


def run(kind, arguments, code, **options):
    return program(f"torch.nn.{kind}", f"m = seeded(nn.{kind}({arguments}))\n{code}", **options)


test_layers = table(
    layer("LSTM", "3, 4, 2, True, True, 0.0, True", "floats(2, 5, 3)", SETTINGS),
    layer("GRU", "3, 4, 2, False", "floats(5, 2, 3), floats(2, 2, 4)", SETTINGS),
    layer("RNN", "3, 4, 2, 'relu', bidirectional=True", "floats(5, 2, 3)", f"{SETTINGS} nonlinearity"),
    layer("LSTM", "3, 4, 2, bidirectional=True, proj_size=2", "floats(5, 2, 3)", SETTINGS, forms=False),
    program("torch.nn.RNNBase", f"facts(nn.RNNBase('GRU', 3, 4, 2), *{SETTINGS.split()})", forms=True),
    run("LSTM", "3, 4, dtype=torch.float64", "m(floats(5, 2, 3, dtype='float64'))"),
    run("LSTM", "3, 4", "m(floats(5, 0, 3))", grad=False),
    run("LSTM", "3, 4, 2, proj_size=2, bias=False", f"m({PACKED})"),
    run("GRU", "3, 4, bidirectional=True", "m.flatten_parameters()\nm.all_weights, m._flat_weights"),
    program("torch.nn.LSTM", "[follows(p, uniform, -0.1, 0.1) for p in nn.LSTM(9, 100).parameters()]"),
)

test_ways_to_call = table(
    *(
        entry
        for kind in KINDS
        for entry in (
            run(kind, "3, 4, 2, batch_first=True", f"m(floats(5, 3), {start(kind, 2, 4)})"),
            run(kind, "3, 4, 2", f"m({PACKED})"),
            run(kind, "3, 4, 2, bidirectional=True", f"m({PACKED}, {start(kind, 4, 4, 4)})"),
            run(kind, "3, 4, 2, dropout=0.5", "m.eval()(floats(5, 2, 3))"),
            run(kind, "3, 4, 2, dropout=1.0, bidirectional=True", "m(floats(5, 2, 3))"),
            run(kind, "3, 4, 2", "m.requires_grad_(False)(floats(5, 2, 3))"),
            run(kind, "3, 4, 2, bidirectional=True", "m(floats(5, 2, 3, grad=False))[1][0]"),
            run(kind, "3, 4", "m(floats(3, 2, 5).permute(2, 1, 0))[0]"),
            run(kind, "3, 4", "x = floats(5, 2, 3)\nfirst, h = m(x)\nm(x, h), first"),
            run(
                kind,
                "3, 4, 2, bidirectional=True",
                f"with torch.no_grad():\n    result = m(floats(5, 2, 3)), m({PACKED})",
            ),
            run(kind, "3, 4", f"m(floats(5, 2, 3), {start(kind, 1, 3, 4)})", expect_error=True),
            run(
                kind, "3, 4, 3, bidirectional=True", "y = m(floats(5, 2, 3))[0].sum()\ny.backward(retain_graph=True)\ny"
            ),
            run(kind, "3, 4, 3, bidirectional=True", f"m(floats(5, 2, 3), {start(kind, 6, 2, 4)})"),
            run(kind, "3, 4", "m(floats(5, 2, 4))", expect_error=True),
            run(kind, "3, 4", "m(floats(5, 2, 3, dtype='float64'))", expect_error=True),
        )
    ),
    run("GRU", "3, 4", "x = floats(5, 2, 3)\ntorch.autograd.grad(m(x)[0].sum(), x, create_graph=True)", isolated=True),
)

test_replaced_weights = table(
    run(
        "LSTM",
        "3, 4",
        """raw = m.weight_hh_l0
del m._parameters["weight_hh_l0"]
m.register_parameter("raw", raw)
m.flatten_parameters = lambda: None
m.weight_hh_l0 = raw * bools(16, 4)
m(floats(5, 2, 3)), list(m.state_dict())""",
    ),
    run("GRU", "3, 4", "m._parameters['weight_hh_l0'] = m.weight_hh_l0 * 2\nm(floats(5, 2, 3))"),
    run("GRU", "3, 4", "m.weight_ih_l0 = nn.Parameter(floats(12, 2))\nm(floats(5, 2, 3))", expect_error=True),
    program("torch.nn.GRU", "seeded(nn.utils.weight_norm(nn.GRU(3, 4), 'weight_hh_l0'))(floats(5, 2, 3))"),
    program(
        "torch.nn.LSTM",
        """
        import copy
        class Own(nn.LSTM):
            def __init__(self, *args, scale=2, **kwargs):
                super().__init__(*args, **kwargs)
                self.scale = scale
            def forward(self, input, hx=None):
                output, hx = super().forward(input, hx=hx)
                return output * self.scale, hx
        m = seeded(copy.deepcopy(Own(3, hidden_size=4)))
        m(floats(5, 2, 3)), isinstance(m, nn.RNNBase), isinstance(m, nn.GRU)
        """,
    ),
)

CELL = "input_size hidden_size bias"
test_cells = table(
    layer("LSTMCell", "3, 4, False", "floats(2, 3), (floats(2, 4), floats(2, 4))", CELL),
    layer("GRUCell", "3, 4", "floats(2, 3)", CELL),
    layer("RNNCell", "3, 4, True, 'relu'", "floats(3), floats(4)", f"{CELL} nonlinearity"),
    layer("LSTMCell", "3, 4", "floats(3)", forms=False),
    layer("GRUCell", "3, 4", "floats(2, 3), floats(1, 4)", forms=False, expect_error=True),
    program("torch.nn.RNNCellBase", "facts(nn.RNNCellBase(3, 4, True, 5))", forms=True),
    *(
        case(
            f"torch.{name}_cell",
            f"torch.{name}_cell(floats(2, 3), {start(name.upper(), 2, 4)}, floats({n}, 3), floats({n}, 4),"
            f" floats({n}), floats({n}))",
        )
        for name, n in (("lstm", 16), ("gru", 12), ("rnn_tanh", 4), ("rnn_relu", 4))
    ),
)

PARTS = "[floats(2, 3), floats(4, 3), floats(1, 3)]"
test_sequences = table(
    case(RNN + "pack_padded_sequence", f"{RNN}pack_padded_sequence(floats(3, 5, 2), array([2, 4, 2]), True, False)"),
    case(RNN + "pack_padded_sequence", f"{RNN}pack_padded_sequence(ints(5, 3), np.array([4, 2, 2]))", forms=False),
    case(RNN + "pack_padded_sequence", f"{RNN}pack_padded_sequence(floats(5, 2), [2, 3])", expect_error=True),
    case(RNN + "pack_padded_sequence", f"{RNN}pack_padded_sequence(floats(5, 2), [2, 0])", expect_error=True),
    case(RNN + "pad_packed_sequence", f"{RNN}pad_packed_sequence({PACKED}, True, -1.0, 7)"),
    case(RNN + "pad_sequence", f"{RNN}pad_sequence({PARTS}, True, 9.0, 'left')"),
    case(RNN + "pad_sequence", f"[{RNN}pad_sequence([f(2), f(0), f(3)], padding_value=1) for f in (ints, bools)]"),
    case(RNN + "unpad_sequence", f"{RNN}unpad_sequence(floats(3, 4, 2), array([1, 4, 2]), True)"),
    case(RNN + "pack_sequence", f"{RNN}pack_sequence({PARTS}, False)"),
    case(RNN + "unpack_sequence", f"{RNN}unpack_sequence({PACKED})"),
    case(RNN + "invert_permutation", f"{RNN}invert_permutation(array([2, 0, 1]))"),
    case(
        RNN + "PackedSequence",
        f"p = {RNN}PackedSequence(floats(3, 2), array([2, 1]), array([1, 0]))\n"
        f"p, p.double(), p.to('cpu'), p.is_cuda, p._replace(data=p.data * 2), isinstance(p, {RNN}PackedSequence)",
    ),
)


def function_of(name, kind, arguments):
    weights = f"w = seeded(nn.{kind}(3, 4, 2, {arguments}bias=False, bidirectional=True))._flat_weights\n"
    shared = f"{start(kind, 4, 2, 4)}, w, False, 2, 0.5, False, True"
    yield case(f"torch.{name}", f"{weights}torch.{name}(floats(2, 5, 3), {shared}, True)")
    yield case(f"torch.{name}", f"{weights}torch._VF.{name}(floats(5, 3), array([2, 2, 1]), {shared})", forms=False)


test_functions = table(
    *function_of("lstm", "LSTM", ""),
    *function_of("gru", "GRU", ""),
    *function_of("rnn_tanh", "RNN", ""),
    *function_of("rnn_relu", "RNN", "'relu', "),
)
