"""How a kart answers its controls, one engine tick at a time."""

from __future__ import annotations

from typing import Any

from numba import njit

from agents.driver.memory import DRIFT_SPEED
from tournament.surrogate.bodies import Constants

TICKS = 12  # in a step
TICK = 1 / 120  # s
_COASTING = 0.15  # share of its speed that a kart loses in a second with neither pedal
_SQUASHED_PACE = 0.5
_HOP_SECONDS, _UNWIND_SECONDS = 0.4, 0.7  # at the start of a drift, and at most at its end
_BOOST_DRIFT_SECONDS, _BOOST_SECONDS = 1.02, 4.0  # a drift longer than the first gives a boost for the second
_DRIFT_STEER, _DRIFT_TRIM = 0.5, 0.3  # a drift steers by itself, and the command only trims it
compiled: Any = njit(fastmath=True, error_model="numpy", inline="always")


@compiled
def ramp(value: float, start: float, end: float) -> float:
    return min(max((value - start) / (end - start), 0.0), 1.0)


@compiled
def _pull(speed: float, c: Constants) -> float:
    if speed < 0:
        return c.pull_from_reverse
    if speed < 10:
        return c.pull_0 + (c.pull_5 - c.pull_0) * ramp(speed, 0, 5) + (c.pull_10 - c.pull_5) * ramp(speed, 5, 10)
    return c.pull_10 + (c.pull_15 - c.pull_10) * ramp(speed, 10, 15) + (c.pull_22 - c.pull_15) * ramp(speed, 15, 22)


@compiled
def _curvature(speed: float, c: Constants) -> float:
    if speed < 0:
        return c.curvature_reverse
    slow = (c.curvature_10 - c.curvature_0) * ramp(speed, 0, 10)
    return c.curvature_0 + slow + (c.curvature_25 - c.curvature_10) * ramp(speed, 10, 25)


@compiled
def _drift(kart: Any, control: Any, speed: float, c: Constants) -> float:
    """Advance the drift. Letting go of one swings the kart further round, and a long one gives a boost."""
    kart.hop_time -= TICK
    kart.unwind_time -= TICK
    kart.boost_time -= TICK
    if kart.skid == 0:
        if control.drift and speed > DRIFT_SPEED and kart.hop_time <= 0 and kart.unwind_time <= 0:
            kart.skid, kart.skid_time, kart.hop_time = 1.0 if control.steer > 0 else -1.0, 0.0, _HOP_SECONDS
    elif speed < DRIFT_SPEED:
        kart.skid = 0.0
    else:
        kart.skid_time += TICK
        if not control.drift:
            kart.unwind_time, kart.unwind_spin, kart.skid = (
                min(kart.skid_time, _UNWIND_SECONDS),
                -kart.skid * c.unwind_turn / _UNWIND_SECONDS,
                0.0,
            )
            if kart.skid_time > _BOOST_DRIFT_SECONDS:
                kart.boost_time = _BOOST_SECONDS
                return speed + c.boost_speed / 2
    return speed


@compiled
def drive(kart: Any, control: Any, tick: int, c: Constants) -> None:
    if kart.stun_time > 0:  # the engine goes on reporting the velocity that it had
        kart.stun_time -= TICK
        if kart.stun_time <= 0:
            kart.velocity, kart.spin, kart.skid, kart.boost_time, kart.tilt = 0, 0, 0, 0, 0
        return
    local = kart.velocity * kart.heading.conjugate()
    speed, slip = _drift(kart, control, local.real, c), local.imag
    steer = max(abs(control.steer) - (tick + 1) / TICKS, 0.0) * (1.0 if control.steer > 0 else -1.0)
    if kart.skid:
        steer = _DRIFT_STEER * kart.skid + _DRIFT_TRIM * steer
    boost = ramp(kart.boost_time, 0, 1)
    kart.brake_time = kart.brake_time + TICK if control.brake and speed > 0 else 0.0
    if control.acceleration:
        speed += (_pull(speed, c) * kart.power + boost * c.boost_pull) * TICK * control.acceleration
    elif not control.brake:
        speed *= 1 - _COASTING * TICK
    elif speed > 0:
        speed -= (c.braking + c.braking_growth * kart.brake_time) * TICK
    else:
        speed -= c.reverse_pull * TICK
    pace = kart.pace * (_SQUASHED_PACE if kart.squash_time > 0 else 1.0)
    speed = min(max(speed, -c.reverse_speed * pace), c.top_speed * pace + boost * c.boost_speed)
    kart.spin += (-steer * speed * _curvature(speed, c) * kart.agility - kart.spin) * c.steering_response
    slip += (kart.spin * c.rear_axle - slip) * c.grip
    kart.velocity = complex(speed, slip) * kart.heading
    if kart.shove_time > 0:
        kart.shove_time -= TICK
        kart.velocity += kart.shove * TICK
    turn = (kart.spin + (kart.unwind_spin if kart.unwind_time > 0 else 0.0)) * TICK
    kart.heading *= complex(1 - turn * turn / 2, turn)
    kart.position += kart.velocity * TICK
