"""What both hand-written roles do: drive to a point, take a shot, and get out of trouble."""

from __future__ import annotations

import cmath
import math

from agents.roles import constants, recovery
from agents.roles.machine import Situation, Transition
from agents.roles.shots import BALL_CONTACT, ball_shot, kart_shot, should_fire
from agents.world import BOWLING_BALL, NO_ITEM, Action
from data import rink

_BRAKING = 24.0  # m/s²
_BOXES = (-23.5j, 23.5j)  # the two on the rink's long axis, to within their width, for either team
_BOX_AHEAD = 0.5  # radians of bearing
_KICKOFF_ENDS = 3.0  # m, of the puck from the centre


def bearing(now: Situation, point: complex) -> float:
    """Radians from straight ahead to the point. Left is positive."""
    return cmath.phase(now.relative(point))


def _steer(off_course: float) -> float:
    """The engine's response to a command is about its square."""
    return -math.copysign(min(1.0, math.sqrt(constants.STEERING_GAIN * abs(off_course))), off_course)


def back_round(now: Situation, point: complex) -> Action:
    """Brake, and then reverse so as to face the point. A kart turns three times faster in reverse."""
    steer = _steer(bearing(now, point))
    return {"brake": True, "steer": steer if now.speed > constants.REVERSE_STEER_SPEED else -steer}


def race_to(now: Situation, point: complex, arrival_speed: float = math.inf) -> Action:
    off_course, metres = bearing(now, point), abs(point - now.position)
    # A near point soon falls inside the turning circle. Once in reverse, the kart finishes its turn.
    limit = min(constants.REVERSE_NEAR + metres / constants.TURNING_ROOM, constants.REVERSE_FAR)
    if abs(off_course) > (constants.REVERSE_UNTIL if now.speed < 0 else limit):
        return back_round(now, point)
    if now.speed > math.sqrt(arrival_speed**2 + 2 * _BRAKING * metres):
        return {"brake": True, "steer": _steer(off_course)}
    return {"acceleration": 1.0, "steer": _steer(off_course), "drift": abs(off_course) > constants.DRIFT_BEYOND}


def travel_to(now: Situation, point: complex, arrival_speed: float) -> Action:
    """By way of an item box, if the kart holds nothing and one is nearly on the way."""
    for box in _BOXES if now.item == NO_ITEM else ():
        detour = abs(box - now.position) + abs(point - box) - abs(point - now.position)
        if detour < constants.BOX_DETOUR and abs(bearing(now, box)) < _BOX_AHEAD:
            return race_to(now, box)
    return race_to(now, point, arrival_speed) | {"fire": should_fire(now)}


def shoot(now: Situation) -> Action:
    """Aim a bowling ball if there is one. Otherwise swing behind the puck, and less so as the kart closes in."""
    can_bowl = now.item == BOWLING_BALL and now.distance < constants.BOWLING_RANGE
    if can_bowl and abs((shot := ball_shot(now)).off_line) < constants.BOWLING_CUT:
        aim = shot.beside_puck(BALL_CONTACT)
    else:
        shot = kart_shot(now)
        aim = shot.beside_puck(constants.CUT + constants.SWING * abs(shot.approach))
    return race_to(now, aim) | {"fire": should_fire(now)}


def search(now: Situation) -> Action:
    """While the puck is lost, `now.puck` is the next place to look."""
    return race_to(now, now.puck)


def is_kicked_off(now: Situation) -> bool:
    return abs(now.puck) > _KICKOFF_ENDS or now.distance < 2 * rink.PUCK_RADIUS


def recoveries(states: str, resume: str) -> tuple[Transition, ...]:
    """Those of every role, and less patience in these states with a kart that does not move."""
    impatient = Transition(states, "unstick", lambda now: now.still_steps >= constants.STUCK_STEPS)
    return (*recovery.transitions(resume), impatient)
