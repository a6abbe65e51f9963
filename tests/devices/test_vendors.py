"""Code that was written for a vendor's extension of torch."""

import pytest
from support.cards import on_card, simulated_only
from support.sides import on_paddle

OPTIONAL_IMPORT = """
try:
    import torch_npu
    from torch_npu.contrib import transfer_to_npu
    has_npu = True
except ImportError:
    has_npu = False
[has_npu, torch.npu.is_available(), torch.xpu.device_count()]
"""


def test_without_an_accelerator_the_optional_import_fails():
    assert on_paddle(OPTIONAL_IMPORT) == [False, False, 0]


@simulated_only
@pytest.mark.parametrize(("kind", "found"), [("gpu", [False, False, 0]), ("npu", [True, True, 2])])
def test_a_gpu_is_no_vendors_device(kind, found):
    assert on_card(kind, OPTIONAL_IMPORT) == found


@simulated_only
@pytest.mark.parametrize("name", ["npu", "xpu"])
def test_a_step_in_the_vendors_words(name):
    code = f"""
        import torch_npu
        torch_npu.npu.set_compile_mode(jit_compile=False)
        torch.{name}.manual_seed_all(0)
        with torch.{name}.device("{name}:1"):
            model, x = nn.Linear(2, 1).{name}(), torch.ones(3, 2).to("{name}")
            optimizer, scaler = torch.optim.SGD(model.parameters(), 0.1), torch.npu.amp.GradScaler(4.0)
            with torch.autocast("{name}"):
                y = model(x)
            scaler.scale(y.sum()).backward()
            scaler.step(optimizer)
            torch.{name}.synchronize()
            found = [str(y.device), y.is_{name}, y.dtype == torch.float16, torch.{name}.current_device()]
        torch.ones(1).cuda()
        found + model.weight.grad.tolist()
    """
    assert on_card("npu", code) == [f"{name}:1", True, True, 1, [3, 3]]
