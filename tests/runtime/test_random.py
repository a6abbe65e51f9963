"""The host's stream beside Paddle's own engine, threads, static graphs and the first release's generators."""

import textwrap

import pytest
from support.processes import run_python
from support.sides import on_plain_paddle
from torch2paddle.verify import plain_stream

SETUP = """
import pickle
import paddle_shims as shims
def mixed():
    return paddle.rand([3]).tolist(), shims.randn(3).tolist(), nn.Dropout()(paddle.ones([9])).tolist()
"""
HOLDS = {
    "paddle.seed seeds both streams": """
        paddle.seed(4); first = mixed(); paddle.seed(4)
        first == mixed() != mixed()
    """,
    "a state holds both streams": """
        paddle.seed(4); mixed(); state = shims.get_rng_state(); first = mixed()
        paddle.seed(5); shims.set_rng_state(state)
        first == mixed() and state.shape == [5056] and shims.initial_seed() == 4
    """,
    "the stream leaves Paddle's numbers as they are": """
        paddle.seed(4); first = paddle.rand([3]).tolist()
        paddle.seed(4); shims.rand(3); shims.Generator().manual_seed(1); shims.nn.Linear(2, 2)
        first == paddle.rand([3]).tolist()
    """,
    "a generator that the first release pickled goes on": """
        state = paddle.seed(4).get_state(); first = paddle.rand([3]).tolist()
        old = shims.Generator.__new__(shims.Generator)
        old.__setstate__({"device": shims.device("cpu"), "_state": [state]})
        again = pickle.loads(pickle.dumps(old))
        shims.rand(3, generator=old).tolist() == first == shims.rand(3, generator=again.clone_state()).tolist()
    """,
    "threads that share a generator each get whole draws": """
        from concurrent.futures import ThreadPoolExecutor
        def draws(mapping):
            own = shims.Generator()
            return sorted(mapping(lambda _: shims.randn(70_001, generator=own)[-1].item(), range(12)))
        with ThreadPoolExecutor(4) as pool:
            together = draws(pool.map)
        together == draws(map)
    """,
    "a static graph draws anew at each call, and follows the seed": """
        def noisy(x):
            return shims.nn.functional.dropout(x) + shims.rand_like(x) * 0, shims.randn(3)
        def runs(function):
            paddle.seed(1)
            return [[part.tolist() for part in function(paddle.ones([40]))] for _ in range(3)]
        found = []
        for whole in (True, False):
            function = paddle.jit.to_static(noisy, full_graph=whole, backend=None)
            first = runs(function)
            found += [first == runs(function), first[1][0] != first[2][0], first[1][1] != first[2][1]]
        all(found)
    """,
}


@pytest.mark.parametrize("name", HOLDS)
def test_it_holds(name):
    assert on_plain_paddle(SETUP + textwrap.dedent(HOLDS[name]), is_patched=True) is True


def test_torch_continues_a_state_that_holds_paddles_too():
    torch = pytest.importorskip("torch")
    code = "paddle.seed(4); mixed()\nshims.get_rng_state().tolist(), shims.randn(3).tolist() + shims.rand(700).tolist()"
    state, drawn = on_plain_paddle(SETUP + code, is_patched=True)
    own = torch.Generator().set_state(torch.tensor(state, dtype=torch.uint8))
    assert drawn == pytest.approx(torch.randn(3, generator=own).tolist() + torch.rand(700, generator=own).tolist())


def test_the_stand_ins_for_mkl_draw_from_the_plain_stream():
    program = f"""
        import runpy, torch
        assert runpy.run_path({plain_stream.__file__!r})["use_plain_stream"](torch, always=True)
        torch.manual_seed(0); mask, times = torch.dropout(torch.ones(50), 0.5, True), torch.empty(9).exponential_()
        torch.manual_seed(0); units = torch.rand(59, dtype=torch.float64)
        print(torch.equal(mask > 0, units[:50] < 0.5), torch.allclose(times, -(-units[50:]).log1p().float()))
    """
    assert run_python("-c", textwrap.dedent(program), torch=True) == "True True\n"
