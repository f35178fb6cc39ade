"""Works out from the karts' own states what is happening to them. Nobody tells an image agent of a goal."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from agents.roles.machine import Situation
from agents.world import AIRBORNE_Y, FLIPPED_TILT, MOVING, Action, Condition, Karts

_FROZEN = 0.002  # m a step; a kart that merely pushes on a wall shakes more than this
_ON_SLOT, _JUMP = 0.3, 4.0  # m
_STOPPED, _DRIVING, _TUMBLING = 0.2, 2.0, 3.0  # m/s
_LONGEST_FLIGHT_STEPS = 30  # a kart that stays up for longer is stuck on something


class Senses(NamedTuple):
    slots: list[complex]  # where the karts began
    restarted: bool
    pinned: bool
    karts: list[Situation]  # with nothing yet about the puck


def sense(karts: Karts, condition: Condition, before: Senses | None, last_actions: Sequence[Action]) -> Senses:
    """`before` is the last step's answer, or None. After a goal the karts freeze, then jump to their slots."""
    positions, headings, velocities = (field[0].tolist() for field in karts)
    heights, tilts, items = (field[0].tolist() for field in condition)
    earlier = before.karts if before else [Situation()] * len(positions)
    moved = [abs(position - then.position) for position, then in zip(positions, earlier)]
    slots, restarted, pinned = positions, True, False
    if before:
        slots = before.slots
        on_slots = all(abs(position - slot) < _ON_SLOT for position, slot in zip(positions, slots))
        restarted = on_slots and (before.pinned or max(moved) > _JUMP)
        stopped_dead = max(map(abs, velocities)) < _STOPPED and any(abs(then.speed) > _DRIVING for then in earlier)
        pinned = not on_slots and (max(moved) < _FROZEN if before.pinned else stopped_dead)
    situations = []
    for kart, action in enumerate(last_actions):
        still_steps = 0 if action.get("rescue") else earlier[kart].still_steps
        is_still = moved[kart] < MOVING
        is_blocked = bool(action.get("acceleration") or action.get("brake")) and is_still and not pinned
        situations.append(
            Situation(
                position=positions[kart],
                heading=headings[kart],
                speed=(velocities[kart] * headings[kart].conjugate()).real,
                restarted=restarted,
                pinned=pinned,
                airborne=heights[kart] > AIRBORNE_Y and is_still and still_steps < _LONGEST_FLIGHT_STEPS,
                flipped=tilts[kart] > FLIPPED_TILT and abs(velocities[kart]) < _TUMBLING,
                still_steps=still_steps + 1 if is_blocked else 0,
                item=int(items[kart]),
            )
        )
    return Senses(slots, restarted, pinned, situations)
