"""The surrogate's state and its fitted constants. Spins are in rad/s, anticlockwise seen from above."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

import numpy as np

from agents.world import CONTROLS
from data.rink import PUCK_FRICTION
from data.storage.files import check_version, read_json, write_json

CONSTANTS_FILE = Path(__file__).with_name("constants.json")
_VERSION = 1


def _record(vectors: str, numbers: str) -> np.dtype:
    return np.dtype([(name, "c16") for name in vectors.split()] + [(name, "f8") for name in numbers.split()])


# Times are in seconds. `skid` is +1 in a drift to the right. `pace`, `power` and `agility` scale
# Wilber's top speed, acceleration and steering. A stunned kart touches nothing. `north` is the way that a rescue leaves
# it facing, and one that `is_helped` is rescued without asking. `missile` is the item that it has in flight.
KART = _record(
    "position heading velocity shove north missile_position missile_velocity",
    "spin mass pace power agility skid skid_time hop_time unwind_spin unwind_time boost_time brake_time shove_time "
    "stun_time height tilt still_steps is_helped item missile missile_time swat_time squash_time safe_time",
)
PUCK = _record("position velocity", "spin scatter")  # `scatter` scales the noise on hits and bounces
BOX = _record("position", "empty_time cakeless_time")  # until the second runs out, it holds a bowling ball for a cake
CONTROL = np.dtype([(name, "f4") for name in CONTROLS])
KART_MASS, PUCK_MASS = 210.0, 20.0


class Constants(NamedTuple):
    """Wilber and the puck, in metres and seconds. The defaults are only where the fit starts."""

    top_speed: float = 21.85
    reverse_speed: float = 11.4
    pull_0: float = 17.0  # acceleration at 0, 5, 10, 15 and 22 m/s
    pull_5: float = 13.0
    pull_10: float = 9.0
    pull_15: float = 6.0
    pull_22: float = 4.0
    pull_from_reverse: float = 70.0
    reverse_pull: float = 40.0
    braking: float = 22.0
    braking_growth: float = 20.0
    boost_speed: float = 4.5
    boost_pull: float = 2.0
    curvature_0: float = 0.5  # at full lock, at 0, 10 and 25 m/s
    curvature_10: float = 0.133
    curvature_25: float = 0.067
    curvature_reverse: float = 0.5
    steering_response: float = 0.3  # share of the gap closed in one tick
    grip: float = 0.4
    rear_axle: float = 0.5
    unwind_turn: float = 0.62  # radians added after a long drift
    kart_inertia: float = 0.3  # per kg
    kart_wall_bounce: float = 0.4
    kart_wall_friction: float = 0.1
    kart_bounce: float = 0.3
    kart_shove: float = 100.0
    slide_friction: float = PUCK_FRICTION
    wall_bounce: float = 0.48
    wall_friction: float = 0.2
    hit_bounce_slow: float = 0.6  # with the kart below 5 m/s
    hit_bounce_fast: float = 0.12  # above 20 m/s
    half_width: float = 0.42
    half_length: float = 0.86
    nose_half_width: float = 0.21
    bevel_length: float = 0.26


def load_constants(path: Path = CONSTANTS_FILE) -> Constants:
    stored = read_json(path)
    check_version(path, stored.pop("version"), _VERSION)
    return Constants(**stored)


def save_constants(constants: Constants, path: Path) -> None:
    write_json(path, {"version": _VERSION} | {name: round(value, 4) for name, value in constants._asdict().items()})


def new_karts(shape: tuple[int, ...]) -> np.ndarray:
    karts = np.zeros(shape, KART)
    karts["heading"], karts["north"], karts["mass"] = 1j, 1j, KART_MASS
    karts["pace"] = karts["power"] = karts["agility"] = 1.0
    return karts
