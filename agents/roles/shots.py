"""Where to meet the puck, which way to hit it, and when to fire an item."""

from __future__ import annotations

import cmath
import math
from typing import NamedTuple

from agents.roles import constants
from agents.roles.machine import Situation
from agents.world import BOWLING_BALL, CAKE, NO_ITEM, unit
from data import rink

_TOP_SPEED, _PULL = 22.0, 9.0  # m/s and m/s² of a kart, roughly
_HIT_SPEED = 20.0  # m/s that a kart gives the puck, roughly
_BALL_SLOWEST, _BALL_LEAD, _BALL_SKID = 32.0, 8.0, 4.0  # m/s; a ball leaves at twice the kart's speed, plus the lead
_BALL_MUZZLE = 1.4  # m ahead of the kart
_BALL_TRANSFER = 0.85  # the share of the closing speed that the puck takes
BALL_CONTACT = 1.34  # m between the centres of a ball and the puck
_WALL_BOUNCE = 0.47
_WALLS = list(zip(rink.WALL_OFFSETS.tolist(), rink.WALL_NORMALS.tolist()))


def clamp(value: float, limit: float) -> float:
    return max(-limit, min(limit, value))


def on_rink(point: complex, margin: float) -> complex:
    """As `rink.inside`, for one point, on which that would take most of a step's time."""
    folded = complex(abs(point.real), abs(point.imag))
    for offset, normal in _WALLS:
        if (beyond := (folded / normal).real + margin - offset) > 0:
            folded -= beyond * normal
    return complex(math.copysign(folded.real, point.real), math.copysign(folded.imag, point.imag))


def puck_after(now: Situation, seconds: float) -> complex:
    speed = abs(now.puck_velocity)
    seconds = min(seconds, speed / rink.PUCK_FRICTION)
    free = now.puck + unit(now.puck_velocity) * seconds * (speed - rink.PUCK_FRICTION * seconds / 2)
    at_boards = on_rink(free, rink.PUCK_RADIUS)
    return at_boards + _WALL_BOUNCE * (at_boards - free)


class Shot(NamedTuple):
    puck: complex  # where it will be hit
    direction: complex  # in which to hit it
    approach: complex  # from the kart to there

    @property
    def off_line(self) -> float:
        """Radians from the shot's direction to the kart's approach. It is 0 for a kart straight behind the puck."""
        return cmath.phase(self.approach / self.direction)

    def beside_puck(self, metres: float) -> complex:
        """The point to aim at so as to cut the puck as a billiard ball is cut, with that distance at contact."""
        return self.puck + 1j * unit(self.approach) * metres * math.sin(clamp(self.off_line, math.pi / 2))


def _shot_at(now: Situation, puck: complex) -> Shot:
    """At the nearest part of the goal, and against any drift to the side."""
    to_goal = unit(complex(clamp(puck.real, constants.AIM_WIDTH), rink.GOAL_Z + constants.AIM_DEPTH) - puck) or 1j
    drift = (now.puck_velocity / to_goal).imag
    return Shot(puck, to_goal * unit(complex(_HIT_SPEED, -constants.DRIFT_ALLOWANCE * drift)), puck - now.position)


def kart_shot(now: Situation) -> Shot:
    puck, speed = now.puck, max(now.speed, 0)
    for _ in range(2):  # the time to get there depends on where the puck is by then
        metres = max(abs(puck - now.position) - 2 * rink.PUCK_RADIUS, 0)
        seconds = max((math.sqrt(speed**2 + 2 * _PULL * metres) - speed) / _PULL, metres / _TOP_SPEED)
        puck = puck_after(now, min(constants.LEAD * seconds, constants.LONGEST_LEAD))
    return _shot_at(now, puck)


def _ball_speed(now: Situation) -> float:
    return max(2 * now.speed + _BALL_LEAD, _BALL_SLOWEST) - _BALL_SKID


def ball_shot(now: Situation) -> Shot:
    puck = now.puck
    for _ in range(2):
        puck = puck_after(now, max(abs(puck - now.position) - _BALL_MUZZLE - BALL_CONTACT, 0) / _ball_speed(now))
    return _shot_at(now, puck)


def _ball_would_score(now: Situation) -> bool:
    puck = ball_shot(now).puck
    ahead = now.relative(puck)
    if not (0 < ahead.real < constants.BOWLING_RANGE and abs(ahead.imag) < BALL_CONTACT):
        return False
    normal = now.heading * cmath.rect(1, math.asin(ahead.imag / BALL_CONTACT))
    closing = ((_ball_speed(now) * now.heading - now.puck_velocity) / normal).real
    velocity = now.puck_velocity + _BALL_TRANSFER * closing * normal
    if velocity.imag <= 0:
        return False
    return abs(puck.real + velocity.real * (rink.GOAL_Z - puck.imag) / velocity.imag) < constants.BOWLING_WIDTH


def should_fire(now: Situation) -> bool:
    """A cake finds an opponent by itself, and opponents gather at the puck. Other items only take up room."""
    if now.item == BOWLING_BALL:
        return _ball_would_score(now)
    if now.item == CAKE:
        puck = now.relative(now.puck)
        return abs(puck.imag) < puck.real < constants.CAKE_RANGE
    return now.item != NO_ITEM
