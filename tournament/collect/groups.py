"""GameCLR's groups: each layout of the karts and the puck is drawn in two looks."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from data import rink
from data.frames.groups import VARIANTS
from tournament.collect.scenes import PLAYERS, in_view
from tournament.engine.game import Controls, Game

_CLEARANCE = 3.2  # m between centres; bodies that touched would move, and differently in each look
_OPENING_STEPS = 15  # the camera starts far behind its kart
_SETTLING_STEPS = 5  # for the camera to follow its kart


def _scatter(
    rng: np.random.Generator, origin: complex, heading: complex, taken: list[complex], count: int
) -> list[complex]:
    spots: list[complex] = []
    while len(spots) < count:
        spot = complex(rink.inside(np.array(in_view(rng, origin, heading, 4, 35)), 2.0))
        if all(abs(spot - other) > _CLEARANCE for other in (origin, *taken, *spots)):
            spots.append(spot)
    return spots


def stage_groups(game: Game, viewer: int, rng: np.random.Generator) -> Iterator[list[complex]]:
    """Draws a frame, then yields where the other karts are. Each group moves the puck, the karts, and both."""
    others = [player for player in range(PLAYERS) if player != viewer]
    for _ in range(_OPENING_STEPS):
        game.step([Controls()] * PLAYERS, draw=False)
    while True:
        origin, heading = complex(rink.random_points(rng, 1, 12.0)[0]), np.exp(2j * np.pi * rng.random())
        pucks = _scatter(rng, origin, heading, [], 2)
        crowds = [_scatter(rng, origin, heading, pucks, len(others)) for _ in range(2)]
        headings = np.exp(2j * np.pi * rng.random(len(others)))
        for variant in range(VARIANTS):
            crowd = crowds[variant // 2]
            for steps_left in reversed(range(1 if variant else _SETTLING_STEPS)):
                for pose in ((viewer, origin, heading), *zip(others, crowd, headings)):
                    game.place_kart(*pose)
                game.place_puck(pucks[variant % 2], height=rink.PUCK_REST_Y)
                game.step([Controls()] * PLAYERS, draw=not steps_left)
            yield crowd
