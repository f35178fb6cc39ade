"""Scripted playing styles, batched: sparring partners in the surrogate and on the real engine alike."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from agents.driver.moves import BASIC_MOVES, controls_of
from agents.world import BRAKE, GOAL, STEER, Karts, Puck, along, to_local, unit
from data import rink
from data.support.arrays import Array, library_of, like

_CONTROLS = controls_of(BASIC_MOVES)
_LONGEST_SWING, _GUARD_POST, _AT_POST = 9.0, 7.0, 4.0  # m: behind the puck, out from the goal, and from that post
_SHADOW_GAP, _SHADOW_BEYOND = 15.0, 25.0  # m: from the puck, and of the puck from the goal
_SLOW = 1.5  # m/s
_PATIENCE_STEPS, _BACKING_STEPS = 6, 5


class Style(NamedTuple):
    """Each field is a number, or an array that broadcasts to (matches, karts)."""

    swing: Array = 0.0  # how far behind the puck it aims, as a share of its distance
    lead: Array = 0.0  # s of the puck's motion that it allows for
    reverse_beyond: Array = 1.5  # radians of bearing
    wedge: Array = 0.0  # 1 drives the puck at the boards instead of the goal
    guard: Array = 0.0  # m; waits at its goal until the puck is this near to it (0 never waits)
    shadow: Array = 0.0  # 1 makes the second kart block the line from the puck to its goal


STYLES = {
    "chaser": Style(reverse_beyond=2.4),
    "striker": Style(swing=0.35, lead=0.4, reverse_beyond=1.1),
    "wedger": Style(swing=0.2, lead=0.2, wedge=1.0),
    "goalie": Style(swing=0.3, lead=0.3, reverse_beyond=1.1, guard=np.array([0.0, 35.0])),
    "sitter": Style(lead=0.3, reverse_beyond=1.0, guard=25.0),
    "blocker": Style(swing=0.3, lead=0.3, reverse_beyond=1.2, shadow=np.array([0.0, 1.0])),
}


def _nearest_move(steer: Array, brake: Array) -> Array:
    moves = like(_CONTROLS, steer)
    wrong_pedal = brake[..., None] != (moves[:, BRAKE] > 0)
    return moves[(abs(steer[..., None] - moves[:, STEER]) + 9 * wrong_pedal).argmin(-1)]


def play_style(style: Style, karts: Karts, puck: Puck, backing: Array) -> tuple[Array, Array]:
    """Each kart's controls, and the next step's `backing`. The style's fields must be arrays.

    `backing` starts at zero. Below zero it counts slow steps; above zero, the steps of reversing that are left.
    """
    xp, at = library_of(karts.position), puck.position[:, None]
    distance = abs(at - karts.position)
    ahead = at + puck.velocity[:, None] * style.lead * (distance / 10).clip(0, 1.5)
    aim = xp.where(style.wedge > 0, rink.nearest_wall(at)[1], unit(GOAL - ahead))
    target = ahead - aim * (style.swing * (distance + 2)).clip(0, _LONGEST_SWING)
    from_home = ahead + GOAL
    blocking = (style.shadow > 0) & (abs(from_home) > _SHADOW_BEYOND)
    target = xp.where(blocking, ahead - _SHADOW_GAP * unit(from_home), target)
    waiting = (style.guard > 0) & (abs(from_home) > style.guard)
    target = xp.where(waiting, _GUARD_POST * unit(from_home) - GOAL, target)
    at_post = waiting & (abs(target - karts.position) < _AT_POST)
    bearing = xp.angle(to_local(xp.where(at_post, ahead, target) - karts.position, karts.heading))
    speed = along(karts.velocity, karts.heading)
    backing = (backing - 1) * ((backing > 0) | ((abs(speed) < _SLOW) & ~at_post))
    backing = xp.where(backing < -_PATIENCE_STEPS, _BACKING_STEPS, backing)
    brake = xp.where(at_post, speed > 0, abs(bearing) > style.reverse_beyond) ^ (backing > 0)
    steer = -xp.sign(bearing) * xp.sqrt(abs(bearing) * 4).clip(0, 1)
    return _nearest_move(xp.where(brake & (speed < 1), -steer, steer), brake), backing


def for_karts(style: Style, count: int) -> Style:
    return Style(*(np.resize(value, count) for value in style))
