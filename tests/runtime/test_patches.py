"""The registry holds every change to Paddle, agrees with the rules, and leaves Paddle's errors as they are."""

import json
import re

import pytest
from support.processes import run_python
from support.sides import on_paddle, on_plain_paddle, on_torch
from torch2paddle.rules.model import TENSOR
from torch2paddle.rules.ruleset import builtin_rules
from torch2paddle.shim_sources import SHIM_SOURCES
from torch2paddle.verify.compare import Comparison

RULES = [rule for rule in builtin_rules() if not rule.unsupported and rule.kind not in ("namespace", "library")]
SURVEY = """
import inspect, json, sys
import paddle
import paddle.jit.sot.opcode_translator.executor.opcode_executor

def attributes():
    modules = [module for name, module in list(sys.modules.items()) if name.split(".")[0] == "paddle" and module]
    classes = {id(value): value for module in modules for value in vars(module).values() if inspect.isclass(value)}
    owners = [*modules, *(kind for kind in classes.values() if "paddle" in str(getattr(kind, "__module__", "")))]
    return {(id(owner), name): (owner, value) for owner in owners for name, value in vars(owner).items()}

def changes():
    return {
        (owner.__name__, key[1]) for key, (owner, value) in attributes().items()
        if key[0] in known and (key not in before or before[key][1] is not value)
        and (callable(value) or isinstance(value, property))
    }

before = attributes()
known = {owner for owner, _ in before}
import paddle_shims
from paddle_shims._core.stages import Stage, reach
from paddle_shims._patches.registry import PATCHES
at_import = changes()
for stage in Stage:
    reach(stage)
declared = [(patch.owner.__name__, patch.name, patch.kind, patch.stage.name, patch.why) for patch in PATCHES]
print(json.dumps({"at import": sorted(at_import), "in all": sorted(changes()), "declared": declared}))
"""


@pytest.fixture(scope="module")
def survey():
    return json.loads(run_python("-c", SURVEY, cwd=SHIM_SOURCES.parent))


@pytest.fixture(scope="module")
def patched(survey):
    """For each name that is patched on import, as a rule spells it, whether the patch gives a reason of its own."""
    names = {}
    for owner, name, _, stage, why in survey["declared"]:
        if stage == "IMPORT":
            prefix = {"Tensor": "", "DataType": "paddle.dtype"}.get(
                owner, owner if "paddle" in owner else f"paddle.nn.{owner}"
            )
            names[f"{prefix}.{name}"] = names.get(f"{prefix}.{name}", True) and bool(why)
    return names


def targets_of(rule):
    """The names of Paddle that a use leads to where it is not written as a shim."""
    names = {form.target for form in rule.forms if form.target}
    for template in filter(None, (form.template for form in rule.forms)):
        names.update(re.findall(r"paddle[\w.]+|(?<=\w)\.\w+", template))
    if rule.is_member and rule.patch and not rule.forms:
        names.add(f"{'' if rule.owner == TENSOR else rule.owner.removeprefix('torch.')}.{rule.leaf}")
    return names


def reached_by(rule, patched):
    """A layer also leans on the patches of its class and of its function."""
    names = targets_of(rule)
    if rule.kind == "class":
        functions = {name.replace("_", "").replace(".functional", ""): name for name in patched}
        names |= {functions.get(name.lower()) for name in names}
        names |= {name for name in patched if name.rpartition(".")[0] in names}
    return names & patched.keys()


def test_every_change_is_declared(survey):
    declared = {(owner, name) for owner, name, *_ in survey["declared"]}
    assert {tuple(change) for change in survey["in all"]} - declared == set()
    assert {stage for *_, stage, _ in survey["declared"]} >= {"SPARSE", "AUTOCAST", "STATIC_GRAPH"}


def test_static_graphs_are_patched_only_when_one_is_built(survey):
    assert [change for change in survey["at import"] if change[0] == "Value"] == []
    assert ["Value", "__getitem__"] in survey["in all"]


def test_a_late_patch_gives_its_reason_or_repeats_an_early_one(survey):
    early = {name for _, name, _, stage, _ in survey["declared"] if stage == "IMPORT"}
    assert [patch for patch in survey["declared"] if not patch[4] and patch[1] not in early] == []


def test_a_rule_tells_of_the_patch_that_it_leans_on(patched):
    silent = [rule.name for rule in RULES if not rule.patch and not all(patched[n] for n in reached_by(rule, patched))]
    assert silent == []


def test_a_rule_tells_of_no_patch_that_is_not_there(patched):
    assert [rule.name for rule in RULES if rule.patch and not reached_by(rule, patched)] == []


def test_every_patch_is_needed(patched):
    reached = {name for rule in RULES for name in reached_by(rule, patched)}
    files = [path for path in SHIM_SOURCES.rglob("*.py") if "_patches" not in path.parts]
    source = "".join(path.read_text(encoding="utf-8") for path in files).replace("F.", "paddle.nn.functional.")
    unneeded = [name for name, has_reason in patched.items() if not has_reason and name not in reached]
    assert [name for name in unneeded if f"{name}(" not in source] == []


MISTAKES = """
    paddle.gather(x, paddle.to_tensor([9]), axis=0); paddle.gather(x, x); x.gather(i, 5); paddle.index_select(x, i, 7)
    paddle.add(x, x.T); x + x.T; x @ x; paddle.matmul(x, x); x.sum(axis=5); x.sum(axs=0)
    x.mean(axis=[0, 0]); paddle.max(x, 4); x.reshape([5]); x.view([5]); x.transpose([0, 0]); x.expand([4, 4])
    paddle.concat([x, x.T]); paddle.stack([x, x.T]); paddle.concat(x, 9); x.unsqueeze(9); x.flatten(1, 0); x.flip(3)
    x.chunk(0); x.unbind(4); x.tile('a'); paddle.zeros([-2]); paddle.ones([2], 'nonsense'); paddle.arange('a')
    paddle.randint(5, 2, [1]); paddle.where(x > 0, x, x.T); paddle.sqrt([1.0]); paddle.clip('a'); paddle.cumsum(x, 3)
    paddle.scatter(x, i, x.T); paddle.einsum('ab,ab->c', x, x); paddle.fft.fft(x, norm='no')
    paddle.linalg.norm(x, 'no')
    F.conv2d(image, paddle.ones([1, 5, 1, 1])); F.max_pool2d(image, -1); F.interpolate(image); F.softmax(x, 3)
    F.softmax(i); F.dropout(x, 2); F.relu('a'); F.mse_loss(x, x.T); F.nll_loss(x, i); nn.Linear(2, 2).to('nowhere')
    x.to('nowhere'); x.fill_('a'); x.masked_fill_(x.T > 0, 1); x.tril_('a'); x[5]; float(x); paddle.seed('a')
"""
ERRORS = """
def error_of(mistake):
    samples = {"x": paddle.ones([2, 3]), "i": paddle.to_tensor([1, 0, 1]), "image": paddle.ones([1, 2, 4, 4])}
    try:
        eval(mistake, globals(), samples)
    except Exception as error:
        return f"{type(error).__name__}: {error}"
"""


def test_a_mistake_in_paddle_code_gets_paddles_error():
    mistakes = [mistake.strip() for mistake in MISTAKES.strip().replace("\n", ";").split(";")]
    program = f"{ERRORS}[*map(error_of, {mistakes!r})]"
    plain, patched = (dict(zip(mistakes, on_plain_paddle(program, flag), strict=True)) for flag in (False, True))
    assert [mistake for mistake in mistakes if plain[mistake] is None] == []
    assert {mistake: patched[mistake] for mistake in mistakes if patched[mistake] != plain[mistake]} == {}


def test_paddles_layers_take_their_input_by_torchs_keyword():
    classes = [rule for rule in RULES if rule.kind == "class" and rule.name.startswith("torch.nn.")]
    names = {rule.leaf for rule in classes if f"paddle.nn.{rule.leaf}" in targets_of(rule)} - {"L1Loss", "MSELoss"}
    arguments = {"ChannelShuffle": "2", "LocalResponseNorm": "2", "Unflatten": "1, (2, 2)", "Softmax": "1"}
    arguments |= dict.fromkeys(["PixelShuffle", "PixelUnshuffle"], "2")
    calls = [f"nn.{name}({arguments.get(name, '')})(input=x)" for name in sorted(names)]
    program = f"x = torch.linspace(-2, 2, 16).view(1, 4, 2, 2)\n[{', '.join(calls)}]"
    assert len(calls) > 20
    assert Comparison(True, 1e-6, 1e-6).difference(on_torch(program), on_paddle(program)) is None


def test_a_patched_function_can_be_pickled():
    program = "import pickle\n[pickle.loads(pickle.dumps(f)) is f for f in (F.relu, paddle.sum, F.conv2d)]"
    assert on_plain_paddle(program, is_patched=True) == [True] * 3
