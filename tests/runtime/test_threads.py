"""Modes belong to the thread that enters them, and readers can be shared."""

import pytest
from support.cases import case

BESIDE = """
import threading
def beside(hold, look):
    '''What `look` gives while another thread is inside `hold`.'''
    inside, done = threading.Event(), threading.Event()
    def pause():
        inside.set()
        done.wait(60)
    thread = threading.Thread(target=hold, args=(pause,))
    thread.start()
    inside.wait(60)
    try:
        return look()
    finally:
        done.set()
        thread.join()
def modes():
    product = torch.ones(2, 2) @ torch.ones(2, 2)
    return product.dtype, torch.is_autocast_enabled("cpu"), torch.is_inference_mode_enabled(), torch.is_grad_enabled()
"""
PROGRAMS = {
    "another thread's modes": """
def hold(pause):
    with torch.autocast("cpu"), torch.inference_mode():
        pause()
beside(hold, modes), modes()""",
    "a new thread starts without them": """
found = []
with torch.autocast("cpu"), torch.inference_mode():
    thread = threading.Thread(target=lambda: found.append(modes()))
    thread.start()
    thread.join()
    found.append(modes())
found""",
    "one decorator in two threads": """
@torch.autocast("cpu")
@torch.no_grad()
def decorated(action):
    return action()
def hold(pause):
    with torch.no_grad():
        decorated(pause)
        found.append(modes())
found = []
beside(hold, lambda: (decorated(modes), modes())), found""",
    "a checkpoint in another thread": """
from torch.utils.checkpoint import checkpoint
x, y = leaf([1.0, 2.0]), leaf([3.0, 4.0])
def hold(pause):
    checkpoint(lambda h: (h.sin(), pause(), h.exp())[2].sin(), x, use_reentrant=False).sum().backward()
beside(hold, lambda: y.sin().exp()).sum().backward()
x.grad, y.grad""",
    "one safetensors file": """
from concurrent.futures import ThreadPoolExecutor
from safetensors import safe_open
from safetensors.torch import save_file
save_file({f"w{i:02}": torch.full((300, 300), float(i)) for i in range(32)}, "weights.safetensors")
with safe_open("weights.safetensors", framework="pt") as file, ThreadPoolExecutor(4) as pool:
    tensors = list(pool.map(file.get_tensor, sorted(file.keys()) * 8))
[(t.min().item(), t.max().item()) for t in tensors]""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_program(name):
    assert case(name, BESIDE + PROGRAMS[name], grad=False).run()
