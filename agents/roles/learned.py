"""Our Spotter and Chaser in one machine. The rules say what is going on; in open play the learned driver steers."""

from __future__ import annotations

from agents.roles import recovery
from agents.roles.machine import Role, Situation, Transition
from agents.world import Action

KICKOFF_ENDS = 6.0  # m, of the puck from the centre or of the kart from the puck
COVER_STEPS = 24
_CAKE, _SWATTER = 2, 7


def _should_fire(now: Situation) -> bool:
    """Cakes and swatters find opponents by themselves, and opponents gather at the puck. Bowling balls stay unused."""
    puck = now.relative(now.puck)
    return now.item in (_CAKE, _SWATTER) and not now.lost and abs(puck.imag) < puck.real < 30


def _follow_driver(now: Situation) -> Action:
    """The driver is told the kart's role and whether the puck is lost, so it acts differently in each state."""
    return {**now.advice, "fire": _should_fire(now)}


def _kick_off(now: Situation) -> Action:
    """The Spotter stays home at first. If both karts rush, one cake or lost duel leaves the goal open."""
    return {} if not now.is_chaser and now.steps_in_state < COVER_STEPS else _follow_driver(now)


LEARNED = Role(
    transitions=(
        *recovery.transitions(resume="spot"),
        Transition("kickoff chase spot", "search", lambda now: now.lost),
        Transition("kickoff", "kickoff", lambda now: abs(now.puck) < KICKOFF_ENDS < now.distance),
        Transition("kickoff search spot", "chase", lambda now: now.is_chaser and not now.lost),
        Transition("kickoff search chase", "spot", lambda now: not now.is_chaser and not now.lost),
    ),
    behaviours={
        "kickoff": _kick_off,
        **dict.fromkeys(("chase", "spot", "search"), _follow_driver),
        **recovery.BEHAVIOURS,
    },
)
