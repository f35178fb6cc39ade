"""The driver's discrete moves."""

from __future__ import annotations

import numpy as np

from agents.world import Action

# The engine's response to a steering command is about its square, so these steps are finer than they look.
MOVES: tuple[Action, ...] = (
    *({"acceleration": 1.0, "steer": steer} for steer in (-1.0, -0.7, -0.4, 0.0, 0.4, 0.7, 1.0)),
    *({"brake": True, "steer": steer} for steer in (-1.0, -0.6, 0.0, 0.6, 1.0)),
    *({"acceleration": 1.0, "steer": steer, "drift": True} for steer in (-1.0, 1.0)),
)
MIRRORED = np.array([MOVES.index({**move, "steer": -move["steer"]}) for move in MOVES])
DRIFT_SIDE = np.array([move["steer"] * move.get("drift", False) for move in MOVES])
_STEER = np.array([move["steer"] for move in MOVES])
_BRAKE = np.array([move.get("brake", False) for move in MOVES])


def nearest_move(steer: np.ndarray, brake: np.ndarray) -> np.ndarray:
    return (abs(steer[..., None] - _STEER) + 9 * (brake[..., None] != _BRAKE)).argmin(-1)
