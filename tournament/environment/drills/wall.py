"""Dig out a puck that rests against the side boards, and score."""

from __future__ import annotations

import numpy as np

from tournament.environment.drills.layout import Layout


def lay_out(rng: np.random.Generator) -> Layout:
    side = rng.choice([-1, 1])
    puck = complex(45 * side, rng.uniform(0, 35))
    return Layout(puck, 0, puck - complex(side * rng.uniform(4, 12), rng.uniform(5, 15)), 1j)
