"""Settings of compilers and back ends, and hints to them: they change no result, and never raise."""

from support.cases import case, table
from support.sides import on_paddle

CONFIGS = {
    "torch._functorch.config": "enable_autograd_cache",
    "torch.compiler.config": "assume_static_by_default",
    "torch.fx.experimental._config": "use_duck_shape",
}
PATCHED = """
from torch._inductor import config
from torch._inductor.config import triton
config.epilogue_fusion = triton.cudagraphs = False
with config.patch({"triton.cudagraphs": True}), config.patch("epilogue_fusion", True):
    inside = config.triton.cudagraphs, config.epilogue_fusion
decorated = config.patch(epilogue_fusion=True)(lambda: config.epilogue_fusion)
inside, decorated(), triton.cudagraphs, config.epilogue_fusion
"""
UPDATED = """
import torch._dynamo.config as config
config.cache_size_limit *= 2
config.reorderable_logging_functions.add(print)
config.reorderable_logging_functions |= {repr}
doubled, config.cache_size_limit = config.cache_size_limit, 8
doubled, max(config.accumulated_cache_size_limit, 64), repr in config.reorderable_logging_functions
"""
PADDED = """
layer = nn.TransformerEncoderLayer(4, 2, 4, batch_first=True)
model, mask = seeded(nn.TransformerEncoder(layer, 1)).eval(), torch.tensor([[False, True]])
torch.backends.mha.set_fastpath_enabled(False)
with torch.no_grad():
    slow = model(floats(1, 2, 4), src_key_padding_mask=mask), torch.backends.mha.get_fastpath_enabled()
torch.backends.mha.set_fastpath_enabled(True)
slow
"""
DOUBLE = "(lambda x: x * 2)(floats(2))"


def assigned(name, value, before=""):
    api = f"torch.backends.{name}"
    return case(api, f"{before}old = {api}\n{api} = {value}\nnew = {api}\n{api} = old\nnew")


def ran(call, before=""):
    """The call has no effect on what follows."""
    return case(call.partition("(")[0], f"{before}x = floats(2)\n{call}\nx * 2")


def asked(name):
    """The answer depends on the build."""
    return case(name, f"bool({name}()) in (True, False)")


test_api = table(
    *(
        case(api, f"import {api}\nold = {api}.{name}\n{api}.{name} = True\nnew, {api}.{name} = {api}.{name}, old\nnew")
        for api, name in CONFIGS.items()
    ),
    case(
        "torch.backends.__allow_nonbracketed_mutation",
        "with torch.backends.__allow_nonbracketed_mutation():\n    x = floats(2) * 2\nx",
    ),
    case("torch._inductor.config", PATCHED),
    case("torch._dynamo.config", UPDATED),
    *(
        assigned(f"{name}fp32_precision", "'ieee'")
        for name in ("", "cudnn.rnn.", "mkldnn.", "mkldnn.conv.", "mkldnn.matmul.", "mkldnn.rnn.")
    ),
    case("torch.backends.mkldnn.allow_tf32", "torch.backends.mkldnn.allow_tf32"),
    assigned("opt_einsum.enabled", False, "import torch.backends.opt_einsum\n"),
    case("torch.backends.opt_einsum.strategy", "from torch.backends import opt_einsum\nopt_einsum.strategy"),
    *(
        case(f"torch.backends.quantized.{name}", "q = torch.backends.quantized\nq.engine in q.supported_engines")
        for name in ("engine", "supported_engines")
    ),
    *(
        case(f"{api}.flags", f"with {api}.flags(False):\n    inside = {api}.{name}\ninside, {api}.enabled")
        for api, name in (("torch.backends.mkldnn", "enabled"), ("torch.backends.opt_einsum", "strategy"))
    ),
    *(asked(f"torch.backends.{name}.is_available") for name in ("opt_einsum", "nnpack", "openmp")),
    case("torch.backends.cudnn.is_acceptable", "torch.backends.cudnn.is_acceptable(floats(2))"),
    *(case(f"torch.backends.mha.{name}_fastpath_enabled", PADDED) for name in ("get", "set")),
    ran("torch.backends.cuda.allow_fp16_bf16_reduction_math_sdp(False)"),
    case(
        "torch.backends.cuda.fp16_bf16_reduction_math_sdp_allowed",
        "torch.backends.cuda.fp16_bf16_reduction_math_sdp_allowed()",
    ),
    *(ran(f"torch.backends.cuda.preferred_{name}_library('default')") for name in ("linalg", "blas")),
    *(ran(f"torch._dynamo.{name}(x, 0)") for name in ("maybe_mark_dynamic", "mark_static")),
    ran("torch._dynamo.mark_static_address(x, False)"),
    ran("torch._logging.set_logs(recompiles=False)"),
    ran("torch.jit.enable_onednn_fusion(False)"),
    ran("torch.jit.set_fusion_strategy([('STATIC', 2)])"),
    ran("torch._C._jit_set_profiling_mode(False)"),
    ran("torch._C._jit_set_bailout_depth(1)"),
    asked("torch._C._jit_can_fuse_on_cpu"),
    asked("torch.jit.onednn_fusion_enabled"),
    *(
        case(api, api + DOUBLE)
        for api in (
            "torch.compiler.assume_constant_result",
            "torch.compiler.nested_compile_region",
            "torch._dynamo.run",
        )
    ),
    case("torch._dynamo.optimize", f"torch._dynamo.optimize('eager'){DOUBLE}", skip_forms=["defaults omitted"]),
    case("torch.compiler.set_stance", f"torch.compiler.set_stance('default'){DOUBLE}"),
    case("torch.jit.fuser", "with torch.jit.fuser('none'):\n    x = floats(2) * 2\nx"),
    *(
        case(f"torch.jit.{name}", f"isinstance(nn.ReLU(), torch.jit.{name})")
        for name in ("ScriptFunction", "RecursiveScriptModule")
    ),
)


def test_a_misspelt_setting_or_one_of_a_vendor_has_no_effect():
    code = """
        from torch.backends import cudnn
        cudnn.benchmarks = torch.backends.cudnn.enable = torch.backends.mudnn.allow_tf32 = False
        torch.backends.cuda.cufft_plan_cache[0].max_size = 0
        cudnn.enabled, torch.backends.mps.is_macos_or_newer(99, 0)
    """
    assert list(on_paddle(code)) == [True, False]
