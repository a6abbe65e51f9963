import textwrap

from support.cases import table
from support.layer_cases import program

PRELUDE = "from torch.nn.utils import prune\nm = seeded(nn.Conv1d(3, 4, 2))\n"
OUTCOME = "m(floats(2, 3, 5)), state(m), facts(m)"


def pruned(name, code, outcome=OUTCOME, **options):
    code = f"{PRELUDE}{textwrap.dedent(code).strip()}\n{outcome}"
    return program(f"torch.nn.utils.prune.{name}", code, **{"forms": True, **options})


test_functions = table(
    pruned("identity", "prune.identity(m, 'bias')"),
    pruned("l1_unstructured", "prune.l1_unstructured(m, 'weight', 0.3, floats(4, 3, 2))"),
    pruned("ln_structured", "prune.ln_structured(m, 'weight', 1, 2, 1)"),
    pruned("custom_from_mask", "prune.custom_from_mask(m, 'weight', bools(4, 3, 2))"),
    pruned("random_unstructured", "prune.random_unstructured(m, 'weight', 0.4)", "m.weight_mask.sum()"),
    pruned("random_structured", "prune.random_structured(m, 'weight', 3, 0)", "m.weight_mask.sum(0)"),
    pruned(
        "global_unstructured",
        """
        prune.l1_unstructured(m, "weight", 5)
        prune.global_unstructured([(m, "weight"), (m, "bias")], prune.L1Unstructured, amount=0.5)
        """,
    ),
    pruned("remove", "prune.remove(prune.l1_unstructured(m, 'weight', 5), 'weight')"),
    pruned(
        "is_pruned", "before = prune.is_pruned(m)", "before, prune.is_pruned(nn.Sequential(prune.identity(m, 'bias')))"
    ),
    pruned("l1_unstructured", "prune.l1_unstructured(m, 'bias', 5)", expect_error=True),
    pruned("ln_structured", "prune.ln_structured(m, 'bias', 1, 2, 0)", expect_error=True),
)

test_classes = table(
    pruned("Identity", "", "prune.Identity().prune(floats(3))"),
    pruned("L1Unstructured", "", "prune.L1Unstructured(2).prune(floats(2, 3))"),
    pruned("LnStructured", "", "prune.LnStructured(0.5, float('inf'), 0).prune(floats(4, 6))"),
    pruned("CustomFromMask", "", "prune.CustomFromMask(bools(5)).prune(floats(5))"),
    pruned("RandomUnstructured", "", "prune.RandomUnstructured(2).prune(torch.ones(5)).sum()"),
    pruned("RandomStructured", "", "prune.RandomStructured(2, 0).prune(torch.ones(5, 3)).sum()"),
    pruned(
        "PruningContainer",
        """
        prune.ln_structured(m, "weight", 1, 1, 0)
        prune.l1_unstructured(m, "weight", 0.25)
        prune.ln_structured(m, "weight", 0.34, 2, 0)
        (hook,) = m._forward_pre_hooks.values()
        """,
        f"{OUTCOME}, isinstance(hook, prune.PruningContainer), [type(method).__name__ for method in hook]",
        forms=False,
    ),
    pruned(
        "BasePruningMethod",
        """
        class EveryOther(prune.BasePruningMethod):
            PRUNING_TYPE = "unstructured"
            def compute_mask(self, t, default_mask):
                mask = default_mask.clone()
                mask.view(-1)[::2] = 0
                return mask
        EveryOther.apply(m, "weight")
        EveryOther.apply(m, "weight")
        """,
        forms=False,
    ),
)
