"""The course's dicts as typed values, in the team's own frame, where it always attacks towards +z.

A point or a direction on the ice is the complex number x + iz, and `to_local` and `along` name the two idioms that
this allows. Arrays are batched over matches first, so training and play share their code.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from data import rink
from data.support.arrays import Array

State = dict[str, Any]
Action = dict[str, Any]
GOAL = 1j * rink.GOAL_Z  # the one that we attack
CONTROLS = ("steer", "acceleration", "brake", "nitro", "drift", "rescue", "fire")  # the columns of a controls array
STEER, ACCELERATION, BRAKE, NITRO, DRIFT, RESCUE, FIRE = range(len(CONTROLS))
NO_ITEM, BUBBLEGUM, CAKE, BOWLING_BALL, SWATTER = 0, 1, 2, 3, 7  # the engine's numbers for power-ups
MOVING = 0.06  # m a step; a kart that goes less far is standing still
AIRBORNE_Y = 1.5  # m; a kart that is higher has been blown up, or is being rescued
FLIPPED_TILT = 0.35  # leaning over 70 degrees


class Karts(NamedTuple):
    """Each field has the shape (matches, karts)."""

    position: Array
    heading: Array  # of length 1
    velocity: Array  # m/s


class Condition(NamedTuple):
    """The rest of what is known of those karts."""

    height: Array  # m
    tilt: Array  # 0 upright, 1 on its roof
    item: Array


class Puck(NamedTuple):
    """What a team knows of the puck. Each field has the shape (matches,)."""

    position: Array
    velocity: Array
    spread: Array  # m, the position's standard deviation
    unseen: Array  # steps since it was last seen
    lost: Array  # if so, `position` is only the next place to look

    @classmethod
    def known(cls, position: Array, velocity: Array) -> Puck:
        zero = 0 * position.real
        return cls(position, velocity, zero, zero, zero > 0)


class Scene(NamedTuple):
    """All that a team knows at one step. A team that cannot see the opponents has its own karts in their place."""

    own: Karts
    own_condition: Condition
    opponents: Karts
    opponents_condition: Condition
    puck: Puck
    sign: Array  # for each match: 1 if the team is red, -1 if it is blue
    restarted: Array  # for each match: whether the karts have just been put on their slots

    def from_other_side(self) -> Scene:
        own, opponents = (Karts(*(-field for field in karts)) for karts in (self.opponents, self.own))
        puck = self.puck._replace(position=-self.puck.position, velocity=-self.puck.velocity)
        return Scene(own, self.opponents_condition, opponents, self.own_condition, puck, -self.sign, self.restarted)


def map_arrays(change: Any, record: Any) -> Any:
    """A copy of a named tuple of arrays, or of such tuples, with `change` applied to every array."""
    return record._make(map_arrays(change, part) for part in record) if hasattr(record, "_make") else change(record)


def side_sign(team: int) -> int:
    """Multiplies a point to move it between the world and the team's frame, either way."""
    return 1 - 2 * team


def on_ice(vector: Sequence[float]) -> complex:
    return complex(vector[0], vector[2])


def unit(vectors: Array) -> Array:
    return vectors / (abs(vectors) + 1e-9)


def to_local(vectors: Array, heading: Array) -> Array:
    """The vectors as forward + i * left, for someone who faces along `heading`."""
    return vectors * heading.conj()


def along(vectors: Array, direction: Array) -> Array:
    """How far the vectors reach in that direction."""
    return to_local(vectors, direction).real


def tilt_of(rotation: Sequence[Any]) -> Any:
    """From the engine's quaternion (x, y, z, w)."""
    return rotation[0] ** 2 + rotation[2] ** 2


def read_karts(states: Sequence[State], sign: int) -> Karts:
    rows = []
    for state in states:
        kart = state["kart"]
        position = on_ice(kart["location"])
        ahead = on_ice(kart["front"]) - position
        rows.append((position, ahead / abs(ahead) if ahead else 1j, on_ice(kart["velocity"])))
    columns = np.array(rows, complex).reshape(-1, 3).T[:, None] * sign
    return Karts(*columns)


def read_condition(states: Sequence[State]) -> Condition:
    karts = [state["kart"] for state in states]
    rows = [(kart["location"][1], tilt_of(kart["rotation"]), kart["powerup"]["type"]) for kart in karts]
    return Condition(*np.array(rows, float).T[:, None])


def as_actions(controls: np.ndarray) -> list[Action]:
    """One team's (karts, CONTROLS) array as the course's dicts."""
    rows = ([*row[:BRAKE], *map(bool, row[BRAKE:])] for row in controls.tolist())
    return [dict(zip(CONTROLS, row)) for row in rows]
