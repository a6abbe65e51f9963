"""A shortcut gives what the patches beneath it give: values, layouts, gradients, records of aliases, and errors."""

import json

import pytest
from support.sides import on_plain_paddle

# `x` and `y` are two samples of one kind. `i` indexes their rows, `j` has their shape, and `m` is a mask of it.
CALLS = {
    "operators": """
        x + y; x - y; x * y; x / y; x + 2; 2 + x; x - 0.5; 0.5 - x; x * 3; 2.5 * x; x / 4; 4 / x; -x; x ** 3; x < y
        x <= 1; x > 0.5; x >= y; x == y; x != 1; x & y; x | y; x ^ y; x // 2; x % 3; x * m; m * x; x + j; j - x; x > j
        x + y.sum(); x.sum() * j; x @ y.T; x @ y; x + y[:1, :2]; x + 'a'; x == None; x * True; x + 2**40
        (F.relu(x) * 2).sqrt(); (F.relu(x) / 2)[0].log(); (-F.relu(x)).abs().sqrt(); F.relu(x).astype('float64').sqrt()
    """,
    "maths": """
        x.abs(); x.cos(); paddle.exp(x); x.sin(); x.square(); x.tanh(); x.sigmoid(); x.isnan(); x.abs().log()
        x.abs().rsqrt(); paddle.sqrt(x * x); F.relu(x); F.sigmoid(x); F.silu(x); F.tanh(x); F.leaky_relu(x, 0.2)
        x.add(y); x.add(2); x.sub(y); x.sub(0.5); x.mul(y); x.mul(-3); x.div(y); x.div(3); paddle.multiply(x, y)
        paddle.maximum(x, y); x.minimum(y.detach()); x.lt(y); x.eq(y); x.ne(y); x.ge(1); paddle.subtract(x, 1); x.sum()
        x.sum(0); x.sum(axis=-1, keepdim=True); x.sum(dim=[0, 1]); x.sum(5); x.sum(()); x.mean(); x.mean(1, True)
        x.mean(dim=(0,)); x.all(); x.any(0); x.all(dim=1, keepdim=True); x.max(); x.min(0, True); x.max(axis=[1])
        x.argmax(1); x.T.argmin(dim=0, keepdim=True); x.argmax(-3); F.softmax(x); F.softmax(x, axis=0)
        x.softmax(dim=-1); x.softmax(4); x.clip(0, 1); x.clamp(min=0); x.clamp(max=0.5); x.clamp(1, 0); x.clip()
        paddle.where(m, x, y); paddle.where(m, x, y.sum()); paddle.where(m[0], x, y); x.masked_fill(m, -float('inf'))
        x.masked_fill(m[0], 2); x.masked_fill(j, 2); paddle.matmul(x, y, transpose_y=True); x.mm(y.T); x.matmul(y)
        paddle.bmm(x[None], y.T[None]); paddle.matmul(x[None, None], y.T[None]); F.layer_norm(x, [4], y[0], y[1], 1e-5)
        F.layer_norm(x, [4], None, None, 1e-5); F.max_pool2d(x[None, None], [2, 2], [1, 2], [1, 0], ceil_mode=False)
    """,
    "shapes": """
        x.reshape(-1); x.reshape([4, 3]); x.reshape(x.shape) is x; x.reshape(0, 2, 2); x.reshape(5); x.reshape(-1, -1)
        x.view(2, -1); x.view([12]); x.view(5); x.transpose(0, 1); x.transpose(-1, 0); x.transpose([1, 0])
        x.transpose(0, 2); x.permute(1, 0); x.permute([-1, 0]); x.permute(0, 0); x.unsqueeze(0); x.unsqueeze(dim=-1)
        x.unsqueeze(7); x[None].squeeze(); x[None].squeeze(0); x.squeeze(1); x[None, None].squeeze([0, 1]); x.flatten()
        x[None].flatten(1); x.flatten(1, 0); x.expand(2, -1, 4); x.expand([5, 4]); x.flip(0); x.flip([0, -1])
        x.chunk(2, -1); x.chunk(3); x.chunk(3, dim=1); paddle.concat([x, y], 1); paddle.concat((x, j))
        paddle.concat([]); paddle.stack([x, y], axis=-1); paddle.stack([x, y.T]); x.gather(1, j)
        x.gather(dim=0, index=j[:2, :2]); x.gather(1, j + 4); x.gather(1, j[0]); x.index_select(0, i)
        x.index_select(-1, i); x.index_select(0, i + 3)
        paddle.take_along_axis(x, j[:, :2], 1); x.take_along_axis(j[:1], 1); x.take_along_axis(j[:2], 1, False)
    """,
    "values": """
        x.size(); x.size(-1); x.size + 0; len(x); x.tolist(); x.numpy(); x.astype(paddle.float64)
        x.astype(x.dtype) is x; x.float(); x.double(); x.long(); x.int(); x.bool(); x.to(paddle.float64)
        x.to('cpu') is x; x.to(x.device) is x; x.to(y) is x; x.to(j); x.to('cpu', paddle.int64)
        x.to(dtype=x.dtype) is x; x.to(device='cpu', non_blocking=True); float(x.sum()); int(x.sum()); bool(x.sum())
        bool(x); float(x[1:2, 2:3]); x.is_floating_point(); x.is_complex(); str(x.device); x.dtype == paddle.float32
        x.dtype != j.dtype; x.dtype == 'float32'; {x.dtype: 1}[y.dtype]; copy.deepcopy(x.dtype) == x.dtype
        hash(copy.deepcopy(x.dtype)) == hash(x.dtype)
    """,
    "creation": """
        paddle.zeros(2, 3); paddle.zeros([2], x.dtype); paddle.zeros([])
        paddle.ones((2,), dtype=x.dtype, device=x.device); paddle.ones(0); paddle.ones(-1); paddle.zeros([2], 'int32')
        x.new_zeros(2, 1); x.new_ones([2], dtype=j.dtype); paddle.zeros_like(x); paddle.ones_like(x, paddle.int64)
        paddle.full_like(x, 2.5); paddle.full([2], 3); paddle.full((), True); paddle.full([1], 2.7, x.dtype)
        paddle.arange(4); paddle.arange(5, 1, -2, dtype=x.dtype); paddle.arange(3, 3); paddle.arange(1, 2, 0)
        paddle.to_tensor(1.5); paddle.to_tensor(True); paddle.to_tensor([]); paddle.to_tensor([[1, 2.5]])
        paddle.to_tensor([1, 2], x.dtype); paddle.to_tensor([[1], [2, 3]]); paddle.to_tensor(x.numpy())
        paddle.from_numpy(x.numpy().T); paddle.to_tensor(np.ones(2, 'int32')); paddle.to_tensor(np.ones(2), 'float32')
        paddle.to_tensor(np.arange(3)[::-1]); paddle.to_tensor(2**63)
    """,
    "writes": """
        x.scatter(1, j, y); x.scatter_add(0, j, y); x.scatter_add(1, j - 1, y); x.scatter(0, j + 3, y)
        x.index_add(0, i, y); x.index_add(-1, i, y[:, :3]); x.index_add(0, i + 3, y); x.clone().scatter_(1, j, y)
        x.clone().scatter_add_(-1, j, y); x.clone().index_add_(0, i, y); x.detach().clone().index_add_(0, i, y)
        x.clone().index_add_(0, i, y[:2]); x.clone().zero_(); x.clone().fill_(2); x.clone().fill_(1.5)
        x.detach().zero_().inplace_version; x.detach().index_add_(0, i, y.detach()).inplace_version
    """,
}
SAMPLES = [
    "plain",
    "tracked",
    "parameter",
    "transposed",
    "inner",
    "float64",
    "int64",
    "bool",
    "float16",
    "0-d",
    "empty",
]
COMPARING = """
import copy, json
from paddle_shims._core.aliases import aliases_of
from paddle_shims._patches.registry import PATCHES
from paddle_shims._patches.shortcuts.declaring import WHY

def sample(kind, seed):
    values = np.random.RandomState(seed).uniform(-3, 3, (3, 4)).astype("float32")
    tensor = array(values)
    if kind == "parameter":
        return nn.Parameter(tensor)
    views = {"transposed": array(values.T.copy()).T, "inner": paddle.concat([tensor * 2, tensor])[3:]}
    views.update({"0-d": tensor[0, 0].clone(), "empty": tensor[:0].clone(), "plain": tensor})
    if kind in views:
        return views[kind]
    return tensor.requires_grad_() if kind == "tracked" else tensor.astype(kind)

def described(value, x):
    if isinstance(value, list | tuple):
        return [described(part, x) for part in value]
    if not isinstance(value, paddle.Tensor):
        return repr(value)
    is_alias = any(alias is value for alias in aliases_of(x))
    return [str(value.dtype), list(value.shape), value.is_contiguous(), is_alias, repr(value.tolist())]

def outcome(call, kind):
    x, y, i = sample(kind, 0), sample(kind, 1), array([2, 0, 2])
    j = array([[0, 1, 2, 0], [2, 2, 1, 0], [1, 0, 0, 2]])
    try:
        result = eval(call, globals(), {"x": x, "y": y, "i": i, "j": j, "m": j > 0})
    except Exception as error:
        return type(error).__name__
    first = result[0] if isinstance(result, list | tuple) and result else result
    gradients = None
    if isinstance(first, paddle.Tensor) and not first.stop_gradient and first.is_floating_point():
        try:
            first.backward(paddle.linspace(1, 2, int(first.size), first.dtype).reshape(first.shape))
        except Exception as error:
            return f"{type(error).__name__} in the backward pass"
        gradients = [None if leaf.grad is None else repr(leaf.grad.numpy().round(5).tolist()) for leaf in (x, y)]
    return [described(result, x), gradients]

def outcomes():
    return {f"{call} of {kind}": outcome(call, kind) for call in CALLS for kind in SAMPLES}

shortcuts = [(patch, vars(patch.owner)[patch.name]) for patch in PATCHES if patch.why == WHY]
short = outcomes()
try:
    for patch, _ in reversed(shortcuts):
        setattr(patch.owner, patch.name, *patch.before) if patch.before else delattr(patch.owner, patch.name)
    long = outcomes()
finally:
    for patch, present in shortcuts:
        setattr(patch.owner, patch.name, present)
json.dumps([len(shortcuts), short, long])
"""


@pytest.mark.parametrize("topic", CALLS)
def test_a_shortcut_changes_nothing(topic):
    calls = [call.strip() for call in CALLS[topic].strip().replace("\n", ";").split(";")]
    program = f"CALLS, SAMPLES = {calls!r}, {SAMPLES!r}\n{COMPARING}"
    count, short, long = json.loads(on_plain_paddle(program, is_patched=True, is_fresh=True))
    assert count > 100 and sum(isinstance(outcome, list) for outcome in long.values()) > len(long) / 2
    differing = [f"{call}: {short[call]}, not {long[call]}" for call in long if short[call] != long[call]]
    assert not differing, "\n".join(differing)
