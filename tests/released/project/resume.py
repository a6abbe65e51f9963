"""`resume.py write` stores a run after two steps. Without the argument, each stored form goes on for two more."""

import json
import pickle
import sys

import paddle
import paddle_shims as shims
from model import Net, step


def adam(model):
    return shims.optim.Adam(model.parameters(), 0.05)


if sys.argv[1:] == ["write"]:
    paddle.seed(0)
    model = Net()
    optimizer, generator = adam(model), shims.Generator().manual_seed(5)
    for _ in range(2):
        step(model, optimizer)
    state = {"model": model.state_dict(), "optimizer": optimizer.state_dict(), "random": shims.get_rng_state()}
    shims.save(state | {"generator": generator.get_state()}, "state.pt")
    shims.save(model, "module.pt")
    with open("module.pickle", "wb") as file:
        pickle.dump((model, optimizer), file)
else:
    state, model = shims.load("state.pt"), Net()
    model.load_state_dict(state["model"])
    optimizer = adam(model)
    optimizer.load_state_dict(state["optimizer"])
    whole = shims.load("module.pt", weights_only=False)
    with open("module.pickle", "rb") as file:
        runs = {"state": (model, optimizer), "module": (whole, adam(whole)), "pickle": pickle.load(file)}
    found = {name: [step(*run) for _ in range(2)] for name, run in runs.items()}
    shims.set_rng_state(state["random"])
    generator = shims.Generator().set_state(state["generator"])
    found["draws"] = paddle.rand(3).tolist() + shims.rand(3, generator=generator).tolist()
    print(json.dumps(found))
