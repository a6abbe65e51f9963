"""Private parts of torch that libraries call."""

from support.cases import case, table
from support.sides import on_paddle

TIED = "from safetensors.torch import storage_ptr, storage_size\nx = torch.ones(4, 16)\n"
WRITES = """
def grows(tensor, write):
    before = tensor._version
    write()
    return tensor._version > before
x, p = torch.ones(3), nn.Parameter(torch.ones(3))
y, z = p * 2, p / 2
view = z[1:]
seen = [grows(x, lambda: x.add_(1)), grows(x, lambda: x[1:].zero_()), grows(x, lambda: x + 1)]
seen += [grows(y, lambda: y.mul_(2)), grows(y, lambda: y.clamp_(0, 1)), grows(view, lambda: z.add_(1))]
with torch.no_grad():
    seen += [grows(p, lambda: p.copy_(x)), grows(p, lambda: p.data.add_(1))]
seen
"""


def raising(name, arguments):
    code = f"try:\n    torch.{name}({arguments})\nexcept Exception as error:\n    seen = error\n"
    return case(f"torch.{name}", code + "type(seen).__name__, 'own words' in str(seen)")


def placement(name, arguments):
    code = f"import torch.distributed.tensor as t\nmade = t.{name}({arguments})\n"
    facts = "made.is_shard(1), made.is_shard(0), made.is_replicate(), made.is_partial(), made == t.Replicate()"
    return case(f"torch.distributed.tensor.{name}", code + facts)


test_api = table(
    case(
        "torch.Tensor.untyped_storage",
        "x = torch.ones(4, 16)\ns = x[1:].untyped_storage()\n"
        "s.nbytes(), s.size(), len(s), s.data_ptr() == x.data_ptr(), s.element_size(), str(s.device), s.is_shared()",
    ),
    case("torch.Tensor.untyped_storage", "torch.empty(0).untyped_storage().data_ptr()"),
    case("torch.Tensor.untyped_storage", "torch.empty(8, 8, device='meta').untyped_storage().data_ptr()"),
    case("torch.Tensor.untyped_storage", "torch.ones(1).untyped_storage().resize_(0)", expect_mark="T101"),
    case("torch.Tensor.storage", "torch.ones(3)[1].storage().size(), torch.ones(3).storage().element_size()"),
    case("safetensors.torch.storage_ptr", TIED + "storage_ptr(x[1]) == x.data_ptr()"),
    case("safetensors.torch.storage_size", TIED + "storage_size(x[1])"),
    case("torch.Tensor._version", WRITES),
    case("torch.Tensor.is_inference", "floats(1).is_inference()"),
    case(
        "torch._C._nn._parse_to",
        "[str(torch._C._nn._parse_to(*a)[0]) for a in (['cpu'], [torch.half], [floats(1)])],"
        " torch._C._nn._parse_to('cuda:1', torch.half, non_blocking=True)[1:]",
        forms=False,
    ),
    case("torch._C._get_accelerator", "torch._C._get_accelerator().type"),
    case("torch._utils._element_size", "torch._utils._element_size(torch.bfloat16)"),
    case("torch._softmax_backward_data", "torch._softmax_backward_data(floats(2, 3), floats(2, 3), 1, torch.float32)"),
    case(
        "torch.utils.swap_tensors",
        "a, b = nn.Parameter(torch.ones(2)), nn.Parameter(torch.zeros(3), False)\na.note = 1\n"
        "torch.utils.swap_tensors(a, b)\na, b, hasattr(a, 'note'), b.note",
        grad=False,
    ),
    case(
        "torch.utils._python_dispatch.is_traceable_wrapper_subclass",
        "torch.utils._python_dispatch.is_traceable_wrapper_subclass(floats(1))",
    ),
    case("torch.nn.modules.module._EXTRA_STATE_KEY_SUFFIX", "torch.nn.modules.module._EXTRA_STATE_KEY_SUFFIX"),
    case("torch._check", "torch._check(True)"),
    raising("_check", "False, lambda: 'own words'"),
    raising("_check_with", "KeyError, False, lambda: 'own words'"),
    raising("_check_tensor_all", "torch.tensor([True, False]), lambda: 'own words'"),
    raising("_check_tensor_all_with", "ValueError, torch.tensor([True, False]), lambda: 'own words'"),
    raising("_assert_async", "torch.tensor(False), 'own words'"),
    placement("Shard", "1"),
    placement("Replicate", ""),
    placement("Partial", "'max'"),
    case(
        "torch.distributed.tensor.Placement",
        "from torch.distributed import tensor as t\nissubclass(t.Shard, t.Placement)",
    ),
    case("torch.sym_max", "torch.sym_max(2, 3)"),
    case("torch.sym_min", "torch.sym_min(2, 3)"),
)

MAPPED = """
from torch._dynamo._trace_wrapped_higher_order_op import TransformGetItemToIndex
padding, calls = torch.arange(400).view(2, 200) % 3 > 0, []
def mask(batch, query, key):
    calls.append(1)
    return {}
for dims in [(None, None, 0), (None, 0, None), (0, None, None)]:
    mask = torch.vmap(mask, in_dims=dims, out_dims=0)
with TransformGetItemToIndex():
    made = mask(torch.arange(2), torch.arange({size}), torch.arange({size}))
"""
INDEX_MAP = "torch._dynamo._trace_wrapped_higher_order_op.TransformGetItemToIndex"

test_masks_from_indices = table(
    case(INDEX_MAP, MAPPED.format("(key <= query) & padding[batch, key]", size=20) + "made"),
    case(INDEX_MAP, MAPPED.format("query.new_ones((), dtype=torch.bool) & (key > 1)", size=3) + "made"),
    case(INDEX_MAP, MAPPED.format("(key - query).max() > 0", size=4) + "made"),
    case(INDEX_MAP, MAPPED.format("torch.stack([key, query]).sum(0) > padding[batch].sum() // 60", size=3) + "made"),
)
CACHED = """
import functools
@functools.lru_cache(maxsize=2)
def count(shape):
    return shape.numel()
rank = functools.cache(len)
x = floats(2, 3)
count(x.shape), count(shape=x.size()), count(x.shape), rank(x.shape), count.cache_info().hits
"""
EMPTY = "p = nn.Parameter(torch.ones(0, 2))\nbefore = p.grad\ntorch.cat([p, floats(1, 2)]).sum().backward()\n"
test_odd_values = table(
    case("a shape as the key of a cache", CACHED),
    case("the gradient of an empty parameter", EMPTY + "before, p.grad", grad=False),
)


def test_a_mask_from_indices_takes_no_loop():
    assert on_paddle(MAPPED.format("(key <= query) & padding[batch, key]", size=200) + "len(calls)") < 20
