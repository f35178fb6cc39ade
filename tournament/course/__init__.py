"""The course's grader, as `check`, `bundle` and `grade` predict it. This module has its schedule, budgets and marks."""

from __future__ import annotations

STEPS = 1200  # in a match
PUCK_STARTS = ((0.0, 1.0), (0.0, -1.0), (1.0, 0.0), (-1.0, 0.0))  # each is played as red, then each as blue
POINTS = 25  # for each opponent
ACT_BUDGET = {"image": 0.05, "state": 0.01}  # s a step, on average over a full match
LARGE_ZIP_BYTES = 10 * 2**20  # the course's kit warns above this
# In the order that the grader meets them. It plays one of the two jurgens.
STAFF_AGENTS = ("geoffrey_agent", "image_jurgen_agent", "jurgen_agent", "yann_agent", "yoshua_agent")


def match_budget(agent_type: str) -> float:
    """Seconds of `act` in one match. Whatever does not call itself a state agent gets an image agent's."""
    return ACT_BUDGET.get(agent_type, ACT_BUDGET["image"]) * STEPS


def mark(goals: float, games: int) -> int:
    """Halves round up."""
    return int(POINTS * min(goals / games, 1) + 0.5)
