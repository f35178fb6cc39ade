"""One game on the real engine that a learner steps through. It knows nothing of observations or rewards."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from agents.world import as_actions
from tournament.engine.game import Controls, default_graphics
from tournament.environment.drills.layout import Layout
from tournament.environment.session import LineUp, Moment, Session
from tournament.match.controllers import Controller, Manual
from tournament.match.loop import Match
from tournament.match.result import Status
from tournament.match.rules import Rules
from tournament.processes.child import Child

_CALL_SECONDS = 120


class SteppedGame:
    """`red` is the learner's. `blue` is a Manual too, or any other controller."""

    def __init__(self, red: Manual, blue: Controller, graphics: str | None) -> None:
        self._controllers, self._graphics = (red, blue), graphics
        self.names = red.name, blue.name
        self._child: Child | None = None

    def _call(self, method: str, *arguments: Any) -> Any:
        self._child = self._child or Child(Session.__module__, Session.__name__)
        self._child.ask(method, arguments, _CALL_SECONDS)
        return self._child.answer()

    def _check_sides(self) -> None:
        for side in self._sides:
            if side.status is not Status.OK:
                raise RuntimeError(f"The opponent {side.name} failed: {side.message}")

    def reset(self, rules: Rules, start: complex | Layout, is_seeded: bool) -> Moment:
        self._sides = sides = Match.between(*self._controllers, rules).sides
        self._check_sides()
        numbers = range(2 * rules.team_size)
        cameras = [number for number in numbers if sides[number % 2].wants_images]
        graphics = (self._graphics or default_graphics()) if cameras else None
        available = self._call("kart_names", graphics)
        line_up = LineUp([sides[n % 2].player(n // 2, available) for n in numbers], graphics, cameras)
        is_new = is_seeded or self._controllers[1].is_engine_ai  # a restart would leave the AI idle
        self._moment: Moment = self._call("reset", line_up, rules.item_seed if is_new else None, start)
        return self._moment

    def step(self, learners_controls: Sequence[np.ndarray]) -> Moment:
        """Takes a (karts, CONTROLS) array for red, and one for blue if that learns too."""
        snapshot, images = self._moment
        controls = [Controls()] * len(snapshot.players)
        for team, rows in enumerate(learners_controls):
            controls[team::2] = [Controls(**action) for action in as_actions(rows)]
        side, blue = self._sides[1], self._controllers[1]
        if not (isinstance(blue, Manual) or blue.is_engine_ai):
            frames = [images[player] for player in range(1, len(controls), 2)] if side.wants_images else None
            with side.may_forfeit(blue):
                controls[1::2] = blue.act(snapshot, frames)().controls
            self._check_sides()
        self._moment = self._call("step", controls)
        return self._moment

    def close(self) -> None:
        self._controllers[1].close()
        if self._child is not None:
            self._child.close()
            self._child = None
