"""The `Match` that scripts written for the course's kit import from `tournament.runner`. It plays on our own loop."""

from __future__ import annotations

import logging
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from tournament.course.replies import Refusal, take_actions, take_kart_names
from tournament.engine.game import Controls, default_graphics
from tournament.engine.states import Snapshot
from tournament.match import loop
from tournament.match.controllers import Controller, Entry, Reply, Seat
from tournament.match.result import Forfeit, Status
from tournament.match.rules import Rules

MAX_FRAMES = 1000  # the kit's default for scripts, though its command plays 1,200


class MatchException(Exception):
    """A team failed. `score` is the forfeit's, and `msg1` and `msg2` say how each team fared."""

    def __init__(self, score: list[int], msg1: str, msg2: str) -> None:
        super().__init__(score, msg1, msg2)
        self.score, self.msg1, self.msg2 = score, msg1, msg2


class _RunnerController(Controller):
    """Drives a side with a TeamRunner or an AIRunner. Replies are taken as the course takes them, unclamped."""

    def __init__(self, name: str, runner: Any) -> None:
        self.name, self._runner = name, runner
        self.is_engine_ai = getattr(runner, "is_ai", False)
        self._reply: Any = None

    def _take(self, take: Callable[..., Any], reply: Any) -> Any:
        if error := self._runner.info()[1]:
            raise Forfeit(Status.CRASHED, error)
        try:
            return take(reply, self._seat.rules.team_size, {})
        except Refusal as refusal:
            raise Forfeit(Status.INVALID, str(refusal)) from None

    def enter(self, seat: Seat) -> Callable[[], Entry]:
        self._seat = seat
        karts = self._take(take_kart_names, self._runner.new_match(seat.side, seat.rules.team_size))
        agent_type, _, self._seconds = self._runner.info()
        return lambda: Entry(karts, agent_type == "image")

    def act(self, snapshot: Snapshot, images: list[np.ndarray] | None) -> Callable[[], Reply]:
        own = snapshot.team_state(self._seat.side)
        if images is None:
            self._reply = self._runner.act(own, snapshot.team_state(1 - self._seat.side), snapshot.soccer_state())
        else:
            self._reply = self._runner.act(own, [np.array(image) for image in images])
        controls = [Controls(*values) for values in self._take(take_actions, self._reply)]
        before, self._seconds = self._seconds, self._runner.info()[2]
        return lambda: Reply(controls, self._seconds - before)

    def pop_actions(self) -> list[Any]:
        """One for each kart, just as the team returned them. They are empty if it did not act in this step."""
        reply, self._reply = self._reply, None
        return [
            reply[row] if reply is not None and row < len(reply) else {} for row in range(self._seat.rules.team_size)
        ]


class Match:
    """With `use_graphics`, every camera is drawn, in `graphics` or else in the runner's default setting."""

    def __init__(self, use_graphics: bool = False, logging_level: Any = None, graphics: str | None = None) -> None:
        if logging_level is not None:
            logging.basicConfig(level=logging_level)
        self._graphics = graphics or (default_graphics() if use_graphics else None)

    def run(
        self,
        team1: Any,
        team2: Any,
        num_player: int = 1,
        max_frames: int = MAX_FRAMES,
        max_score: int = 3,
        record_fn: Callable[..., None] | None = None,
        timeout: float = 1e10,
        initial_ball_location: Sequence[float] = (0, 0),
        initial_ball_velocity: Sequence[float] = (0, 0),
        verbose: bool = False,
    ) -> list[int]:
        """Gives [red's goals, blue's]. A team stops acting once it has spent `timeout` seconds in `act`."""
        (x, z), (speed_x, speed_z) = map(float, initial_ball_location), map(float, initial_ball_velocity)
        rules = Rules(max_frames, num_player, max_score, (x, z), (speed_x, speed_z))
        red, blue = _RunnerController("team 1", team1), _RunnerController("team 2", team2)
        match = loop.Match.between(red, blue, rules._replace(graphics=self._graphics, time_budget=timeout))
        if match.has_image_agent and self._graphics is None:
            raise ValueError("An image agent needs Match(use_graphics=True).")
        observers = [] if record_fn is None else [lambda step: self._record(record_fn, step, red, blue)]
        result = match.play(observers, all_cameras=self._graphics is not None, keep_graphics=True)
        if result.forfeited:
            raise MatchException(
                list(result.score), *(team.message or "the other team failed" for team in result.teams)
            )
        for complaint in result.complaints() if verbose else ():
            print(complaint)
        return list(result.score)

    def _record(self, record_fn: Callable[..., None], step: loop.Step, *sides: _RunnerController) -> None:
        actions = [action for pair in zip(*(side.pop_actions() for side in sides)) for action in pair]
        images = [np.array(step.game.image(player)) for player in range(len(actions))] if self._graphics else []
        record_fn(
            step.snapshot.team_state(0),
            step.snapshot.team_state(1),
            soccer_state=step.snapshot.soccer_state(),
            actions=actions,
            team1_images=images[0::2] or None,
            team2_images=images[1::2] or None,
        )

    def wait(self, result: Any) -> Any:
        """`run` has finished by the time that it returns."""
        return result
