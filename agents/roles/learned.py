"""Our Spotter and Chaser in one machine. The rules say what is going on; in open play the learned driver steers."""

from __future__ import annotations

from agents.roles import recovery
from agents.roles.machine import Role, Situation, Transition
from agents.world import CAKE, SWATTER, Action

KICKOFF_ENDS = 6.0  # m, of the puck from the centre or of the kart from the puck
COVER_STEPS = 24
_FIRING_RANGE = 30.0  # m
_OPEN_PLAY = ("chase", "spot", "search")


def _follow_driver(now: Situation) -> Action:
    """The driver is told the kart's role and whether the puck is lost, so it acts differently in each state."""
    return now.advice


LEARNED = Role(
    transitions=(
        *recovery.transitions(resume="spot"),
        Transition("kickoff chase spot", "search", lambda now: now.lost),
        Transition("kickoff", "kickoff", lambda now: abs(now.puck) < KICKOFF_ENDS < now.distance),
        Transition("kickoff search spot", "chase", lambda now: now.is_chaser and not now.lost),
        Transition("kickoff search chase", "spot", lambda now: not now.is_chaser and not now.lost),
    ),
    behaviours={**dict.fromkeys(("kickoff", *_OPEN_PLAY), _follow_driver), **recovery.BEHAVIOURS},
)


def _follow_and_fire(now: Situation) -> Action:
    """Cakes and swatters find opponents by themselves, and opponents gather at the puck. Bowling balls stay unused."""
    puck = now.relative(now.puck)
    is_ahead = not now.lost and abs(puck.imag) < puck.real < _FIRING_RANGE
    return {**now.advice, "fire": now.item in (CAKE, SWATTER) and is_ahead}


def _kick_off(now: Situation) -> Action:
    """The Spotter stays home at first. If both karts rush, one cake or lost duel leaves the goal open."""
    return {} if not now.is_chaser and now.steps_in_state < COVER_STEPS else _follow_and_fire(now)


# For a basic driver, which has learned neither to fire nor to wait.
ASSISTED = LEARNED._replace(
    behaviours={**LEARNED.behaviours, "kickoff": _kick_off, **dict.fromkeys(_OPEN_PLAY, _follow_and_fire)}
)
