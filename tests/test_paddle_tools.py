"""Paddle's own tools give on a converted model what they give on the same model written with Paddle's layers."""

import textwrap

import numpy as np
import pytest
from support.cards import on_card, simulated_only
from support.processes import run_python, write_project
from support.sides import on_paddle
from torch2paddle import convert_project

# `converted()` and `written()` give the same small network, with the same weights.
MODELS = """
import paddle
P = paddle.nn
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.features = nn.Sequential(
            nn.Conv2d(2, 4, 3, padding=1, groups=2, bias=False), nn.BatchNorm2d(4), nn.LeakyReLU(0.1, True),
            nn.ConvTranspose2d(4, 6, 2, 2), nn.InstanceNorm2d(6, affine=True), nn.ReLU(), nn.AvgPool2d(2),
            nn.AdaptiveAvgPool2d(2), nn.Flatten(),
        )
        self.norm, self.head = nn.LayerNorm(24), nn.Linear(24, 3)
    def forward(self, x):
        return self.head(self.norm(self.features(x)))
class PaddleNet(P.Layer):
    def __init__(self):
        super().__init__()
        self.features = P.Sequential(
            P.Conv2D(2, 4, 3, padding=1, groups=2, bias_attr=False), P.BatchNorm2D(4), P.LeakyReLU(0.1),
            P.Conv2DTranspose(4, 6, 2, 2), P.InstanceNorm2D(6), P.ReLU(), P.AvgPool2D(2),
            P.AdaptiveAvgPool2D(2), P.Flatten(),
        )
        self.norm, self.head = P.LayerNorm(24), P.Linear(24, 3)
    def forward(self, x):
        return self.head(self.norm(self.features(x)))
def trained(model):
    return [value for value in model.parameters() if not value.stop_gradient]
def converted():
    torch.manual_seed(0)
    return Net()
def written():
    model = PaddleNet()
    for value, source in zip(trained(model), trained(converted()), strict=True):
        value.set_value(source.numpy().T.copy() if source.ndim == 2 else source.numpy())
    return model
rng = np.random.default_rng(0)
images, labels = rng.normal(size=(8, 2, 4, 4)).astype("float32"), rng.integers(0, 3, (8, 1))
"""
ATTENTION = """
import paddle
models = (
    nn.TransformerEncoderLayer(8, 2, 16, batch_first=True), paddle.nn.TransformerEncoderLayer(8, 2, 16)
)
"""


def on_both(code):
    """What `use(model)` gives for the converted model and for the one written in Paddle."""
    return on_paddle(f"{MODELS}{textwrap.dedent(code)}\nuse(converted()), use(written())")


def test_flops():
    ours, paddles = on_both("def use(model):\n    return paddle.flops(model, [2, 2, 4, 4])")
    assert ours == paddles > 10_000


def test_flops_and_summary_of_attention():
    ours, paddles = on_paddle(
        f"{ATTENTION}[(paddle.flops(m, [2, 5, 8]), int(paddle.summary(m, (2, 5, 8))['total_params'])) for m in models]"
    )
    assert ours == paddles == (5120, 600)


def test_flops_of_a_parametrized_layer_and_by_a_formula_of_ones_own():
    code = """
        import paddle
        def seven(layer, inputs, output):
            layer.total_ops = layer.total_ops + 7
        model = nn.Sequential(nn.utils.parametrizations.weight_norm(nn.Conv1d(2, 3, 1)), nn.Linear(4, 5))
        paddle.flops(model, [1, 2, 4]), paddle.flops(model, [1, 2, 4], {nn.Linear: seven})
    """
    assert on_paddle(code) == (12 * 3 + 15 * 4, 12 * 3 + 7)


def test_summary():
    ours, paddles = on_both("""
        import contextlib, io, re
        def use(model):
            with contextlib.redirect_stdout(io.StringIO()) as text:
                totals = paddle.summary(model, (2, 2, 4, 4))
            return re.findall(r"\\[.*\\]", re.sub(" +", " ", text.getvalue())), int(totals["trainable_params"])
    """)
    assert ours == paddles and len(ours[0]) == 11


def test_counting_leaves_the_model_as_it_was():
    code = """
        model = converted()
        model.unused = nn.Linear(1, 1)
        before = repr(model), list(model.state_dict())
        paddle.flops(model, [2, 2, 4, 4]), paddle.summary(model, (2, 2, 4, 4))
        before == (repr(model), list(model.state_dict())), model.features[1].training
    """
    assert on_paddle(MODELS + textwrap.dedent(code)) == (True, True)


def test_convert_sync_batchnorm():
    ours, paddles = on_both("""
        def use(model):
            keys, weight = list(model.state_dict()), model.features[1].weight
            model = P.SyncBatchNorm.convert_sync_batchnorm(P.Sequential(model))[0]
            kinds = [isinstance(layer, P.SyncBatchNorm) for layer in model.sublayers()]
            return kinds, keys == list(model.state_dict()), weight is model.features[1].weight
    """)
    assert ours == paddles and sum(ours[0]) == 1 and ours[1:] == (True, True)


RANKS = """
import numpy as np
import paddle
import torch

def step(layer, x):
    x.requires_grad_()
    y = layer(x)
    (y ** 3).sum().backward()
    return y, x.grad

def rank():
    paddle.distributed.init_parallel_env()
    x = np.random.default_rng(0).normal(size=(6, 2)).astype("float32")
    own = slice(*[(0, 2), (2, 6)][paddle.distributed.get_rank()])
    whole, part = torch.nn.BatchNorm1d(2), paddle.nn.SyncBatchNorm.convert_sync_batchnorm(torch.nn.BatchNorm1d(2))
    for wanted, got in zip(step(whole, torch.tensor(x)), step(part, torch.tensor(x[own]))):
        np.testing.assert_allclose(got.numpy(), wanted.numpy()[own], 1e-4, 1e-5)
    np.testing.assert_allclose(part.running_var.numpy(), whole.running_var.numpy(), 1e-5)
    open(f"agreed{paddle.distributed.get_rank()}", "w").close()

if __name__ == "__main__":
    paddle.distributed.spawn(rank, nprocs=2, backend="gloo")
"""


def test_a_converted_batch_norm_is_synchronised_over_paddles_ranks(tmp_path):
    convert_project(write_project(tmp_path / "in", {"ranks.py": RANKS}), tmp_path / "out")
    run_python("ranks.py", cwd=tmp_path / "out", timeout=90, env={"GLOO_SOCKET_IFNAME": "lo"})
    assert len(list((tmp_path / "out").glob("agreed*"))) == 2


@simulated_only
@pytest.mark.parametrize("dtype", ["float16", "bfloat16"])
def test_amp_decorate_keeps_norms_in_float32(dtype):
    code = f"""
        from paddle.amp.auto_cast import amp_initialize  # `decorate` without its check of the card's model
        def use(model):
            model.to("npu")
            if {dtype == "float16"}:
                with paddle.base.framework._dygraph_place_guard(paddle.CustomPlace("npu", 0)):
                    paddle.amp.decorate(model, level="O2", dtype="float16")
            else:
                amp_initialize([model], "bfloat16", None)
            return [str(value.dtype).rpartition(".")[2] for value in trained(model)]
        use(converted()), use(written())
    """
    ours, paddles = on_card("npu", MODELS + textwrap.dedent(code))
    assert ours == paddles and ours[:4] == [dtype, "float32", "float32", dtype]


def test_a_paddle_layer_casts_its_converted_children():
    ours, paddles = on_both("""
        def use(model):
            return P.Sequential(model).to(dtype="float64")(paddle.to_tensor(images, "float64")).tolist()
    """)
    np.testing.assert_allclose(ours, paddles, 1e-4, 1e-5, strict=True)


@pytest.mark.parametrize("optimizer", ["SGD(0.1", "Momentum(0.1", "AdamW(0.01, epsilon=1e-3", "Lamb(0.01, epsilon=1.0"])
def test_paddles_optimizers(optimizer):
    ours, paddles = on_both(f"""
        def use(model):
            clip = P.ClipGradByGlobalNorm(1.0)
            optimizer, losses = paddle.optimizer.{optimizer}, parameters=model.parameters(), grad_clip=clip), []
            for step in range(4):
                loss = P.functional.cross_entropy(model(paddle.to_tensor(images)), paddle.to_tensor(labels))
                loss.backward()
                optimizer.step()
                optimizer.clear_grad()
                losses.append(float(loss))
            return losses
    """)
    np.testing.assert_allclose(ours, paddles, 1e-4)
    assert ours[-1] < ours[0]


def test_paddle_model():
    ours, paddles = on_both("""
        import tempfile
        data = paddle.io.TensorDataset([paddle.to_tensor(images), paddle.to_tensor(labels)])
        def prepared(network):
            network.features[1] = P.Identity()  # the two frameworks keep another running variance
            spec = paddle.static.InputSpec
            model = paddle.Model(network, spec([None, 2, 4, 4], name="x"), spec([None, 1], "int64", "y"))
            optimizer = paddle.optimizer.Momentum(0.05, parameters=model.parameters())
            model.prepare(optimizer, P.CrossEntropyLoss(), paddle.metric.Accuracy())
            return model
        def use(network):
            with tempfile.TemporaryDirectory() as folder:
                with paddle.utils.unique_name.guard():  # the names of a new process
                    model = prepared(converted() if isinstance(network, Net) else written())
                    model.fit(data, batch_size=4, epochs=2, shuffle=False, verbose=0)
                    model.save(f"{folder}/trained")
                with paddle.utils.unique_name.guard():
                    model = prepared(type(network)())
                    model.load(f"{folder}/trained")
                    model.fit(data, batch_size=4, shuffle=False, verbose=0)
                scores = model.evaluate(data, batch_size=8, verbose=0)
                (predicted,) = model.predict(data, batch_size=4, stack_outputs=True, verbose=0)
                model.save(f"{folder}/served", training=False)
                served = paddle.jit.load(f"{folder}/served")(paddle.to_tensor(images)).tolist()
            size = int(model.summary()["total_params"])
            return scores["loss"], float(scores["acc"]), predicted.tolist(), served, size
    """)
    for got, wanted in zip(ours, paddles, strict=True):
        np.testing.assert_allclose(got, wanted, 1e-4, 1e-5)
