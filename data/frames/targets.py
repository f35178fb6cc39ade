"""What the pointer and heatmap heads learn besides the puck's centre, worked out from a frame's label."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from data import rink
from data.camera import HEIGHT, NEAR_PLANE, WIDTH, Camera

_MOUTHS = np.array(
    [
        [(x * rink.GOAL_HALF_WIDTH, y, end * rink.GOAL_Z) for x in (-1, 1) for y in (0, rink.GOAL_HEIGHT)]
        for end in (-1, 1)
    ]
)


def pose_of(label: Mapping[str, Any]) -> np.ndarray:
    """The camera's kart: its position and its heading, as x + iz."""
    return np.array(label["pose"], float).view(complex)


def landmarks(label: Mapping[str, Any]) -> np.ndarray:
    """From the kart to the puck, to red's goal and to blue's, as metres (forward, left)."""
    position, heading = pose_of(label)
    points = np.array([complex(*label["puck"][::2]), -1j * rink.GOAL_Z, 1j * rink.GOAL_Z])
    return ((points - position) * heading.conjugate()).view(float).reshape(3, 2)


def pointers(label: Mapping[str, Any]) -> np.ndarray:
    """The `landmarks` of the puck and of the goal that the kart attacks."""
    puck, reds_goal, blues_goal = landmarks(label)
    return np.array([puck, reds_goal if label["team"] else blues_goal])


def goal_boxes(label: Mapping[str, Any]) -> np.ndarray:
    """For red's goal and blue's: 1 if the middle of its mouth is in view, then that x and y, a width and a height."""
    corners, depths = Camera(np.array(label["view"]), np.array(label["projection"])).project(_MOUTHS)
    low, high = corners.min(1), corners.max(1)
    middle = (low + high) / 2
    shown = (depths > NEAR_PLANE).all(1) & ((middle > 0) & (middle < (WIDTH, HEIGHT))).all(1)
    return np.column_stack([shown, middle, high - low]) * shown[:, None]
