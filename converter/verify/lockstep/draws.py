"""Keeps the random streams of the two sides together, and tells where plain runs would draw other numbers."""

from __future__ import annotations

from collections.abc import Callable

from .side import Side


class Draws:
    def __init__(self, torch: Side, paddle: Side, note: Callable[[str], None]) -> None:
        self._torch, self._paddle, self._note = torch, paddle, note
        self._turned: dict[Side, list[tuple[str, int] | None]] = {torch: [], paddle: []}
        self.were_apart = self._has_told_of_order = False

    def take_note(self) -> None:
        for side, turned in self._turned.items():
            turned += side.event.pop("turned", ())
            for text in side.event.pop("notes", ()):
                self._note(text)

    def keep_together(self) -> None:
        """At an event that both sides have reached."""
        wanted, got = self._torch.event["position"], self._paddle.event["position"]
        if wanted and got and wanted != got:
            self._paddle.move_stream_to(wanted)
            if not self.were_apart:
                line = self._torch.line("before", self._torch.event["place"])
                self._note(
                    f"The two sides had drawn different amounts of random numbers{f' before {line}' if line else ''}. "
                    "Paddle went on with torch's stream here; run plainly, it gets other numbers from there on."
                )
            self.were_apart = True
        side, other = sorted(self._turned, key=lambda side: -len(self._turned[side]))
        if len(self._turned[side]) != len(self._turned[other]) and not self._has_told_of_order:
            self._has_told_of_order, line = True, side.line("at", self._turned[side][-1])
            self._note(
                f"Only {side.name} draws for a tensor with permuted memory{f', at {line}' if line else ''}. Run "
                "plainly, the same numbers land on other elements; `.contiguous()` on that tensor makes them agree."
            )
        for turned in self._turned.values():
            turned.clear()
