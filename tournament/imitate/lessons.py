"""Matches on the real engine in which the expert says at every step what it would do."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing
from typing import NamedTuple

import numpy as np

from data.support.errors import UserError
from tournament.engine.game import Controls
from tournament.engine.states import Snapshot
from tournament.entrants.remote import controller_for
from tournament.entrants.sources import Source
from tournament.imitate.demonstrations import UNKNOWN, Demonstration, Notebook
from tournament.match.controllers import Controller, Entry, Reply, Seat
from tournament.match.loop import Match
from tournament.match.result import Forfeit, Status
from tournament.match.rules import Rules
from tournament.processes import jobs

_SPELL_STEPS = 20  # for which one of the two keeps the wheel, which is long enough for the pupil to go wrong
_MOST_BAD_ANSWERS = 200  # in a match
_IDLE = Reply([Controls()] * 2)


class Lesson(NamedTuple):
    expert: Source
    pupil: Source | None  # None while the expert drives alone
    experts_share: float  # of the spells
    karts: tuple[str, str]  # the pupil's, so that it learns how those handle
    opponent: Source
    side: int
    rules: Rules


class _DualControls(Controller):
    def __init__(self, lesson: Lesson, expert: Controller, pupil: Controller | None) -> None:
        self.name, self.notebook = expert.name, Notebook(lesson.side)
        self._karts, self._teams = lesson.karts, [expert, pupil] if pupil else [expert]
        self._bad_answers = 0
        spells = np.random.default_rng(lesson.rules.item_seed).random(lesson.rules.steps // _SPELL_STEPS + 1)
        self._expert_drives = iter((spells < lesson.experts_share).repeat(_SPELL_STEPS))

    def enter(self, seat: Seat) -> Callable[[], Entry]:
        waits = [team.enter(seat) for team in self._teams]
        return lambda: [wait() for wait in waits][0]._replace(karts=self._karts)

    def _advice(self, wait: Callable[[], Reply]) -> Reply | None:
        """A clone takes the expert where it has never been, and it may answer NaN there. That costs only the step."""
        try:
            return wait()
        except Forfeit as forfeit:
            self._bad_answers += 1
            if forfeit.status is not Status.INVALID or self._bad_answers > _MOST_BAD_ANSWERS:
                raise
            return None

    def act(self, snapshot: Snapshot, images: list[np.ndarray] | None) -> Callable[[], Reply]:
        expert, *pupil = (team.act(snapshot, shown) for team, shown in zip(self._teams, (images, None)))
        side = self.notebook.side

        def wait() -> Reply:
            advice, attempt = self._advice(expert), pupil[0]() if pupil else _IDLE
            states = snapshot.team_state(side), snapshot.team_state(1 - side), snapshot.soccer_state()
            self.notebook.note(*states, advice.controls if advice else [UNKNOWN] * len(self._karts))
            return advice if next(self._expert_drives) and advice else attempt

        return wait


def _take(lesson: Lesson) -> Demonstration:
    with ExitStack() as stack:

        def started(source: Source) -> Controller:
            return stack.enter_context(controller_for(source, quiet=True, forked=True))

        ours = _DualControls(lesson, started(lesson.expert), started(lesson.pupil) if lesson.pupil else None)
        theirs = started(lesson.opponent)
        red, blue = (theirs, ours) if lesson.side else (ours, theirs)
        result = Match.between(red, blue, lesson.rules).play()
    for team in result.teams:
        if team.forfeited:
            who = f"{team.name} or the clone" if lesson.pupil and team is result.teams[lesson.side] else team.name
            raise UserError(f"{who} failed in a lesson: {team.message}")
    return ours.notebook.demonstration()


def take_lessons(lessons: Sequence[Lesson], workers: int) -> Iterator[tuple[Lesson, Demonstration]]:
    """As they finish."""
    with closing(jobs.run_jobs(_take, lessons, workers)) as outcomes:
        for lesson, outcome in outcomes:
            if isinstance(outcome, jobs.Crash):
                raise UserError(f"A lesson could not be played: {outcome.reason}.")
            yield lesson, outcome
