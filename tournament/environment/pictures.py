"""What the environments' `render` draws: the map that replays use."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from agents.world import Scene
from data import rink
from tournament.replay import scenes
from tournament.replay.drawing import draw_map

RENDERING: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": round(1 / rink.STEP_SECONDS)}


def picture_of(scene: Scene, match: int, names: tuple[str, str], score: Sequence[int], step: int) -> np.ndarray:
    """The scene's own team is drawn as red."""
    teams = (zip(team.position[match].tolist(), team.heading[match].tolist()) for team in (scene.own, scene.opponents))
    karts = [scenes.Kart(position, heading, None) for pair in zip(*teams) for position, heading in pair]
    puck, is_goal = complex(scene.puck.position[match]), any(score)
    return np.array(draw_map(scenes.Scene(names, (score[0], score[1]), puck, is_goal, karts, (None, None)), step))
