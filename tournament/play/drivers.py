"""The controllers of the person's side."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np

from agents.sidekick.sidekick import SIDEKICK, Sidekick
from tournament.engine.game import Controls
from tournament.engine.states import Snapshot
from tournament.match.controllers import Controller, Entry, Reply, Seat
from tournament.play.messages import Drive

_SUDDEN = 0.4  # of a control's full travel, in one step


class Person(Controller):
    """`wait_for_step` blocks until the step is due, so the controls are read at the last moment."""

    name = "you"

    def __init__(self, kart: str, wait_for_step: Callable[[], None]) -> None:
        self._kart, self._wait_for_step = kart, wait_for_step
        self._held = self._applied = Drive(Controls(), 0)
        self._tapped = Controls()

    @property
    def has_news(self) -> bool:
        """Whether the next step should come early. A stick that moves all the time would leave nothing in hand."""
        changes = np.subtract(self._next_controls(), self._applied.controls)
        return bool(abs(changes).max() >= _SUDDEN)

    @property
    def applied_number(self) -> int:
        return self._applied.number

    def press(self, drive: Drive) -> None:
        """A key that goes down and up again between two steps still counts for one of them."""
        changes: Any = zip(drive.controls, self._applied.controls, self._tapped)
        self._tapped = Controls._make(now if now and not before else tapped for now, before, tapped in changes)
        self._held = drive

    def release(self) -> None:
        self._held, self._tapped = self._held._replace(controls=Controls()), Controls()

    def enter(self, seat: Seat) -> Callable[[], Entry]:
        self._team_size = seat.rules.team_size
        return lambda: Entry([self._kart] * self._team_size)

    def act(self, snapshot: Snapshot, images: list[np.ndarray] | None) -> Callable[[], Reply]:
        return self._reply

    def _next_controls(self) -> Controls:
        controls = Controls._make(held or tapped for held, tapped in zip(self._held.controls, self._tapped))
        return controls._replace(acceleration=0.0) if controls.brake else controls  # or the engine ignores the brake

    def _reply(self) -> Reply:
        self._wait_for_step()
        self._applied, self._tapped = Drive(self._next_controls(), self._held.number), Controls()
        return Reply([self._applied.controls] * self._team_size)


class Commanded(Controller):
    """Any team, whose second kart obeys the sidekick's orders while there are some."""

    def __init__(self, team: Controller, side: int) -> None:
        self.name, self._team, self._side = team.name, team, side
        self.sidekick = Sidekick(side)

    def enter(self, seat: Seat) -> Callable[[], Entry]:
        return self._team.enter(seat)

    def act(self, snapshot: Snapshot, images: list[np.ndarray] | None) -> Callable[[], Reply]:
        wait = self._team.act(snapshot, images)

        def reply() -> Reply:
            own_game = wait()
            controls, states = list(own_game.controls), snapshot.team_state(self._side)
            action = self.sidekick.act(states, snapshot.soccer_state(), controls[SIDEKICK]._asdict())
            controls[SIDEKICK] = Controls(**action)
            return own_game._replace(controls=controls, notes=self._notes(own_game.notes))

        return reply

    def _notes(self, given: Any) -> dict[str, Any]:
        """The team believes that it drives every kart, so its words for the first two are put right."""
        notes = given if isinstance(given, dict) else {}
        states = notes.get("states")
        others = states[SIDEKICK + 1 :] if isinstance(states, list) else []
        task = self.sidekick.task
        return {**notes, "states": ["you", task.order.value if task else "own game", *others]}

    def close(self) -> None:
        self._team.close()
