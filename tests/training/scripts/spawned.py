"""Two spawned processes meet over TCP and train, in turn, a model that their parent shares. Writes FOLDER/0.json."""

import json
import sys
from pathlib import Path

import torch
import torch.distributed as dist
import torch.multiprocessing as mp
from torch import nn


def work(rank, port, model, totals):
    dist.init_process_group("gloo", init_method=f"tcp://127.0.0.1:{port}", rank=rank, world_size=2)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.1)
    for turn in range(4):
        if turn % 2 == rank:
            optimizer.zero_grad()
            model(torch.arange(8.0).reshape(4, 2) * (turn + 1)).pow(3).sum().backward()
            optimizer.step()
        dist.barrier()
    total = torch.tensor(rank + 1.0)
    dist.all_reduce(total)
    totals[rank] = total
    dist.destroy_process_group()


if __name__ == "__main__":
    model, totals = nn.Sequential(nn.BatchNorm1d(2), nn.Sigmoid()).share_memory(), torch.zeros(2)
    mp.spawn(work, args=(sys.argv[2], model, totals), nprocs=2)
    seen = {name: tensor.tolist() for name, tensor in {**model.state_dict(), "totals": totals}.items()}
    Path(sys.argv[1], "0.json").write_text(json.dumps(seen))
