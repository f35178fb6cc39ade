"""One step of many surrogate matches."""

from __future__ import annotations

from typing import Any

import numpy as np
from numba import njit

from data.rink import GOAL_Z
from tournament.surrogate.bodies import Constants
from tournament.surrogate.contacts import kart_on_kart, kart_on_puck, kart_on_wall, length, puck_on_wall, wall_gap
from tournament.surrogate.driving import TICK, TICKS, drive

_SPIN_KEPT = 0.1**TICK
_KART_REACH, _PUCK_REACH = 4.0, 7.0  # m; further from a wall than this, it cannot be touched within a step


@njit(cache=True)
def seed(value: int) -> None:
    np.random.seed(value)


@njit(cache=True, fastmath=True, error_model="numpy")
def step(karts: Any, pucks: Any, controls: Any, c: Constants) -> np.ndarray:
    """Advance (matches, karts) and (matches,) pucks in place. Returns +1 for a goal at +z and -1 for one at -z."""
    matches, count = karts.shape
    goals = np.zeros(matches)
    near_wall = np.zeros(count, np.bool_)
    for match in range(matches):
        puck = pucks[match]
        puck_near_wall = wall_gap(puck.position)[0] < _PUCK_REACH
        for index in range(count):
            near_wall[index] = wall_gap(karts[match, index].position)[0] < _KART_REACH
        for tick in range(TICKS):
            puck.velocity *= max(0.0, 1 - c.slide_friction * TICK / length(puck.velocity))
            puck.spin *= _SPIN_KEPT
            puck.position += puck.velocity * TICK
            if puck_near_wall:
                puck_on_wall(puck, c)
            for index in range(count):
                drive(karts[match, index], controls[match, index], tick, c)
            for index in range(count):
                kart = karts[match, index]
                kart_on_puck(kart, puck, c)
                for other in range(index):
                    kart_on_kart(kart, karts[match, other], c)
                if near_wall[index]:
                    kart_on_wall(kart, c)
        for index in range(count):
            karts[match, index].heading /= length(karts[match, index].heading)
        if abs(puck.position.imag) > GOAL_Z:
            goals[match] = np.sign(puck.position.imag)
    return goals
