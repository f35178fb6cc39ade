"""Hand-written ways to move a kart."""

from __future__ import annotations

import cmath
import math

from agents.roles.machine import Situation
from agents.world import Action

REVERSE_BEYOND = math.radians(65)  # a kart turns three times faster in reverse
_STEER_GAIN = 5  # for each radian of bearing
_BRAKING_MARGIN = 3.0  # m/s over the wanted speed
_RESCUE_STEPS, _REVERSING_STEPS = 20, 6  # of standing still


def steer_towards(now: Situation, point: complex) -> float:
    # The engine's response to a command is about its square.
    bearing = cmath.phase(now.relative(point))
    return -math.copysign(min(1.0, math.sqrt(abs(bearing) * _STEER_GAIN)), bearing)


def reverse_to_face(now: Situation, point: complex) -> Action:
    return {"brake": True, "steer": -steer_towards(now, point)}


def drive_to(now: Situation, point: complex, top_speed: float = math.inf) -> Action:
    steer = steer_towards(now, point)
    if abs(cmath.phase(now.relative(point))) > REVERSE_BEYOND:
        return {"brake": True, "steer": steer if now.speed > 0 else -steer}
    if now.speed > top_speed:
        return {"brake": now.speed > top_speed + _BRAKING_MARGIN, "steer": steer}
    return {"acceleration": 1.0, "steer": steer}


def back_out(now: Situation) -> Action:
    """Reverse towards open ice. If that fails, or the kart is on its roof, call a rescue."""
    if now.flipped or now.still_steps > _RESCUE_STEPS:
        return {"rescue": True}
    if now.steps_in_state >= _REVERSING_STEPS and now.still_steps > _REVERSING_STEPS:  # the obstacle is behind
        return {"acceleration": 1.0, "steer": steer_towards(now, 0)}
    return reverse_to_face(now, 0)


def rev_engine(now: Situation) -> Action:
    """For when the kart cannot move: it leaves at once when it can."""
    return {"acceleration": 1.0}
