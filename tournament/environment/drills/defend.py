"""Stop a shot that would go in."""

from __future__ import annotations

import numpy as np

from agents.world import GOAL, unit
from tournament.environment.drills.layout import Layout


def lay_out(rng: np.random.Generator) -> Layout:
    puck = complex(rng.uniform(-20, 20), rng.uniform(-25, -15))
    shot = unit(rng.uniform(-7, 7) - GOAL - puck) * rng.uniform(18, 22)
    return Layout(puck, shot, complex(rng.uniform(-6, 6), -60), 1j)
