"""Trains under a launcher, in the ways in which scripts use DistributedDataParallel. Writes FOLDER/RANK.json."""

import contextlib
import json
import os
import sys
from pathlib import Path

import numpy as np
import torch
import torch.distributed as dist
import torch.distributed.nn.functional as differentiable
import torch.nn.functional as F
from torch import nn
from torch.nn.parallel import DistributedDataParallel as DDP
from torch.utils.checkpoint import checkpoint
from torch.utils.data import DataLoader, TensorDataset
from torch.utils.data.distributed import DistributedSampler

RANK, SIZE = int(os.environ["RANK"]), int(os.environ["WORLD_SIZE"])
SMALL = {"bucket_cap_mb": 1e-5}  # a bucket for each parameter


def values(seed, *shape):
    return torch.tensor(np.random.RandomState(seed).uniform(-1, 1, shape), dtype=torch.float32)


class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.first, self.norm, self.last = nn.Linear(4, 6, bias=False), nn.BatchNorm1d(6), nn.Linear(6, 3)
        self.extra, self.middle = nn.Linear(6, 6), nn.Linear(6, 6)
        for index, parameter in enumerate(self.parameters()):  # the wrapper must bring the ranks in line
            parameter.data.copy_(values(index + 100 * RANK, *parameter.shape))

    def forward(self, x, extra=True, recompute=None):
        x = torch.tanh(self.norm(self.first(x)))
        x = self.middle(x) if recompute is None else checkpoint(self.middle, x, use_reentrant=recompute)
        return self.last(self.extra(x) if extra else x)


def state(model):
    return {name: tensor.tolist() for name, tensor in model.state_dict().items()}


def ordinary():
    data = TensorDataset(values(1, 24, 4), torch.arange(24) % 3)
    sampler, model = DistributedSampler(data), DDP(Net(), **SMALL)
    optimizer = torch.optim.AdamW(model.parameters(), lr=0.02)
    for epoch in range(3):
        sampler.set_epoch(epoch)
        for step, (x, y) in enumerate(DataLoader(data, batch_size=3, sampler=sampler)):
            with contextlib.nullcontext() if step % 2 else model.no_sync():
                F.cross_entropy(model(x), y).backward()
            if step % 2:
                nn.utils.clip_grad_norm_(model.parameters(), 1.0)
                optimizer.step()
                optimizer.zero_grad()
        with torch.no_grad():
            output = model.eval()(values(2, 2, 4))
        model.train()
    return state(model), output.tolist()


def descend(model, steps, forward, backward=lambda loss, model: loss.backward()):
    optimizer = torch.optim.SGD(model.parameters(), lr=0.05, momentum=0.9, weight_decay=0.1)
    for step in range(steps):
        optimizer.zero_grad()
        backward(forward(model, values(step + 10 * RANK, 5, 4), step).square().mean(), model)
        optimizer.step()
    return state(model)


def uneven(divide_by_initial_world_size):
    model = DDP(Net(), **SMALL)
    with model.join(divide_by_initial_world_size):
        descend(model, 2 + 2 * RANK, lambda model, x, step: model(x))
    return state(model)


def only_rank_0_uses_the_module():
    model = DDP(Net())
    model(values(RANK, 3, 4)).square().sum().backward()
    if RANK == 0:
        model.module(values(5, 3, 4)).square().sum().backward()
    return model.module.last.weight.grad.tolist()


def synchronized_norm():
    """torch's runs only on GPUs. It must equal plain batch normalization of all the samples, which torch runs."""
    is_split = "paddle" in sys.modules
    net = nn.Sequential(nn.Conv1d(2, 3, 1), nn.BatchNorm1d(3, momentum=0.3), nn.Tanh())
    for index, parameter in enumerate(net.parameters()):
        parameter.data.copy_(values(index, *parameter.shape))
    model = DDP(nn.SyncBatchNorm.convert_sync_batchnorm(net)) if is_split else net
    own = slice(RANK, 5 if RANK == SIZE - 1 else RANK + 1)
    output = model(values(7, 5, 2, 3)[own] if is_split else values(7, 5, 2, 3))
    (output.square().sum() * (SIZE if is_split else 1)).backward()
    return state(net), [p.grad.tolist() for p in net.parameters()], (output if is_split else output[own]).tolist()


class Shared(Net):
    """The gradient of `middle` arrives in several parts, and the pass ends within a checkpoint."""

    def forward(self, x):
        x = checkpoint(lambda x: self.norm(self.first(x)), x.requires_grad_(), use_reentrant=True)
        for _ in range(2):
            x = torch.tanh(checkpoint(self.middle, x, use_reentrant=True))
        return self.last(self.extra(self.middle(x)))


class Exchanging(Net):
    """A collective of its own runs in the backward pass, between gradients that only some processes have."""

    def forward(self, x, step):
        x = self.middle(differentiable.all_reduce(self.first(x)))
        return self.last(self.extra(x) if (step + RANK) % 2 else x)


def exchanging():
    buckets = SMALL if "paddle" in sys.modules else {}  # torch's small buckets could overtake the collective
    return descend(DDP(Exchanging(), find_unused_parameters=True, **buckets), 3, lambda model, x, step: model(x, step))


def on_any_device():
    def plain(model, x, step):
        return model(x)

    return {
        "unused": descend(
            DDP(Net(), find_unused_parameters=True, **SMALL),
            4,
            lambda model, x, step: model(x, extra=step == RANK + 1),
        ),
        "own buffers": descend(DDP(Net(), broadcast_buffers=False), 3, plain),
        "recomputed": descend(DDP(Net(), **SMALL), 4, lambda model, x, step: model(x, recompute=step < 2)),
        "shared": descend(DDP(Shared(), static_graph=True, **SMALL), 3, plain),
        "exchanging": exchanging(),
        "inputs": descend(DDP(Net()), 2, plain, lambda loss, model: loss.backward(inputs=list(model.parameters()))),
        "uneven": [uneven(True), uneven(False)],
        "module": only_rank_0_uses_the_module(),
        "synchronized": synchronized_norm(),
    }


def main():
    dist.init_process_group("gloo")
    seen = {
        "variables": [RANK, SIZE, int(os.environ["LOCAL_RANK"]), dist.get_rank(), dist.get_world_size()],
        "ordinary": ordinary(),
        **on_any_device(),
    }
    dist.destroy_process_group()
    Path(sys.argv[1], f"{RANK}.json").write_text(json.dumps(seen))


if __name__ == "__main__":
    main()
