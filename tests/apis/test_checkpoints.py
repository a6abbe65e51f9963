"""Saving and loading within one framework. tests/checkpoints has the files that cross."""

import textwrap

from support.cases import case, table

SETUP = """
import argparse, hashlib, io, os, pathlib, tempfile, zipfile
from serving import serving
folder = pathlib.Path(tempfile.mkdtemp(dir="."))
path = folder / "file.pt"
state = {"weight": floats(2, 3, grad=False), "steps": ints(2)}
def saved(value):
    buffer = io.BytesIO()
    torch.save(value, buffer)
    return buffer.getvalue()
def fails(action):
    try:
        action()
    except Exception:
        return True
    return False
"""
SAFETENSORS = """
import safetensors.torch
path = str(folder / "file.safetensors")
def tied():
    model = nn.Sequential(nn.Linear(2, 2), nn.Linear(2, 2))
    model[1].weight = model[0].weight
    return model
"""


def file_case(api, code, **options):
    setup = SETUP + SAFETENSORS * api.startswith("safetensors")
    return case(api, setup + textwrap.dedent(code).strip(), grad=False, **options)


test_files = table(
    file_case("torch.save", "torch.save(state, path, pickle_protocol=2); torch.load(path)", plain="paddle.save"),
    file_case(
        "torch.save",
        "torch.save(state, path, pickle_protocol=4, _use_new_zipfile_serialization=False)\n"
        "torch.load(path, weights_only=False)",
    ),
    file_case("torch.save", "torch.save(state, folder / 'absent' / 'file.pt')", expect_error=True),
    file_case("torch.load", "torch.load(io.BytesIO(saved(state)), 'cpu', weights_only=True)", plain="paddle.load"),
    file_case("torch.load", "torch.save(state, path); torch.load(path, lambda storage, location: storage, mmap=True)"),
    file_case("torch.load", "torch.load(io.BytesIO(saved(state)), {'cuda:0': 'cpu'}, encoding='latin1')"),
    file_case("torch.load", "torch.load(io.BytesIO(saved([np.arange(3), ('name', np.ones(2))])), weights_only=False)"),
    file_case("torch.load", "torch.load(io.BytesIO(saved(np.arange(3))))", expect_error=True),
    file_case("torch.load", "torch.load(io.BytesIO(saved(state)), 'cuda:99')", expect_error=True),
    file_case(
        "torch.load",
        """
        model = seeded(nn.Sequential(nn.Linear(3, 3), nn.ReLU(), nn.Linear(3, 3)))
        model[2].weight = model[0].weight
        again = torch.load(io.BytesIO(saved(model.eval())), weights_only=False)
        again(floats(2, 3)), again.training, again[0].weight is again[2].weight, dict(again.named_parameters())
        """,
        forms=False,
    ),
    file_case(
        "torch.serialization.safe_globals",
        """
        data = saved(argparse.Namespace(rate=0.5))
        with torch.serialization.safe_globals([argparse.Namespace]):
            rate = torch.load(io.BytesIO(data)).rate
        rate, fails(lambda: torch.load(io.BytesIO(data)))
        """,
    ),
    file_case(
        "torch.serialization.safe_globals",
        """
        data = saved(seeded(nn.Sequential(nn.Linear(3, 3), nn.ReLU())))
        with torch.serialization.safe_globals([nn.Sequential, nn.Linear, nn.ReLU]):
            model = torch.load(io.BytesIO(data))
        model(floats(3)), fails(lambda: torch.load(io.BytesIO(data)))
        """,
        forms=False,
    ),
    *(
        file_case(
            f"torch.serialization.{name}",
            """
            data = saved(argparse.Namespace(rate=0.5))
            torch.serialization.add_safe_globals([argparse.Namespace])
            rate, listed = torch.load(io.BytesIO(data)).rate, torch.serialization.get_safe_globals()
            torch.serialization.clear_safe_globals()
            rate, argparse.Namespace in listed, fails(lambda: torch.load(io.BytesIO(data)))
            """,
        )
        for name in ("add_safe_globals", "get_safe_globals", "clear_safe_globals")
    ),
    case("torch.serialization.DEFAULT_PROTOCOL", "torch.serialization.DEFAULT_PROTOCOL"),
)

test_downloads = table(
    *(
        file_case(
            api,
            f"""
            import torch.utils.model_zoo
            torch.hub.set_dir(folder)
            name = f"net-{{hashlib.sha256(saved(state)).hexdigest()[:8]}}.pth"
            with serving({{name: saved(state)}}) as (address, requests):
                loaded = [{api}(f"{{address}}/{{name}}?x", folder, "cpu", False, True) for _ in range(2)]
            loaded, len(requests)
            """,
        )
        for api in ("torch.hub.load_state_dict_from_url", "torch.utils.model_zoo.load_url")
    ),
    file_case(
        "torch.hub.load_state_dict_from_url",
        """
        with serving({"net-0000.pth": saved(state)}) as (address, _):
            url = f"{address}/net-0000.pth"
            refused = fails(lambda: torch.hub.load_state_dict_from_url(url, folder, check_hash=True))
        refused, os.listdir(folder)
        """,
        forms=False,
    ),
    file_case(
        "torch.hub.load_state_dict_from_url",
        """
        torch.save(state, path)
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.write(path, "inner.pt")
        torch.hub.set_dir(folder)
        with serving({"net.zip": packed.getvalue()}) as (address, _):
            loaded = torch.hub.load_state_dict_from_url(f"{address}/net.zip", file_name="other.zip")
        loaded, (folder / "checkpoints" / "other.zip").exists()
        """,
        forms=False,
    ),
    file_case(
        "torch.hub.download_url_to_file",
        """
        with serving({"a": b"content"}) as (address, _):
            torch.hub.download_url_to_file(f"{address}/a", path, hashlib.sha256(b"content").hexdigest()[:6], False)
        path.read_bytes(), os.listdir(folder)
        """,
    ),
    case("torch.hub.set_dir", "torch.hub.set_dir('cache'); torch.hub.get_dir()"),
    case("torch.hub.get_dir", "torch.hub.set_dir('~/cache'); torch.hub.get_dir()"),
    case("torch.hub._get_torch_home", "torch.hub._get_torch_home()"),
    case("torch.hub.load", "torch.hub.load('owner/name', 'model')", expect_mark="T101"),
)

test_safetensors = table(
    file_case(
        "safetensors.torch.save_file",
        "safetensors.torch.save_file(state, path, {'a': 'b'}); pathlib.Path(path).read_bytes()",
    ),
    file_case("safetensors.torch.save_file", "safetensors.torch.save_file({'a': 1}, path)", expect_error=True),
    file_case("safetensors.torch.save", "safetensors.torch.save({'a': floats(2, dtype='bfloat16', grad=False)})"),
    file_case("safetensors.torch.load", "sorted(safetensors.torch.load(safetensors.torch.save(state)).items())"),
    file_case(
        "safetensors.torch.load_file",
        "from safetensors.torch import load_file, save_file\nsave_file(state, path); load_file(path, 'cpu')",
    ),
    file_case(
        "safetensors.torch.save_model",
        "safetensors.torch.save_model(seeded(tied()), path); safetensors.torch.load_file(path)",
    ),
    file_case(
        "safetensors.torch.load_model",
        """
        safetensors.torch.save_model(seeded(tied()), path)
        model = tied()
        safetensors.torch.load_model(model, path, True), model.state_dict()
        """,
    ),
    file_case(
        "safetensors.safe_open",
        """
        from safetensors import SafetensorError, safe_open
        safetensors.torch.save_file(state, path, {"a": "b"})
        with safe_open(path, framework="pt", device="cpu") as file:
            part = file.get_slice("weight")
            result = file.keys(), file.metadata(), file.get_tensor("steps"), part.get_shape(), part[:, 1:]
        """,
    ),
    file_case(
        "safetensors.safe_open",
        "safetensors.torch.save_file(state, path); safetensors.safe_open(path, 'np').get_tensor('steps')",
    ),
)
