import textwrap

from support.cases import case, table

PRELUDE = "import copy, pickle\nfrom descent import descend, loss_of, weights\nfrom torch import optim\n"


def run(name, code, **options):
    return case(f"torch.optim.{name}", PRELUDE + textwrap.dedent(code).strip("\n"), grad=False, **options)


def steps(name, arguments, dtype="float32", **options):
    return run(name, f"descend(optim.{name}(weights({dtype!r}), {arguments}), 8)", **options)


SETTINGS = {
    "SGD": ["0.05, 0.9, 0, 0.1, True", "lr=0.05, momentum=0.8, dampening=0.3, maximize=True", "weight_decay=1"],
    "Adam": ["0.05, (0.8, 0.99), 1e-3, 0.1, True", "0.05, weight_decay=0.3, decoupled_weight_decay=True"],
    "AdamW": ["0.05, (0.9, 0.95), weight_decay=0.2, fused=False", "lr=0", "lr=array(0.01), amsgrad=True"],
    "Adamax": ["0.05, (0.8, 0.9), 1e-3, 0.1"],
    "NAdam": ["0.05, (0.8, 0.9), 1e-3, 0.1, 0.1, True"],
    "RAdam": ["0.05, (0.8, 0.99), 1e-3, 0.1"],
    "Adagrad": ["0.1, 0.1, 0.1, 0.5, 1e-3"],
    "Adadelta": ["2, 0.8, 1e-3, 0.1"],
    "RMSprop": ["0.01, 0.9, 0.01, 0.1", "0.01, momentum=0.5, centered=True"],
    "ASGD": ["0.02, 0.1, 0.5, 3, 0.1"],
    "Rprop": ["0.3, (0.4, 1.3), (0.1, 0.5)"],
}

test_steps = table(
    *(steps(name, settings[0]) for name, settings in SETTINGS.items()),
    *(steps(name, setting, forms=False) for name, settings in SETTINGS.items() for setting in settings[1:]),
    *(steps(name, settings[0], "float64", forms=False) for name, settings in SETTINGS.items()),
    *(steps(name, settings[0], "complex64", forms=False) for name, settings in SETTINGS.items()),
    run(
        "Adafactor",
        "descend(optim.Adafactor(weights(shapes=[(2, 3, 4), (3,), ()]), 0.1, -0.5, (None, 0.01), 2.0, 0.1))",
    ),
    steps("Muon", "0.02, 0.1, 0.9, adjust_lr_fn='match_rms_adamw'"),
    run("Muon", "descend(optim.Muon(weights(shapes=[(5, 2)]), 0.02, nesterov=False))", forms=False),
    run("LBFGS", "descend(optim.LBFGS(weights('float64'), 0.5, 3, history_size=4), 3)"),
    run("LBFGS", "descend(optim.LBFGS(weights('float64'), 3, 4, line_search_fn='strong_wolfe'), 2)[:2]", forms=False),
    run("LBFGS", "descend(optim.LBFGS(weights('float64'), array(0.25), 2), 2)", forms=False),
    run("LBFGS", "descend(optim.LBFGS(weights('complex128'), max_iter=3), 2)[:2]", forms=False),
    run(
        "SparseAdam",
        """
        table = seeded(nn.Embedding(6, 2, sparse=True))
        optimizer = optim.SparseAdam(table.parameters(), 0.1, (0.8, 0.9))
        for rows in ([1, 1, 3], [0, 3], [5]):
            optimizer.zero_grad()
            table(array(rows)).sin().sum().backward()
            optimizer.step()
        table.weight, optimizer.state_dict()
        """,
    ),
)

test_protocol = table(
    run(
        "Optimizer",
        """
        from torch.optim.optimizer import required
        class Sign(optim.Optimizer):
            def __init__(self, params, lr=required):
                super().__init__(params, dict(lr=lr))
            @torch.no_grad()
            def step(self, closure=None):
                with torch.enable_grad():
                    loss = closure()
                for group in self.param_groups:
                    for p in group["params"]:
                        total = self.state[p].setdefault("total", torch.zeros_like(p))
                        total.mul_(0.5).add_(p.grad.data, alpha=0.5)
                        p.data.add_(total.sign(), alpha=-group["lr"])
                return loss
        descend(Sign([{"params": weights(), "lr": 0.1}]))
        """,
    ),
    run(
        "optimizer.required",
        "from torch.optim.optimizer import required\noptim.Optimizer(weights(), {'lr': required})",
        expect_error=True,
    ),
    run("optimizer.ParamsT", "from torch.optim.optimizer import ParamsT\nParamsT is None"),
    run("optimizer.StateDict", "from torch.optim.optimizer import StateDict\nStateDict(a=1)"),
    run(
        "Optimizer.add_param_group",
        """
        first, second = weights()
        optimizer = optim.AdamW([{"params": [("a", first)], "lr": 0.1, "tag": "x"}], weight_decay=0)
        descend(optimizer, 2)
        optimizer.add_param_group({"params": [("b", second)], "weight_decay": 0.5})
        optimizer.param_groups[0]["lr"] = 0.02
        descend(optimizer, 3), optimizer.defaults, optimizer.state[second], repr(optimizer)
        """,
    ),
    *(
        run(
            "Optimizer.zero_grad",
            f"""
            used, idle = weights()
            optimizer = optim.Adam([used, idle], 0.1)
            loss_of([used, idle]).backward()
            for _ in range(3):
                optimizer.step()
                optimizer.zero_grad({set_to_none})
                loss_of([used]).backward()
            used, idle, idle.grad, optimizer.state_dict()
            """,
        )
        for set_to_none in (True, False)
    ),
    run(
        "Optimizer.step",
        """
        plain = leaf([1.0, 2.0])
        optimizer = optim.SGD([plain], 1)
        (plain * plain).sum().backward()
        optimizer.step(None), plain
        """,
    ),
    run(
        "Optimizer.load_state_dict",
        """
        saved = descend(optim.Adam(weights("float64"), 0.1, amsgrad=True), 2)[2]
        optimizer = optim.Adam(weights())
        optimizer.load_state_dict(saved)
        descend(optimizer, 2)
        """,
    ),
    run(
        "Optimizer.load_state_dict",
        """
        kept = {"step": 4, "exp_avg": floats(2, grad=False), "exp_avg_sq": floats(2, low=0.1, grad=False)}
        group = {"lr": 0.1, "betas": (0.9, 0.99), "eps": 1e-8, "weight_decay": 0.1, "params": [140231]}
        optimizer = optim.AdamW(weights(shapes=[(2,)]))
        optimizer.load_state_dict({"state": {140231: kept}, "param_groups": [group]})
        descend(optimizer, 2)[:2]
        """,
        forms=False,
    ),
    run(
        "Optimizer.load_state_dict",
        "optim.SGD(weights()).load_state_dict(optim.SGD(weights()[:1]).state_dict())",
        expect_error=True,
    ),
    run(
        "Optimizer.state_dict",
        """
        optimizer = optim.RMSprop(weights(), momentum=0.5)
        descend(optimizer, 2)
        copies = copy.deepcopy(optimizer), pickle.loads(pickle.dumps(optimizer))
        [descend(other, 2) for other in copies], optimizer.state_dict()
        """,
    ),
    *(
        run(
            name,
            f"""
            from torch.optim.optimizer import register_optimizer_step_post_hook, register_optimizer_step_pre_hook
            class Own(optim.Optimizer):
                def step(self, closure=None):
                    calls.append("step")
                    return closure()
            optimizer, calls = Own(weights(), dict()), []
            handle = {name.removeprefix("optimizer.").lower()}(lambda *args: calls.append(len(args)))
            for _ in range(2):
                optimizer.load_state_dict(descend(optimizer, 1)[2])
                handle.remove()
            calls
            """,
        )
        for when in ("pre", "post")
        for name in (
            *(f"Optimizer.register_{event}_{when}_hook" for event in ("step", "state_dict", "load_state_dict")),
            f"optimizer.register_optimizer_step_{when}_hook",
        )
    ),
    *(
        run(name, f"optim.{name}({arguments})", expect_error=True, forms=False)
        for name, arguments in [
            ("SGD", "[]"),
            ("SGD", "weights()[0]"),
            ("SGD", "[floats(2)]"),
            ("SGD", "weights(), nesterov=True"),
            ("Adam", "weights(), -1"),
            ("Adam", "weights(), betas=(0.9, 1.0)"),
            ("Adam", "[{'params': p} for p in weights()[:1] * 2]"),
            ("Muon", "weights(shapes=[(3,)])"),
        ]
    ),
    run("Adam", "optim.Adam(weights(), differentiable=True)", expect_mark="T102"),
    run("Adam", "descend(getattr(optim, 'Ad' + 'am')(weights())), optim.Adam.__name__", forms=False),
    run("SGD", "descend(optim.SGD(weights('bfloat16'), 0.125, 0.5), 1)[1:]", forms=False),
)
