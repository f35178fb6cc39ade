"""The paper's collectors, and some more. Each stages a game and yields the controls for its next step, for ever."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import count, islice

import numpy as np

from agents.roles.chaser import CHASER
from agents.roles.spotter import SPOTTER
from agents.sight.sightings import HALF_VIEW
from agents.sight.truth import TrueSight
from agents.teams.composed import ComposedTeam
from agents.teams.simulated import SimulatedTeam
from agents.world import on_ice, read_karts, unit
from data import rink
from data.camera import Camera
from tournament.collect.goalmouths import PLAYERS, goalmouth, rescue
from tournament.engine.game import Controls, Game

ITEM_BOXES = np.array(list(rink.ITEM_BOXES))
_GRID = rink.inside((np.linspace(-42, 42, 9)[:, None] + 1j * np.linspace(-60, 60, 13)).ravel(), 2.0)
_HEADINGS = (1, 1j, -1, -1j)
_STEPS_AT_A_STOP = 5
_STEPS_TO_RESET = 12
# A reset is no kick-off: head for the puck, not for the middle.
_SPOTTER = SPOTTER._replace(behaviours={**SPOTTER.behaviours, "kickoff": SPOTTER.behaviours["chase"]})

Throw = Callable[[Game, np.random.Generator], tuple[complex, float]]  # the puck's next place and height
Scene = Callable[[Game, np.random.Generator], Iterator[list[Controls]]]


def in_view(rng: np.random.Generator, origin: complex, heading: complex, near: float, far: float) -> complex:
    """A random point ahead, from `near` to `far` metres off. Each doubling of the distance is equally likely."""
    distance = np.exp(rng.uniform(np.log(near), np.log(far)))
    return complex(rink.inside(np.array(origin + heading * distance * np.exp(1j * rng.uniform(-1, 1))), 1.0))


def _anywhere(game: Game, rng: np.random.Generator) -> tuple[complex, float]:
    karts, viewer = read_karts(game.snapshot().team_state(int(rng.integers(2))), 1), rng.integers(2)
    puck = in_view(rng, karts.position[0, viewer], karts.heading[0, viewer], 1.8, 80)
    return puck, rng.uniform(0.5, 5) if rng.random() < 0.08 else rink.PUCK_REST_Y


def _awkwardly(game: Game, rng: np.random.Generator) -> tuple[complex, float]:
    """Where detectors fail: behind a kart, at the frame's edge, under the camera, or overhead."""
    now = game.snapshot()
    players = now.team_state(0) + now.team_state(1)
    camera = Camera.from_state(players[rng.integers(PLAYERS)]["camera"])
    origin, looking = on_ice(camera.position.tolist()), unit(on_ice(camera.view[:3, 2].tolist()))
    karts = (read_karts(players, 1).position[0] - origin) * looking.conjugate()
    karts = karts[abs(karts.imag) < HALF_VIEW * karts.real]  # those in view, as metres ahead + i * metres to the left
    chance, height = rng.random(), rink.PUCK_REST_Y
    if chance < 0.55 and len(karts):  # behind a kart
        kart = rng.choice(karts)
        spot = kart + unit(kart) * complex(1.8 + rng.exponential(3), rng.normal(0, 0.8))
    elif chance < 0.75:  # at the frame's edge
        spot = np.exp(rng.uniform(1, 3.5)) * complex(1, HALF_VIEW * rng.choice([-1, 1])) + 1j * rng.normal(0, 0.8)
    elif chance < 0.9:  # under the camera
        spot = complex(rng.uniform(0.5, 3), rng.uniform(-2.5, 2.5))
    else:  # overhead
        spot, height = complex(rng.uniform(3, 12), rng.uniform(-6, 6)), rng.uniform(1, 7)
    return complex(rink.inside(np.array(origin + spot * looking), 1.0)), height


def _zamboni(game: Game, rng: np.random.Generator, throw: Throw) -> Iterator[list[Controls]]:
    """Player 0 visits a grid with four headings. The other karts and the puck are thrown into its view."""
    for stop in count():
        tour = stop % (len(_GRID) * len(_HEADINGS))
        if tour == 0:
            order = rng.permutation(len(_GRID) * len(_HEADINGS))
        cell, turn = divmod(order[tour], len(_HEADINGS))
        point, heading = _GRID[cell], _HEADINGS[turn]
        game.place_kart(0, point, heading)
        focus = in_view(rng, point, heading, 5, 25)
        for player in range(1, PLAYERS):
            spot = complex(rink.inside(np.array(in_view(rng, point, heading, 3, 50)), 2.0))
            game.place_kart(player, spot, unit(focus - spot) * np.exp(1j * rng.normal(0, 0.7)))
        controls = [
            Controls(rng.uniform(-1, 1), float(rng.choice([0, 1])), fire=rng.random() < 0.15) for _ in range(PLAYERS)
        ]
        for _ in range(_STEPS_AT_A_STOP):
            puck, height = throw(game, rng)
            game.place_puck(puck, height=height)
            yield controls


def _follow(game: Game, rng: np.random.Generator, with_chasers: bool) -> Iterator[list[Controls]]:
    while True:
        margin = 1.0 if rng.random() < 0.7 else 8.0
        puck = complex(rink.inside(rink.random_points(rng, 1, 0) * rng.uniform(1, 1.3), margin)[0])
        game.place_puck(puck, complex(*rng.normal(0, 6, 2)), rink.PUCK_REST_Y)
        for player in range(PLAYERS):
            spot = puck + rng.uniform(4, 16 if with_chasers else 40) * np.exp(2j * np.pi * rng.random())
            if rng.random() < 0.15:  # so that bowling balls and cakes appear
                spot = rng.choice(ITEM_BOXES) + complex(*rng.normal(0, 0.3, 2))
            spot = complex(rink.inside(np.array(spot), 2.0))
            game.place_kart(player, spot, unit(puck - spot) * np.exp(1j * rng.normal(0, 1.0)))
        teams = [ComposedTeam(TrueSight(), roles=[_SPOTTER, CHASER if with_chasers else _SPOTTER]) for _ in range(2)]
        for controls in islice(_play(game, teams), _STEPS_TO_RESET * (2 if with_chasers else 1)):
            yield [control._replace(fire=rng.random() < 0.05) for control in controls]


def _match(game: Game, rng: np.random.Generator) -> Iterator[list[Controls]]:
    """Both teams play as `our_agent` does, so these are the views that it will get."""
    game.place_puck(complex(*rng.uniform(-8, 8, 2)))
    return _play(game, [SimulatedTeam() for _ in range(2)])


def _play(game: Game, teams: Sequence[ComposedTeam]) -> Iterator[list[Controls]]:
    for number, team in enumerate(teams):
        team.new_match(number, PLAYERS // 2)
    while True:
        now = game.snapshot()
        actions = [
            team.act(now.team_state(number), now.team_state(1 - number), now.soccer_state())
            for number, team in enumerate(teams)
        ]
        yield [Controls(**action) for pair in zip(*actions) for action in pair]


SCENES: dict[str, Scene] = {
    "zamboni": partial(_zamboni, throw=_anywhere),
    "spotter_gather": partial(_follow, with_chasers=False),
    "spotter_trainer": partial(_follow, with_chasers=True),
    "awkward": partial(_zamboni, throw=_awkwardly),
    "goalmouth": goalmouth,
    "rescue": rescue,
    "match": _match,
}
