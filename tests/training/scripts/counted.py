"""What steps of DistributedDataParallel ask of the simulated accelerator and its library. Writes FOLDER/RANK.json."""

import json
import os
import sys
from collections import Counter
from pathlib import Path

import simulator
import torch
import torch.distributed as dist
from torch import nn
from torch.nn.parallel import DistributedDataParallel as DDP
from torch.utils.checkpoint import checkpoint

CALLS = Path(os.environ["SIMULATED_COLLECTIVES"], f"calls-{os.getpid()}")


def calls_of(function):
    before = len(CALLS.read_text().split())
    function()
    return Counter(CALLS.read_text().split()[before:])


def third_step(net, **options):
    model, x = DDP(net.cuda(), device_ids=[torch.cuda.current_device()], **options), torch.ones(4, 8, device="cuda")
    x.requires_grad_().register_hook(lambda gradient: reached.append(CALLS.read_text().count("all_reduce")))
    for _ in range(3):
        model.zero_grad()
        reached, copies, sums = [], simulator.copies(), CALLS.read_text().count("all_reduce")
        model(x + 1).sum().backward()
    uploads, downloads = (after - before for before, after in zip(copies, simulator.copies(), strict=True))
    total = CALLS.read_text().count("all_reduce") - sums
    return {"uploads": uploads, "downloads": downloads, "sums": total, "during the pass": reached[0] - sums}


def layers(*first):
    return nn.Sequential(*first, *(nn.Linear(8, 8, bias=False) for _ in range(6)))


def with_unused_head():
    net = layers()
    net[-1].head = nn.Linear(8, 8, bias=False)
    return net


class Repeating(nn.Linear):
    def forward(self, x, times):
        for _ in range(times):
            x = checkpoint(super().forward, x, use_reentrant=True, preserve_rng_state=False)
        return x.sum()


def late_gradient():
    """It raises, and the next step is whole."""
    model, x = DDP(Repeating(8, 8).cuda()), torch.ones(1, 8, device="cuda", requires_grad=True)
    model(x, 1).backward()
    try:
        model(x, 2).backward()
    except RuntimeError as error:
        model.zero_grad()
        model(x * dist.get_rank(), 1).backward()
        return "use_reentrant=False" in str(error), model.module.weight.grad[0, 0].item()


def in_one_process():
    net, x = nn.Linear(2, 2), torch.ones(3, 2)
    alone = nn.DataParallel(net, device_ids=[1])(x).device
    return [str(alone), str(nn.DataParallel(net, device_ids=[1, 0], output_device=0)(input=x).device)]


def main():
    dist.init_process_group("hccl")
    rank = dist.get_rank()
    torch.cuda.set_device(rank)
    dist.barrier()
    x, parts = torch.ones(2, device="cuda"), [torch.ones(2, device="cuda") for _ in range(2)]
    operations = {
        "reduce": lambda: dist.reduce(x, 0),
        "gather": lambda: dist.gather(x, None if rank else parts),
        "scatter": lambda: dist.scatter(x, None if rank else parts),
        "reduce_scatter": lambda: dist.reduce_scatter(x, parts),
        "all_to_all": lambda: dist.all_to_all(parts, [x, x]),
        "message": lambda: dist.recv(x, 0) if rank else dist.send(x, 1),
    }
    copies, two_layers = simulator.copies(), 512 / 2**20
    seen = {
        "calls": {name: calls_of(operation) for name, operation in operations.items()},
        "calls copied": simulator.copies() != copies,
        "plain": third_step(layers(), bucket_cap_mb=two_layers),
        "unused": third_step(with_unused_head(), bucket_cap_mb=two_layers, find_unused_parameters=True),
        "synchronized": third_step(layers(nn.SyncBatchNorm(8, affine=False)), bucket_cap_mb=two_layers),
        "late": late_gradient(),
        "one process": in_one_process(),
    }
    Path(sys.argv[1], f"{rank}.json").write_text(json.dumps(seen))


if __name__ == "__main__":
    main()
