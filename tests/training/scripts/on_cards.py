"""The exchanges of the other scripts, with every tensor on a card if there is one. Writes FOLDER/RANK.json."""

import json
import os
import sys
from pathlib import Path

import collectives
import data_parallel
import torch
import torch.distributed as dist
from collectives import sample
from data_parallel import DDP, Net, descend, values

RANK = int(os.environ["RANK"])
HAS_CARDS = torch.cuda.is_available()
DEVICE = torch.device("cuda", (RANK + 1) % 2) if HAS_CARDS else torch.device("cpu")


def messages(rank):
    x, box = torch.zeros(2, 2, dtype=torch.bfloat16), [None]
    if rank == 0:
        dist.send(sample(3, 2, 2, dtype=torch.bfloat16), 2)
        dist.send_object_list([{"from": 0}], 1)
    elif rank == 1:
        yield "object", [dist.recv_object_list(box, 0), box]
    else:
        yield "tensor", [dist.recv(x, 0), x.float()]


def inputs_follow_the_device():
    model = DDP(Net().to(DEVICE), device_ids=[DEVICE.index] if HAS_CARDS else None)
    x = values(RANK, 3, 4).requires_grad_()
    model(x=x).square().sum().backward()
    return x.grad.tolist(), str(x.grad.device), descend(model, 2, lambda model, x, step: model(x))


def main():
    if HAS_CARDS:
        torch.cuda.set_device(DEVICE)
    dist.init_process_group("nccl" if HAS_CARDS else "gloo")
    assert not HAS_CARDS or torch.cuda.current_device() == DEVICE.index
    seen = {"default": str(torch.zeros(1).device), "inputs": inputs_follow_the_device()}
    with DEVICE:
        assert sample(0, 1).device == DEVICE
        for part in (*collectives.ON_ANY_DEVICE, messages):
            for name, value in part(RANK):
                seen[name] = json.loads(json.dumps(value, default=lambda tensor: tensor.tolist()))
        seen["training"] = data_parallel.on_any_device()
    dist.barrier()
    Path(sys.argv[1], f"{RANK}.json").write_text(json.dumps(seen))
    dist.destroy_process_group()


if __name__ == "__main__":
    main()
