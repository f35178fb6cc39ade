"""The paper's Spotter, which keeps the puck in sight for the Chaser. It also takes the shots that come its way."""

from __future__ import annotations

from agents.roles import constants, plays, recovery
from agents.roles.machine import Role, Situation, Transition
from agents.roles.shots import kart_shot, on_rink, should_fire
from agents.world import Action

_OFF_CENTRE = 0.4  # radians of bearing
_STANDING = 3.0  # m/s
_POST_MARGIN = 4.0  # m from the boards


def _post(now: Situation) -> complex:
    """Behind the puck and towards the middle, from where it sees both the puck and the goal."""
    shot = kart_shot(now)
    behind = shot.puck - constants.WATCH_DISTANCE * shot.direction
    return on_rink(behind - constants.WATCH_CENTRING * behind.real, _POST_MARGIN)


def _from_post(now: Situation) -> float:
    return abs(_post(now) - now.position)


def _has_a_shot(now: Situation, allowance: float = 0.0) -> bool:
    return now.distance < constants.STRIKE_RANGE and abs(kart_shot(now).off_line) < constants.STRIKE_ANGLE + allowance


def _watch(now: Situation) -> Action:
    if abs(plays.bearing(now, now.puck)) > _OFF_CENTRE:
        return plays.back_round(now, now.puck)
    return {"brake": now.speed > _STANDING, "acceleration": float(now.speed < -_STANDING), "fire": should_fire(now)}


SPOTTER = Role(
    transitions=(
        *plays.recoveries("chase watch strike search", resume="chase"),
        Transition("kickoff chase watch strike", "search", lambda now: now.lost),
        Transition("kickoff", "strike", plays.is_kicked_off),
        Transition("search", "chase", lambda now: not now.lost),
        Transition("chase watch", "strike", _has_a_shot),
        Transition("strike", "chase", lambda now: not _has_a_shot(now, constants.OFF_LINE)),
        Transition("chase", "watch", lambda now: _from_post(now) < constants.WATCH_SLACK / 2),
        Transition("watch", "chase", lambda now: _from_post(now) > constants.WATCH_SLACK),
    ),
    behaviours={
        "chase": lambda now: plays.travel_to(now, _post(now), constants.ARRIVAL_SPEED),
        "watch": _watch,
        "strike": plays.shoot,
        "kickoff": plays.shoot,
        "search": plays.search,
        **recovery.BEHAVIOURS,
    },
)
