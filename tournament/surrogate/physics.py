"""One step of many surrogate matches."""

from __future__ import annotations

import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numba import njit

from agents import world
from agents.driver import memory
from data import rink
from data.rink import GOAL_Z, STEP_SECONDS
from tournament.surrogate.bodies import CONTROL, Constants
from tournament.surrogate.contacts import kart_on_kart, kart_on_puck, kart_on_wall, length, puck_on_wall, wall_gap
from tournament.surrogate.driving import TICK, TICKS, drive
from tournament.surrogate.items import after_moving, use_buttons

_SPIN_KEPT = 0.1**TICK
_KART_REACH, _PUCK_REACH = 4.0, 7.0  # m; further from a wall than this, it cannot be touched within a step
_SOURCES = [
    *(Path(__file__).with_name(f"{name}.py") for name in ("bodies", "contacts", "driving", "items")),
    *(Path(str(module.__file__)) for module in (world, memory, rink)),
]


def _compiled_once(function: Callable[..., Any]) -> Any:
    """numba's cache notices edits to this file alone, so the entry is named after the others that go into it."""
    function.__qualname__ += hashlib.sha256(b"".join(path.read_bytes() for path in _SOURCES)).hexdigest()[:12]
    return njit(cache=True, nogil=True, fastmath=True, error_model="numpy")(function)


def step(karts: Any, pucks: Any, boxes: Any, controls: np.ndarray, constants: Constants, seed: int) -> np.ndarray:
    """Advance (matches, karts), (matches,) and (matches, boxes) in place. Returns +1 for a goal at +z, -1 at -z."""
    records = np.ascontiguousarray(controls, np.float32).view(CONTROL)[..., 0]
    return _step(karts, pucks, boxes, np.ascontiguousarray(records), constants, seed)


@_compiled_once
def _step(karts: Any, pucks: Any, boxes: Any, controls: Any, c: Constants, seed: int) -> np.ndarray:
    np.random.seed(seed)
    matches, count = karts.shape
    goals = np.zeros(matches)
    near_wall, start = np.zeros(count, np.bool_), np.zeros(count, np.complex128)
    for match in range(matches):
        puck = pucks[match]
        puck_near_wall = wall_gap(puck.position)[0] < _PUCK_REACH
        for index in range(count):
            use_buttons(karts[match], index, controls[match, index])
            start[index] = karts[match, index].position
            near_wall[index] = wall_gap(start[index])[0] < _KART_REACH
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
        for box in boxes[match]:
            box.empty_time -= STEP_SECONDS
            box.cakeless_time -= STEP_SECONDS
        for turn in range(count):
            index = (turn + seed) % count  # so that no kart always wins a tie
            kart = karts[match, index]
            kart.heading /= length(kart.heading)
            after_moving(karts[match], index, kart.position - start[index], puck, boxes[match])
        if abs(puck.position.imag) > GOAL_Z:
            goals[match] = np.sign(puck.position.imag)
    return goals
