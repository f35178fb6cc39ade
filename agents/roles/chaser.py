"""The paper's Chaser, which gets behind the puck on the line from the goal and pushes it in."""

from __future__ import annotations

import cmath
import math

import numpy as np

from agents.roles import recovery
from agents.roles.machine import Role, Situation, Transition
from agents.roles.steering import drive_to
from agents.world import GOAL, Action, unit
from data import rink

RUN_UP = 9.0  # m behind the puck
LINED_UP, OFF_LINE = math.radians(50), math.radians(95)  # between the way to the puck and its way to the goal
CONTACT = 1.1  # m from the puck's centre to the point that the kart aims at


def _misalignment(now: Situation) -> float:
    return abs(cmath.phase((GOAL - now.puck) * (now.puck - now.position).conjugate()))


def _behind_puck(now: Situation, metres: float) -> complex:
    puck = now.puck + now.puck_velocity * min(now.distance / 25, 1.0)
    return puck - unit(GOAL - puck) * metres


def _get_behind(now: Situation) -> Action:
    return drive_to(now, complex(rink.inside(np.array(_behind_puck(now, RUN_UP)), 2.0)))


def _push(now: Situation) -> Action:
    careful = now.distance < 10 and _misalignment(now) > 0.25
    return drive_to(now, _behind_puck(now, max(CONTACT, 0.3 * now.distance)), 13.0 if careful else math.inf)


def _cornered(now: Situation) -> bool:
    """There is no room behind the puck, so the only way is to knock it along the boards."""
    return bool(rink.nearest_wall(np.array(_behind_puck(now, 3.0)))[0] < 0)


CHASER = Role(
    transitions=(
        *recovery.transitions(resume="position"),
        Transition("kickoff", "push", lambda now: now.distance < 25),
        Transition("kickoff position push", "search", lambda now: now.lost),
        Transition("search", "position", lambda now: not now.lost),
        Transition("position", "push", lambda now: _misalignment(now) < LINED_UP or _cornered(now)),
        Transition("push", "position", lambda now: _misalignment(now) > OFF_LINE and not _cornered(now)),
    ),
    behaviours={
        "kickoff": _push,
        "position": _get_behind,
        "push": _push,
        "search": lambda now: drive_to(now, now.puck),
        **recovery.BEHAVIOURS,
    },
)
