"""What the sidekick can be told to do, and when each order is over. Everything is in the team's frame."""

from __future__ import annotations

import cmath
import math
from enum import Enum
from typing import NamedTuple

from agents.roles.chaser import CHASER
from agents.roles.machine import Machine, Situation
from agents.roles.steering import drive_to, steer_towards
from agents.world import Action
from data.rink import STEP_SECONDS

_CONTACT = 3.0  # m between the centres of a kart and a puck that it touches
_KICK = 2.0  # m/s of change in the puck's velocity
_ARRIVED, _STRAYED = 3.0, 7.0  # m from the spot
_GUARDED = 12.0  # m round the spot, within which a guard clears the puck
_FACING = math.radians(50)
_SHUNT, _SHUNTING_SPEED = 3.0, 5.0  # m behind the spot, and m/s, at most
_GUARD_SECONDS = 10.0
_GAP = 7.0  # m behind the person
_CLOSING_RATE = 1.5  # m/s of speed for each metre still to go
_CRAWL = 1.5  # m/s; below this the brake would start the kart backwards


class Order(str, Enum):
    ATTACK = "attack"
    GUARD = "guard"
    FOLLOW = "follow"
    STOP = "stop"


class View(NamedTuple):
    me: Situation
    person: Situation
    spot: complex


def halt(now: Situation) -> Action:
    return {"brake": now.speed > _CRAWL, "acceleration": 0.3 * (now.speed < -_CRAWL)}


class Task:
    """An order that is being carried out. It ends when its time is up, or sooner if its work is done."""

    order: Order
    longest_seconds: float

    def __init__(self) -> None:
        self.steps_left = round(self.longest_seconds / STEP_SECONDS)

    def act(self, view: View) -> Action:
        raise NotImplementedError


class Attack(Task):
    """Hit the puck towards their goal."""

    order, longest_seconds = Order.ATTACK, 20.0

    def __init__(self) -> None:
        super().__init__()
        self._chaser = Machine(CHASER)
        self._before: Situation | None = None

    def act(self, view: View) -> Action:
        now, before = view.me, self._before or view.me
        if min(now.distance, before.distance) < _CONTACT and abs(now.puck_velocity - before.puck_velocity) > _KICK:
            self.steps_left = 0
        self._before = now
        return self._chaser.act(now)


class Guard(Task):
    """Go to the spot, and stay there for a while, facing the puck and clearing it if it comes near."""

    order, longest_seconds = Order.GUARD, 30.0

    def __init__(self) -> None:
        super().__init__()
        self._chaser = Machine(CHASER)
        self._is_there = self._is_returning = False

    def act(self, view: View) -> Action:
        now, away = view.me, abs(view.spot - view.me.position)
        self._is_there = away < (_STRAYED if self._is_there else _ARRIVED)
        if self._is_there:
            self.steps_left = min(self.steps_left, round(_GUARD_SECONDS / STEP_SECONDS))
        if abs(now.puck - view.spot) < _GUARDED and away < 2 * _GUARDED:
            return self._chaser.act(now)
        if not self._is_there:
            return drive_to(now, view.spot, top_speed=_CLOSING_RATE * away)
        is_facing = abs(cmath.phase(now.relative(now.puck))) < _FACING
        return halt(now) if is_facing else self._turn_to_puck(now, view.spot)

    def _turn_to_puck(self, now: Situation, spot: complex) -> Action:
        """A kart turns only while it moves, and fastest in reverse. So it backs away from the spot, and returns."""
        self._is_returning = now.relative(spot).real > (0 if self._is_returning else _SHUNT)
        steer = steer_towards(now, now.puck) * (1 if now.speed > 0 else -1)
        if self._is_returning or now.speed < -_SHUNTING_SPEED:
            return {"acceleration": float(now.speed < _SHUNTING_SPEED), "steer": steer}
        return {"brake": True, "steer": steer}


class Follow(Task):
    """Keep a few metres behind the person."""

    order, longest_seconds = Order.FOLLOW, 15.0

    def act(self, view: View) -> Action:
        too_far = abs(view.person.position - view.me.position) - _GAP
        if too_far < 0:
            return halt(view.me)
        return drive_to(view.me, view.person.position, max(view.person.speed, 0) + _CLOSING_RATE * too_far)


class Stop(Task):
    """Stand still, for long enough to be given new orders."""

    order, longest_seconds = Order.STOP, 8.0

    def act(self, view: View) -> Action:
        return halt(view.me)


TASKS: dict[Order, type[Task]] = {task.order: task for task in (Attack, Guard, Follow, Stop)}
