"""Collisions among karts, the puck and the boards, as impulses."""

from __future__ import annotations

import math
from typing import Any

import numpy as np

from data.rink import GOAL_BACK_Z, PUCK_RADIUS, WALL_NORMALS, WALL_OFFSETS
from tournament.surrogate.bodies import PUCK_MASS, Constants
from tournament.surrogate.driving import compiled, ramp

_POST, _POST_RADIUS = 10.9 + 64.8j, 0.45
_FLIPPED_SECONDS = 60.0  # in effect, until it is rescued
_END = WALL_OFFSETS[-1]


@compiled
def dot(a: complex, b: complex) -> float:
    return a.real * b.real + a.imag * b.imag


@compiled
def length(a: complex) -> float:
    return math.sqrt(dot(a, a)) + 1e-9


@compiled
def wall_gap(point: complex) -> tuple[float, complex]:
    """Distance to the boards, posts or nets, and the direction that leads away from them."""
    folded = complex(abs(point.real), abs(point.imag))
    gap, away = 1e9, 0j
    if folded.real > _POST.real and (folded.imag < _END + 1 or folded.real > _POST.real + 1):
        for wall in range(len(WALL_OFFSETS)):
            distance = WALL_OFFSETS[wall] - dot(folded, WALL_NORMALS[wall])
            if distance < gap:
                gap, away = distance, -WALL_NORMALS[wall]
    elif folded.imag > _POST.imag:  # inside a goal
        side, back = _POST.real - _POST_RADIUS - folded.real, GOAL_BACK_Z - folded.imag
        gap, away = (side, -1 + 0j) if side < back else (back, -1j)
    else:
        distance = length(folded - _POST)
        gap, away = distance - _POST_RADIUS, (folded - _POST) / distance
    return gap, complex(away.real if point.real > 0 else -away.real, away.imag if point.imag > 0 else -away.imag)


@compiled
def _scattered(normal: complex, scatter: float) -> complex:
    tilted = normal * complex(1.0, np.random.normal(0.0, scatter))
    return tilted / length(tilted)


@compiled
def puck_on_wall(puck: Any, c: Constants) -> bool:
    gap, away = wall_gap(puck.position)
    if gap >= PUCK_RADIUS:
        return False
    puck.position += away * (PUCK_RADIUS - gap)
    closing = -dot(puck.velocity, away)
    if closing > 0:
        dead = np.random.random() < 0.1 * puck.scatter  # now and then the engine's boards give little back
        push = closing * (1 + c.wall_bounce * (np.random.uniform(0.2, 1.0) if dead else 1.0))
        # Friction at the rim trades sliding for spin, until the puck rolls along the boards.
        sliding, limit = dot(puck.velocity, 1j * away) - puck.spin * PUCK_RADIUS, c.wall_friction * push
        rub = min(max(-sliding / 3, -limit), limit)
        puck.velocity += complex(push, rub) * away
        puck.spin -= 2 * rub / PUCK_RADIUS
    return True


@compiled
def _push_kart(kart: Any, arm: complex, impulse: complex, c: Constants) -> None:
    kart.velocity += impulse / kart.mass
    kart.spin += dot(1j * arm, impulse) / (kart.mass * c.kart_inertia)


@compiled
def _give(kart: Any, arm: complex, normal: complex, c: Constants) -> float:
    """The speed that a unit impulse gives the kart at `arm`."""
    return (1 + dot(1j * arm, normal) ** 2 / c.kart_inertia) / kart.mass


@compiled
def _liveliness(kart: Any) -> float:
    """The engine makes a kart less bouncy as it speeds up: 1 below 5 m/s, 0 above 20."""
    return 1 - ramp(abs(dot(kart.velocity, kart.heading)), 5, 20)


@compiled
def _nearest_on_hull(local: complex, c: Constants) -> complex:
    """The point of a bevelled box nearest to a point outside it, both as forward + i * left."""
    folded = complex(abs(local.real), abs(local.imag))
    nose, shoulder = complex(c.half_length, c.nose_half_width), complex(c.half_length - c.bevel_length, c.half_width)
    if folded.imag < nose.imag:
        nearest = complex(min(folded.real, nose.real), folded.imag)
    elif folded.real < shoulder.real:
        nearest = complex(folded.real, min(folded.imag, shoulder.imag))
    else:
        bevel = shoulder - nose
        nearest = nose + bevel * ramp(dot(folded - nose, bevel), 0, dot(bevel, bevel))
    return complex(math.copysign(nearest.real, local.real), math.copysign(nearest.imag, local.imag))


@compiled
def kart_on_puck(kart: Any, puck: Any, c: Constants) -> None:
    offset = puck.position - kart.position
    if dot(offset, offset) > 4 or kart.stun_time > 0:
        return
    arm = _nearest_on_hull(offset * kart.heading.conjugate(), c) * kart.heading
    distance = length(offset - arm)
    if distance >= PUCK_RADIUS:
        return
    normal = (offset - arm) / distance if distance > 0.01 else offset / length(offset)
    puck.position += normal * (PUCK_RADIUS - distance)
    normal = _scattered(normal, 0.04 * puck.scatter)
    relative = puck.velocity - kart.velocity - 1j * arm * kart.spin
    closing = -dot(relative, normal)
    if closing > 0:
        bounce = c.hit_bounce_fast + (c.hit_bounce_slow - c.hit_bounce_fast) * _liveliness(kart)
        bounce += np.random.normal(0.0, 0.05 * puck.scatter)
        impulse = closing * (1 + bounce) / (1 / PUCK_MASS + _give(kart, arm, normal, c))
        puck.velocity += impulse / PUCK_MASS * normal
        _push_kart(kart, arm, -impulse * normal, c)
    before = puck.position
    if puck_on_wall(puck, c):  # wedged: what the puck cannot give, the kart must
        kart.position += normal * min(dot(puck.position - before, normal), 0.0)
        if closing > 12 and np.random.random() < 0.05 * puck.scatter:
            kart.stun_time, kart.tilt, kart.velocity = _FLIPPED_SECONDS, 1.0, 0  # it rides up the puck and flips


@compiled
def kart_on_wall(kart: Any, c: Constants) -> None:
    if kart.stun_time > 0:
        return
    for end in (-1.0, 1.0):  # against walls and each other, a kart is two discs
        arm = end * (c.half_length - c.half_width) * kart.heading
        gap, away = wall_gap(kart.position + arm)
        if gap < c.half_width:
            kart.position += away * (c.half_width - gap)
            arm -= away * c.half_width
            velocity = kart.velocity + 1j * arm * kart.spin
            closing = -dot(velocity, away)
            if closing > 0:
                impulse = (
                    closing * (1 + c.kart_wall_bounce * (0.2 + 0.8 * _liveliness(kart))) / _give(kart, arm, away, c)
                )
                limit = c.kart_wall_friction * impulse
                rub = min(max(-dot(velocity, 1j * away) * kart.mass / 2, -limit), limit)
                _push_kart(kart, arm, complex(impulse, rub) * away, c)


@compiled
def _shove(kart: Any, normal: complex, c: Constants) -> None:
    """The engine parts karts that touch with a sideways push."""
    if kart.shove_time <= 0:
        left = 1j * kart.heading
        kart.shove, kart.shove_time, kart.spin = left * math.copysign(c.kart_shove, dot(left, normal)), 0.1, 0.0


@compiled
def kart_on_kart(first: Any, second: Any, c: Constants) -> None:
    offset = second.position - first.position
    if dot(offset, offset) > 3 or first.stun_time > 0 or second.stun_time > 0:
        return
    reach = c.half_length - c.half_width
    arm = first.heading * min(max(dot(offset, first.heading), -reach), reach)
    other_arm = second.heading * min(max(dot(arm - offset, second.heading), -reach), reach)
    distance = length(offset + other_arm - arm)
    if distance >= 2 * c.half_width:
        return
    normal = (offset + other_arm - arm) / distance
    first.position -= normal * (c.half_width - distance / 2)
    second.position += normal * (c.half_width - distance / 2)
    closing = dot(first.velocity - second.velocity, normal)
    if closing > 0:
        impulse = normal * closing * (1 + c.kart_bounce) / (1 / first.mass + 1 / second.mass)
        first.velocity -= impulse / first.mass
        second.velocity += impulse / second.mass
    _shove(first, -normal, c)
    _shove(second, normal, c)
