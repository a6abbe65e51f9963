from support.cases import case, table
from torch2paddle.rules.ruleset import builtin_rules
from torch2paddle.verify import APIBase


def remembered(api, value):
    """A setting has torch's default, and reads back what was assigned."""
    return case(api, f"before = {api}\n{api} = {value}\nafter = {api}\n{api} = before\nbefore, after")


def switched(getter, setter, value):
    code = f"before = {getter}()\n{setter}({value})\nafter = {getter}()\n{setter}(before)\nbefore, after"
    return case(getter, code), case(setter, code)


NAMES = """
    devices = [torch.device(name) for name in ("cpu", "cuda", "cuda:1", "mps", "meta", "cpu:0")]
    devices += [torch.device("cuda", 2), torch.device(devices[1])]
    [(d.type, d.index, str(d), f"{d}", repr(d), isinstance(d, torch.device)) for d in devices]
"""
GPU_IF_THERE_IS_ONE = """
    import copy, pickle
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    x = torch.tensor([1.0], device=device).to(device)
    copies = [copy.deepcopy(device), pickle.loads(pickle.dumps(device))]
    x, x.device == device, {device: 1}[x.device], isinstance(x.device, torch.device), [str(d) for d in copies]
"""
SDP = ("flash", "math", "mem_efficient", "cudnn")

test_devices = table(
    case("torch.device", "torch.device('cuda', 1).index"),
    case("torch.device", "torch.device('cpu'), isinstance('cpu', torch.device)"),
    case("torch.device", NAMES, forms=False, plain="paddle.device"),
    case("torch.device", GPU_IF_THERE_IS_ONE, forms=False),
    case("torch.device", "name = 'cpu'\nwith torch.device(name):\n    x = floats(2)\nx", forms=False),
    case("torch.device", "torch.device('graphics')", expect_error=True),
    case("torch.device", "torch.device('cuda:0', 1)", expect_error=True),
    case("torch.get_default_device", "torch.get_default_device()"),
    case("torch.set_default_device", "torch.set_default_device('cpu')\nfloats(1).device", isolated=True),
    case("torch.get_device_module", "torch.get_device_module('cuda').is_available()"),
    case(
        "torch.get_device_module",
        "m = torch.get_device_module()\nm.synchronize()\nm.device_count(), m.current_device()",
    ),
    case(
        "torch.get_device_module",
        "[torch.get_device_module(d).device_count() for d in ('xpu:1', 'mps', torch.ones(1).device)]",
    ),
    case(
        "torch.OutOfMemoryError",
        "try:\n    raise torch.OutOfMemoryError('full')\n"
        "except torch.cuda.OutOfMemoryError as error:\n    result = str(error)",
    ),
    case("torch.version.cuda", "torch.version.cuda"),
    case("torch.version.hip", "torch.version.hip"),
    *(
        case(f"torch.{name}", f"torch.{name}()")
        for name in (
            *(
                f"{kind}.{query}"
                for kind in ("cuda", "accelerator", "xpu", "mps", "cpu")
                for query in ("is_available", "device_count")
            ),
            *(f"cuda.{peak}memory_{state}" for peak in ("", "max_") for state in ("allocated", "reserved")),
            "cuda.is_initialized",
            "cuda.is_bf16_supported",
            "cuda.empty_cache",
            "accelerator.current_accelerator",
            "cpu.current_device",
            "cpu.synchronize",
        )
    ),
    case("torch.cpu.set_device", "torch.cpu.set_device(0)"),
    case("torch.cuda._initialized", "torch.cuda._initialized"),
    case("torch.cuda._lazy_call", "calls = []\ntorch.cuda._lazy_call(lambda: calls.append(1))\ncalls"),
    case("torch.cuda.set_device", "torch.cuda.set_device(-1)"),
    case("torch.cuda.set_device", "torch.cuda.set_device(0)", expect_error=True),
    case("torch.cuda.device", "with torch.cuda.device(-1):\n    x = floats(2)\nx", plain="paddle.cuda.device"),
    case("torch.cuda.device_of", "with torch.cuda.device_of(floats(1)):\n    x = floats(2)\nx"),
    case("torch.cuda.stream", "with torch.cuda.stream(None):\n    x = floats(2)\nx"),
    case("torch.cuda.StreamContext", "with torch.cuda.StreamContext(None):\n    x = floats(2)\nx"),
    case("torch.cuda._utils._get_device_index", "torch.cuda._utils._get_device_index(torch.device('cuda:3'), True)"),
    case("torch.cuda.memory_summary", "torch.cuda.memory_summary()", expect_mark="T101"),
)

test_settings = table(
    *switched("torch.get_float32_matmul_precision", "torch.set_float32_matmul_precision", "'high'"),
    *switched("torch.are_deterministic_algorithms_enabled", "torch.use_deterministic_algorithms", True),
    case(
        "torch.is_deterministic_algorithms_warn_only_enabled",
        "torch.use_deterministic_algorithms(False, warn_only=True)\n"
        "on = torch.is_deterministic_algorithms_warn_only_enabled()\ntorch.use_deterministic_algorithms(False)\non",
    ),
    case("torch.set_num_threads", "torch.set_num_threads(1)\ntorch.get_num_threads()"),
    case(
        "torch.get_num_threads",
        "torch.set_num_threads(2)\ncount = torch.get_num_threads()\ntorch.set_num_threads(1)\ncount",
    ),
    case("torch.set_num_threads", "torch.set_num_threads(0)", expect_error=True),
    case("torch.get_num_interop_threads", "torch.get_num_interop_threads() > 0"),
    case("torch.set_printoptions", "torch.set_printoptions(2, 50, 3, 90)\n'1.23]' in str(array([1.2345]))"),
    case("torch.set_printoptions", "torch.set_printoptions(profile='full')\n'...' in str(ints(2000))", forms=False),
    case(
        "torch.set_num_interop_threads",
        "torch.set_num_interop_threads(3)\ntorch.get_num_interop_threads()",
        forms=False,
        isolated=True,
    ),
    *(remembered(f"torch.backends.cudnn.{name}", True) for name in ("benchmark", "deterministic")),
    *(remembered(f"torch.backends.cudnn.{name}", False) for name in ("enabled", "allow_tf32")),
    *(remembered(f"torch.backends.cuda.matmul.allow_{name}", True) for name in ("tf32", "fp16_accumulation")),
    *(
        remembered(f"torch.backends.cuda.matmul.allow_{name}_reduced_precision_reduction", False)
        for name in ("fp16", "bf16")
    ),
    *(
        case(api, f"{api} = 'ieee'\n{api}", isolated=name == "cuda.matmul")
        for name in ("cudnn", "cudnn.conv", "cuda.matmul")
        for api in [f"torch.backends.{name}.fp32_precision"]
    ),
    remembered("torch.backends.mkldnn.enabled", False),
    remembered("torch.backends.mkldnn.deterministic", True),
    case("torch.backends.cudnn.benchmark_limit", "torch.backends.cudnn.benchmark_limit"),
    case(
        "torch.backends.cudnn.benchmark",
        "import torch.backends.cudnn as cudnn\ncudnn.benchmark = False\ncudnn.benchmark",
    ),
    case(
        "torch.backends.cudnn.flags",
        "from torch.backends import cudnn\nwith cudnn.flags(False, True):\n"
        "    inside = cudnn.enabled, cudnn.benchmark\n"
        "inside, cudnn.enabled, cudnn.benchmark",
    ),
    *(
        case(f"torch.backends.{name}", f"torch.backends.{name}()")
        for name in ("cudnn.is_available", "cudnn.version", "cuda.is_built", "mkldnn.is_available", "mkl.is_available")
    ),
    *(
        entry
        for name in SDP
        for entry in switched(
            f"torch.backends.cuda.{name}_sdp_enabled", f"torch.backends.cuda.enable_{name}_sdp", False
        )
    ),
    case(
        "torch.backends.cuda.sdp_kernel",
        "from torch.backends import cuda\nwith cuda.sdp_kernel(False, True):\n    inside = cuda.flash_sdp_enabled()\n"
        "inside, cuda.flash_sdp_enabled()",
    ),
)


def on_paddle(code):
    """Runs on the Paddle side only; `problems` must stay empty."""
    body = "\n".join(f"    {line}" for line in code)
    program = (
        f"import sys\nproblems = []\nif 'paddle' in sys.modules:\n    import paddle, paddle_shims as shims\n{body}"
    )
    return APIBase("Paddle alone").run(program + "\nresult = str(problems)")


def test_tf32_settings_reach_paddle():
    assert on_paddle(
        [
            "for allowed in (True, False):",
            "    shims.backends.cuda.matmul.allow_tf32, shims.backends.cudnn.allow_tf32 = allowed, not allowed",
            "    switches = paddle.base.core.get_cublas_switch(), paddle.base.core.get_cudnn_switch()",
            "    problems += [switches] * (switches != (allowed, not allowed))",
        ]
    )


def test_gpu_names_lead_to_something_that_takes_their_arguments():
    calls = []
    for rule in builtin_rules():
        if rule.gpu and rule.kind in ("function", "class") and (rule.shim or rule.target) and "amp" not in rule.name:
            form = None if rule.shim else rule.forms[0]
            for name, parameter in rule.signatures[0].parameters.items():
                if parameter.keyword and name not in rule.unsupported_arguments and not (form and name in form.drop):
                    calls.append((rule.shim or rule.target, form.rename.get(name, name) if form else name))
    assert len(calls) > 30
    assert on_paddle(
        [
            "import inspect",
            f"for target, keyword in {calls}:",
            "    try:",
            "        inspect.signature(eval(target)).bind_partial(**{keyword: None})",
            "    except TypeError:",
            "        problems.append((target, keyword))",
        ]
    )


def test_copies_between_devices_split_and_join():
    assert on_paddle(
        [
            "comm, x = shims.cuda.comm, paddle.arange(10.0).reshape([5, 2])",
            "parts = comm.scatter(x, ['cpu', 'cpu'])",
            "problems += [parts] * ([part.shape[0] for part in parts] != [3, 2])",
            "problems += ['gather'] * (comm.gather(parts, 0, 'cpu').tolist() != x.tolist())",
            "total = comm.reduce_add(comm.broadcast(x, ['cpu', 'cpu']), 'cpu')",
            "problems += [total] * (total.tolist() != (2 * x).tolist())",
        ]
    )
