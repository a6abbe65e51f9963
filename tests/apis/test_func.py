from support.cases import case, table

START = """\
import collections
from torch import func
from torch.utils import _pytree as pytree
x, y = floats(3, grad=False), floats(3, grad=False)
tree = {"b": [x, (1, None)], "a": collections.namedtuple("Pair", "p q")(y, "text")}
"""
PER_SAMPLE = """
net = seeded(nn.Sequential(nn.Linear(3, 4), nn.GELU(), nn.Linear(4, 2)))
weights = {name: p.detach() for name, p in net.named_parameters()}
def loss(weights, sample, label):
    return F.cross_entropy(func.functional_call(net, weights, (sample[None],)), label[None])
func.vmap(func.grad(loss), (None, 0, 0))(weights, floats(5, 3, grad=False), ints(5, high=2))
"""


def using(name, code, **options):
    return case(f"torch.{name}", START + code.strip(), **options)


test_transforms = table(
    using("func.vmap", "func.vmap(lambda a, b: (a @ b, {'s': a.sum()}), (1, None), 0)(floats(3, 2), floats(3))"),
    using("func.vmap", "func.vmap(lambda d: d['a'] * d['b'], ({'a': 0, 'b': None},), 1)({'a': floats(2, 3), 'b': x})"),
    using("func.vmap", "func.vmap(lambda a: torch.rand(()) + 0 * a, randomness='same')(x).unique().numel()"),
    using("func.vmap", PER_SAMPLE, forms=False),
    using("func.vmap", "func.vmap(torch.add)(x, floats(2))", expect_error=True),
    using("func.grad", "func.grad(lambda a, b: ((a * b).sin().sum(), a + 1), (0, 1), True)(x, y)"),
    using("func.grad", "func.grad(func.grad(torch.sin))(x[0]), func.grad(lambda a: (a**3).sum())(floats(3))"),
    using("func.grad", "w = floats(3)\nfunc.grad(lambda a: (a * a * w).sum())(x)"),
    using("func.grad", "with torch.no_grad():\n    slope = func.grad(torch.sin)(floats())\nslope"),
    using("func.grad_and_value", "func.grad_and_value(lambda a: (a.exp().sum(), a), 0, True)(x)"),
    using("func.vjp", "value, back = func.vjp(lambda a, b: a * b.sin(), x, y)\nvalue, back(y)"),
    using("func.jvp", "func.jvp(lambda a, b: (a * b.sin(), a.sum()), (x, y), (y, x))"),
    using("func.jacrev", "func.jacrev(lambda a, b: ((a * b).softmax(0), a), (0, 1), has_aux=True)(x, y)"),
    using("func.jacfwd", "func.jacfwd(lambda a, b: torch.outer(a, b).tanh(), 1)(x, y)"),
    using("func.hessian", "func.hessian(lambda a: a.logsumexp(0))(x)"),
    using("func.stack_module_state", "func.stack_module_state([seeded(nn.BatchNorm1d(2)), nn.BatchNorm1d(2)])"),
)

test_trees = table(
    using("utils._pytree.tree_map", "pytree.tree_map(lambda a, b: [a, b], tree, tree)"),
    using("utils._pytree.tree_map_only", "pytree.tree_map_only(torch.Tensor, lambda a: a * 2, tree)"),
    using("utils._pytree.tree_leaves", "pytree.tree_leaves(tree, lambda part: type(part) is tuple)"),
    using("utils._pytree.tree_flatten", "leaves, outline = pytree.tree_flatten(tree)\nleaves, outline.num_leaves"),
    using("utils._pytree.tree_unflatten", "pytree.tree_unflatten(range(5), pytree.tree_flatten(tree)[1])"),
)
