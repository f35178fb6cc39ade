"""Each drill lays out the ice for red, which attacks +z."""

from __future__ import annotations

from tournament.environment.drills import defend, empty_goal, wall

DRILLS = {"empty_goal": empty_goal.lay_out, "wall": wall.lay_out, "defend": defend.lay_out}
