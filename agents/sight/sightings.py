"""What the cameras report, in the team's frame. Real and simulated cameras give the same thing."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

HALF_VIEW = 1.117  # tangent of half the horizontal field of view
CAMERA_BEHIND = 2.0  # m, at rest


class Sightings(NamedTuple):
    """Each field has the shape (matches, cameras)."""

    camera: np.ndarray
    looking: np.ndarray  # the camera's direction; 0 for one that gave no usable frame
    seen: np.ndarray
    position: np.ndarray
    range_spread: np.ndarray  # m, the standard deviation along the line of sight
    side_spread: np.ndarray  # m, across it


def in_view(local: np.ndarray, share: float, far: float) -> np.ndarray:
    """Whether points, as forward + i * left of a camera, lie within `far` metres and that share of its view."""
    return (local.real > 1.5) & (local.real < far) & (abs(local.imag) < share * HALF_VIEW * local.real)
