"""The course grader's schedule, budgets and marks."""

from __future__ import annotations

from tournament.match.rules import Rules

PUCK_STARTS = ((0.0, 1.0), (0.0, -1.0), (1.0, 0.0), (-1.0, 0.0))
POINTS = 25  # for each opponent
ACT_BUDGET = {"image": 0.05, "state": 0.01}  # s a step, on average over a full match


def match_budget(agent_type: str) -> float:
    return ACT_BUDGET[agent_type] * Rules().steps


def mark(goals: int, games: int) -> int:
    return int(POINTS * min(goals / games, 1) + 0.5)
