"""The environment's game. It lives in a child process, because a process can hold only one."""

from __future__ import annotations

import numpy as np

from data import rink
from tournament.engine.game import Controls, Game, Player
from tournament.engine.states import Snapshot
from tournament.environment.drills.layout import Layout

_CAMERA_SETTLING_STEPS = 4


class Session:
    _game: Game | None = None

    def configure(self, players: list[Player], graphics: str | None, cameras: list[int]) -> None:
        self._players, self._graphics, self._cameras = players, graphics, cameras

    def reset(self, item_seed: int | None, start: complex | Layout) -> tuple[Snapshot, list[np.ndarray]]:
        """With an `item_seed` the game is made anew, so that nothing of the last one is left."""
        if self._game is None or item_seed is not None:
            if self._game is not None:
                self._game.close()
            self._game = Game(self._players, self._graphics, self._cameras, item_seed or 0, masks=False)
        else:
            self._game.restart()
        game, idle = self._game, [Controls()] * len(self._players)
        if not isinstance(start, Layout):
            game.place_puck(start)
            return self.step(idle)
        for row in range(len(self._players) // 2):
            game.place_kart(
                2 * row, complex(rink.inside(np.array(start.kart - 3j * row * start.heading), 1.5)), start.heading
            )
            game.place_kart(2 * row + 1, complex(40, -30 + 3 * row), 1j)  # blue waits out of the way
        for _ in range(_CAMERA_SETTLING_STEPS):
            game.step(idle)
        game.place_puck(start.puck, start.puck_velocity, rink.PUCK_REST_Y)
        return self.step(idle)

    def step(self, controls: list[Controls]) -> tuple[Snapshot, list[np.ndarray]]:
        assert self._game is not None
        self._game.step(controls)
        return self._game.snapshot(), [self._game.image(player) for player in self._cameras]
