"""A game of hockey on the real engine. A process holds one game at a time."""

from __future__ import annotations

import cmath
import math
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

import numpy as np

from data.rink import TRACK
from data.support.system.native import is_software_renderer
from tournament.engine import gl
from tournament.engine.installation import load_pystk as load_pystk
from tournament.engine.startup import running_engine
from tournament.engine.startup import running_graphics as running_graphics
from tournament.engine.states import Snapshot, World
from tournament.engine.views import DirectViews, Views

GRAPHICS = ("fast", "lit", "hd")
MAX_TEAM_SIZE = 7
PUCK_START_Y = 1.0  # m: the course starts a match with the puck in the air
_KART_Y = 0.3  # m: where the centre of a kart on the ice is


class Controls(NamedTuple):
    """One kart's action, in the order that the engine takes it."""

    steer: float = 0.0
    acceleration: float = 0.0
    brake: bool = False
    nitro: bool = False
    drift: bool = False
    rescue: bool = False
    fire: bool = False


class Player(NamedTuple):
    kart: str
    is_ai: bool = False


def default_graphics() -> str:
    return "lit" if is_software_renderer() else "hd"


def kart_names(graphics: str | None) -> list[str]:
    return sorted(running_engine(graphics).pystk.list_karts())


class Game:
    """Players alternate red, blue. Only the `cameras` (player numbers; all by default) are drawn."""

    def __init__(
        self,
        players: Sequence[Player],
        graphics: str | None = None,
        cameras: Collection[int] | None = None,
        item_seed: int = 0,
        masks: bool = True,
    ) -> None:
        engine = running_engine(graphics)
        self._pystk, self._chance = engine.pystk, engine.chance
        self._size = len(players)
        self._controls: list[Controls] = []
        self._actions: list[Any] = []  # `_controls` as the engine's objects, which are slow to make
        self._views: Views | None = None
        config = self._race_config(players, item_seed)
        if graphics is None:
            self._race = self._pystk.Race(config)
        else:
            self._reset_chance()
            before = gl.framebuffers()
            self._race = self._pystk.Race(config)  # makes each view's framebuffers, in player order
            kind = Views if graphics == "hd" else DirectViews
            self._views = kind(self._race, gl.framebuffers() - before, self._size, cameras, masks)
        self._race.start()
        self._race.step()
        self._world = World(self._pystk.WorldState())

    def _race_config(self, players: Sequence[Player], item_seed: int) -> Any:
        pystk = self._pystk
        config = pystk.RaceConfig(track=TRACK, mode=pystk.RaceConfig.RaceMode.SOCCER, num_kart=len(players))
        config.seed = item_seed
        config.players.pop()  # it comes with one
        controller = pystk.PlayerConfig.Controller
        for number, player in enumerate(players):
            driver = controller.AI_CONTROL if player.is_ai else controller.PLAYER_CONTROL
            config.players.append(pystk.PlayerConfig(player.kart, driver, number % 2))
        return config

    def _reset_chance(self) -> None:
        if self._chance:
            self._chance.reset()

    def __enter__(self) -> Game:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._race is not None:
            if self._views:
                self._views.close()
            self._race.stop()
            self._race = None

    def restart(self) -> None:
        """Much quicker than a new game, but it leaves the engine's AI players idle."""
        self._reset_chance()
        self._race.restart()
        self.step([Controls()] * self._size)

    def step(self, controls: Sequence[Controls], draw: bool = True) -> None:
        """Without `draw`, a rendered game saves most of its cost, and its images are stale until the next step."""
        if len(controls) != self._size:  # the engine would crash
            raise ValueError(f"{len(controls)} actions for {self._size} players")
        if controls != self._controls:
            self._controls = list(controls)
            self._actions = [self._pystk.Action(*control) for control in controls]
        if draw:
            self._race.step(self._actions)
        else:
            with gl.nothing_drawn():
                self._race.step(self._actions)

    def score(self) -> list[int]:
        return self.snapshot().score

    def snapshot(self) -> Snapshot:
        return self._world.snapshot()

    def image(self, player: int) -> np.ndarray:
        return self._drawn().image(player)

    def mask(self, player: int) -> np.ndarray:
        return self._drawn().mask(player)

    def _drawn(self) -> Views:
        if self._views is None or self._race is None:
            raise ValueError("Only a running game with graphics has frames.")
        return self._views

    def place_puck(self, point: complex, velocity: complex = 0, height: float = PUCK_START_Y) -> None:
        self._pystk.WorldState.set_ball_location((point.real, height, point.imag), (velocity.real, 0, velocity.imag))

    def place_kart(self, player: int, point: complex, heading: complex) -> None:
        """The kart keeps its velocity, and its camera takes a few steps to follow."""
        half_yaw = (math.pi / 2 - cmath.phase(heading)) / 2
        self.pose_kart(player, (point.real, _KART_Y, point.imag), (0, math.sin(half_yaw), 0, math.cos(half_yaw)))

    def pose_kart(self, player: int, location: Sequence[float], rotation: Sequence[float]) -> None:
        """As `place_kart`, from a state's `location` and its (x, y, z, w) `rotation`."""
        self._pystk.WorldState.set_kart_location(player, tuple(location), tuple(rotation))
