"""The paper's Spotter, which keeps the puck in sight for the Chaser."""

from __future__ import annotations

import cmath
import math

from agents.roles import recovery
from agents.roles.machine import Role, Situation, Transition
from agents.roles.steering import drive_to, reverse_to_face
from agents.world import Action

NEAR, HOLD, FAR = 8.0, 14.0, 20.0  # m from the puck
OFF_CENTRE, CENTRED = math.radians(30), math.radians(10)


def _bearing(now: Situation) -> float:
    return abs(cmath.phase(now.relative(now.puck)))


def _stand(now: Situation) -> Action:
    return {"brake": now.speed > 3, "acceleration": float(now.speed < -3)}


SPOTTER = Role(
    transitions=(
        *recovery.transitions(resume="chase"),
        Transition("kickoff", "watch", lambda now: now.distance < FAR or abs(now.position) < HOLD),
        Transition("kickoff watch chase track", "search", lambda now: now.lost),
        Transition("search", "chase", lambda now: not now.lost),
        Transition("watch", "chase", lambda now: now.distance > FAR),
        Transition("watch chase", "track", lambda now: now.distance < FAR and _bearing(now) > OFF_CENTRE),
        Transition("watch", "track", lambda now: now.distance < NEAR),
        Transition("chase", "watch", lambda now: now.distance < HOLD),
        Transition("track", "watch", lambda now: now.distance > NEAR and _bearing(now) < CENTRED),
    ),
    behaviours={
        "kickoff": lambda now: drive_to(now, 0),
        "watch": _stand,
        "chase": lambda now: drive_to(now, now.puck),
        "track": lambda now: reverse_to_face(now, now.puck),
        "search": lambda now: drive_to(now, now.puck),
        **recovery.BEHAVIOURS,
    },
)
