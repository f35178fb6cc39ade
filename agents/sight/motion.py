"""How a puck is expected to move in one step: it slides, bounces off the boards, and is hit by our own karts."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from agents.world import Karts, along, to_local, unit
from data import rink
from data.rink import STEP_SECONDS

_WALL_BOUNCE, _WALL_GRIP = 0.47, 0.22  # shares of the closing speed
_NET_DEPTH = 1.0  # m; an estimate that is further into a goal is taken to be wrong, and is bounced back
_TOUCH = 1.55  # m between the centres of a kart and a puck that it touches
_HIT_GAIN = 1.15  # the puck's change of speed, for each m/s at which a kart closes on it
_BOUNCE_DOUBT, _HIT_DOUBT = 0.15, 0.6  # shares of the closing speed
_NEAR_MISS_DOUBT = 1.0  # m/s, for a kart that may have touched it


class Prediction(NamedTuple):
    position: np.ndarray
    velocity: np.ndarray
    doubt: np.ndarray  # m/s, the error to expect in the velocity because of contacts


def predict(position: np.ndarray, velocity: np.ndarray, karts: Karts) -> Prediction:
    slowed = velocity * np.maximum(0, 1 - rink.PUCK_FRICTION * STEP_SECONDS / (abs(velocity) + 1e-9))
    position, velocity, doubt = _bounce(position + (slowed + velocity) * (STEP_SECONDS / 2), slowed)
    for kart, motion in zip(karts.position.T, karts.velocity.T):  # our own hits are often out of the cameras' sight
        if abs(position - kart).min() >= 2 * _TOUCH:
            continue
        normal = unit(position - kart - (velocity - motion) * (STEP_SECONDS / 2))
        touching = abs(position - kart) < _TOUCH
        closing = np.maximum(along(motion - velocity, normal), 0) * touching
        velocity += _HIT_GAIN * closing * normal
        position = np.where(touching, kart + _TOUCH * normal, position)
        doubt += _HIT_DOUBT * closing + _NEAR_MISS_DOUBT * (abs(position - kart) < 2 * _TOUCH)
    return Prediction(position, velocity, doubt)


def _bounce(position: np.ndarray, velocity: np.ndarray) -> Prediction:
    gap, normal = rink.nearest_wall(position)
    if gap.min() >= rink.PUCK_RADIUS:
        return Prediction(position, velocity, np.zeros(gap.shape))
    local = to_local(velocity, normal)
    in_goal_mouth = (abs(position.real) < rink.GOAL_HALF_WIDTH) & (gap > -_NET_DEPTH)
    depth = np.where(in_goal_mouth, 0, np.maximum(rink.PUCK_RADIUS - gap, 0))
    push = np.maximum(local.real, 0) * (depth > 0) * (1 + _WALL_BOUNCE)
    # A disc that starts to roll along the boards loses a third of its speed, if they grip it that well.
    rub = np.sign(local.imag) * np.minimum(abs(local.imag) / 3, _WALL_GRIP * push)
    position = position - depth * normal * (1 + _WALL_BOUNCE * (push > 0))
    return Prediction(position, velocity - (push + 1j * rub) * normal, _BOUNCE_DOUBT * push)
