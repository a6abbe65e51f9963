from support.cases import case, table

START = "import multiprocessing\nimport torch.multiprocessing as mp\n"
STANDARD = """
Array AuthenticationError Barrier BoundedSemaphore BufferTooShort Condition Event JoinableQueue Lock Manager Pipe Pool
Process ProcessError Queue RLock RawArray RawValue Semaphore SimpleQueue TimeoutError Value active_children cpu_count
current_process freeze_support get_all_start_methods get_context get_logger get_start_method log_to_stderr
parent_process set_executable set_forkserver_preload set_start_method
"""


def mp(name, code, **options):
    return case(f"torch.multiprocessing.{name}", START + code, **options)


def failing(name, body, facts):
    code = f"""
import os, signal, time
def work(index):
    {body} if index else time.sleep(60)
try:
    mp.start_processes(work, nprocs=2, start_method="fork")
except mp.{name} as error:
    result = error.error_index, {facts}
"""
    return mp(name, code, timeout=50)


test_standard_names = table(*(mp(name, f"mp.{name} == multiprocessing.{name}") for name in STANDARD.split()))

test_processes = table(
    mp(
        "start_processes",
        """
total = torch.zeros(2).share_memory_()
def work(index, step):
    total[index] += step + index
mp.start_processes(work, (5,), 2, start_method="fork"), total
""",
        skip_forms=["defaults omitted"],
    ),
    mp(
        "ProcessContext",
        """
context = mp.start_processes(abs, nprocs=2, join=False, start_method="fork")
while not context.join(5):
    pass
isinstance(context, mp.ProcessContext), len(context.pids())
""",
    ),
    mp("spawn", "mp.spawn(abs, (), 0)", skip_forms=["defaults omitted"]),
    failing("ProcessRaisedException", "{}['lost']", "str(error).split()[-2:]"),
    failing("ProcessExitedException", "os._exit(3)", "error.exit_code, error.signal_name, str(error)"),
    failing("ProcessExitedException", "os.kill(os.getpid(), signal.SIGKILL)", "error.exit_code, str(error)"),
    mp("get_all_sharing_strategies", "sorted(mp.get_all_sharing_strategies())"),
    mp("get_sharing_strategy", "mp.get_sharing_strategy()"),
    mp(
        "set_sharing_strategy",
        """
mp.set_sharing_strategy("file_system")
result = mp.get_sharing_strategy()
mp.set_sharing_strategy("file_descriptor")
""",
    ),
)

test_shared_memory = table(
    case("torch.Tensor.is_shared", "x = floats(2, grad=False)\nx.is_shared(), x.share_memory_()[1:].is_shared()"),
    case(
        "torch.Tensor.share_memory_",
        """
        tensors = [array(3), bools(2), floats(2, 3, grad=False).T, floats(2, dtype="bfloat16", grad=False), ints(0)]
        [(x.share_memory_() is x, x) for x in tensors]
        """,
    ),
    mp(
        "SimpleQueue",
        """
queue, x, count = mp.SimpleQueue(), floats(3, 4, grad=False).share_memory_(), array(2).share_memory_()
queue.put([x[1:, ::2], count, nn.Parameter(floats(2, grad=False)), ints(2)])
view, number, *copies = queue.get()
view.zero_()
number += 1
x, count, copies, isinstance(copies[0], nn.Parameter)
""",
        forms=False,
    ),
)
