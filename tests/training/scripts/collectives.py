"""Three processes exchange tensors and objects. Each writes what it saw to FOLDER/RANK.json."""

import json
import sys
import time
from datetime import timedelta
from pathlib import Path

import torch
import torch.distributed as dist
import torch.distributed.nn.functional as differentiable
import torch.multiprocessing as mp

SIZE = 3


def sample(rank, *shape, dtype=torch.float32):
    return (torch.arange(torch.Size(shape).numel()).reshape(shape) * (rank + 1) % 7 + rank).to(dtype)


def reductions(rank):
    for name in ("SUM", "PRODUCT", "MIN", "MAX", "BAND", "BOR", "BXOR"):
        x = sample(rank, 5, dtype=torch.int64)
        dist.all_reduce(x, getattr(dist.ReduceOp, name))
        yield name, x
    for name in ("float16", "bfloat16", "float64", "uint8", "int8", "int32", "bool"):
        x, y = sample(rank, 4, dtype=getattr(torch, name)), sample(rank, 4, dtype=getattr(torch, name))
        dist.all_reduce(x)
        dist.broadcast(y, 2)
        yield name, [x.double(), y.double()]
    x = torch.complex(sample(rank, 2), sample(rank + 1, 2))
    dist.all_reduce(x)
    yield "complex", torch.view_as_real(x)
    mean, matrix, weight = torch.tensor(rank + 0.5), sample(rank, 3, 2), torch.nn.Parameter(sample(rank, 2))
    dist.all_reduce(mean, op=dist.ReduceOp.AVG)
    dist.all_reduce(matrix[1], async_op=True).wait()
    dist.all_reduce(weight.data)
    yield "mean, view and parameter", [mean, matrix, weight]
    x = sample(rank, 2)
    dist.reduce(x, 1)
    yield "reduce", x if rank == 1 else None
    part = torch.zeros(2)
    dist.reduce_scatter_tensor(part, sample(rank, 6))
    yield "reduce_scatter_tensor", part
    dist.reduce_scatter(part, [sample(rank + index, 2) for index in range(SIZE)], dist.ReduceOp.MAX)
    yield "reduce_scatter", part
    part = torch.zeros(2, dtype=torch.float16)
    dist.reduce_scatter_tensor(part, sample(rank, 6, dtype=torch.float16))
    yield "reduce_scatter of halves", part


def rearrangements(rank):
    parts, whole = [torch.zeros(3, 2) for _ in range(SIZE)], torch.zeros(6, 3)
    dist.all_gather(parts, sample(rank, 2, 3).T)
    dist.all_gather_into_tensor(whole, sample(rank, 2, 3))
    yield "all_gather", [parts, whole]
    dist.gather(sample(rank + 1, 3, 2), parts if rank == 1 else None, dst=1)
    yield "gather", parts
    own = torch.zeros(3, 2)
    dist.scatter(own, parts if rank == 1 else None, src=1)
    yield "scatter", own
    dist.all_to_all(parts, [sample(rank * 2 + index, 3, 2) for index in range(SIZE)])
    yield "all_to_all", parts
    received = torch.zeros(3 * rank, 2)
    dist.all_to_all_single(received, sample(rank, 3, 2), [rank] * SIZE, [0, 1, 2])
    yield "all_to_all_single", received
    for dtype in (torch.bfloat16, torch.bool):
        parts, own = [torch.zeros(2, dtype=dtype) for _ in range(SIZE)], torch.zeros(2, dtype=dtype)
        dist.gather(sample(rank, 2, dtype=dtype), parts if rank == 2 else None, dst=2)
        dist.scatter(own, parts[::-1] if rank == 2 else None, src=2)
        dist.all_to_all(parts, [sample(rank + index, 2, dtype=dtype) for index in range(SIZE)])
        yield f"rearranged {dtype == torch.bool}", [part.float() for part in (own, *parts)]


def objects(rank):
    box = [None] * SIZE
    dist.all_gather_object(box, {"text": "é" * 40 * rank, "tensor": sample(rank, 2)})
    yield "all_gather_object", [[item["text"], item["tensor"]] for item in box]
    box = [rank] * SIZE
    dist.gather_object([rank] * rank, box if rank == 2 else None, dst=2)
    yield "gather_object", box
    dist.broadcast_object_list(box, src=2)
    yield "broadcast_object_list", box
    dist.scatter_object_list(box, ["a", "bb", None] if rank == 0 else None)
    yield "scatter_object_list", box


def subgroups(rank):
    pair, x = dist.new_group([2, 1]), sample(rank, 2)
    dist.all_reduce(x, group=pair)
    yield "pair", [x, dist.get_rank(pair), dist.get_world_size(pair)]
    x = sample(rank, 2)
    if rank:
        dist.broadcast(x, 2, pair)
        dist.reduce(x, 2, group=pair)
        parts = [torch.zeros(2), torch.zeros(2)] if rank == 2 else None
        dist.gather(x * (rank - 1) + rank, parts, 2, pair)
        dist.scatter(x, parts, 2, pair)
        yield "ranks", [x, dist.get_global_rank(pair, 0), dist.get_group_rank(pair, 2)]
    own, _ = dist.new_subgroups_by_enumeration([[0, 2], [1]])
    dist.all_reduce(x, group=own)
    yield "enumerated", x


def rings(rank):
    after, before, x, y = (rank + 1) % SIZE, (rank - 1) % SIZE, torch.zeros(2), torch.zeros(2)
    for work in [dist.isend(sample(rank, 2), after), dist.irecv(x, before)]:
        work.wait()
    ring = [dist.P2POp(dist.irecv, y, after), dist.P2POp(dist.isend, sample(rank, 2), before)]
    for work in dist.batch_isend_irecv(ring):
        work.wait()
    yield "rings", [x, y]


def messages(rank):
    x, y, box = torch.zeros(2), torch.zeros(2), [None]
    if rank == 1:
        works = [dist.isend(sample(tag, 2), 2, tag=tag) for tag in (4, 5)]
        yield "sent", [work.wait() for work in works]
        dist.send_object_list([{"from": 1}], 2)
    elif rank == 2:
        yield "received", [dist.recv(x, tag=5), dist.recv(y, 1, tag=4), dist.recv_object_list(box, 1), x, y, box]
    dist.barrier()
    for count in range(12):
        if rank == 0:
            dist.send(sample(count, 2), 1)
        elif rank == 1:
            dist.recv(x, 0)
            yield f"stream {count}", x


def gradients(rank):
    x = sample(rank, 2).requires_grad_()
    results = [differentiable.all_reduce(x * x), *differentiable.all_gather(x), differentiable.broadcast(x, 1)]
    sum((result * (index + rank)).sum() for index, result in enumerate(results)).backward()
    yield "differentiable", [results, x.grad]


def lateness(rank):
    impatient = dist.new_group([0, 1], timeout=timedelta(seconds=3))
    if rank == 0:
        try:
            dist.all_reduce(torch.ones(1), group=impatient)
        except RuntimeError:
            yield "timed out", True
    dist.barrier()


def last_words(rank):
    """Rank 0 ends before its message is read, and before the others' last collective."""
    pair, x = dist.new_group([1, 2]), sample(rank, 2)
    if rank == 0:
        dist.send(x, 1)
        return
    time.sleep(0.3)
    if rank == 1:
        dist.recv(x, 0)
    time.sleep(0.5)
    dist.all_reduce(x, group=pair)
    yield "after rank 0", x


ON_ANY_DEVICE = (reductions, rearrangements, objects, subgroups, rings, gradients)


def work(rank, folder):
    dist.init_process_group("gloo", (folder / "meeting").as_uri(), rank=rank, world_size=SIZE)
    seen = {}
    for part in (*ON_ANY_DEVICE, messages, lateness, last_words):
        for name, value in part(rank):
            seen[name] = json.loads(json.dumps(value, default=lambda tensor: tensor.tolist()))
    (folder / f"{rank}.json").write_text(json.dumps(seen))
    dist.destroy_process_group()


if __name__ == "__main__":
    mp.start_processes(work, (Path(sys.argv[1]),), SIZE, start_method="fork")
