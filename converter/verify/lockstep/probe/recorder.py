"""Turns what a program does into events: batches, calls of modules, backward passes and updates."""

from __future__ import annotations

import contextlib
import inspect
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from . import places, seeding
from .link import Link
from .naming import Name, Names, is_composite, is_library, is_transparent
from .offer import Offer, tensors_in
from .state import Baseline, Member, State
from .trail import Trail

Function = Callable[..., Any]


class Recorder:
    def __init__(self, link: Link, is_reference: bool) -> None:
        self._link, self._is_reference = link, is_reference
        self._framework: Any = None
        self._is_muted = False
        self._roots: Any = None  # of the backward pass that has just ended
        self._depth = 0  # of module calls
        self._stepping = 0  # optimizers that wrap one another
        self._optimizers: weakref.WeakKeyDictionary[Any, places.Place | None] = weakref.WeakKeyDictionary()

    def attach(self, framework: Any) -> None:
        """`framework` is the probe's module for it, `on_torch` or `on_paddle`."""
        self._framework, self._names = framework, Names(framework)
        self._state = State(framework, self._names, self._optimizers)
        self._baseline, self._trail = Baseline(framework, self._is_reference), Trail(framework)
        framework.install(self)
        self.greet()

    def greet(self) -> None:
        if self._link.is_open:
            self._pause("ready", Offer(self._framework))

    def finish(self) -> None:
        if not self._link.is_open:
            return
        if self._framework:
            self._notice_update_by_hand()
        self._pause("end", Offer(self._framework))

    def build_module(self, own: Function, module: Any, /, *args: Any, **kwargs: Any) -> None:
        own(module, *args, **kwargs)
        self._names.note(module)

    def build_optimizer(self, own: Function, optimizer: Any, /, *args: Any, **kwargs: Any) -> None:
        own(optimizer, *args, **kwargs)
        self._optimizers[optimizer] = places.here(outside=optimizer)
        self.meet("optimizer")

    def start_epoch(self, own: Function, /, *args: Any, **kwargs: Any) -> Any:
        self.meet("epoch")
        return own(*args, **kwargs)

    def meet(self, occasion: str) -> None:
        """Nothing is compared here. Streams that have gone apart come together before data is drawn."""
        if self._is_watching():
            self._pause("meeting", Offer(self._framework), key=occasion)

    def call_module(self, own: Function, module: Any, /, *args: Any, **kwargs: Any) -> Any:
        if not self._is_watching() or is_transparent(module):
            return own(module, *args, **kwargs)
        self._notice_update_by_hand()
        known = self._names.note(module)
        if known.name is None:
            self._announce_state(self._names.introduce(module))
        assert known.name
        facts = self._facts(module, known.name, known.made_at)
        inputs = self._found("input", *args, *kwargs.values())
        self._announce("enter", inputs, **facts)
        self._depth += 1
        try:
            result = own(module, *args, **kwargs)
        except Exception:
            self._announce("exit", [], **facts, raised=True)
            raise
        finally:
            self._depth -= 1
        outputs = self._found("output", result)
        offer = Offer(self._framework)
        buffers = [member.offered(offer) for member in self._state.of([module]) if not member.is_parameter]
        self._announce("exit", outputs, offer, **facts, buffers=buffers)
        self._trail.follow(facts, [tensor for _, tensor in outputs], [tensor for _, tensor in inputs])
        return result

    def next_batch(self, own: Function, iterator: Any) -> Any:
        if not self._is_watching():
            return own(iterator)
        self._notice_update_by_hand()
        with self._muted():
            batch = own(iterator)
        self._announce("batch", self._found("batch", batch))
        return batch

    def backward(self, own: Function, /, *args: Any, **kwargs: Any) -> Any:
        if not self._is_watching():
            return own(*args, **kwargs)
        self._notice_update_by_hand()
        self._announce("loss", self._found("loss", args[0] if args else next(iter(kwargs.values()))))
        with self._muted():  # checkpointing calls modules again
            if self._is_reference:
                result, self._roots = self._framework.backward_again_later(own, *args, **kwargs)
            else:
                result = own(*args, **kwargs)
        parameters = self._state.parameters()
        self._announce_gradients("backward", parameters, trail=self._trail.take(), has_parameters=bool(parameters))
        self._roots = None
        if not self._stepping:
            self._baseline.watch(parameters, places.here())
        return result

    def differentiate(self, own: Function, /, *args: Any, **kwargs: Any) -> Any:
        """`autograd.grad`. Libraries use it for their own ends, each in other places."""
        if not self._is_watching():
            return own(*args, **kwargs)
        with self._muted():
            result = own(*args, **kwargs)
        if places.is_project(next(places.callers()).f_code.co_filename):
            self._announce("derivative", self._found("result of grad", result))
        return result

    def unwatched(self, own: Function, /, *args: Any, **kwargs: Any) -> Any:
        """For a pass through a model that only one side makes, as when it draws the graph."""
        position = self._framework.position()
        with self._muted():
            result = own(*args, **kwargs)
        if position:
            self._framework.move_to(*position)
        return result

    def before_step(self, optimizer: Any, *_: Any) -> None:
        self._stepping += 1
        if self._stepping == 1 and self._is_watching():
            parameters = self._state.parameters(optimizer)
            self._baseline.keep(parameters)
            self._announce_gradients("step", parameters, defined_at=self._optimizers.get(optimizer))

    def after_step(self, optimizer: Any, *_: Any) -> None:
        self._stepping -= 1
        if not self._stepping and self._is_watching():
            self._announce_update(self._state.parameters(optimizer), defined_at=self._optimizers.get(optimizer))

    def _is_watching(self) -> bool:
        return self._link.is_open and not self._is_muted and threading.current_thread() is threading.main_thread()

    @contextlib.contextmanager
    def _muted(self) -> Iterator[None]:
        was_muted, self._is_muted = self._is_muted, True
        try:
            yield
        finally:
            self._is_muted = was_muted

    def _facts(self, module: Any, name: Name, made_at: places.Place | None) -> dict[str, Any]:
        code = getattr(inspect.unwrap(module.forward), "__code__", None)
        forward = places.place_of(code.co_filename, code.co_firstlineno) if code and not is_library(module) else None
        return {
            "key": name.key,
            "label": name.label,
            "place": places.here(),
            "defined_at": forward or made_at,
            "has_state": self._names.has_state(module),
            "is_composite": is_composite(module),
            "is_inference": not (self._optimizers or (module.training and self._framework.is_grad_enabled())),
        }

    def _found(self, name: str, *values: Any) -> list[tuple[str, Any]]:
        return list(tensors_in(values[0] if len(values) == 1 else values, self._framework, name))

    def _announce(self, kind: str, found: list[tuple[str, Any]], offer: Offer | None = None, **facts: Any) -> None:
        offer = offer or Offer(self._framework)
        tensors = [
            offer.add(tensor, name=name, is_tracked=self._framework.is_tracked(tensor)) for name, tensor in found
        ]
        self._pause(kind, offer, tensors=tensors, **facts)

    def _announce_state(self, modules: list[Any]) -> None:
        if members := self._state.of(modules):
            offer = Offer(self._framework)
            tensors = [member.offered(offer, **self._framework.origin(member)) for member in members]
            self._pause("state", offer, tensors=tensors, label=members[0].owner.label.partition(".")[0])

    def _announce_gradients(self, kind: str, parameters: Iterable[Member], **facts: Any) -> None:
        offer = Offer(self._framework)
        gradients = ((member, self._framework.gradient_of(member.tensor)) for member in parameters)
        tensors = [member.offered(offer, gradient) for member, gradient in gradients if gradient is not None]
        self._pause(kind, offer, tensors=tensors, **facts)

    def _announce_update(self, parameters: Iterable[Member], **facts: Any) -> None:
        offer = Offer(self._framework)
        tensors = [member.offered(offer, change=self._baseline.change(member)) for member in parameters]
        self._baseline.forget()
        self._pause("update", offer, tensors=tensors, **facts)

    def _notice_update_by_hand(self) -> None:
        """A program without an optimizer has taken a step when its parameters change after a backward pass."""
        if not self._depth and not self._stepping and self._baseline.has_changed():
            self._announce_update(self._state.parameters(), place=self._baseline.since, is_by_hand=True)

    def _noise(self) -> dict[tuple[str, str], tuple[float, float]]:
        """By parameter, how much of the gradient of the last backward pass is rounding."""
        members = self._state.parameters() if self._roots else []
        with self._muted():
            sizes = self._framework.gradient_noise(self._roots, [member.tensor for member in members])
        return {(member.owner.key, member.name): size for member, size in zip(members, sizes, strict=False)}

    def _pause(self, kind: str, offer: Offer, **facts: Any) -> None:
        def serve(request: str, *arguments: Any) -> object:
            if request == "parameters":
                return [member.offered(offer) for member in self._state.parameters()] if self._framework else []
            if request == "noise":
                return self._noise()
            return getattr(self._framework if request == "move_to" else offer, request)(*arguments)

        facts |= {"notes": seeding.notes[:], "turned": seeding.turned[:]}
        del seeding.notes[:], seeding.turned[:]
        position = self._framework and self._framework.position()
        self._link.pause({"kind": kind, "place": places.here(), "position": position, **facts}, serve)
