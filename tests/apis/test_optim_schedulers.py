import textwrap

from support.cases import case, table

PRELUDE = """\
from descent import descend, follow, weights
from torch.optim import lr_scheduler as schedules, swa_utils
def groups(kind=torch.optim.SGD):
    first, second = weights()
    return kind([{"params": first}, {"params": second, "lr": 0.5}], 0.1)
optimizer = groups()
"""
EXACT = {"grad": False, "rtol": 1e-9, "atol": 1e-12}


def run(name, code, **options):
    return case(f"torch.optim.lr_scheduler.{name}", PRELUDE + textwrap.dedent(code).strip("\n"), **EXACT, **options)


def averaging(name, code, **options):
    return case(f"torch.optim.swa_utils.{name}", PRELUDE + textwrap.dedent(code).strip("\n"), grad=False, **options)


SETTINGS = {
    "StepLR": "3, 0.5",
    "MultiStepLR": "[2, 5, 5], 0.5",
    "ExponentialLR": "0.9",
    "ConstantLR": "0.25, 4",
    "LinearLR": "0.25, 0.75, 6",
    "PolynomialLR": "7, 2.0",
    "CosineAnnealingLR": "5, 0.01",
    "CosineAnnealingWarmRestarts": "2, 2, 0.01",
    "LambdaLR": "[lambda epoch: 1 / (epoch + 1), lambda epoch: 0.9**epoch]",
    "MultiplicativeLR": "lambda epoch: 0.9",
    "CyclicLR": "[0.01, 0.02], 0.3, 2, 3, 'triangular2'",
    "OneCycleLR": "[0.3, 0.4], 30",
}

test_schedules = table(
    *(run(name, f"follow(schedules.{name}(optimizer, {setting}))") for name, setting in SETTINGS.items()),
    *(
        run(
            name,
            f"""
            saved = follow(schedules.{name}(optimizer, {setting}), [()] * 3)[1]
            resumed = follow(schedules.{name}(optimizer, {setting}, last_epoch=2), [()] * 5)
            loaded = schedules.{name}(groups(), {setting})
            loaded.load_state_dict(saved)
            by_epoch = follow(schedules.{name}(groups(), {setting}), [(epoch,) for epoch in (4, 1, 9, 6)])
            resumed, follow(loaded, [()] * 5), by_epoch
            """,
            forms=False,
        )
        for name, setting in SETTINGS.items()
    ),
    *(
        run(name, f"follow(schedules.{name}(groups(torch.optim.Adam), {setting}))", forms=False)
        for name, setting in [
            ("CyclicLR", "0.01, 0.3, 3, mode='exp_range', gamma=0.9"),
            ("CyclicLR", "0.01, 0.3, 2, scale_fn=lambda cycle: 1 / cycle, cycle_momentum=False"),
            ("OneCycleLR", "0.3, epochs=2, steps_per_epoch=7, anneal_strategy='linear', three_phase=True"),
        ]
    ),
    run("OneCycleLR", "follow(schedules.OneCycleLR(optimizer, 0.3, 5))", expect_error=True, forms=False),
    run("StepLR", "schedules.StepLR(optimizer, 2, last_epoch=3)", expect_error=True, forms=False),
    run(
        "CosineAnnealingWarmRestarts", "follow(schedules.CosineAnnealingWarmRestarts(optimizer, 3), [(0.5,), (7.25,)])"
    ),
    run(
        "ReduceLROnPlateau",
        """
        scheduler = schedules.ReduceLROnPlateau(optimizer, "min", 0.5, 1, 0.1, "rel", 1, [0.03, 0])
        follow(scheduler, [(array([value]),) for value in (4.0, 3.0, 2.9, 2.8, 3.0, 3.0, 3.0, 1.0, 2.0, 2.0, 2.0)])
        """,
    ),
    run(
        "ReduceLROnPlateau",
        "follow(schedules.ReduceLROnPlateau(optimizer, 'max', 0.5, 0, 1, 'abs'), [(1,), (1.5,), (3,), (3,)])",
        forms=False,
    ),
    run(
        "SequentialLR",
        """
        chain = schedules.ChainedScheduler([schedules.ConstantLR(optimizer), schedules.ExponentialLR(optimizer, 0.9)])
        parts = [schedules.LinearLR(optimizer, 0.1, 1.0, 3), schedules.CosineAnnealingLR(optimizer, 6)]
        scheduler = schedules.SequentialLR(optimizer, parts, [3])
        scheduler.load_state_dict(follow(scheduler, [()] * 2)[1])
        follow(scheduler)
        """,
    ),
    run(
        "ChainedScheduler",
        """
        parts = [schedules.ConstantLR(optimizer, 0.5, 3), schedules.ExponentialLR(optimizer, 0.9)]
        follow(schedules.ChainedScheduler(parts, optimizer))
        """,
    ),
    *(
        run(
            base,
            f"""
            class Warmup(schedules.{base}):
                def __init__(self, optimizer, length):
                    self.length = length
                    super().__init__(optimizer, -1)
                def get_lr(self):
                    return [rate * min(1, self._step_count / self.length) for rate in self.base_lrs]
            follow(Warmup(optimizer, 4))
            """,
        )
        for base in ("LRScheduler", "_LRScheduler")
    ),
)

AVERAGE = """
    model = seeded(nn.Linear(3, 2))
    model.register_buffer("seen", floats(2, grad=False))
    averaged = swa_utils.AveragedModel(model, {})
    for _ in range(3):
        descend(torch.optim.SGD(model.parameters(), 0.1), 1)
        model.seen = model.seen + 1
        averaged.update_parameters(model)
    averaged.state_dict(), averaged(floats(2, 3))
"""

test_averaging = table(
    averaging("AveragedModel", AVERAGE.format("use_buffers=True")),
    averaging("get_ema_avg_fn", AVERAGE.format("avg_fn=swa_utils.get_ema_avg_fn(0.7)")),
    averaging("get_swa_avg_fn", AVERAGE.format("avg_fn=swa_utils.get_swa_avg_fn()")),
    averaging("get_ema_multi_avg_fn", AVERAGE.format("multi_avg_fn=swa_utils.get_ema_multi_avg_fn(0.7)")),
    averaging("get_swa_multi_avg_fn", AVERAGE.format("multi_avg_fn=swa_utils.get_swa_multi_avg_fn()")),
    averaging("SWALR", "follow(swa_utils.SWALR(optimizer, [0.01, 0.02], 5))"),
    averaging("SWALR", "follow(swa_utils.SWALR(optimizer, 0.01, 0, 'linear'))", forms=False),
    averaging(
        "update_bn",
        """
        model = nn.Sequential(nn.BatchNorm1d(3, momentum=0.3)).eval()
        swa_utils.update_bn([(floats(4, 3), None), floats(5, 3)], model)
        model.state_dict(), model.training, model[0].momentum
        """,
    ),
)
