"""`torch.onnx.export`. On torch, `dynamo=False` chooses the exporter that needs no further package."""

import textwrap

import pytest
from support.cases import case, table
from support.sides import on_paddle

HELPERS = """
import io, pathlib, tempfile, warnings
import onnx, onnxruntime
def described(values):
    return [(v.name, [size.dim_param or size.dim_value for size in v.type.tensor_type.shape.dim]) for v in values]
def ran(content, **inputs):
    session = onnxruntime.InferenceSession(content, providers=["CPUExecutionProvider"])
    return [torch.tensor(part) for part in session.run(None, {k: v.detach().numpy() for k, v in inputs.items()})]
def exported(*args, **options):
    torch.onnx.export(args[0], args[1], file := io.BytesIO(), dynamo=False, **options)
    return file.getvalue()
def graph(content):
    return onnx.load_from_string(content).graph
def failure(*args, **options):
    try:
        exported(*args, **options)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
class Pair(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear, self.norm, self.drop = nn.Linear(3, 4), nn.BatchNorm1d(4), nn.Dropout()
        self.offset = torch.arange(4.0)
    def forward(self, x, unused=None, y=None, double=False):
        assert x.size(0) < 100
        if x.shape[0] > 50:
            raise ValueError("too many")
        h = self.drop(self.norm(self.linear(x))) + self.offset
        return h + 1, {"sum": (h + y).sum(1) * (2 if torch.onnx.is_in_onnx_export() else 1)}
class Function(nn.Module):
    def __init__(self, function, *layers):
        super().__init__()
        self.function, self.layers = function, nn.ModuleList(layers)
    def forward(self, x):
        return self.function(x, *self.layers)
torch.manual_seed(0)
model, x, y = Pair(), floats(2, 3, grad=False), floats(2, 4, grad=False)
"""
NAMED = """
with tempfile.TemporaryDirectory() as folder:
    path = pathlib.Path(folder, "model.bin")
    torch.onnx.export(
        model, (x, {"y": y}), path, export_params=True, opset_version=13, do_constant_folding=True, dynamo=False,
        input_names=["left", "right"], output_names=["hidden", "total"], training=torch.onnx.TrainingMode.EVAL,
        dynamic_axes={"left": {0: "batch"}, "right": [0], "hidden": {0: "batch"}, "total": {0: "batch"}},
        operator_export_type=torch.onnx.OperatorExportTypes.ONNX,
    )
    saved, content = onnx.load(path), path.read_bytes()
onnx.checker.check_model(saved)
outputs = ran(content, left=floats(5, 3), right=floats(5, 4))
(
    described(saved.graph.input), described(saved.graph.output), saved.opset_import[0].version, outputs,
    model.training, model.state_dict(), torch.onnx.is_in_onnx_export(),
)
"""
WEIGHTS = """
layer = nn.Linear(3, 2)
bare = exported(layer, x, export_params=False, input_names=["x"], do_constant_folding=False)
both = graph(exported(layer, (x,), keep_initializers_as_inputs=True, input_names=["x"]))
ran(bare, x=x, **layer.state_dict()), sorted(described(both.input)), sorted(weight.name for weight in both.initializer)
"""
# What paddle2onnx lacks, or gets wrong.
OPERATORS = """
def mixture(x, norm, lstm, rnn):
    rows = x.flatten(2)
    steps, state = lstm(rows)
    return (
        x.masked_fill(x > 0, float("-inf")).exp(),
        rows[torch.arange(x.shape[0]), rows.sum(-1).argmax(-1)],
        F.interpolate(x, scale_factor=2), F.leaky_relu(x, 0.1), F.softplus(x, 2), F.hardtanh(x, -0.2, 0.3),
        x.view(x.size(0), -1, 2).chunk(2, 1)[1] + x.new_zeros(x.size(0), 1, 1),
        norm(rows), rows.amax(1) - rows.amin(1), torch.addmm(rows[0, 0], rows[:, 0], rows[0], beta=2, alpha=3),
        steps, *state, *rnn(rows),
    )
layers = nn.GroupNorm(2, 4), nn.LSTM(4, 3, 2, batch_first=True, bidirectional=True), nn.RNN(4, 3, batch_first=True)
content = exported(Function(mixture, *layers), floats(2, 4, 2, 2), input_names=["x"], dynamic_axes={"x": [0]})
ran(content, x=floats(3, 4, 2, 2))
"""

test_api = table(
    *(case("torch.onnx.export", HELPERS + code, grad=False, forms=False) for code in (NAMED, WEIGHTS, OPERATORS)),
    case("torch.onnx.export", "torch.onnx.export(nn.ReLU(), floats(1), custom_opsets={'a': 1})", expect_mark="T102"),
    case("torch.onnx.is_in_onnx_export", "torch.onnx.is_in_onnx_export()"),
    case("torch.onnx.TrainingMode", "torch.onnx.TrainingMode.PRESERVE.name, torch.onnx.TrainingMode.TRAINING.value"),
    case("torch.onnx.OperatorExportTypes", "torch.onnx.OperatorExportTypes.ONNX_ATEN_FALLBACK.value"),
    case("torch.export.Dim", "size = torch.export.Dim('n', min=2, max=8)\nsize.max, (2 * size).__name__"),
    case("torch.export.dims", "[size.__name__ for size in torch.export.dims('a', 'b', max=5)]"),
)


def converted(code):
    return on_paddle(HELPERS + textwrap.dedent(code))


def test_dynamic_shapes_keywords_and_the_returned_program():
    inputs, agrees = converted("""
        from torch.export import Dim
        shapes = {"x": {0: Dim("batch")}, "unused": None, "y": (Dim.DYNAMIC, Dim.AUTO)}
        program = torch.onnx.export(model, (x, x), kwargs={"y": y}, dynamic_shapes=shapes, dynamo=True)
        program.save(file := io.BytesIO())
        x, y = floats(5, 3), floats(5, 4)
        got, wanted = ran(file.getvalue(), x=x, y=y), model.eval()(x, y=y)
        described(program.model_proto.graph.input), torch.allclose(got[0], wanted[0], atol=1e-5)
    """)
    assert inputs == [("x", ["batch", 3]), ("y", ["y_0", 4])] and agrees


def test_a_channel_shuffle_and_random_numbers():
    shuffled, is_fresh = converted("""
        def noisy(x, shuffle):
            return shuffle(x), torch.randn_like(x)
        x = torch.arange(6.0).view(1, 6, 1, 1)
        session = onnxruntime.InferenceSession(exported(Function(noisy, nn.ChannelShuffle(2)), x))
        first, second = (session.run(None, {"x": x.numpy()}) for _ in range(2))
        first[0].ravel().tolist(), first[1].tolist() != second[1].tolist()
    """)
    assert shuffled == [0, 3, 1, 4, 2, 5] and is_fresh


def test_a_low_opset_is_raised_with_a_warning():
    (message,) = converted("""
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            exported(Function(torch.triu), x, opset_version=9)
        [str(warning.message) for warning in caught if "onnx.export" in str(warning.message)]
    """)
    assert "needs opset 14" in message


REFUSED = {
    "model, (x, None, y), training=torch.onnx.TrainingMode.TRAINING": "only eval mode",
    "model, (x, None, y), training=torch.onnx.TrainingMode.PRESERVE": "only eval mode",
    "model, (x, None, y), input_names=[*'abc']": "2 input tensors, but input_names has 3",
    "model, (x, None, y), input_names=['a'], output_names=['a']": "need different names",
    "model, (x, None, y), dynamic_shapes={'z': [None]}": "dynamic_shapes names ['z']",
    "model, (x, None, y), **{'report': True}": "no counterpart of report",
    "model, (x, None, y), **{'opset': 3}": "no argument 'opset'",
    "Function(torch.lgamma), x": "operators: assign, data, fetch, lgamma",
    "Function(lambda x: x / len(x)), x, dynamic_axes={'x': [0]}": "cannot export the model to the BytesIO object",
    "Function(lambda x: x * x.shape[0]), x, dynamic_axes={'x': [0]}": "differs from the model on inputs of the shape",
}


@pytest.mark.parametrize("arguments", REFUSED)
def test_what_cannot_be_honoured_raises(arguments):
    assert REFUSED[arguments] in converted(f"failure({arguments})")


def test_a_missing_package_is_named():
    message = converted("""
        import sys
        from unittest import mock
        with mock.patch.dict(sys.modules, paddle2onnx=None):
            message = failure(nn.ReLU(), x)
        message
    """)
    assert message.startswith("ModuleNotFoundError") and "pip install paddle2onnx" in message
