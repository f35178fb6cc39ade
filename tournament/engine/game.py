"""A game of hockey on the real engine. A process holds one game at a time."""

from __future__ import annotations

import cmath
import math
import os
from collections.abc import Collection, Sequence
from contextlib import nullcontext
from typing import Any, NamedTuple

import numpy as np

from data.camera import HEIGHT, WIDTH
from data.rink import TRACK
from data.support.system import NeedsNewProcess
from tournament.engine import gl, views
from tournament.engine.installation import load_pystk, start_pystk
from tournament.engine.states import Snapshot, take_snapshot

GRAPHICS = ("fast", "lit", "hd")
MAX_TEAM_SIZE = 7
_OFF_IN_LIT = ("ssao", "dof", "bloom", "light_shaft", "glow", "motionblur", "mlaa", "texture_compression")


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
    return "lit" if gl.is_software_renderer() else "hd"


class _Engine:
    """A process gets one graphics setting for life: after `pystk.clean`, frames come back black."""

    pystk: Any = None
    graphics: str | None = None

    @classmethod
    def start(cls, graphics: str | None) -> Any:
        if cls.pystk is not None:
            if cls.graphics != graphics:
                raise NeedsNewProcess(f"This process has graphics {cls.graphics}; {graphics} needs another one.")
            return cls.pystk
        pystk = load_pystk()
        if graphics is None:
            os.environ["GALLIUM_NOOP"] = "1"  # or Mesa spends half a second on textures that are never drawn
        else:
            gl.is_software_renderer()  # raises where the engine would crash for want of a driver
        start_pystk(_graphics_config(pystk, graphics), graphics)
        os.environ.pop("GALLIUM_NOOP", None)  # our child processes may need to draw
        cls.pystk, cls.graphics = pystk, graphics
        return pystk


def _graphics_config(pystk: Any, graphics: str | None) -> Any:
    if graphics is None:
        return pystk.GraphicsConfig.none()
    config = pystk.GraphicsConfig.ld() if graphics == "fast" else pystk.GraphicsConfig.hd()
    config.screen_width, config.screen_height = WIDTH, HEIGHT
    if graphics == "lit":
        for effect in _OFF_IN_LIT:
            setattr(config, effect, False)
        config.particles_effects, config.degraded_IBL = 0, True
    return config


def kart_names(graphics: str | None) -> list[str]:
    return sorted(_Engine.start(graphics).list_karts())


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
        self._pystk = pystk = _Engine.start(graphics)
        self._size = len(players)
        self._controls: list[Controls] = []
        config = pystk.RaceConfig(track=TRACK, mode=pystk.RaceConfig.RaceMode.SOCCER, num_kart=len(players))
        config.seed = item_seed
        config.players.pop()
        controller = pystk.PlayerConfig.Controller
        for number, player in enumerate(players):
            driver = controller.AI_CONTROL if player.is_ai else controller.PLAYER_CONTROL
            config.players.append(pystk.PlayerConfig(player.kart, driver, number % 2))
        self._race = self._make_race(config, cameras, masks) if graphics else pystk.Race(config)
        self._race.start()
        self._race.step()
        self._world = pystk.WorldState()

    def _make_race(self, config: Any, cameras: Collection[int] | None, masks: bool) -> Any:
        before = gl.framebuffers()
        race = self._pystk.Race(config)  # makes each view's framebuffers, in player order
        for player, view in enumerate(np.reshape(sorted(gl.framebuffers() - before), (self._size, -1)).tolist()):
            if cameras is not None and player not in cameras:
                views.switch_off(view)
                continue
            if _Engine.graphics == "lit":
                views.simplify(view)
            if not masks:
                views.drop_labels(view)
        return race

    def __enter__(self) -> Game:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._race is not None:
            self._race.stop()
            self._race = None

    def restart(self) -> None:
        """Much quicker than a new game, but it leaves the engine's AI players idle."""
        self._race.restart()
        self.step([Controls()] * self._size)

    def step(self, controls: Sequence[Controls], draw: bool = True) -> None:
        """Without `draw`, a rendered game saves most of its cost, and its images are stale until the next step."""
        if len(controls) != self._size:  # the engine would crash
            raise ValueError(f"{len(controls)} actions for {self._size} players")
        if controls != self._controls:
            self._controls, self._actions = list(controls), [self._pystk.Action(*control) for control in controls]
        with nullcontext() if draw else gl.nothing_drawn():
            self._race.step(self._actions)

    def score(self) -> list[int]:
        self._world.update()
        return self._world.soccer.score

    def snapshot(self) -> Snapshot:
        self._world.update()
        return take_snapshot(self._world)

    def image(self, player: int) -> np.ndarray:
        return self._race.render_data[player].image

    def mask(self, player: int) -> np.ndarray:
        return self._race.render_data[player].instance

    def place_puck(self, point: complex, velocity: complex = 0, height: float = 1.0) -> None:
        self._world.set_ball_location((point.real, height, point.imag), (velocity.real, 0, velocity.imag))

    def place_kart(self, player: int, point: complex, heading: complex) -> None:
        """The kart keeps its velocity, and its camera takes a few steps to follow."""
        half_yaw = (math.pi / 2 - cmath.phase(heading)) / 2
        self._world.set_kart_location(
            player, (point.real, 0.3, point.imag), (0, math.sin(half_yaw), 0, math.cos(half_yaw))
        )
