"""The base of all optimizers: groups, state, hooks and state dicts. Paddle's own has none of them in this form."""

from __future__ import annotations

import copy
import functools
import warnings
from collections import OrderedDict, defaultdict
from collections.abc import Callable, Iterable
from typing import Any

from paddle import Tensor

from .._core.dtypes import FLOATS
from .._core.gradients import clear_gradients
from .._core.handles import RemovableHandle, add_hook

__all__ = [
    "Optimizer",
    "ParamsT",
    "StateDict",
    "register_optimizer_step_post_hook",
    "register_optimizer_step_pre_hook",
    "required",
]

ParamsT = Iterable[Tensor] | Iterable[dict[str, Any]] | Iterable[tuple[str, Tensor]]
StateDict = dict[str, Any]
Group = dict[str, Any]
Hook = Callable[..., Any]

_before_every_step: OrderedDict[int, Hook] = OrderedDict()
_after_every_step: OrderedDict[int, Hook] = OrderedDict()


class _Required:
    """The default of an option that each group must set."""

    def __repr__(self) -> str:
        return "<required parameter>"

    def __reduce__(self) -> str:
        return "required"


required = _Required()


def register_optimizer_step_pre_hook(hook: Hook) -> RemovableHandle:
    return add_hook(_before_every_step, hook)


def register_optimizer_step_post_hook(hook: Hook) -> RemovableHandle:
    return add_hook(_after_every_step, hook)


class Optimizer:
    def __init__(self, params: ParamsT, defaults: dict[str, Any]) -> None:
        if isinstance(params, Tensor):
            raise TypeError("an optimizer takes an iterable of tensors or of dicts, not one tensor")
        self.defaults = defaults
        self.state: defaultdict[Any, Any] = defaultdict(dict)
        self.param_groups: list[Group] = []
        given: list[Any] = list(params)
        if not given:
            raise ValueError("optimizer got an empty parameter list")
        for group in given if isinstance(given[0], dict) else [{"params": given}]:
            self.add_param_group(group)

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if not hasattr(cls.step, "hooked") or "step" in vars(cls):
            cls.step = _with_hooks(cls.step)  # type: ignore[method-assign]

    def __getstate__(self) -> dict[str, Any]:
        return {"defaults": self.defaults, "state": self.state, "param_groups": self.param_groups}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)

    def __repr__(self) -> str:
        lines = [f"{type(self).__name__} ("]
        for index, group in enumerate(self.param_groups):
            lines += [""] * bool(index) + [f"Parameter Group {index}"]
            lines += [f"    {key}: {group[key]}" for key in sorted(group) if key != "params"]
        return "\n".join([*lines, ")"])

    def step(self, closure: Callable[[], Any] | None = None) -> Any:
        raise NotImplementedError(f"{type(self).__name__} defines no step")

    def zero_grad(self, set_to_none: bool = True) -> None:
        for group in self.param_groups:
            clear_gradients(group["params"], set_to_none)

    def add_param_group(self, param_group: Group) -> None:
        if not isinstance(param_group, dict):
            raise TypeError(f"a parameter group must be a dict, not a {type(param_group).__name__}")
        _split_names(param_group)
        for name, default in self.defaults.items():
            if param_group.setdefault(name, default) is required:
                raise ValueError(f"the parameter group gives no value for the required option {name}")
        identities = {id(parameter) for parameter in param_group["params"]}
        if len(identities) < len(param_group["params"]):
            warnings.warn("a parameter group holds the same parameter more than once", stacklevel=3)
        for group in self.param_groups:
            if ("param_names" in group) != ("param_names" in param_group):
                raise ValueError("either all parameter groups have names, or none")
            if any(id(parameter) in identities for parameter in group["params"]):
                raise ValueError("some parameters appear in more than one parameter group")
        self.param_groups.append(param_group)

    def state_dict(self) -> StateDict:
        for hook in self._hooks("state_dict_pre"):
            hook(self)
        listed = [parameter for group in self.param_groups for parameter in group["params"]]
        positions: dict[int, int] = {}
        for position, parameter in enumerate(listed):
            positions.setdefault(id(parameter), position)
        result = {
            "state": {positions[id(key)] if isinstance(key, Tensor) else key: kept for key, kept in self.state.items()},
            "param_groups": [
                {key: value for key, value in group.items() if key != "params"}
                | {"params": [positions[id(parameter)] for parameter in group["params"]]}
                for group in self.param_groups
            ],
        }
        return self._filtered(result, "state_dict_post")

    def load_state_dict(self, state_dict: StateDict) -> None:
        state_dict = self._filtered(dict(state_dict), "load_state_dict_pre")
        groups = copy.deepcopy(state_dict["param_groups"])
        saved_sizes, sizes = ([len(group["params"]) for group in side] for side in (groups, self.param_groups))
        if saved_sizes != sizes:
            raise ValueError(f"the state dict has groups of {saved_sizes} parameters, the optimizer of {sizes}")
        parameters: dict[Any, Any] = {}
        for saved, own in zip(groups, self.param_groups, strict=True):
            parameters.update(zip(saved["params"], own["params"], strict=True))
            saved["params"] = own["params"]
            if "param_names" in own:
                saved.setdefault("param_names", own["param_names"])
        state: defaultdict[Any, Any] = defaultdict(dict)
        for key, kept in state_dict["state"].items():
            state[parameters.get(key, key)] = _copied_for(parameters[key], kept) if key in parameters else kept
        self.__setstate__({"state": state, "param_groups": groups})
        for hook in self._hooks("load_state_dict_post"):
            hook(self)

    def register_step_pre_hook(self, hook: Hook) -> RemovableHandle:
        return self._register("step_pre", hook)

    def register_step_post_hook(self, hook: Hook) -> RemovableHandle:
        return self._register("step_post", hook)

    def register_state_dict_pre_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        return self._register("state_dict_pre", hook, prepend)

    def register_state_dict_post_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        return self._register("state_dict_post", hook, prepend)

    def register_load_state_dict_pre_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        return self._register("load_state_dict_pre", hook, prepend)

    def register_load_state_dict_post_hook(self, hook: Hook, prepend: bool = False) -> RemovableHandle:
        return self._register("load_state_dict_post", hook, prepend)

    # The tables are made on demand, since wrappers such as Lookahead never call `__init__`.
    def _register(self, kind: str, hook: Hook, prepend: bool = False) -> RemovableHandle:
        return add_hook(vars(self).setdefault(f"_optimizer_{kind}_hooks", OrderedDict()), hook, prepend)

    def _hooks(self, kind: str) -> list[Hook]:
        return list(vars(self).get(f"_optimizer_{kind}_hooks", {}).values())

    def _filtered(self, state_dict: StateDict, kind: str) -> StateDict:
        for hook in self._hooks(kind):
            replacement = hook(self, state_dict)
            state_dict = state_dict if replacement is None else replacement
        return state_dict


def _with_hooks(step: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(step)
    def hooked(*args: Any, **kwargs: Any) -> Any:
        self = args[0]
        if type(self).step is not hooked:  # reached through `super().step()`
            return step(*args, **kwargs)
        for hook in (*_before_every_step.values(), *self._hooks("step_pre")):
            args, kwargs = hook(self, args, kwargs) or (args, kwargs)
        result = step(*args, **kwargs)
        for hook in (*self._hooks("step_post"), *_after_every_step.values()):
            hook(self, args, kwargs)
        return result

    vars(hooked)["hooked"] = True
    return hooked


def _split_names(group: Group) -> None:
    """Make the group's `params` a list of leaf tensors; their names, if given, go to `param_names`."""
    if isinstance(group["params"], set):
        raise TypeError("parameters must come in an ordered collection: the order of a set changes between runs")
    items = [group["params"]] if isinstance(group["params"], Tensor) else list(group["params"])
    group["params"] = [item[1] if isinstance(item, tuple) else item for item in items]
    if names := [item[0] for item in items if isinstance(item, tuple)]:
        if len(names) < len(items):
            raise ValueError("either all parameters of a group have names, or none")
        group["param_names"] = names
    for parameter in group["params"]:
        if not isinstance(parameter, Tensor):
            raise TypeError(f"an optimizer can only optimize tensors, not a {type(parameter).__name__}")
        if not parameter.is_leaf and not parameter.stop_gradient and not getattr(parameter, "retains_grad", False):
            raise ValueError("can't optimize a non-leaf Tensor")


def _copied_for(parameter: Tensor, value: Any, key: object = None) -> Any:
    """Saved state, on the parameter's device and in its dtype. The count of steps stays as it was saved."""
    if isinstance(value, dict):
        return {name: _copied_for(parameter, item, name) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_copied_for(parameter, item) for item in value)
    if not isinstance(value, Tensor):
        return value
    if key == "step":
        return value.detach().cpu().clone()
    moved = value.detach().to(parameter.place).clone().contiguous()
    return moved.astype(parameter.dtype) if parameter.dtype in FLOATS else moved
