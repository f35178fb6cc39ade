"""What the driver carries from one step to the next, because the protocol does not tell it."""

from __future__ import annotations

from typing import NamedTuple

from agents.world import DRIFT, GOAL, MOVING, STEER, Karts, Puck, Scene, along, to_local, unit
from data.support.arrays import Array, library_of, places

DRIFT_SPEED = 10.0  # m/s; a slower kart cannot drift
BOOST_DRIFT_STEPS = 11  # a drift this long ends in a boost
_BOOST_STEPS = 40
_LONGEST_UNWIND_STEPS = 7  # for which a kart goes on turning after a drift
_INCUMBENT_BONUS = 0.3  # s, so that the roles do not flicker
_PUCK_LEAD = 0.5  # s of the puck's motion to allow for
_RUN_UP = 4.0  # m behind the puck
_CRUISING_SPEED = 18.0  # m/s
_SECONDS_A_RADIAN = 0.45


class Memory(NamedTuple):
    """Each field has the shape (matches, karts). Turns and drifts are negative to the left."""

    position: Array
    heading: Array
    turn: Array  # the sine of the last step's turn
    is_chaser: Array
    drift_steps: Array  # of the drift that it is in
    unwind_steps: Array  # that are left of the swing after a drift
    boost_steps: Array  # that are left
    still_steps: Array  # since it last moved
    steer: Array  # its last command

    @classmethod
    def blank(cls, karts: Karts) -> Memory:
        nowhere = 0 * karts.position
        zero = nowhere.real + 0
        return cls(nowhere, nowhere, zero, zero > 0, zero, zero, zero, zero, zero)


def is_least(values: Array) -> Array:
    """True at one place in each row: its first smallest value."""
    return places(values, 1) == values.argmin(-1)[:, None]


def seconds_to_get_behind(karts: Karts, puck: Puck) -> Array:
    ahead = puck.position + _PUCK_LEAD * puck.velocity
    route = (ahead - _RUN_UP * unit(GOAL - ahead))[:, None] - karts.position
    turn = library_of(route).angle(to_local(route, karts.heading))
    return abs(route) / _CRUISING_SPEED + _SECONDS_A_RADIAN * abs(turn)


def _can_drift(karts: Karts) -> Array:
    return along(karts.velocity, karts.heading) > DRIFT_SPEED


def after_seeing(memory: Memory, scene: Scene) -> Memory:
    playing_on = ~scene.restarted[:, None]
    own, memory = scene.own, Memory(*[field * playing_on for field in memory])
    return memory._replace(
        position=own.position,
        heading=own.heading,
        turn=to_local(own.heading, memory.heading).imag,
        is_chaser=is_least(seconds_to_get_behind(own, scene.puck) - _INCUMBENT_BONUS * memory.is_chaser),
        drift_steps=memory.drift_steps * _can_drift(own),
        still_steps=(memory.still_steps + 1) * (abs(own.position - memory.position) < MOVING),
    )


def after_acting(memory: Memory, own: Karts, controls: Array) -> Memory:
    """Follows the engine's rules for drifts."""
    xp, drift = library_of(controls), memory.drift_steps
    side = xp.sign(controls[..., STEER]) * controls[..., DRIFT] * _can_drift(own)
    released = drift * (side == 0)
    starting, continuing = side * (memory.unwind_steps == 0), (drift + xp.sign(drift)) * (side != 0)
    unwind = memory.unwind_steps + released.clip(-_LONGEST_UNWIND_STEPS, _LONGEST_UNWIND_STEPS)
    boost_left = (memory.boost_steps - 1).clip(0, _BOOST_STEPS)
    return memory._replace(
        drift_steps=xp.where(drift == 0, starting, continuing),
        unwind_steps=unwind - xp.sign(unwind),
        boost_steps=xp.where(abs(released) >= BOOST_DRIFT_STEPS, 0 * boost_left + _BOOST_STEPS, boost_left),
        steer=controls[..., STEER],
    )
