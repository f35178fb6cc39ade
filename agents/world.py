"""The course's dicts as typed values, in the team's own frame, where it always attacks towards +z.

Points and directions are complex numbers x + iz. Multiplying by `heading.conj()` turns an offset
into forward + i * left. Arrays are batched over matches first, so training and play share their code.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from data import rink

State = dict[str, Any]
Action = dict[str, Any]
GOAL = 1j * rink.GOAL_Z  # the one that we attack


class Karts(NamedTuple):
    """Each field has the shape (matches, karts)."""

    position: np.ndarray
    heading: np.ndarray
    velocity: np.ndarray  # m/s


class Puck(NamedTuple):
    """What a team knows of the puck. Each field has the shape (matches,)."""

    position: np.ndarray
    velocity: np.ndarray
    spread: np.ndarray  # m, the position's standard deviation
    unseen: np.ndarray  # steps since it was last seen
    lost: np.ndarray  # if so, `position` is only the next place to look

    @classmethod
    def known(cls, position: np.ndarray, velocity: np.ndarray) -> Puck:
        zero = np.zeros(position.shape)
        return cls(position, velocity, zero, zero, zero > 0)


def side_sign(team: int) -> int:
    """Multiplies a point to move it between the world and the team's frame, either way."""
    return 1 - 2 * team


def on_ice(vector: Sequence[float]) -> complex:
    return complex(vector[0], vector[2])


def read_karts(states: Sequence[State], sign: int) -> Karts:
    rows = []
    for state in states:
        kart = state["kart"]
        position = on_ice(kart["location"])
        ahead = on_ice(kart["front"]) - position
        rows.append((position, ahead / abs(ahead) if ahead else 1j, on_ice(kart["velocity"])))
    columns = np.array(rows, complex).reshape(-1, 3).T[:, None] * sign
    return Karts(*columns)


def unit(vectors: Any) -> Any:
    return vectors / (abs(vectors) + 1e-9)
