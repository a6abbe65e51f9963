"""Leads both programs from event to event, and keeps them in step where one does something the other does not."""

from __future__ import annotations

import contextlib
import math
from typing import Literal

from ..compare import Comparison
from .draws import Draws
from .judging import Judge
from .side import Event, Side, SideFailed
from .verdict import PADDLE, TORCH, Phase, Verdict

# An open call: made on this side only; on both; or on both, of a library's layer or inside one.
Call = Literal["alone", "shared", "library"]

_DOINGS = {
    "enter": "calls {label}",
    "exit": "returns from {label}",
    "batch": "takes a batch",
    "state": "first uses {label}",
    "loss": "starts a backward pass",
    "backward": "ends a backward pass",
    "derivative": "computes a derivative",
    "step": "starts an optimizer step",
    "update": "ends an optimizer step",
    "end": "has ended",
}
_PHASES: dict[str, Phase] = {"loss": "backward", "backward": "backward", "step": "update", "update": "update"}


class Walk:
    def __init__(self, torch: Side, paddle: Side, comparison: Comparison, verdict: Verdict) -> None:
        self._torch, self._paddle, self._verdict = torch, paddle, verdict
        self._judge = Judge(torch, paddle, comparison, verdict)
        self._draws = Draws(torch, paddle, self._judge.note)
        self._calls: dict[Side, list[Call]] = {torch: [], paddle: []}
        self._labels: list[str] = []  # of the open calls that both sides make
        self._inferred: set[str] = set()  # the models that ran in this step of inference

    @property
    def have_ended(self) -> bool:
        return self._torch.event["kind"] == self._paddle.event["kind"] == "end"

    def run(self, events: float = math.inf) -> None:
        """Go no further than this many of torch's events. Raises `Diverged` or `SideFailed`."""
        # Paddle loads meanwhile, but waits while torch prepares: both may download to one folder.
        for side in (self._torch, self._paddle):
            if side.start():
                side.wait()
            else:
                self._judge.note(f"The program did not import {side.name.lower()} on the {side.name} side.")
        while not self._is_done:
            self._draws.take_note()
            if moved := self._handle():
                if self._torch in moved and self._torch.events >= events:
                    return
                for side in moved:
                    side.release()
                for side in moved:
                    side.wait()
            elif not self._is_done:
                self._verdict.steps += bool(self._inferred and not self._verdict.updates)
                return

    def run_apart(self) -> None:
        """After a divergence, each side goes on by itself, so that the loss curves show what comes of it."""
        steps, losses = self._verdict.steps, self._verdict.losses
        with contextlib.suppress(SideFailed):
            while self._torch.event["kind"] != "end" and (losses[TORCH] or not self._torch.event.get("is_inference")):
                event = self._torch.event
                steps += event["kind"] == "update" or event.get("has_parameters") is False
                if steps >= self._verdict.steps_wanted:
                    break
                self._advance_apart(self._torch)
            while len(losses[PADDLE]) < len(losses[TORCH]) and self._paddle.event["kind"] != "end":
                self._advance_apart(self._paddle)

    def _advance_apart(self, side: Side) -> None:
        self._record_loss(side)
        side.advance()
        if side.event["kind"] == ("update" if side is self._torch else "backward"):
            side.begin_step()

    @property
    def _is_done(self) -> bool:
        return self._verdict.steps >= self._verdict.steps_wanted

    def _handle(self) -> list[Side]:
        """Deal with the current events. Returns the sides that can go on."""
        wanted, got = self._torch.event, self._paddle.event
        if wanted.get("is_by_hand"):
            self._judge.update(self._paddle.parameters())
            self._end_step(is_update=True)
            moved = [self._torch]
        elif leaving := [
            side for side in self._calls if side.event["kind"] == "exit" and self._calls[side][-1] == "alone"
        ]:
            for side in leaving:
                self._calls[side].pop()
            moved = leaving
        elif (wanted["kind"], wanted.get("key")) != (got["kind"], got.get("key")):
            moved = [self._realign()]
        elif wanted["kind"] == "end":
            self._draws.keep_together()
            return []
        else:
            self._compare(wanted)
            moved = [self._torch, self._paddle]
        return [] if self._is_done else moved

    def _compare(self, event: Event) -> None:
        judge, kind = self._judge, event["kind"]
        if not self._is_in_library():
            self._draws.keep_together()
        if kind == "meeting":
            return
        if kind == "enter":
            self._enter(event)
        elif kind == "exit":
            if not (event.get("raised") or self._paddle.event.get("raised")):  # a crash is next, or a handler
                judge.values("module output", event["label"])
                judge.buffers()
                judge.since_agreement.clear()
            self._labels.pop()
            for calls in self._calls.values():
                calls.pop()
            if not self._is_in_library():
                self._draws.keep_together()
        elif kind == "state":
            judge.initial_state(self._draws.were_apart)
        elif kind == "batch":
            judge.values("batch tensor", "")
        elif kind == "loss":
            for side in self._calls:
                self._record_loss(side)
                side.last_backward = side.event["place"]
            judge.values("loss", "")
            self._verdict.losses_agreed = len(self._verdict.losses[TORCH])
        elif kind == "derivative":
            judge.values("gradient", "", "backward")
        elif kind == "update":
            judge.update(self._paddle.event["tensors"])
            self._end_step(is_update=True)
        else:
            judge.gradients(at_step=kind == "step")
            if kind == "backward" and not event["has_parameters"]:
                self._end_step()

    def _enter(self, event: Event) -> None:
        if not self._labels and event["is_inference"] and event["has_state"] and not self._verdict.updates:
            if event["key"] in self._inferred:
                self._end_step()
                if self._is_done:
                    return
            self._inferred.add(event["key"])
        call: Call = "library" if event["is_composite"] else "shared"
        if not self._is_in_library():
            if self._labels:
                self._judge.context = [f"the fault lies before this call, in the forward of {self._labels[-1]}"]
            self._judge.values("module input", event["label"])
            self._judge.context = []
        elif not self._judge.inputs_agree():
            call = "alone"
        if call != "alone":
            self._labels.append(event["label"])
        for calls in self._calls.values():
            calls.append(call)

    def _is_in_library(self) -> bool:
        return next((call for call in reversed(self._calls[self._torch]) if call != "alone"), None) == "library"

    def _realign(self) -> Side:
        """Let one side pass what the other lacks. If that changes any result, the next comparison shows it."""
        side = min(self._calls, key=lambda side: self._cost_of_passing(side.event))
        if self._cost_of_passing(side.event) == math.inf:
            wanted, got = self._torch.event, self._paddle.event
            phase = _PHASES.get(wanted["kind"]) or _PHASES.get(got["kind"], "forward")
            module = wanted.get("label") or got.get("label", "")
            self._judge.fail(phase, module, f"Paddle {_doing(got)} where torch {_doing(wanted)}")
        event = side.event
        if event["kind"] == "enter":
            self._calls[side].append("alone")
        if not self._is_in_library() and event["kind"] != "meeting":
            line = side.line("at", event["place"])
            self._judge.since_agreement.append(
                f"before this, only {side.name} {_doing(event)}" + f", at {line}" * bool(line)
            )
            if event["kind"] == "enter":
                self._verdict.unpaired[f"modules that only {side.name} calls"].append(event["label"])
        return side

    def _cost_of_passing(self, event: Event) -> float:
        if event["kind"] == "meeting":
            return -1
        if event["kind"] in ("state", "batch", "derivative"):
            return 0
        if event["kind"] != "enter":
            return math.inf
        return 1 if not event["has_state"] else 2 if self._labels else math.inf

    def _record_loss(self, side: Side) -> None:
        if side.event["kind"] == "loss" and side.event["tensors"] and not side.event.get("is_recorded"):
            side.event["is_recorded"] = True
            tensor = side.event["tensors"][0]
            if math.prod(tensor["shape"]) == 1:
                self._verdict.losses[side.name].append(float(side.read(tensor, 0, 1)[0].real))

    def _end_step(self, is_update: bool = False) -> None:
        self._verdict.steps += 1
        self._verdict.updates += is_update
        self._inferred.clear()
        for side in self._calls:
            side.begin_step()


def _doing(event: Event) -> str:
    return _DOINGS[event["kind"]].format(label=event.get("label"))
