"""Boxes, what they hold, and rescues, one step at a time. The numbers were measured on the engine."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from agents.world import BOWLING_BALL, CAKE, MOVING, NO_ITEM, SWATTER
from data.rink import STEP_SECONDS
from tournament.surrogate.contacts import dot, length, wall_gap
from tournament.surrogate.driving import compiled

_SWITCH = 6  # it turns the boxes into bananas for a moment, which is left out
BOX_CONTENTS = np.repeat([CAKE, BOWLING_BALL, _SWITCH, SWATTER], [6, 13, 2, 6])
CAKELESS_SECONDS = 15.0  # at the start of a match
_BOX_REACH, _BOX_REFILL = 1.08, 2.0  # m, and s
_BALL_SLOWEST, _BALL_LEAD = 32.0, 8.0  # m/s: it leaves at twice the kart's speed, plus the lead
_BALL_SKID, _BALL_SKID_SECONDS = 13.0, 0.8  # m/s² that it loses until it rolls
_BALL_MUZZLE, _BALL_ON_PUCK, _BALL_ON_KART = 1.4, 1.34, 1.1  # m between centres
_BALL_TRANSFER = 0.85  # share of the closing speed that the puck takes
_CAKE_SLOWEST, _CAKE_GAIN = 16.0, 2.17  # m/s, and the same again for each m/s of the kart's speed
_CAKE_RANGE, _CAKE_CONE = 50.0, 0.54  # m, and the cosine of the angle within which it finds a target
_BLAST_RADIUS, _SWAT_REACH = 5.0, 3.0  # m
_BLAST_SECONDS, _SAFE_SECONDS, _SWAT_SECONDS, _SQUASH_SECONDS, _RESCUE_SECONDS = 1.5, 7.0, 10.0, 5.0, 1.15
_BLAST_HEIGHT, _REST_HEIGHT = 2.7, 0.3  # m
_RESCUE_SHIFT = 1.4  # m; a rescue puts a kart on the nearest node of the engine's grid
_PATIENCE_STEPS = 35  # before a stuck kart is helped
_NEVER = -1.0


@compiled
def _contact_share(offset: complex, motion: complex, reach: float) -> float:
    """The share of `motion` after which a point that starts at `offset` is within `reach` of the origin."""
    if dot(offset, offset) < reach * reach:
        return 0.0
    speed_squared, closing = dot(motion, motion) + 1e-9, -dot(offset, motion)
    room = closing * closing - speed_squared * (dot(offset, offset) - reach * reach)
    if closing <= 0 or room < 0:
        return _NEVER
    share = (closing - math.sqrt(room)) / speed_squared
    return share if share <= 1 else _NEVER


@compiled
def _are_opponents(first: int, second: int, count: int) -> bool:
    return (2 * first < count) != (2 * second < count)


@compiled
def _can_be_hit(kart: Any) -> bool:
    return kart.safe_time <= 0 and kart.stun_time <= 0


@compiled
def _blow_up(kart: Any) -> None:
    if _can_be_hit(kart):
        kart.stun_time, kart.safe_time = _BLAST_SECONDS, _SAFE_SECONDS


@compiled
def _throw_cake(karts: Any, index: int, speed: float) -> None:
    """It flies to where the nearest opponent ahead will be, if that one holds its course."""
    kart, nearest = karts[index], _CAKE_RANGE
    cake_speed = _CAKE_SLOWEST + _CAKE_GAIN * speed
    for other in range(len(karts)):
        target = karts[other]
        offset = target.position - kart.position
        distance = length(offset)
        is_ahead = dot(offset, kart.heading) > _CAKE_CONE * distance and distance < nearest
        if _are_opponents(index, other, len(karts)) and is_ahead and _can_be_hit(target):
            nearest = distance
            if cake_speed > length(target.velocity):
                kart.missile, kart.missile_time = (
                    CAKE,
                    distance / (cake_speed - dot(target.velocity, offset) / distance),
                )
                kart.missile_position = target.position + target.velocity * kart.missile_time


@compiled
def use_buttons(karts: Any, index: int, control: Any) -> None:
    kart = karts[index]
    needs_help = kart.is_helped and (kart.tilt > 0 or kart.still_steps > _PATIENCE_STEPS)
    if (control.rescue or needs_help) and (kart.stun_time <= 0 or kart.tilt > 0):
        kart.position += _RESCUE_SHIFT * complex(np.random.normal(), np.random.normal())
        for _ in range(2):  # a net's corner has two walls to keep clear of
            gap, away = wall_gap(kart.position)
            kart.position += away * max(2 - gap, 0.0)
        kart.heading, kart.stun_time, kart.tilt, kart.still_steps = kart.north, _RESCUE_SECONDS, 0, 0
    if not control.fire or kart.stun_time > 0:
        return
    speed = dot(kart.velocity, kart.heading)
    if kart.item == CAKE:
        _throw_cake(karts, index, speed)
    elif kart.item == BOWLING_BALL:
        aim = kart.heading * complex(1.0, np.random.normal(0.0, 0.006))
        kart.missile, kart.missile_time = BOWLING_BALL, _BALL_SKID_SECONDS
        kart.missile_position = kart.position + _BALL_MUZZLE * aim
        kart.missile_velocity = max(2 * speed + _BALL_LEAD, _BALL_SLOWEST) * aim
    elif kart.item == SWATTER:
        kart.swat_time = _SWAT_SECONDS
    kart.item = NO_ITEM


@compiled
def _roll_ball(karts: Any, index: int, puck: Any) -> None:
    kart = karts[index]
    if kart.missile_time > 0:
        kart.missile_velocity *= 1 - _BALL_SKID * STEP_SECONDS / length(kart.missile_velocity)
    start = kart.missile_position
    kart.missile_position += kart.missile_velocity * STEP_SECONDS
    for other in range(len(karts)):
        target = karts[other]
        motion = (kart.missile_velocity - target.velocity) * STEP_SECONDS
        offset = kart.missile_position - target.position - motion
        if other != index and target.stun_time <= 0 and _contact_share(offset, motion, _BALL_ON_KART) != _NEVER:
            kart.missile = NO_ITEM
            if _are_opponents(index, other, len(karts)):
                _blow_up(target)
            return
    closing = kart.missile_velocity - puck.velocity
    offset = start - puck.position + puck.velocity * STEP_SECONDS
    share = _contact_share(offset, closing * STEP_SECONDS, _BALL_ON_PUCK)
    if share != _NEVER:
        normal = -(offset + share * closing * STEP_SECONDS)
        normal /= length(normal)
        kick = normal * max(dot(closing, normal), 0.0) * _BALL_TRANSFER * np.random.normal(1.0, 0.05)
        puck.velocity += kick
        if wall_gap(puck.position)[0] > length(kick) * STEP_SECONDS:
            puck.position += kick * (1 - share) * STEP_SECONDS
    if share != _NEVER or wall_gap(kart.missile_position)[0] < 0:
        kart.missile = NO_ITEM


@compiled
def _strike_opponents(karts: Any, index: int) -> None:
    kart = karts[index]
    cake_lands = kart.missile == CAKE and kart.missile_time <= 0
    for other in range(len(karts)):
        target = karts[other]
        if _are_opponents(index, other, len(karts)):
            if cake_lands and length(target.position - kart.missile_position) < _BLAST_RADIUS:
                _blow_up(target)
            if kart.swat_time > 0 and _can_be_hit(target) and length(target.position - kart.position) < _SWAT_REACH:
                kart.swat_time, target.squash_time = 0, _SQUASH_SECONDS
    if cake_lands:
        kart.missile = NO_ITEM


@compiled
def after_moving(karts: Any, index: int, moved: complex, puck: Any, boxes: Any) -> None:
    kart = karts[index]
    if kart.missile == BOWLING_BALL:
        _roll_ball(karts, index, puck)
    kart.missile_time -= STEP_SECONDS
    kart.swat_time -= STEP_SECONDS
    kart.squash_time -= STEP_SECONDS
    kart.safe_time -= STEP_SECONDS
    if kart.missile == CAKE or kart.swat_time > 0:
        _strike_opponents(karts, index)
    for box in boxes:
        offset = kart.position - moved - box.position
        if box.empty_time <= 0 and _contact_share(offset, moved, _BOX_REACH) != _NEVER:
            item = BOX_CONTENTS[np.random.randint(len(BOX_CONTENTS))]
            kart.item, box.empty_time = BOWLING_BALL if item == CAKE and box.cakeless_time > 0 else item, _BOX_REFILL
    flight = min(max((_SAFE_SECONDS - kart.safe_time) / _BLAST_SECONDS, 0.0), 1.0)
    kart.height = _REST_HEIGHT + _BLAST_HEIGHT * 4 * flight * (1 - flight)
    kart.still_steps = kart.still_steps + 1 if length(moved) < MOVING and kart.pace > 0 else 0
