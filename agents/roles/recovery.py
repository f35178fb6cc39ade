"""The states that every role shares: restarts, goal pauses, being hit and being stuck."""

from __future__ import annotations

from agents.roles.machine import ANY, Transition
from agents.roles.steering import back_out, rev_engine

STUCK_STEPS = 12
_LEAST_UNSTICK_STEPS = 5
BEHAVIOURS = {"wait": rev_engine, "hit": rev_engine, "unstick": back_out}


def transitions(resume: str) -> tuple[Transition, ...]:
    return (
        Transition(ANY, "kickoff", lambda now: now.restarted),
        Transition(ANY, "wait", lambda now: now.pinned),
        Transition(ANY, "hit", lambda now: now.airborne),
        Transition(ANY, "unstick", lambda now: now.flipped or now.still_steps >= STUCK_STEPS),
        Transition("wait hit", resume, lambda now: True),
        Transition("unstick", resume, lambda now: now.steps_in_state >= _LEAST_UNSTICK_STEPS and now.still_steps == 0),
    )
