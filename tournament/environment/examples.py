"""Made-up scenes, to try a user's function on before any long work starts."""

from __future__ import annotations

import numpy as np

from agents.world import Condition, Karts, Puck, Scene
from data import rink

_SPEED, _REST_HEIGHT = 10.0, 0.3  # m/s, and m


def example_scene(matches: int, team_size: int = 2) -> Scene:
    """Karts and pucks anywhere on the rink. In the first match everything is at rest, as at a kick-off."""
    rng, shape = np.random.default_rng(0), (matches, team_size)
    is_moving = np.arange(matches) > 0

    def team() -> tuple[Karts, Condition]:
        position = rink.random_points(rng, matches * team_size, 1.0).reshape(shape)
        heading, zero = np.exp(2j * np.pi * rng.random(shape)), np.zeros(shape)
        return Karts(position, heading, _SPEED * heading * is_moving[:, None]), Condition(
            zero + _REST_HEIGHT, zero, zero
        )

    puck = Puck.known(rink.random_points(rng, matches, 1.0), 1j * _SPEED * is_moving)
    return Scene(*team(), *team(), puck, rng.choice([1, -1], matches), ~is_moving)
