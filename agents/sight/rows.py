"""A scene from plain arrays of the engine's numbers, as a network or a batch of real games has them."""

from __future__ import annotations

from agents.sight.truth import true_puck
from agents.world import Condition, Karts, Scene, tilt_of, unit
from data.support.arrays import Array

# Where each quantity begins in a row of `one_network.kart_rows`.
_LOCATION, _FRONT, _VELOCITY, _ROTATION, _ITEM = 0, 3, 6, 9, 13
ROW_SIZE = 14
_DROP_Y = 6.55  # m; the puck is this high only in the pause after a goal, and at the first step after it


def _on_ice(rows: Array, start: int) -> Array:
    return rows[..., start] + 1j * rows[..., start + 2]


def _team(rows: Array, sign: Array) -> tuple[Karts, Condition]:
    position = _on_ice(rows, _LOCATION) * sign
    karts = Karts(position, unit(_on_ice(rows, _FRONT) * sign - position), _on_ice(rows, _VELOCITY) * sign)
    rotation = [rows[..., _ROTATION + axis] for axis in range(3)]
    return karts, Condition(rows[..., _LOCATION + 1], tilt_of(rotation), rows[..., _ITEM])


def scene_from_rows(own: Array, opponents: Array, puck: Array, sign: Array, last_puck: Array) -> Scene:
    """The karts are (matches, karts, ROW_SIZE) and the puck (matches, 3). `last_puck` is the last scene's position."""
    seen = true_puck(_on_ice(puck, 0) * sign, last_puck)
    return Scene(*_team(own, sign[:, None]), *_team(opponents, sign[:, None]), seen, sign, puck[:, 1] > _DROP_Y)
