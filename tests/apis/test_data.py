import textwrap

from support.cases import case, table

PRELUDE = """\
import collections, os, random, signal, time
from torch.utils import data
class Calls(data.Dataset):
    def __init__(self, function, length=7):
        self.function, self.length = function, length
    def __getitem__(self, index):
        return self.function(index)
    def __len__(self):
        return self.length
class Stream(data.IterableDataset):
    def __iter__(self):
        info = data.get_worker_info()
        return iter(range(5) if info is None else range(10 * info.id, 13 * info.id + 3))
def error_of(function):
    try:
        function()
    except Exception as error:
        return type(error).__name__, str(error)
"""


def run(name, code, **options):
    return case(f"torch.utils.data.{name}", PRELUDE + textwrap.dedent(code).strip("\n"), grad=False, **options)


def loading(code, **options):
    return run("DataLoader", code, forms=False, **options)


def seeded_order(name, call):
    """The order differs from torch's; what it holds, and when it repeats, do not."""
    code = f"""
        def order(generator=None):
            return [int(index) for index in {call}]
        def under(seed):
            torch.manual_seed(seed)
            return order()
        own = [order(torch.Generator().manual_seed(seed)) for seed in (1, 1, 2)]
        repeats = under(1) == under(1), under(1) == under(2), order() == order(), own[0] == own[1], own[0] == own[2]
        repeats, sorted(own[0])
    """
    return run(name, code, skip_forms=["defaults omitted"])


test_datasets = table(
    run("Dataset", "both = Calls(str, 2) + Calls(float, 3)\nboth[1], both[-1], len(both), bool(data.Dataset[int]())"),
    run("IterableDataset", "list(Stream() + Stream()), isinstance(Stream(), data.IterableDataset)"),
    run("TensorDataset", "rows = data.TensorDataset(floats(3, 2), ints(3))\nlist(rows), rows[1:], len(rows)"),
    run("TensorDataset", "data.TensorDataset(floats(3, 2))[array(1)]", plain="paddle.io.TensorDataset"),
    run("TensorDataset", "data.TensorDataset(floats(3, 2), ints(2))", expect_error=True),
    run("StackDataset", "list(data.DataLoader(data.StackDataset(a=range(3), b='xyz'), 2))"),
    run("StackDataset", "data.StackDataset(range(3), 'xyz')[1]"),
    run("ConcatDataset", "both = data.ConcatDataset([[1, 2], [], 'abc'])\nlist(both), both.cumulative_sizes"),
    run("ChainDataset", "list(data.ChainDataset([Stream(), Stream()]))"),
    run("Subset", "part = data.Subset(ints(6), [4, 0, 2])\npart[1], part[[0, 2]], list(data.DataLoader(part, 2))"),
    run("random_split", "[len(part) for part in data.random_split(range(11), [0.5, 0.25, 0.25])]"),
    run("random_split", "data.random_split(range(11), [5, 5])", expect_error=True, forms=False),
    seeded_order("random_split", "sum(map(list, data.random_split(range(30), [9, 21], generator)), [])"),
)

test_samplers = table(
    run(
        "Sampler",
        """
        class Backwards(data.Sampler[int]):
            def __iter__(self):
                return iter([4, 2, 0])
        list(data.DataLoader(range(5), 2, sampler=Backwards()))
        """,
    ),
    run("SequentialSampler", "list(data.sampler.SequentialSampler('abc'))"),
    seeded_order("RandomSampler", "data.RandomSampler(range(20), False, 40, generator)"),
    run("RandomSampler", "drawn = list(data.RandomSampler('abc', True, 5000))\nlen(drawn), sorted(set(drawn))"),
    seeded_order("SubsetRandomSampler", "data.SubsetRandomSampler(range(5, 50, 2), generator)"),
    seeded_order("WeightedRandomSampler", "data.WeightedRandomSampler([0, 1, 2] * 10, 20, False, generator)"),
    run("WeightedRandomSampler", "round(sum(data.WeightedRandomSampler(array([1, 4]), 20000)) / 2000)"),
    run("BatchSampler", "batches = data.BatchSampler(range(7), 3, True)\nlist(batches), len(batches)"),
    run(
        "DistributedSampler",
        """
        from torch.utils.data.distributed import DistributedSampler
        sampler = DistributedSampler(range(23), 3, 1, True, 5)
        first = list(sampler)
        sampler.set_epoch(2)
        others = [DistributedSampler(range(size), 5, 4, False, 0, drop) for size in (2, 12) for drop in (True, False)]
        first, list(sampler), len(sampler), [list(other) for other in others]
        """,
    ),
)

SAMPLE = """
    Pair = collections.namedtuple("Pair", "x y")
    sample = lambda i: collections.OrderedDict(
        tensor=ints(2), array=np.full(2, i / 3), small=np.uint8(i), pair=Pair(i, i / 7), text=("a", b"b"), flag=[i > 0]
    )
"""
INNER = "from torch.utils.data._utils.collate import "

test_collation = table(
    run(
        "default_collate",
        SAMPLE
        + "    batch = data.default_collate([sample(0), sample(1)])\n    batch, type(batch).__name__, batch['pair'].y",
    ),
    run("default_collate", "data.dataloader.default_collate([(1, ints(2)), (2.5, floats(2))])"),
    run("default_collate", "data.default_collate([[1], [1, 2]])", expect_error=True, forms=False),
    run("default_collate", "data.default_collate([ints(1), ints(2)])", expect_error=True, forms=False),
    run("default_collate", "data.default_collate([None])", expect_error=True, forms=False),
    run("default_convert", SAMPLE + "    data.default_convert(sample(1))"),
    run(
        "_utils.collate.collate",
        INNER + "collate\ncollate([(1,), (2,)], collate_fn_map={int: lambda batch, collate_fn_map: sum(batch)})",
    ),
    run(
        "_utils.collate.default_collate_fn_map",
        INNER
        + """default_collate_fn_map as table
table[set] = lambda batch, collate_fn_map: len(batch)
result = data.default_collate([{1}, {2}])
del table[set]""",
    ),
    run("_utils.collate.np_str_obj_array_pattern", INNER + "np_str_obj_array_pattern as p\nbool(p.search('<U1'))"),
    run(
        "_utils.collate.default_collate_err_msg_format",
        INNER + "default_collate_err_msg_format as f\n'@' in f.format('@')",
    ),
)

test_loader = table(
    run(
        "DataLoader",
        """
        loader = data.DataLoader(data.TensorDataset(floats(7, 2, grad=False), ints(7)), 3, False, pin_memory=True)
        list(loader), len(loader), len(iter(loader)), loader.batch_size, len(loader.sampler), loader.prefetch_factor
        """,
        plain="paddle.io.DataLoader",
    ),
    seeded_order("DataLoader", "data.DataLoader(range(20), None, True, generator=generator)"),
    loading("loader = data.DataLoader(range(7))\nloader.batch_size = 2\nloader", expect_error=True),
    loading("data.DataLoader(range(7), shuffle=True, sampler=range(3))", expect_error=True),
    *(
        loading(code.replace("WORKERS", f"num_workers={workers}"))
        for workers in (0, 2)
        for code in (
            "list(data.DataLoader(Calls(lambda i: (i, np.ones(2))), 2, drop_last=True, WORKERS))",
            "list(data.DataLoader('abcde', batch_sampler=[[4, 0], [1]], collate_fn=''.join, WORKERS))",
            "list(data.DataLoader(range(3), 2, collate_fn=lambda batch: (np.array(batch), None, {1}), WORKERS))",
            "[list(data.DataLoader(Stream(), size, drop_last=size == 3, WORKERS)) for size in (None, 2, 3)]",
            """
            batches = iter(data.DataLoader(Calls(lambda i: {0: 5, 2: 6}[i], 3), WORKERS))
            next(batches), error_of(lambda: next(batches))[0], next(batches)
            """,
        )
    ),
)

test_workers = table(
    run(
        "get_worker_info",
        """
        def sample(index):
            info = data.get_worker_info()
            return info.id, info.num_workers, info.dataset.mark, info.seed == torch.initial_seed()
        start = lambda worker: setattr(data.get_worker_info().dataset, "mark", worker + 10)
        list(data.DataLoader(Calls(sample, 4), None, num_workers=2, worker_init_fn=start)), data.get_worker_info()
        """,
    ),
    run(
        "_utils.worker.WorkerInfo",
        "from torch.utils.data._utils.worker import WorkerInfo\nWorkerInfo(id=1, num_workers=2, seed=3, dataset=4).id",
    ),
    loading(
        """
        draws = Calls(lambda i: (random.random(), np.random.rand(), torch.rand(1).item()), 2)
        def epoch(seed=None):
            seed and torch.manual_seed(seed)
            return [value for row in data.DataLoader(draws, None, num_workers=2) for value in row]
        epoch(1) == epoch(1), len({*epoch(1), *epoch()})
        """
    ),
    loading(
        """
        loader = data.DataLoader(Calls(lambda i: (i, os.getpid())), None, num_workers=2, persistent_workers=True)
        abandoned, epochs = next(iter(loader)), [list(loader), list(loader)]
        streams = data.DataLoader(Stream(), 2, num_workers=2, persistent_workers=True)
        epochs[0] == epochs[1], [index for index, _ in epochs[0]], next(iter(streams)), list(streams), list(streams)
        """
    ),
    loading("[batch[:, -1] for batch in data.DataLoader(Calls(lambda i: np.arange(90000) + i), 3, num_workers=1)]"),
    loading("sorted(data.DataLoader(range(9), None, num_workers=2, in_order=False, prefetch_factor=1))"),
    loading(
        """
        slow = Calls(lambda i: time.sleep(0.5), 1)
        kind, text = error_of(lambda: list(data.DataLoader(slow, num_workers=1, timeout=0.1)))
        kind, "timed out" in text
        """
    ),
    loading(
        """
        kind, text = error_of(lambda: list(data.DataLoader(range(3), num_workers=1, worker_init_fn=lambda i: 1 / i)))
        kind, "worker process 0" in text, "Traceback" in text
        """
    ),
    *(
        loading(
            f"""
            # No batch holds a tensor: torch would race to fetch its memory from the dying worker.
            loader = data.DataLoader(Calls(lambda i: i < 3 or {death}), num_workers=1, collate_fn=len)
            kind, text = error_of(lambda: list(loader))
            kind, "DataLoader worker" in text
            """
        )
        for death in ("os._exit(3)", "os.kill(os.getpid(), signal.SIGKILL)")
    ),
    *(
        run(f"dataloader.{name}", f"list(data.dataloader.{name}(data.DataLoader(range(3), num_workers={workers})))")
        for name, workers in (("_SingleProcessDataLoaderIter", 0), ("_MultiProcessingDataLoaderIter", 1))
    ),
    run(
        "dataloader._BaseDataLoaderIter", "isinstance(iter(data.DataLoader('a')), data.dataloader._BaseDataLoaderIter)"
    ),
)
