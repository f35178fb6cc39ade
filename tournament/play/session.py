"""Plays one match after another in real time, and does what the page asks between the steps."""

from __future__ import annotations

import time
from collections.abc import Callable
from enum import Enum
from itertools import count
from pathlib import Path
from queue import Empty
from typing import NamedTuple

from data.support.errors import UserError
from tournament.match.controllers import Controller
from tournament.match.loop import Match, Step
from tournament.match.result import MatchResult
from tournament.match.rules import Rules
from tournament.play.drivers import Commanded, Person
from tournament.play.link import Link
from tournament.play.messages import Command, Drive, ForMatch, Mark, Signal
from tournament.play.pacing import Pace
from tournament.play.pictures import orders_of, picture_of
from tournament.play.saving import Tape

_LONGEST_WAIT = 0.5  # s; on some systems Ctrl-C is noticed only between waits


class Phase(str, Enum):
    LOADING = "loading"
    READY = "ready"
    PLAYING = "playing"
    PAUSED = "paused"
    OVER = "over"


class Setup(NamedTuple):
    ours: Controller  # the team that is watched, or that drives the person's team-mates
    theirs: Controller
    rules: Rules
    recordings: Path
    side: int = 0  # ours
    kart: str | None = None  # the person's; None if they only watch
    shows_cameras: bool = True


class _Rematch(Exception):
    """Abandons the match that is being played."""


class Session:
    """`report` is told of each result and each saved recording."""

    # These belong to the match that is being played.
    _phase: Phase
    _pace: Pace
    _tape: Tape
    _commanded: Commanded | None
    _steps_played: int
    _step: Step  # the latest

    def __init__(self, setup: Setup, link: Link, report: Callable[[str], None]) -> None:
        self._setup, self._link, self._report = setup, link, report
        self._person = Person(setup.kart, self._wait_for_step) if setup.kart else None
        shown = [setup.side] if self._person else range(2 * setup.rules.team_size)
        self._camera_players = list(shown) if setup.shows_cameras else []

    def run(self) -> None:
        """Until it is interrupted."""
        for number in count():
            try:
                self._finish(self._play(self._setup.rules.varied(0, number) if number else self._setup.rules))
                self._wait_until_playing()
            except _Rematch:
                continue

    def _play(self, rules: Rules) -> MatchResult:
        setup = self._setup
        self._tape, self._steps_played = Tape(setup.recordings), 0
        self._commanded = Commanded(setup.ours, setup.side) if self._person and rules.team_size > 1 else None
        self._enter(Phase.LOADING)
        self._post_orders()
        ours = [self._commanded or setup.ours] * rules.team_size
        if self._person:
            ours[0] = self._person
        sides = [ours, [setup.theirs] * rules.team_size]
        match = Match(sides[setup.side], sides[1 - setup.side], rules, wants_notes=True)
        return match.play([self._tape, self._before_step], cameras=self._camera_players, tick=self._after_step)

    def _finish(self, result: MatchResult) -> None:
        for line in (*result.complaints(), f"Match results {list(result.score)}"):
            self._report(line)
        names = [team.name for team in result.teams]
        forfeits = [f"{team.name} forfeits: {team.message}" for team in result.teams if team.forfeited]
        self._enter(Phase.OVER, {"score": result.score, "names": names, "forfeits": forfeits})

    def _before_step(self, step: Step) -> None:
        self._step = step
        if not self._steps_played:
            self._post_picture(step)
            self._enter(Phase.READY)
            for side in step.sides:
                for notice in side.notices.values():
                    self._link.notify(f"{side.name}: {notice}")
            self._wait_until_playing()
        elif self._person is None:  # a person waits for the step while the teams think
            self._wait_for_step()

    def _after_step(self, _: float) -> None:
        self._steps_played += 1
        self._post_picture(self._step._replace(snapshot=self._step.game.snapshot()))
        self._post_orders()
        self._wait_until_playing()  # here no team is thinking, so none can run out of time

    def _wait_for_step(self) -> None:
        if not self._steps_played:  # the page is not shown the kick-off until the controls are in
            return
        self._handle_messages(0)
        while (wait := self._pace.next_start(bool(self._person and self._person.has_news)) - time.monotonic()) > 0:
            self._handle_messages(wait)
        self._pace.started(time.monotonic())

    def _wait_until_playing(self) -> None:
        while self._phase is not Phase.PLAYING:
            if self._phase is Phase.LOADING:
                raise _Rematch
            self._handle_messages(_LONGEST_WAIT)

    def _handle_messages(self, seconds: float) -> None:
        """Waits this long for one, and then takes all that have come."""
        try:
            self._handle(self._link.inbox.get(timeout=seconds))
            while True:
                self._handle(self._link.inbox.get_nowait())
        except Empty:
            return

    def _handle(self, message: ForMatch) -> None:
        try:
            if isinstance(message, Command):
                self._obey(message)
            elif isinstance(message, Drive):
                if self._person and self._phase is Phase.PLAYING:
                    self._person.press(message)
            else:
                self._tell_sidekick(message)
        except UserError as error:
            self._link.notify(str(error))

    def _obey(self, command: Command) -> None:
        if command is Command.PAUSE and self._phase is Phase.PLAYING:
            self._enter(Phase.PAUSED)
        elif command is Command.RESUME and self._phase in (Phase.READY, Phase.PAUSED):
            self._pace = Pace(time.monotonic())
            self._enter(Phase.PLAYING)
        elif command is Command.REMATCH and self._phase in (Phase.PAUSED, Phase.OVER):
            self._enter(Phase.LOADING)
        elif command is Command.SAVE:
            saved = f"Saved the recording as {self._tape.save()}."
            self._report(saved)
            self._link.notify(saved)

    def _tell_sidekick(self, message: Signal | Mark) -> None:
        if self._commanded is None:
            raise UserError("There is no sidekick in this match.")
        if isinstance(message, Signal):
            self._commanded.sidekick.signal(message.gesture)
        else:
            self._commanded.sidekick.mark(message.point)
        self._post_orders()

    def _enter(self, phase: Phase, result: dict[str, object] | None = None) -> None:
        self._phase = phase
        if self._person:
            self._person.release()
        self._link.post(
            "status",
            phase=phase,
            result=result,
            side=self._setup.side,
            steps=self._setup.rules.steps,
            max_score=self._setup.rules.max_score,
            drives=self._person is not None,
            has_sidekick=self._commanded is not None,
            camera_players=self._camera_players,
        )

    def _post_picture(self, step: Step) -> None:
        number = self._person.applied_number if self._person else 0
        players = self._camera_players if self._steps_played else []  # the engine's first view is from behind the rocks
        self._link.post("picture", step=self._steps_played, number=number, **picture_of(step, players))

    def _post_orders(self) -> None:
        if self._commanded:
            self._link.post("orders", **orders_of(self._commanded.sidekick))
