"""`torch.jit.save` and `torch.jit.load`."""

import textwrap

import pytest
from support.cards import every_make, on_card
from support.cases import case, table
from support.sides import on_paddle, on_torch

HELPERS = """
import copy, io, os, tempfile, warnings
from typing import Dict, Tuple
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.linear, self.norm, self.drop = nn.Linear(3, 4), nn.BatchNorm1d(4), nn.Dropout()
        self.width = 4
    def forward(self, x, scale: float = 2.0) -> Tuple[torch.Tensor, Dict[str, torch.Tensor]]:
        hidden = self.drop(self.norm(self.linear(x)))
        return hidden * scale, {"flat": hidden.view(x.size(0), -1) + 3}
    def encode(self, x, y):
        return self.linear(x) + y
    def save(self, path):
        raise AssertionError("the class's own method")
def reloaded(module, **options):
    torch.jit.save(module, file := io.BytesIO())
    return torch.jit.load(io.BytesIO(file.getvalue()), **options)
def failure(function):
    try:
        function()
    except Exception as error:
        return f"{type(error).__name__}: {error}"
torch.manual_seed(0)
model, x, longer = Net(), floats(2, 3, grad=False), floats(5, 3, grad=False)
"""
SMALL = """
import io
file, traced = io.BytesIO(), torch.jit.trace(seeded(nn.Linear(2, 2)), floats(1, 2, grad=False))
torch.jit.save(traced, file)
file.seek(0)
torch.jit.load(file, "cpu")(floats(3, 2))
"""
PROGRAMS = (
    # A path, extra files and the state
    """
    with tempfile.TemporaryDirectory() as folder:
        traced = torch.jit.trace(model.eval(), x, strict=False)
        traced.save(path := os.path.join(folder, "net.pt"), _extra_files={"notes.txt": "é"})
        extra = {"notes.txt": ""}
        loaded, files = torch.jit.load(path, map_location=torch.device("cpu"), _extra_files=extra), os.listdir(folder)
    loaded(longer), loaded(x=x), loaded.state_dict(), extra["notes.txt"].decode(), files, loaded.original_name
    """,
    # Scripted in training mode, and never called
    """
    loaded = reloaded(torch.jit.script(model))
    loaded.training, loaded.width, loaded.eval()(longer, scale=2.0), isinstance(loaded, torch.jit.ScriptModule)
    """,
    """
    layers = nn.Conv2d(2, 3, 3), nn.Flatten(), nn.Linear(3 * 26 * 26, 2)
    models = nn.Sequential(*layers), nn.Sequential(nn.Embedding(4, 3), nn.GRU(3, 2))
    models += (nn.Sequential(nn.Flatten(), nn.Linear(3 * 8 * 8, 2)), nn.Linear(64, 2))
    inputs = floats(3, 2, 28, 28), torch.tensor([[1, 3, 0]]), floats(1, 3, 8, 8), floats(3, 64)
    [reloaded(torch.jit.script(model))(x) for model, x in zip(models, inputs)]
    """,
    # Scripted, and called
    """
    class Tagger(nn.Module):
        def __init__(self):
            super().__init__()
            self.lstm = nn.LSTM(3, 2)
        def forward(self, x, state: Tuple[torch.Tensor, torch.Tensor]):
            return self.lstm(x, state)
    scripted = torch.jit.script(Tagger())
    scripted(floats(4, 2, 3), (floats(1, 2, 2), floats(1, 2, 2)))
    reloaded(scripted)(floats(6, 3, 3), (floats(1, 3, 2), floats(1, 3, 2)))
    """,
    # Several methods share their weights
    """
    traced = torch.jit.trace_module(model.eval(), {"forward": x, "encode": (x, floats(2, 4))}, strict=False)
    loaded = reloaded(copy.deepcopy(traced))
    loaded.load_state_dict({key: value * 2 for key, value in model.state_dict().items()})
    loaded(longer), loaded.encode(longer, floats(5, 4)), copy.deepcopy(loaded)(x)
    """,
    # A function, and saving what was loaded
    """
    def shifted(x, unused, y):
        return x + 3, y
    again = torch.jit.load(io.BytesIO(reloaded(torch.jit.trace(shifted, (x, x + 1, x + 2))).save_to_buffer()))
    again(longer.detach(), x.detach(), x.detach())
    """,
)

test_api = table(
    *(case(f"torch.jit.{name}", SMALL, grad=False) for name in ("save", "load")),
    *(case("torch.jit.load", HELPERS + textwrap.dedent(code), grad=False, forms=False) for code in PROGRAMS),
)


def converted(code, **names):
    return on_paddle(HELPERS + textwrap.dedent(code), **names)


TRACED = "reloaded(torch.jit.trace(model.eval(), x))"
REFUSED = {
    "reloaded(torch.jit.trace(model, x))": "traced in training mode",
    "reloaded(torch.jit.script(model))(x)": "call its eval() first",
    "reloaded(torch.jit.script(nn.Bilinear(2, 2, 2)))": "call the scripted module once",
    "reloaded(model)": "it needs what jit.trace gave",
    "torch.jit.load('absent.pt')": "ValueError: cannot load absent.pt",
    "torch.jit.load(io.BytesIO(b'text'))": "RuntimeError: cannot load the BytesIO object: it is damaged",
    f"{TRACED}(x, 3.0)": "saved with 2.0 in the argument 'scale'",
    f"{TRACED}(floats(2, 4))": "as float32[any, 3], and cannot take float32[2, 4]",
    f"{TRACED}(x)[0].sum().backward()": "no backward pass",
    f"torch.onnx.export({TRACED}, x)": "cannot be compiled again",
    f"{TRACED}.half()": "keeps its dtypes",
    f"{TRACED}.linear(x)": "only the methods that were traced",
    f"{TRACED}.apply(lambda part: [p.data.zero_() for p in part.parameters()]).save_to_buffer()": "has changed since",
}


@pytest.mark.parametrize("code", REFUSED)
def test_what_cannot_be_honoured_raises(code):
    assert REFUSED[code] in converted(f"failure(lambda: {code})")


@pytest.mark.parametrize("body", ["torch.stack(x.unbind(0))", "x * sizes(x)[0]"])
def test_a_size_is_never_frozen_silently(body):
    (message,), refusal, shape = converted(f"""
        sizes = lambda x: x.shape
        def function(x):
            return {body}
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            loaded = reloaded(torch.jit.trace(function, x))
        messages = [str(warning.message) for warning in caught if "jit.save" in str(warning.message)]
        messages, failure(lambda: loaded(longer)), list(loaded(floats(2, 7)).shape)
    """)
    assert "only the example's size in axis 0 of 'x'." in message
    assert "float32[2, any]" in refusal and shape == [2, 7]


def test_saving_leaves_the_model_and_the_random_numbers_alone():
    assert converted("""
        class Caching(nn.Module):
            def __init__(self):
                super().__init__()
                self.seen, self.last = [], None
            def forward(self, x):
                self.seen.append(x)
                self.last = x + torch.rand_like(x)
                return self.last
        model = Caching()
        traced = torch.jit.trace(model.eval(), x)
        before = len(model.seen), model.last.tolist(), torch.get_rng_state().tolist()
        traced.save_to_buffer()
        before == (len(model.seen), model.last.tolist(), torch.get_rng_state().tolist())
    """)


def test_other_files_are_told_apart(tmp_path):
    on_torch("torch.jit.script(nn.ReLU()).save(f'{folder}/real.pt')", folder=tmp_path)
    script, checkpoint, own = converted(
        """
        torch.save(model.state_dict(), f"{folder}/state.pt")
        torch.jit.trace(model.eval(), x).save(f"{folder}/own.pt")
        result = [failure(lambda: torch.jit.load(f"{folder}/{name}.pt")) for name in ("real", "state")]
        [*result, failure(lambda: torch.load(f"{folder}/own.pt"))]
        """,
        folder=tmp_path,
    )
    assert script.startswith("RuntimeError") and "real.pt: it is TorchScript" in script
    assert "opened with torch.load" in checkpoint and "open it with torch.jit.load" in own


def test_what_paddles_own_save_wrote_is_loaded(tmp_path):
    code = """
        import paddle
        layer = nn.Linear(3, 2)
        paddle.jit.save(layer, f"{folder}/net", [paddle.static.InputSpec([None, 3])])
        torch.allclose(torch.jit.load(f"{folder}/net", map_location="cpu")(longer), layer(longer))
    """
    assert converted(code, folder=tmp_path)


@every_make
def test_a_model_returns_to_its_card_or_goes_to_map_location(kind):
    code = """
        import io
        layer, x = nn.Linear(3, 2).to(last), floats(4, 3).to(last)
        content = torch.jit.trace(layer, x[:2]).save_to_buffer()
        there, here = torch.jit.load(io.BytesIO(content)), torch.jit.load(io.BytesIO(content), "cpu")
        places = [there.weight.device == x.device == there(x).device, here(x.cpu()).device.type == "cpu"]
        [*places, torch.allclose(there(x), layer(x)), torch.allclose(here.to(last)(x), layer(x))]
    """
    assert on_card(kind, code) == [True] * 4
