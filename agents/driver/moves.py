"""The table of moves that a driver can choose from."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from agents.world import CONTROLS, Action

# Steering is positive to the right. The engine responds to about its square, so the steps are finer than they look.
MOVES: dict[str, Action] = {
    "full left": {"acceleration": 1.0, "steer": -1.0},
    "left": {"acceleration": 1.0, "steer": -0.7},
    "slight left": {"acceleration": 1.0, "steer": -0.4},
    "straight": {"acceleration": 1.0, "steer": 0.0},
    "slight right": {"acceleration": 1.0, "steer": 0.4},
    "right": {"acceleration": 1.0, "steer": 0.7},
    "full right": {"acceleration": 1.0, "steer": 1.0},
    "back, full left": {"brake": True, "steer": -1.0},
    "back, left": {"brake": True, "steer": -0.6},
    "back": {"brake": True, "steer": 0.0},
    "back, right": {"brake": True, "steer": 0.6},
    "back, full right": {"brake": True, "steer": 1.0},
    "drift left": {"acceleration": 1.0, "steer": -1.0, "drift": True},
    "drift right": {"acceleration": 1.0, "steer": 1.0, "drift": True},
    # A new move goes at the end, so that a trained network can be given it and keep what it knows.
    "rescue": {"rescue": True},
    "nudge left": {"acceleration": 1.0, "steer": -0.25},
    "nudge right": {"acceleration": 1.0, "steer": 0.25},
    "wait": {},
}
BASIC_MOVES = tuple(MOVES)[:14]  # what a policy file uses if it names none


def controls_of(moves: Sequence[str]) -> np.ndarray:
    """A row of controls for each of the named moves."""
    return np.array([[MOVES[move].get(control, 0) for control in CONTROLS] for move in moves], float)
