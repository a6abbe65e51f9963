"""Two ranks train one model: started by a launcher, or by the script itself if it is given `spawn`."""

import os
import sys

import torch
import torch.distributed as dist
import torch.multiprocessing as mp
from torch import nn
from torch.utils.data import DataLoader, DistributedSampler, TensorDataset


def train(rank):
    dist.init_process_group("gloo", rank=rank, world_size=2)
    data = TensorDataset(torch.randn(12, 3))
    torch.manual_seed(rank)
    model = nn.parallel.DistributedDataParallel(nn.Sequential(nn.Linear(3, 4), nn.Dropout(0.2), nn.Linear(4, 1)))
    optimizer = torch.optim.SGD(model.parameters(), 0.1)
    for (x,) in DataLoader(data, 2, sampler=DistributedSampler(data)):
        optimizer.zero_grad()
        model(x * (1 + rank)).square().mean().backward()
        optimizer.step()
    dist.destroy_process_group()


if __name__ == "__main__":
    if sys.argv[1:] == ["spawn"]:
        os.environ.update(MASTER_ADDR="localhost", MASTER_PORT="12355")
        mp.spawn(train, nprocs=2)
    else:
        train(int(os.environ["RANK"]))
