"""Play a recording's actions again on this engine, and measure how long the two matches stay together."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from data.recordings import TEAMS, read_recording
from data.rink import STEP_SECONDS
from data.support.errors import MALFORMED, UserError
from tournament.engine.game import MAX_TEAM_SIZE, PUCK_START_Y, Controls, Game, Player, kart_names

CLOSE = 0.001  # m
_AIRBORNE_STEPS = 3  # the puck starts above the ice, and keeps its velocity for this long
_TICKS_A_SECOND = 120  # the physics rounds the puck's position this often
_STARTING_STEPS, _DRIVING_SPEED = 10, 1.0  # a kart that reaches this many m/s so soon has a driver


class Script(NamedTuple):
    """What a recording says about its match."""

    players: list[Player]
    controls: list[list[Controls]]  # for each step and player
    places: np.ndarray  # for each step, the (x, y, z) of the puck and then of each kart


class Agreement(NamedTuple):
    """Each figure counts steps from the start."""

    steps: int
    replays: int
    identical: int  # in every bit of every position, for the best replay
    best_close: int  # with everything within CLOSE of the recording
    median_close: float
    median_between_replays: float | None  # the same measure between two replays, which differ only by rounding


def read_script(path: Path) -> Script:
    karts, controls, places = [], [], []
    try:
        for frame in read_recording(path):
            pairs = zip(*(frame[f"{team}_state"] for team in TEAMS), strict=True)
            karts.append([player["kart"] for pair in pairs for player in pair])
            actions = zip(frame["actions"], karts[0], strict=True)
            controls.append([_controls(action) for action, _ in actions])
            places.append([frame["soccer_state"]["ball"]["location"], *(kart["location"] for kart in karts[-1])])
        players = [_player(path, number, karts, controls) for number in range(len(karts[0]))]
        script = Script(players, controls, np.array(places, float))
    except MALFORMED as error:
        raise UserError(f"{path} needs equal teams, and each kart's name and action at each step: {error!r}") from None
    if len(players) > 2 * MAX_TEAM_SIZE:
        raise UserError(f"{path} has more than {MAX_TEAM_SIZE} karts a team.")
    if len(places) <= _AIRBORNE_STEPS or script.places[0, 0, 1] != PUCK_START_Y:
        raise UserError(f"{path} does not hold the first {_AIRBORNE_STEPS + 1} steps of its match.")
    return script


def _controls(action: dict[str, Any]) -> Controls:
    """As the course passes them to the engine, with nothing clamped."""
    kinds = {name: type(default) for name, default in Controls._field_defaults.items()}
    return Controls(**{name: kinds[name](np.asarray(value).item()) for name, value in action.items()})


def _player(path: Path, number: int, karts: list[list[dict[str, Any]]], controls: list[list[Controls]]) -> Player:
    kart = karts[0][number]["name"].lower().replace(" ", "_")
    if kart not in kart_names(None):
        raise UserError(f"{path} has the kart {kart!r}, which this game data lacks.")
    has_actions = any(step[number] != Controls() for step in controls)
    drives = any(np.linalg.norm(step[number]["velocity"][::2]) > _DRIVING_SPEED for step in karts[:_STARTING_STEPS])
    return Player(kart, is_ai=drives and not has_actions)


def replay(script: Script, puck_velocity: complex, item_seed: int) -> np.ndarray:
    """The places, laid out as in the script."""
    places = []
    with Game(script.players, item_seed=item_seed) as game:
        game.place_puck(complex(*script.places[0, 0, ::2]), puck_velocity)
        for controls in script.controls:
            snapshot = game.snapshot()
            places.append([snapshot.puck, *(player.location for player in snapshot.players)])
            game.step(controls)
    return np.array(places)


def possible_velocities(script: Script) -> Iterator[complex]:
    """Rounding hides the last digits of the puck's first velocity. A round number comes first, if it could be one."""
    start, landing = script.places[0, 0, ::2], script.places[_AIRBORNE_STEPS, 0, ::2]
    estimate = (landing - start) / (_AIRBORNE_STEPS * STEP_SECONDS)
    doubt = np.spacing(np.maximum(abs(start), abs(landing)).astype(np.float32)) / 2 * _TICKS_A_SECOND
    if (abs(estimate.round(2) - estimate) <= doubt).all():
        yield complex(*estimate.round(2))
    rng = np.random.default_rng(0)
    while True:
        yield complex(*(estimate + rng.uniform(-doubt, doubt)))


def steps_together(first: np.ndarray, second: np.ndarray, tolerance: float) -> int:
    together = np.linalg.norm(first - second, axis=-1).max(axis=-1) <= tolerance
    return len(together) if together.all() else int(together.argmin())


def measure(script: Script, tries: int, item_seed: int = 0) -> Agreement:
    replays = []
    for _, velocity in zip(range(tries), possible_velocities(script)):
        replays.append(replay(script, velocity, item_seed))
        if np.array_equal(replays[-1], script.places):
            return _compare(script.places, replays[-1:])
    return _compare(script.places, replays)


def _compare(recorded: np.ndarray, replays: Sequence[np.ndarray]) -> Agreement:
    close = [steps_together(recorded, places, CLOSE) for places in replays]
    between = [steps_together(first, second, CLOSE) for first, second in combinations(replays, 2)]
    return Agreement(
        steps=len(recorded),
        replays=len(replays),
        identical=max(steps_together(recorded, places, 0) for places in replays),
        best_close=max(close),
        median_close=float(np.median(close)),
        median_between_replays=float(np.median(between)) if between else None,
    )
