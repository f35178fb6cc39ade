"""The paper's Chaser, which gets behind the puck on the line from the goal and pushes it in."""

from __future__ import annotations

import cmath

from agents.roles import constants, plays, recovery
from agents.roles.machine import Role, Situation, Transition
from agents.roles.shots import clamp, kart_shot, on_rink
from agents.world import Action, unit


def _excess_angle(now: Situation) -> float:
    """Radians by which the kart is too far off the line to shoot. A cornered puck is knocked along the boards."""
    shot = kart_shot(now)
    behind = shot.puck - constants.ROOM_BEHIND * shot.direction
    is_cornered = on_rink(behind, 0) != behind
    return abs(shot.off_line) - constants.LINED_UP - constants.CORNERED_ALLOWANCE * is_cornered


def _get_behind(now: Situation) -> Action:
    """From the wrong side, this leads past the puck and not through it."""
    shot = kart_shot(now)
    run_up = constants.RUN_UP + constants.RUN_UP_GROWTH * abs(shot.approach)
    way_in = unit(shot.approach) * cmath.rect(1, -clamp(shot.off_line, constants.WIDEST_SWING))
    start = on_rink(shot.puck - run_up * way_in, constants.BOARDS_MARGIN)
    return plays.travel_to(now, start, constants.ARRIVAL_SPEED)


def _cover(now: Situation) -> Action:
    """The Spotter starts nearer, so it kicks off. If both karts rush, one lost duel leaves the goal open."""
    return {} if now.steps_in_state < constants.COVER_STEPS else plays.shoot(now)


CHASER = Role(
    transitions=(
        *plays.recoveries("position push search", resume="position"),
        Transition("kickoff position push", "search", lambda now: now.lost),
        Transition("kickoff", "position", plays.is_kicked_off),
        Transition("search", "position", lambda now: not now.lost),
        Transition("position", "push", lambda now: _excess_angle(now) < 0),
        Transition("push", "position", lambda now: _excess_angle(now) > constants.OFF_LINE),
    ),
    behaviours={
        "position": _get_behind,
        "push": plays.shoot,
        "kickoff": _cover,
        "search": plays.search,
        **recovery.BEHAVIOURS,
    },
)
