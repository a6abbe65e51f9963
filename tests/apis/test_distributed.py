"""Argument forms, in a group of one process. tests/training/test_processes.py has several."""

import textwrap

import pytest
from support.cases import case, table
from support.sides import on_paddle

START = """\
import torch.distributed as dist
from datetime import timedelta
from alone import alone
x, y, out = floats(2, 3, grad=False), floats(2, 3, grad=False), floats(2, 3, grad=False)
"""


def in_group(code, init="dist.init_process_group"):
    body = textwrap.indent(textwrap.dedent(code).strip(), "    ")
    return f"{START}with alone({init}, dist.destroy_process_group) as address:\n{body}"


def grouped(api, code, **options):
    return case(api if api.startswith("torch.") else f"torch.distributed.{api}", in_group(code), **options)


def query(name, arguments=""):
    return grouped(name, f"result = dist.{name}({arguments})")


def collective(name, arguments, **options):
    return grouped(name, f"work = dist.{name}({arguments})\nresult = work and bool(work.wait()), x, y, out", **options)


def on_objects(name, arguments):
    return grouped(name, f"box = [{{'old': 1}}]\nresult = dist.{name}({arguments}), box")


def wrapped(api, code, **options):
    net = "net = seeded(nn.Sequential(nn.Linear(3, 4), nn.BatchNorm1d(4)))\n"
    return grouped(f"torch.nn.{api}", net + textwrap.dedent(code).strip(), **options)


test_groups = table(
    case(
        "torch.distributed.init_process_group",
        in_group(
            "dist.init_process_group('gloo', address, timedelta(seconds=9), 1, 0)\nresult = dist.get_world_size()", None
        ),
    ),
    grouped("destroy_process_group", "dist.destroy_process_group(dist.new_group([0]))\nresult = dist.is_initialized()"),
    case("torch.distributed.is_initialized", "torch.distributed.is_initialized()"),
    case("torch.distributed.get_rank", "torch.distributed.get_rank()", expect_error=True),
    *(query(name) for name in ("is_available", "is_gloo_available", "is_nccl_available", "is_mpi_available")),
    *(query(name) for name in ("is_initialized", "is_torchelastic_launched", "get_rank", "get_world_size")),
    query("is_backend_available", "'gloo'"),
    query("get_node_local_rank", "3"),
    query("get_process_group_ranks", "dist.group.WORLD"),
    query("get_group_rank", "dist.group.WORLD, 0"),
    query("get_global_rank", "dist.group.WORLD, 0"),
    grouped("get_backend", "result = str(dist.get_backend()), dist.get_backend() == dist.Backend.GLOO"),
    grouped("Backend", "result = dist.Backend('GLOO'), dist.Backend.NCCL"),
    grouped("new_group", "made = dist.new_group([0], timedelta(seconds=5), 'gloo')\nresult = made.size(), made.rank()"),
    grouped("new_subgroups", "own, every = dist.new_subgroups(1)\nresult = own.size(), len(every)"),
    grouped("new_subgroups_by_enumeration", "result = dist.new_subgroups_by_enumeration([[0]])[0].size()"),
    grouped("_get_default_group", "result = dist.distributed_c10d._get_default_group() is dist.group.WORLD"),
    grouped("group", "result = dist.group.WORLD.size()"),
    grouped("GroupMember", "result = dist.GroupMember.WORLD is dist.group.WORLD, dist.GroupMember.NON_GROUP_MEMBER"),
    grouped("ProcessGroup", "result = isinstance(dist.group.WORLD, dist.ProcessGroup)"),
    grouped(
        "Work",
        "work = dist.all_reduce(x, async_op=True)\nresult = isinstance(work, dist.Work), work.get_future().wait()",
    ),
    grouped("ReduceOp", "result = dist.ReduceOp.SUM == dist.ReduceOp.SUM, dist.ReduceOp.MIN.name", forms=False),
    grouped("default_pg_timeout", "result = dist.default_pg_timeout.total_seconds()"),
    *(
        grouped(name, f"result = issubclass(dist.{name}, RuntimeError)")
        for name in ("DistError", "DistBackendError", "DistNetworkError", "DistStoreError")
    ),
    case(
        "torch.distributed.elastic.multiprocessing.errors.record",
        """
        from torch.distributed.elastic.multiprocessing.errors import record
        @record
        def main():
            return 3
        main()
        """,
    ),
    case("torch.distributed.init_process_group", "torch.distributed.init_process_group(store=1)", expect_mark="T102"),
    case("torch.distributed.rpc", "torch.distributed.rpc.shutdown()", expect_mark="T101"),
    case("torch.distributed.fsdp", "from torch.distributed.fsdp import CPUOffload\nCPUOffload()", expect_mark="T101"),
)

test_collectives = table(
    collective("all_reduce", "x, dist.ReduceOp.MAX, async_op=True"),
    collective("all_reduce_coalesced", "[x, y]"),
    collective("reduce", "x, 0, dist.ReduceOp.MIN"),
    collective("broadcast", "x, 0, async_op=True"),
    collective("all_gather", "[out], x"),
    collective("all_gather_into_tensor", "out, x"),
    collective("gather", "x, [out], 0"),
    collective("scatter", "out, [y], 0"),
    collective("reduce_scatter", "out, [y]"),
    collective("reduce_scatter_tensor", "out, y"),
    collective("all_to_all", "[out], [y]"),
    collective("all_to_all_single", "out, y, [2], [2]"),
    collective("barrier", "async_op=True"),
    collective("monitored_barrier", "timeout=timedelta(seconds=5)"),
    collective("all_gather", "[out, y], x", expect_error=True),
    collective("all_gather", "[out.double()], x", expect_error=True),
    on_objects("all_gather_object", "box, ('a', x)"),
    on_objects("gather_object", "[1], box, 0"),
    on_objects("broadcast_object_list", "box, 0"),
    on_objects("scatter_object_list", "box, ['new'], 0"),
    *(
        grouped(
            f"nn.{name}",
            f"""
            import torch.distributed.nn.functional as flowing
            z = flowing.{name}({given}, group=dist.group.WORLD)
            result = gradients(z), z
            """,
            grad=False,
            skip_forms=["defaults omitted"],
        )
        for name, given in (("all_reduce", "floats(2)"), ("all_gather", "floats(2)"), ("broadcast", "floats(2), 0"))
    ),
)


def between_two(name, sending, receiving):
    code = f"""
        import os, tempfile
        import torch.distributed as dist
        import torch.multiprocessing as mp
        os.environ["GLOO_SOCKET_IFNAME"] = "lo"
        x, out, queue = floats(2, 3, grad=False), torch.zeros(2, 3), mp.SimpleQueue()
        def work(rank, folder):
            dist.init_process_group("gloo", f"file://{{folder}}/meeting", rank=rank, world_size=2)
            box = [None]
            if rank:
                {sending}
            else:
                queue.put(({receiving}, out.tolist(), box))
            dist.barrier()
        with tempfile.TemporaryDirectory() as folder:
            mp.start_processes(work, (folder,), 2, start_method="fork")
        queue.get()
    """
    return case(f"torch.distributed.{name}", code, skip_forms=["defaults omitted"])  # the peer would wait for ever


BATCH = "[bool(work.wait()) for work in dist.batch_isend_irecv([dist.P2POp(dist.{})])]"
test_messages = table(
    between_two("send", "dist.send(x, 0)", "dist.recv(out)"),
    between_two("recv", "dist.send(x, group_dst=0, tag=3)", "dist.recv(out, group_src=1, tag=3)"),
    between_two("isend", "dist.isend(x, dst=0).wait()", "dist.recv(out, src=1)"),
    between_two("irecv", "dist.send(x.T.contiguous(), 0)", "dist.irecv(out, 1).wait()"),
    between_two("send_object_list", "dist.send_object_list(['a'], 0)", "dist.recv_object_list(box, 1)"),
    between_two("recv_object_list", "dist.send_object_list([{1: 2}], dst=0)", "dist.recv_object_list(box, src=1)"),
    between_two("P2POp", BATCH.format("isend, x, 0, tag=2"), "dist.recv(out, 1, tag=2)"),
    between_two("batch_isend_irecv", "dist.send(x, 0)", BATCH.format("irecv, out, 1")),
)

test_layers = table(
    wrapped(
        "parallel.DistributedDataParallel",
        """
        model = nn.parallel.DistributedDataParallel(net, None, find_unused_parameters=True)
        output = model(x)
        result = output, gradients(output), model.module is net, dict(model.state_dict())
        """,
        grad=False,
    ),
    wrapped(
        "parallel.DistributedDataParallel",
        """
        import copy
        model = copy.deepcopy(nn.parallel.DistributedDataParallel(net))
        model(x).pow(3).sum().backward()
        result = model.module[0].weight.grad, net[0].weight.grad
        """,
        forms=False,
    ),
    *(
        wrapped(
            f"parallel.DistributedDataParallel.{name}",
            f"""
            model = nn.parallel.DistributedDataParallel(net)
            with model.{name}({given}):
                model(x).pow(3).sum().backward()
                result = model.require_backward_grad_sync, net[1].weight.grad
            """,
        )
        for name, given in (("no_sync", ""), ("join", "False"))
    ),
    case(
        "torch.nn.parallel.DistributedDataParallel",
        "nn.parallel.DistributedDataParallel(nn.Linear(1, 1))",
        expect_error=True,
    ),
    case(
        "torch.nn.parallel.distributed._find_tensors",
        "list(nn.parallel.distributed._find_tensors({'a': [floats(1), 2], 'b': (ints(2),)}))",
    ),
    case(
        "torch.nn.SyncBatchNorm",
        """
        norm = seeded(nn.SyncBatchNorm(3, 1e-3, 0.3))
        norm(floats(4, 3, 2)), norm.eval()(floats(2, 3)), dict(norm.state_dict())
        """,
    ),
    case(
        "torch.nn.SyncBatchNorm.convert_sync_batchnorm",
        """
        net = seeded(nn.Sequential(nn.Conv2d(2, 3, 1), nn.Sequential(nn.BatchNorm2d(3, momentum=None), nn.ReLU())))
        weight = net[1][0].weight
        net = nn.SyncBatchNorm.convert_sync_batchnorm(net)
        net(floats(2, 2, 3, 3)), dict(net.state_dict()), type(net[1][0]).__name__, net[1][0].weight is weight
        """,
    ),
)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("'gloo'", "needs the environment variable RANK"),
        ("'mpi', rank=0, world_size=1", "the backend 'mpi' is not available"),
        ("'gloo', 'tcp://127.0.0.1:1'", "needs `rank`"),
        ("'gloo', 'tcp://127.0.0.1', rank=0, world_size=2", "needs a host and a port"),
        ("'gloo', 'tcp://127.0.0.1:1', rank=2, world_size=2", "between 0 and 1, but is 2"),
        ("'gloo', 'http://127.0.0.1:1'", "must start with env://"),
        ("'gloo', timeout=5", "must be a datetime.timedelta"),
    ],
)
def test_a_group_that_cannot_start_says_why(arguments, cause):
    code = f"""
        try:
            torch.distributed.init_process_group({arguments})
        except (ValueError, RuntimeError, TypeError) as error:
            result = str(error)
    """
    assert cause in on_paddle(code)
