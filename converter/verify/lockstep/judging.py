"""Decides whether the tensors of two matching events agree, and brings Paddle's in line when they do."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NoReturn

from ..compare import Comparison, form_difference
from . import blame, initial
from .measuring import Deviation, Pair, Size
from .side import Described, Event, Side
from .verdict import Diverged, Divergence, Error, Line, Phase, Verdict

# A backward pass and an optimizer do many operations between two comparisons.
_LONG_CHAIN = 10
# The least scale of a gradient, as a share of the largest in the model.
_FAINTEST_GRADIENT = 1e-3
# Of a measured rounding error; one measurement may fall well below the next.
_NOISE_ALLOWANCE = 30
_EPSILON = {"float64": 2.0**-52, "complex128": 2.0**-52, "float16": 2.0**-10, "bfloat16": 2.0**-7}
_SINGLE_EPSILON = 2.0**-23
_BIASED_VARIANCE = "Paddle's BatchNorm keeps another running variance. It was not compared, and was given torch's."


class Judge:
    def __init__(self, torch: Side, paddle: Side, comparison: Comparison, verdict: Verdict) -> None:
        self._torch, self._paddle, self._comparison, self._verdict = torch, paddle, comparison, verdict
        self._dtypes: set[str] = set()
        self._cut: str | None = None
        self._unpaired: set[str] = set()
        self._plain: set[str] = set()  # Paddle's own layers
        self.context: list[str] = []
        self.since_agreement: list[str] = []  # what only one side did

    def fail(
        self,
        phase: Phase,
        module: str,
        problem: str,
        error: Error | None = None,
        details: Iterable[str] = (),
        lines: list[Line] | None = None,
    ) -> NoReturn:
        lines = lines or self.lines(self._torch.event, self._paddle.event)
        told = [*details, *self.context, *self.since_agreement[-4:]]
        raise Diverged(
            Divergence(self._verdict.steps + 1, phase, module, problem, lines, error, told, self._torch.events)
        )

    def lines(self, wanted: Event, got: Event, defined_only: bool = False) -> list[Line]:
        roles = {"defined at": "defined_at"} if defined_only else {"at": "place", "defined at": "defined_at"}
        if not defined_only and all(at.get("defined_at") == at.get("place") for at in (wanted, got)):
            del roles["defined at"]
        sides = ((self._torch, wanted), (self._paddle, got))
        return [line for role, key in roles.items() for side, at in sides if (line := side.line(role, at.get(key)))]

    def note(self, text: str) -> None:
        if text not in self._verdict.notes:
            self._verdict.notes.append(text)

    def inputs_agree(self) -> bool:
        """For calls inside a library's layer, which each library may make in its own way."""
        wanted, got = self._torch.event["tensors"], self._paddle.event["tensors"]
        if len(wanted) != len(got) or any(form_difference(*both, "") for both in zip(wanted, got, strict=True)):
            return False
        return all(_passes(self._value_error(pair, pair.measure())) for pair in map(self._pair, wanted, got))

    def values(self, kind: str, module: str, phase: Phase = "forward") -> None:
        """The tensors of the current events, in their order."""
        wanted, got = self._torch.event["tensors"], self._paddle.event["tensors"]
        if len(wanted) != len(got):
            if kind == "module input":  # as when a mask is built elsewhere; the output will tell
                return
            self.fail(phase, module, f"it gives {len(got)} tensors, but {len(wanted)} on torch")
        for pair in map(self._pair, wanted, got):
            subject = f"the {pair.either['name']}"
            self._check(pair, kind, phase, module, subject)
            self._watch_tracking(pair, f"{subject} of {module}" if module else subject)

    def buffers(self) -> None:
        for pair in self._by_name(self._torch.event.get("buffers", ()), self._paddle.event.get("buffers", ())):
            if self._verdict.is_plain and pair.either["name"] == "running_var" and pair.either["owner"] in self._plain:
                self.note(_BIASED_VARIANCE)
                pair.adopt()
                continue
            self._check(pair, "buffer", "forward", pair.either["label"], f"the buffer {pair.either['name']}")

    def initial_state(self, were_streams_apart: bool) -> None:
        for pair in self._by_name(self._torch.event["tensors"], self._paddle.event["tensors"]):
            assert pair.wanted and pair.got
            module, subject = pair.wanted["label"], f"the initial {pair.wanted['name']}"
            self._plain.update([pair.got["owner"]] * pair.got["is_plain"])
            lines = self.lines(pair.wanted, pair.got, defined_only=True)
            self._check_form(pair, "start", module, subject, lines)
            deviation = pair.measure()
            error = self._value_error(pair, deviation)
            if not _passes(error):
                wanted, got = pair.read(*next(pair.pieces()))
                is_drawn = initial.may_be_drawn(wanted)
                difference = is_drawn and initial.difference(wanted, got)
                if difference and not pair.got["is_plain"]:
                    self.fail("start", module, f"{subject} is drawn in another way", error, [difference], lines)
                if not is_drawn or not (pair.got["is_plain"] or were_streams_apart):
                    example = deviation.example(pair.either["shape"])
                    self.fail("start", module, f"{subject} differs", error, [example], lines)
                if difference:
                    self.note(initial.PLAIN_LAYERS)
            self._accept(pair, deviation, "initial tensor")

    def gradients(self, at_step: bool) -> None:
        """After a backward pass, or as an optimizer gets them, after clipping."""
        wanted, got = (_keyed(side.event["tensors"]) for side in (self._torch, self._paddle))
        keys = [key for key in wanted | got if ".".join(key) not in self._unpaired]
        pairs = [self._pair(wanted.get(key), got.get(key)) for key in keys]
        for pair in pairs:
            self._check_form(pair, "backward", pair.either["label"], f"the gradient of {pair.either['name']}")
        deviations = [pair.measure() for pair in pairs]
        # A gradient that is zero in theory, as that of a bias before a normalisation, is all noise.
        scales: dict[str, Size] = {}
        faintest = max((deviation.size for deviation in deviations), default=Size()).times(_FAINTEST_GRADIENT)
        for (owner, _), deviation in zip(keys, deviations, strict=True):
            scales[owner] = scales.get(owner, faintest).at_least(deviation.size)
        wrong, noise = [], None
        for pair, deviation in zip(pairs, deviations, strict=True):
            described = pair.either
            limit, scale = self._tolerances(described["dtype"])[0] * _LONG_CHAIN, scales[described["owner"]]
            error = deviation.error(limit, scale)
            if not _passes(error) and not at_step:
                noise = self._torch.noise() if noise is None else noise
                rounding = Size(*noise.get((described["owner"], described["name"]), ()))
                error = deviation.error(limit, scale, rounding.times(_NOISE_ALLOWANCE))
            subject = f"the gradient of {described['label']}.{described['name']}"
            self._verdict.record(described["label"], "backward", subject, error)
            if not _passes(error):
                wrong.append(blame.Wrong(pair, deviation, error))
        if wrong:
            self._fail_backward(wrong, at_step)
        for pair, deviation in zip(pairs, deviations, strict=True):
            self._accept(pair, deviation, None if at_step else "gradient")
        self._cut = None

    def update(self, got: list[Described]) -> None:
        event = self._torch.event
        wanted = _keyed(event["tensors"])
        pairs = list(self._by_name(event["tensors"], got, quietly=True))
        paired = {(pair.either["owner"], pair.either["name"]) for pair in pairs}
        for key, tensor in wanted.items():
            if key not in paired and ".".join(key) not in self._unpaired and tensor["change"][1]:
                self.fail("update", tensor["label"], f"{tensor['name']} is updated on torch only")
        for pair in pairs:
            described = pair.either
            module, subject = described["label"], f"the update of {described['name']}"
            self._check_form(pair, "update", module, subject)
            deviation = pair.measure()
            rounding = deviation.size.times(2 * _EPSILON.get(described["dtype"], _SINGLE_EPSILON))
            limit = self._comparison.tolerances(described["dtype"])[0] * _LONG_CHAIN
            error = deviation.error(limit, Size(*described["change"]), rounding)
            self._verdict.record(module, "update", f"the update of {module}.{described['name']}", error)
            if not _passes(error):
                details = [f"after it, {deviation.example(described['shape'])}"]
                self.fail("update", module, f"{subject} differs", error, details, self._lines_of_update())
            self._accept(pair, deviation, "updated parameter")
        self._dtypes.clear()

    def _lines_of_update(self) -> list[Line]:
        """An update by hand shows only in its effect, so it lies between two lines."""
        if not self._torch.event.get("is_by_hand"):
            return self.lines(self._torch.event, self._paddle.event)
        sides = (self._torch, self._paddle)
        return [line for side in sides if (line := side.line("after", side.last_backward))]

    def _fail_backward(self, wrong: list[blame.Wrong], at_step: bool) -> NoReturn:
        first = blame.first(wrong, self._torch.event.get("trail", []), self._paddle.event.get("trail", []))
        problem = first.problem + " when the optimizer gets it, though it agreed after the backward pass" * at_step
        details = [*first.details, *([self._cut] if self._cut else [])]
        self._verdict.record(first.module, "backward", first.problem, first.error)
        lines = self.lines(*first.calls) if first.calls else None
        self.fail("backward", first.module, problem, first.error, details, lines)

    def _watch_tracking(self, pair: Pair, subject: str) -> None:
        """Paddle also tracks integers, so the flags alone decide nothing. They explain a wrong gradient."""
        assert pair.wanted and pair.got
        if not self._cut and "float" in pair.wanted["dtype"] and pair.wanted["is_tracked"] != pair.got["is_tracked"]:
            side = self._torch if pair.got["is_tracked"] else self._paddle
            line = side.line("at", side.event["place"])
            self._cut = f"{subject} is cut off from the graph on {side.name} only" + (f", at {line}" if line else "")

    def _check(self, pair: Pair, kind: str, phase: Phase, module: str, subject: str) -> None:
        self._check_form(pair, phase, module, subject)
        self._dtypes.add(pair.either["dtype"])
        deviation = pair.measure()
        error = self._value_error(pair, deviation, _LONG_CHAIN if phase == "backward" else 1)
        self._verdict.record(module, phase, f"{subject} of {module}" if module else subject, error)
        if not _passes(error):
            if pair.wanted:
                self._verdict.witness = pair.wanted["index"], pair.read(*next(pair.pieces()))
            self.fail(phase, module, f"{subject} differs", error, [deviation.example(pair.either["shape"])])
        self._accept(pair, deviation, kind)

    def _check_form(self, pair: Pair, phase: Phase, module: str, subject: str, lines: list[Line] | None = None) -> None:
        if pair.wanted and pair.got and (difference := form_difference(pair.wanted, pair.got, subject)):
            self.fail(phase, module, difference, lines=lines)

    def _value_error(self, pair: Pair, deviation: Deviation, factor: float = 1) -> Error:
        rtol, atol = self._tolerances(pair.either["dtype"])
        return deviation.error(rtol * factor, floor=Size(atol, atol))

    def _tolerances(self, dtype: str) -> tuple[float, float]:
        """Those of the coarsest dtype in this step: under autocast, a float32 result is only as exact as that."""
        floats = [name for name in (dtype, *self._dtypes) if "float" in name or "complex" in name]
        return max(map(self._comparison.tolerances, floats or [dtype]))

    def _accept(self, pair: Pair, deviation: Deviation, kind: str | None) -> None:
        # In a running average, noise fades by itself, while a slight bias builds up until it shows.
        if deviation.difference.peak and kind != "buffer":
            pair.adopt()
        if kind:
            self._verdict.compared[kind] += 1
            self._verdict.numbers += deviation.count

    def _pair(self, wanted: Described | None, got: Described | None) -> Pair:
        return Pair(self._torch, self._paddle, wanted, got)

    def _by_name(self, wanted: Iterable[Described], got: Iterable[Described], quietly: bool = False) -> Iterable[Pair]:
        on_torch, on_paddle = _keyed(wanted), _keyed(got)
        for side, own, other in ((self._torch, on_torch, on_paddle), (self._paddle, on_paddle, on_torch)):
            for key in own.keys() - other.keys() if not quietly else ():
                if ".".join(key) not in self._unpaired:
                    self._unpaired.add(".".join(key))
                    self._verdict.unpaired[f"tensors that only {side.name} has"].append(f"{own[key]['label']}.{key[1]}")
        return (self._pair(tensor, on_paddle[key]) for key, tensor in on_torch.items() if key in on_paddle)


def _keyed(tensors: Iterable[Described]) -> dict[tuple[str, str], Described]:
    return {(tensor["owner"], tensor["name"]): tensor for tensor in tensors}


def _passes(error: Error) -> bool:
    return error.size <= error.limit
