"""The environment's game. It lives in a child process, because a process can hold only one."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from data import rink
from tournament.engine.game import Controls, Game, Player, kart_names
from tournament.engine.states import Snapshot
from tournament.environment.drills.layout import Layout

_CAMERA_SETTLING_STEPS = 4
Moment = tuple[Snapshot, dict[int, np.ndarray]]  # with the frames, by player


class LineUp(NamedTuple):
    players: list[Player]
    graphics: str | None
    cameras: list[int]


class Session:
    _game: Game | None = None
    _line_up: LineUp | None = None

    def kart_names(self, graphics: str | None) -> list[str]:
        return kart_names(graphics)

    def reset(self, line_up: LineUp, item_seed: int | None, start: complex | Layout) -> Moment:
        """With an `item_seed` the game is made anew, so that nothing of the last one is left."""
        if self._game is None or item_seed is not None or line_up != self._line_up:
            if self._game is not None:
                self._game.close()
            self._game, self._line_up = Game(*line_up, item_seed or 0, masks=False), line_up
        else:
            self._game.restart()
        game, idle = self._game, [Controls()] * len(line_up.players)
        if not isinstance(start, Layout):
            game.place_puck(start)
            return self.step(idle)
        positions, headings = start.karts(len(idle) // 2)
        for player, pose in enumerate(zip(positions.T.ravel().tolist(), headings.T.ravel().tolist())):
            game.place_kart(player, *pose)
        for _ in range(_CAMERA_SETTLING_STEPS):
            game.step(idle)
        game.place_puck(start.puck, start.puck_velocity, rink.PUCK_REST_Y)
        return self.step(idle)

    def step(self, controls: list[Controls]) -> Moment:
        assert self._game is not None and self._line_up is not None
        self._game.step(controls)
        return self._game.snapshot(), {player: self._game.image(player) for player in self._line_up.cameras}
