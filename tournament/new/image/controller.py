"""How the karts drive. One attacks the puck, and the others wait behind it, keeping it in sight."""

from __future__ import annotations

import cmath
import math

from . import constants
from .features import GOAL_Z, Kart, Puck, clamp, direction, inside_rink

Action = dict[str, float]
CRAWL = 1.5  # m/s; a kart that tries to move and stays slower than this is stuck
TYPICAL_SPEED = 20.0  # m/s
NO_ITEM, BOWLING_BALL = 0, 3  # the game's numbers
BALL_SPEED = 35.0  # m/s
LOOK_ROUND_STEPS, ROAM_STEPS = 22, 30  # of a search
LOOKOUT_Z = 25.0  # m from the middle; a camera there sees all of that half
TAIL_OVERLAP = 0.1  # m
RESCUE_STEPS = 30  # stuck for so long, a kart is probably on its roof


def meeting_point(kart: Kart, puck: Puck) -> complex:
    """Where the puck will be by the time that the kart gets there."""
    seconds = min(abs(puck.position - kart.position) / constants.APPROACH_SPEED, constants.LONGEST_LEAD)
    return inside_rink(puck.position + seconds * puck.velocity)


def shot_direction(point: complex, puck: Puck) -> complex:
    """The way to push a puck at `point`: at the nearest part of the goal, and against any drift to the side."""
    to_goal = direction(complex(clamp(point.real, constants.AIM_WIDTH), GOAL_Z) - point)
    drift = (puck.velocity / to_goal).imag
    return to_goal * direction(complex(TYPICAL_SPEED, -constants.DRIFT_ALLOWANCE * drift))


def off_line(kart: Kart, puck: Puck) -> float:
    """Radians round the puck, from straight behind it to the kart."""
    point = meeting_point(kart, puck)
    return cmath.phase((point - kart.position) / shot_direction(point, puck))


def choose_attacker(karts: list[Kart], puck: Puck, attacker: int) -> int:
    """The kart that can shoot soonest. The present attacker gets a head start, or they would swap at every step."""

    def metres_to_shoot(number: int) -> float:
        kart = karts[number]
        approach = puck.position - kart.position
        turns = constants.TURN_COST * abs(kart.bearing(puck.position)) + constants.OFF_LINE_COST * abs(
            off_line(kart, puck)
        )
        return abs(approach) + turns - constants.HEAD_START * (number == attacker)

    return min(range(len(karts)), key=metres_to_shoot)


def steer_towards(kart: Kart, point: complex) -> float:
    """The game's response to a steering command is about its square."""
    bearing = kart.bearing(point)
    return -math.copysign(min(1.0, math.sqrt(constants.STEERING_GAIN * abs(bearing))), bearing)


def back_round(kart: Kart, point: complex) -> Action:
    """Brake, and then reverse so as to face the point. A kart turns three times faster in reverse."""
    steer = steer_towards(kart, point)
    return {"brake": True, "steer": steer if kart.speed > constants.REVERSE_STEER_SPEED else -steer}


def drive_to(kart: Kart, point: complex) -> Action:
    off_course = abs(kart.bearing(point))
    # A near point soon falls inside the turning circle. Once in reverse, the kart finishes its turn.
    limit = min(constants.REVERSE_NEAR + abs(point - kart.position) / constants.TURNING_ROOM, constants.REVERSE_FAR)
    if off_course > (constants.REVERSE_UNTIL if kart.speed < 0 else limit):
        return back_round(kart, point)
    return {"acceleration": 1.0, "steer": steer_towards(kart, point), "drift": off_course > constants.DRIFT_BEYOND}


def attack(kart: Kart, puck: Puck) -> Action:
    """Get behind the puck. Then hit it on the side that sends it at the goal, as in billiards."""
    point, angle = meeting_point(kart, puck), off_line(kart, puck)
    approach = point - kart.position
    if abs(angle) < constants.LINED_UP:
        beside = (constants.CUT + constants.CUT_GROWTH * abs(approach)) * math.sin(angle)
        return drive_to(kart, point + 1j * direction(approach) * beside)
    swing = clamp(angle, constants.WIDEST_SWING)  # from the wrong side, this leads past the puck and not through it
    return drive_to(kart, inside_rink(point - constants.RUN_UP * direction(approach) * cmath.rect(1, -swing)))


def support(kart: Kart, puck: Puck) -> Action:
    """Wait behind the puck, facing it, and attack too when lined up."""
    if abs(off_line(kart, puck)) < constants.STRIKE_ANGLE:
        return attack(kart, puck)
    point = meeting_point(kart, puck)
    post = inside_rink(point - constants.SUPPORT_DISTANCE * shot_direction(point, puck))
    if abs(post - kart.position) > constants.POST_RADIUS:
        return drive_to(kart, post)
    return back_round(kart, puck.position)


def should_fire(kart: Kart, puck: Puck) -> bool:
    """A bowling ball is a shot from afar. Other items find an opponent by themselves, or only take up room."""
    if kart.item != BOWLING_BALL:
        return kart.item != NO_ITEM
    seconds = abs(puck.position - kart.position) / BALL_SPEED
    ahead = (puck.position + seconds * puck.velocity - kart.position) / kart.heading
    is_aimed = 0 < ahead.real < constants.BOWLING_RANGE and abs(ahead.imag) < constants.BOWLING_MISS
    return is_aimed and abs(off_line(kart, puck)) < constants.BOWLING_ANGLE


def is_backing_into_wall(kart: Kart) -> bool:
    """Such a kart cannot turn. It would slide along the boards for ever."""
    tail = kart.position - constants.TAIL_ROOM * kart.heading
    return kart.speed < 0 and ((tail - inside_rink(tail)) / kart.heading).real < -TAIL_OVERLAP


class Driver:
    """One kart's controller, which remembers whether it is stuck or searching."""

    def __init__(self) -> None:
        self.steps = self.slow_steps = self.escape_steps = self.search_steps = 0
        self.last_action: Action = {}
        self.look_steer = 1.0

    def act(self, kart: Kart, puck: Puck, is_attacker: bool) -> Action:
        self.steps += 1  # since the kick-off
        if self.steps <= constants.COVER_STEPS and not is_attacker:
            return {}  # if both karts rush at a kick-off, one lost duel leaves the goal open
        is_trying = self.last_action.get("acceleration") or self.last_action.get("brake")
        self.slow_steps = self.slow_steps + 1 if is_trying and abs(kart.velocity) < CRAWL else 0
        self.search_steps = self.search_steps + 1 if puck.is_lost else 0
        is_stuck = self.slow_steps > 0 and self.slow_steps % constants.STUCK_STEPS == 0
        if is_stuck or (self.last_action.get("brake") and not self.escape_steps and is_backing_into_wall(kart)):
            self.last_action, self.escape_steps = self.escape(kart, puck), constants.ESCAPE_STEPS
        elif self.escape_steps:
            self.escape_steps -= 1
        elif puck.is_lost:
            self.last_action = self.search(kart, puck)
        else:
            self.last_action = attack(kart, puck) if is_attacker else support(kart, puck)
        return {**self.last_action, "fire": should_fire(kart, puck)}

    def escape(self, kart: Kart, puck: Puck) -> Action:
        """Go the other way for a while."""
        steer = math.copysign(1, steer_towards(kart, puck.position))
        if self.last_action.get("brake"):
            return {"acceleration": 1.0, "steer": steer, "rescue": self.slow_steps > RESCUE_STEPS}
        return {"brake": True, "steer": -steer, "rescue": self.slow_steps > RESCUE_STEPS}

    def search(self, kart: Kart, puck: Puck) -> Action:
        """Look all round by reversing in a circle, then move on and look again: first in the puck's half."""
        if self.search_steps == 1:
            self.look_steer = math.copysign(1, kart.bearing(puck.position))
        rounds, step = divmod(self.search_steps, LOOK_ROUND_STEPS + ROAM_STEPS)
        if step < LOOK_ROUND_STEPS:
            return {"brake": True, "steer": self.look_steer}
        return drive_to(kart, 1j * math.copysign(LOOKOUT_Z, puck.position.imag) * (-1) ** rounds)
