"""Pairs the processes of two programs, rank by rank, and leads each pair in a thread of its own."""

from __future__ import annotations

import contextlib
import copy
import math
import pickle
import queue
import select
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from ..compare import Comparison
from .running import Program
from .side import Side, SideFailed
from .verdict import Diverged, Failure, Verdict
from .walking import Walk

Key = tuple[bool, int]  # whether the program itself started the process, and its rank
_PARENTS = (False, 0)
_PATIENCE = 3  # seconds for the parent of a rank that has died to say why


@dataclass(eq=False)
class Followed:
    key: Key
    rank: int | None
    torch: Side
    paddle: Side
    verdict: Verdict
    has_ended: bool = False


class Pairing:
    def __init__(self, programs: Sequence[Program], comparison: Comparison, timeout: float, blank: Verdict) -> None:
        self.programs, self._comparison, self._timeout, self._blank = programs, comparison, timeout, blank
        self._sides: dict[Key, dict[Program, Side]] = {}
        self._pairs: dict[Key, Followed] = {}
        self._finished: queue.SimpleQueue[tuple[Followed, BaseException | None]] = queue.SimpleQueue()
        self._threads: list[threading.Thread] = []
        self._runs_on, self._until = False, (_PARENTS, math.inf)

    @property
    def have_ended(self) -> bool:
        return all(pair.has_ended for pair in self._pairs.values())

    def follow(self, runs_on: bool = False, until: tuple[Key, float] | None = None) -> Followed:
        """The pair that diverged or failed first, or else the first, with the sums of all in its verdict."""
        self._runs_on, self._until = runs_on, until or self._until
        for program in self.programs:
            for rank, process in enumerate(program.processes):
                self._add((False, rank), Side(program, process.pid, process.stdin, process.stdout, self._timeout))
        done: list[Followed] = []
        while not self._is_complete(done):
            self._admit_ranks()
            with contextlib.suppress(queue.Empty):
                done.append(pair := self._next_finished(0.05))
                if pair.verdict.divergence or pair.verdict.failure or (until and pair.key == until[0]):
                    return self._explained(pair)
            for side in self._sides[_PARENTS].values():
                side.is_waiting_for_ranks = any(key[0] and pair not in done for key, pair in self._pairs.items())
        return self._summed(done)

    def close(self) -> None:
        for program in self.programs:
            program.close()
        for thread in self._threads:
            thread.join(5)
        for sides in self._sides.values():
            for side in sides.values():
                side.close()

    def _is_complete(self, done: list[Followed]) -> bool:
        """The parents of ranks that were stopped after their steps would wait for ever."""
        are_stopped = any(pair.key[0] and not pair.has_ended for pair in done)
        return all(pair in done or (are_stopped and key == _PARENTS) for key, pair in self._pairs.items())

    def _next_finished(self, timeout: float) -> Followed:
        pair, error = self._finished.get(timeout=timeout)
        if error is not None:
            raise error
        return pair

    def _admit_ranks(self) -> None:
        meetings = {program.meeting: program for program in self.programs if program.meeting}
        with contextlib.suppress(OSError, ValueError, EOFError):  # the program has been ended, which its pair reports
            for meeting in select.select(list(meetings), [], [], 0)[0] if meetings else ():
                with meeting.accept()[0] as connection:
                    requests, answers = connection.makefile("wb"), connection.makefile("rb")
                rank, pid = pickle.load(answers)
                self._add((True, rank), Side(meetings[meeting], pid, requests, answers, self._timeout))

    def _add(self, key: Key, side: Side) -> None:
        sides = self._sides.setdefault(key, {})
        if side.program in sides:  # a later job of the same program
            key = (True, max(rank for _, rank in self._sides) + 1)
            key = next((key for key, held in self._sides.items() if key[0] and side.program not in held), key)
            sides = self._sides.setdefault(key, {})
        sides[side.program] = side
        if key[0]:  # torch's parent has no event while its ranks run, so Paddle's cannot wait for one
            self._in_thread(self._start_quietly, self._sides[_PARENTS][self.programs[1]])
        if len(sides) == len(self.programs):
            rank = key[1] if key[0] or len(side.program.processes) > 1 else None
            torch, paddle = (sides[program] for program in self.programs)
            self._pairs[key] = Followed(key, rank, torch, paddle, copy.deepcopy(self._blank))
            self._in_thread(self._lead, self._pairs[key])

    def _in_thread(self, function: Any, argument: Any) -> None:
        self._threads.append(threading.Thread(target=function, args=[argument], daemon=True))
        self._threads[-1].start()

    def _start_quietly(self, side: Side) -> None:
        try:
            side.start()
        except SideFailed as failed:
            self._fail(self._pairs[_PARENTS], failed)
            self._finished.put((self._pairs[_PARENTS], None))

    def _lead(self, pair: Followed) -> None:
        walk, error = Walk(pair.torch, pair.paddle, self._comparison, pair.verdict), None
        try:
            walk.run(self._until[1] if pair.key == self._until[0] else math.inf)
            pair.has_ended = walk.have_ended
            for side in (pair.torch, pair.paddle) if pair.has_ended and pair.key[0] else ():
                side.release()
        except Diverged as found:
            pair.verdict.divergence = found.divergence
            if self._runs_on and len(self._pairs) == 1:
                walk.run_apart()
        except SideFailed as failed:
            self._fail(pair, failed)
        except BaseException as unforeseen:
            error = unforeseen
        self._finished.put((pair, error))

    def _fail(self, pair: Followed, failed: SideFailed) -> None:
        output = failed.side.program.output()
        pair.verdict.failure = Failure(failed.side.name, pair.verdict.steps + 1, failed.cause, failed.line, output)

    def _explained(self, pair: Followed) -> Followed:
        """When one process of a program fails, the others are ended. The first that has a reason counts."""
        with contextlib.suppress(queue.Empty):
            while (failure := pair.verdict.failure) and len(self._pairs) > 1 and _is_bare(failure):
                other = self._next_finished(_PATIENCE)
                if other.verdict.failure and not _is_bare(other.verdict.failure):
                    other.verdict.failure.step = max(failure.step, other.verdict.failure.step)
                    pair = other
        pair.verdict.rank = pair.rank
        return pair

    def _summed(self, done: list[Followed]) -> Followed:
        ranks = sorted((pair for pair in done if pair.rank is not None), key=lambda pair: pair.key)
        first, *others = [*ranks, *(pair for pair in done if pair.rank is None)]
        first.verdict.ranks = len(ranks)
        for other in others:
            first.verdict.absorb(other.verdict)
        return first


def _is_bare(failure: Failure) -> bool:
    return failure.cause.endswith(("its process ended", "SIGKILL"))
