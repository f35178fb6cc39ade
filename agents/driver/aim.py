"""How well a kart, or a bowling ball fired from it, is aimed. A few centimetres decide where the puck goes."""

from __future__ import annotations

from typing import NamedTuple

from agents.world import GOAL, to_local, unit
from data.support.arrays import Array

_CONTACT = 1.34  # m between the centres as they meet; it is about the same for the ball and for a kart's corner
_SHOT_SPEED = 28.0  # m/s, typically
_LONGEST_LEAD = 1.5  # s


class Aim(NamedTuple):
    """Both are as forward + i * left of the kart."""

    spot: Array  # m, to where the striker's centre must be to send the puck at the goal
    shot: Array  # the direction in which the puck should then leave


def aim(position: Array, heading: Array, puck: Array, puck_velocity: Array, speed: Array) -> Aim:
    """For a striker that leaves `position` at that speed. The hit must also cancel the puck's own drift."""
    meeting = puck + puck_velocity * (abs(puck - position) / speed).clip(0, _LONGEST_LEAD)
    shot = to_local(unit(unit(GOAL - meeting) * _SHOT_SPEED - puck_velocity), heading)
    return Aim(to_local(meeting - position, heading) - _CONTACT * shot, shot)
