"""Start the engine. A process gets one graphics setting for life: after `pystk.clean`, frames come back black."""

from __future__ import annotations

import os
from typing import Any, NamedTuple

from data.camera import HEIGHT, WIDTH
from data.support.system import NeedsNewProcess
from data.support.system.native import is_software_renderer
from tournament.engine.chance import Chance
from tournament.engine.installation import load_pystk, start_pystk

_OFF_IN_LIT = ("ssao", "dof", "bloom", "light_shaft", "glow", "motionblur", "mlaa", "texture_compression")


class Engine(NamedTuple):
    pystk: Any
    graphics: str | None
    chance: Chance | None  # only frames depend on it


_running: Engine | None = None


def running_engine(graphics: str | None) -> Engine:
    global _running
    if _running is None:
        _running = _start(graphics)
    if _running.graphics != graphics:
        raise NeedsNewProcess(f"This process has graphics {_running.graphics}; {graphics} needs another one.")
    return _running


def running_graphics() -> str | None:
    """The setting that this process has started with, if it has started with one."""
    return _running.graphics if _running else None


def _start(graphics: str | None) -> Engine:
    pystk = load_pystk()
    if graphics is None:
        os.environ["GALLIUM_NOOP"] = "1"  # or Mesa spends half a second on textures that are never drawn
        try:
            start_pystk(pystk.GraphicsConfig.none(), None)
        finally:
            del os.environ["GALLIUM_NOOP"]  # our child processes may need to draw
        return Engine(pystk, None, None)
    is_software_renderer()  # raises where the engine would crash for want of a driver
    chance = Chance(pystk.__file__)
    start_pystk(_graphics_config(pystk, graphics), graphics)
    return Engine(pystk, graphics, chance)


def _graphics_config(pystk: Any, graphics: str) -> Any:
    config = pystk.GraphicsConfig.ld() if graphics == "fast" else pystk.GraphicsConfig.hd()
    config.screen_width, config.screen_height = WIDTH, HEIGHT
    if graphics == "lit":
        for effect in _OFF_IN_LIT:
            setattr(config, effect, False)
        config.particles_effects = 0
        config.dynamic_lights = False  # its own shaders do the lighting
    return config
