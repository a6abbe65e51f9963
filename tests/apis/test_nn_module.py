import textwrap

from support.cases import case, table

NET = """
class Net(nn.Module):
    def __init__(self):
        super().__init__()
        self.body = nn.Sequential(nn.Linear(3, 3), nn.Tanh())
        self.scale = nn.Parameter(array([2.0]))
        self.register_buffer("steps", array([1]))
        self.register_buffer("shift", array([0.5]), persistent=False)
        self.constant = array([1.5])
    def forward(self, x):
        return self.body(x) * self.scale + self.shift + self.constant
net = seeded(Net())
"""


def member(name, code, **options):
    return case(f"torch.nn.Module.{name}", NET + textwrap.dedent(code), **options)


def on_net(api, code, **options):
    return case(api, NET + textwrap.dedent(code), **options)


def zeroed(call):
    return member(
        "zero_grad", f"net(floats(3)).sum().backward()\n{call}\n[p.grad for p in net.parameters()]", grad=False
    )


def cast(name, arguments=""):
    return member(name, f"net.{name}({arguments})\nnet.state_dict(), net.shift, net.constant, net.scale", grad=False)


test_module = table(
    on_net(
        "torch.nn.Module",
        "net(floats(2, 3)), net.state_dict(), isinstance(net.body[1], nn.Module)",
        plain="paddle.nn.Layer",
    ),
    on_net(
        "torch.nn.Module",
        "net.constant = [1]\nnet.steps = array([4])\nnet.scale = None\nnet.constant, net.state_dict()",
    ),
    on_net("torch.nn.Module", "net.scale = array([1.0])\nresult = None", expect_error=True),
    on_net(
        "torch.nn.Module",
        "import copy\ntwin = copy.deepcopy(net)\nnet.scale.data.zero_()\ntwin.state_dict(), twin.scale",
        grad=False,
    ),
    on_net(
        "torch.nn.Module",
        "import pickle\ntwin = pickle.loads(pickle.dumps(net))\ntwin.state_dict(), list(twin.parameters())",
        grad=False,
    ),
    on_net(
        "torch.nn.Module",
        """
        for name in ("sublayers", "backward", "full", "astype"):
            setattr(net, name, seeded(nn.Linear(1, 1)))
        net.eval()
        net.sublayers(floats(1)), net.backward(floats(1)), net.full.training, list(net.state_dict())
        """,
    ),
    on_net("torch.nn.Module", "import abc\nclass Own(Net, abc.ABC):\n    pass\nseeded(Own())(floats(3))"),
    on_net(
        "torch.nn.Module",
        "del net.scale, net.steps, net.constant\nlist(net.state_dict()), list(net._modules), hasattr(net, 'scale')",
    ),
    zeroed("net.zero_grad()"),
    zeroed("net.zero_grad(False)"),
    zeroed("net.body.zero_grad(set_to_none=True)"),
    member("parameters", "next(net.parameters()), list(net.parameters(False))"),
    member("named_parameters", "net.tied = net.scale\ndict(net.named_parameters('x', True, False))"),
    member("buffers", "list(net.buffers())"),
    member("named_buffers", "dict(net.named_buffers('x'))"),
    member("children", "[type(m).__name__ for m in net.children()]"),
    member("named_children", "[name for name, _ in net.body.named_children()]"),
    member("modules", "[type(m).__name__ for m in net.modules()]"),
    member("named_modules", "net.again = net.body\n[name for name, _ in net.named_modules(None, 'x', False)]"),
    member("register_buffer", "net.register_buffer('extra', ints(2), True)\nnet.state_dict()"),
    member("register_parameter", "net.register_parameter('bias', None)\nnet.bias, net.state_dict()"),
    member("add_module", "net.add_module('head', seeded(nn.Linear(1, 2)))\nnet.state_dict()"),
    member("register_module", "net.register_module('head', nn.Tanh())\nnet.head(floats(2))"),
    member("get_submodule", "net.get_submodule('body.0').weight"),
    member("set_submodule", "net.set_submodule('body.0', nn.Tanh())\nnet(floats(3))"),
    member("get_parameter", "net.get_parameter('body.0.bias')"),
    member("get_buffer", "net.get_buffer('steps')"),
    member("apply", "seen = []\nnet.apply(lambda m: seen.append(type(m).__name__))\nseen"),
    member("train", "net.train(False)\n[m.training for m in net.modules()]"),
    member(
        "eval",
        """
        class Stubborn(nn.Module):
            def train(self, mode=True):
                self.asked = mode
                return super().train(True)
        net.child = Stubborn()
        net.eval().training, net.child.training, net.child.asked
        """,
    ),
    member("requires_grad_", "list(net.requires_grad_(False).parameters())"),
    *(cast(name) for name in ("float", "double", "half", "bfloat16", "cpu", "share_memory")),
    cast("to", "torch.float64"),
    cast("to", "'cpu', dtype=torch.float64, non_blocking=True"),
    cast("to", "floats(1, dtype='float64')"),
    cast("type", "torch.float64"),
    member("to", "nn.Tanh().to(torch.float64)(floats(2)), net.to('cpu').double()(floats(3, dtype='float64'))"),
    member("to_empty", "[p.shape for p in net.to_empty(device='cpu').parameters()]"),
    member("compile", "net.compile(backend='eager')\nnet(floats(3))", forms=False),
    member("extra_repr", "net.body[0].extra_repr(), repr(net)"),
    member("state_dict", "net.state_dict(prefix='x.', keep_vars=True)"),
    member("state_dict", "net.state_dict()['scale'].zero_()\nnet.scale"),
    member(
        "load_state_dict",
        "net.load_state_dict({'scale': array([3]), 'body.9.x': ints(1), 'y': ints(1)}, False), net.scale",
    ),
    member(
        "load_state_dict",
        "net.load_state_dict({'scale': floats(1, dtype='float64', grad=False)}, False, True), net.scale",
        grad=False,
    ),
    member("load_state_dict", "net.load_state_dict({'scale': floats(2)}, strict=False)", expect_error=True),
    member("load_state_dict", "str(net.load_state_dict({'extra': floats(2)}, strict=False))"),
    member("load_state_dict", "net.load_state_dict({'scale': floats(1)})", expect_error=True),
    member(
        "load_state_dict",
        """
        class Versioned(Net):
            def get_extra_state(self):
                return {"epoch": 3}
            def set_extra_state(self, state):
                self.epoch = state["epoch"]
            def _load_from_state_dict(self, state, prefix, *args):
                state[prefix + "scale"] = state[prefix + "scale"] * 2
                super()._load_from_state_dict(state, prefix, *args)
        outer = seeded(nn.Sequential(Versioned()))
        outer.load_state_dict(outer.state_dict()), outer[0].epoch, outer.state_dict()
        """,
    ),
)

test_hooks = table(
    member(
        "register_forward_hook",
        """
        h = net.body[1].register_forward_hook(lambda m, i, o: o + i[0])
        a = net(floats(3))
        h.remove()
        a, net(floats(3)), len(net._forward_hooks)
        """,
    ),
    member(
        "register_forward_pre_hook",
        "net.register_forward_pre_hook(lambda m, i: i[0] * 2, prepend=True)\nnet(floats(3))",
    ),
    member(
        "register_full_backward_hook",
        """
        seen = []
        def hook(module, into, out):
            seen.append([[g if g is None else g.detach() for g in side] for side in (into, out)])
            return into if into[0] is None else (into[0] * 2,)
        for layer in net.body:
            layer.register_full_backward_hook(hook)
        net(floats(3, grad=False)).sum().backward()
        seen, net.body[0].weight.grad
        """,
        grad=False,
    ),
    member(
        "register_backward_hook", "net.body[1].register_backward_hook(lambda m, i, o: (i[0] + o[0],))\nnet(floats(3))"
    ),
    member(
        "register_full_backward_pre_hook",
        "net.register_full_backward_pre_hook(lambda m, o: (o[0] * 3,))\nnet(floats(3))",
    ),
    member(
        "register_state_dict_pre_hook",
        "seen = []\nnet.body.register_state_dict_pre_hook(lambda m, *rest: seen.append(rest))\nnet.state_dict()\nseen",
    ),
    member(
        "register_state_dict_post_hook",
        "net.register_state_dict_post_hook(lambda m, d, p, meta: d.update(x=1))\nnet.state_dict()",
    ),
    member(
        "register_load_state_dict_pre_hook",
        """
        net.register_load_state_dict_pre_hook(lambda m, d, *rest: d.update(scale=d.pop('old')))
        net.load_state_dict({'old': array([7.0])}, False), net.scale
        """,
    ),
    member(
        "register_load_state_dict_post_hook",
        "net.register_load_state_dict_post_hook(lambda m, keys: keys.missing_keys.clear())\nnet.load_state_dict({})",
    ),
)

test_members = table(
    case(
        "torch.nn.Parameter",
        """
        data = floats(2, grad=False)
        p = nn.Parameter(data, False)
        data += 1
        p, isinstance(p, nn.Parameter), isinstance(data, nn.Parameter)
        """,
    ),
    case(
        "torch.nn.Parameter",
        "p = nn.Parameter(floats(2, 3).T)\n(p * p).sum().backward()\np, p.grad, type(p) is nn.Parameter",
        grad=False,
        skip_forms=["defaults omitted"],  # Paddle keeps no gradient of no elements
    ),
    case(
        "torch.nn.Parameter",
        """
        class Tagged(nn.Parameter):
            def __new__(cls, data, tag):
                self = super().__new__(cls, data)
                self.tag = tag
                return self
        holder = nn.Module()
        holder.p = Tagged(floats(2), "a")
        list(holder.parameters()), holder.p.tag, isinstance(holder.p, Tagged)
        """,
    ),
    on_net(
        "torch.nn.Buffer", "net.a = nn.Buffer(ints(2), persistent=False)\ndict(net.named_buffers()), net.state_dict()"
    ),
    case("torch.nn.Container", "seeded(nn.Container(a=nn.Linear(1, 1))).state_dict()"),
    case("torch.nn.Sequential", "seeded(nn.Sequential(nn.Linear(2, 3), nn.Tanh()))(floats(2))"),
    case(
        "torch.nn.Sequential",
        """
        from collections import OrderedDict
        s = nn.Sequential(OrderedDict(a=nn.Linear(1, 2), b=nn.Tanh(), c=nn.Linear(2, 3)))
        s[-1] = nn.Linear(2, 1)
        keys = [list(s.state_dict()), list(s[1:].state_dict())]
        del s[0]
        s.insert(0, nn.Linear(1, 2))
        s.append(nn.Tanh())
        keys, seeded(s + s * 2)(floats(1)), len(s), type(s.pop(1)).__name__, list(s._modules)
        """,
        plain="paddle.nn.Sequential",
        forms=False,
    ),
    case(
        "torch.nn.ModuleList",
        """
        m = nn.ModuleList([nn.Linear(1, 1), None])
        m += [nn.Linear(1, 2)]
        m.insert(0, nn.Tanh())
        seeded(m + m[-1:]).state_dict(), len(m)
        """,
    ),
    case(
        "torch.nn.ModuleDict",
        """
        m = nn.ModuleDict({'b': nn.Linear(1, 1), 'a': nn.Tanh()})
        m.update([('c', nn.Linear(1, 2))])
        seeded(m).state_dict(), list(m.keys()), 'a' in m
        """,
    ),
    case(
        "torch.nn.ParameterList",
        """
        m = nn.ParameterList([floats(1), nn.Parameter(floats(2))])
        m.append(floats(3))
        m.state_dict(), m[-1], list(m[:1])
        """,
        grad=False,
    ),
    case(
        "torch.nn.ParameterDict",
        """
        m = nn.ParameterDict({'b': floats(1), 'a': floats(2)})
        m['c'] = floats(1)
        m.state_dict(), list(m.keys()), m.get('b')
        """,
        grad=False,
    ),
    on_net(
        "torch.nn.DataParallel",
        "wide = nn.DataParallel(net, None)\nwide(floats(2, 3)), list(wide.state_dict()), wide.module is net",
    ),
    on_net(
        "torch.nn.parallel.data_parallel",
        "import sys\nx = floats(2, 3)\nnet(x) if 'torch' in sys.modules else nn.parallel.data_parallel(net, x, [0])",
        forms=False,
    ),
)
