"""Score from close range with nobody in the way."""

from __future__ import annotations

import numpy as np

from agents.world import GOAL, unit
from tournament.environment.drills.layout import Layout


def lay_out(rng: np.random.Generator) -> Layout:
    puck = complex(rng.uniform(-12, 12), rng.uniform(42, 54))
    heading = unit(GOAL - puck) * np.exp(1j * rng.uniform(-0.3, 0.3))
    return Layout(puck, 0, puck - heading * complex(rng.uniform(6, 10), rng.uniform(-2, 2)), heading)
