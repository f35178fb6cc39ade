"""Scenes that good play seldom shows, but beginners' agents do: views from inside a net, and from a rescued kart."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from data import rink
from data.camera import Camera
from tournament.engine.game import Controls, Game

PLAYERS = 4
_STEPS_AT_A_STOP = 8
_RESCUE_STEPS = 16  # a rescue takes 12, and then the kart drops
_LAST_SAFE_Z = rink.GOAL_Z - 1.0  # m; a puck beyond the goal line would stop the game


def _direction(rng: np.random.Generator, towards: complex, spread: float) -> complex:
    return complex(np.exp(1j * (np.angle(towards) + rng.normal(0, spread))))


def _on_ice(point: complex, margin: float) -> complex:
    return complex(rink.inside(np.array(point), margin))


def _place_in_view(game: Game, rng: np.random.Generator, player: int) -> None:
    camera = Camera.from_state(game.snapshot().team_state(player % 2)[player // 2]["camera"])
    (x, _, z), (ahead_x, _, ahead_z) = camera.position, camera.view[:3, 2]
    offset = np.exp(rng.uniform(np.log(3), np.log(45))) * _direction(rng, complex(ahead_x, ahead_z), 0.5)
    game.place_puck(_on_ice(complex(x, z) + offset, 1.0), height=rink.PUCK_REST_Y)


def goalmouth(game: Game, rng: np.random.Generator) -> Iterator[list[Controls]]:
    """Karts stand in a net or before it. The puck lies beside a post, along the goal line, or out on the ice."""
    while True:
        end = rng.choice([-1, 1])
        post = complex(rng.choice([-1, 1]) * rink.GOAL_HALF_WIDTH, end * _LAST_SAFE_Z)
        for player in range(PLAYERS):
            if rng.random() < 0.5:
                spot = complex(rng.uniform(-8.5, 8.5), end * rng.uniform(rink.GOAL_Z - 1, rink.GOAL_BACK_Z - 3))
            else:
                spot = _on_ice(post + np.exp(rng.uniform(1, 3.7)) * _direction(rng, -1j * end, 0.9), 2.0)
            game.place_kart(player, spot, _direction(rng, post - spot, 0.7))
        controls = [Controls(rng.uniform(-1, 1), brake=rng.random() < 0.3) for _ in range(PLAYERS)]
        for _ in range(_STEPS_AT_A_STOP):
            if rng.random() < 0.3:
                _place_in_view(game, rng, int(rng.integers(PLAYERS)))
            else:
                offset = complex(rng.normal(0, rng.choice([1.5, 7])), -end * rng.exponential(1.5))
                game.place_puck(_on_ice(post + offset, 1.0), height=rink.PUCK_REST_Y)
            yield controls


def rescue(game: Game, rng: np.random.Generator) -> Iterator[list[Controls]]:
    """Karts near each other call for rescues at different times, while the puck is thrown into their views."""
    while True:
        middle = complex(rink.inside(1.3 * rink.random_points(rng, 1, 0), 2.0)[0])
        for player in range(PLAYERS):
            spot = _on_ice(middle + complex(*rng.normal(0, 9, 2)), 2.0)
            game.place_kart(player, spot, _direction(rng, middle - spot, 1.0))
        calls = rng.integers(2, 6, PLAYERS)
        for step in range(calls.max() + _RESCUE_STEPS):
            _place_in_view(game, rng, int(rng.integers(PLAYERS)))
            yield [Controls(rescue=bool(step == call)) for call in calls]
