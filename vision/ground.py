"""From a detection to a position on the ice, with its uncertainty."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from data.camera import FOCAL_PIXELS, Camera
from data.rink import PUCK_REST_Y
from vision.detector import Detections

_AIRBORNE = 4.0  # expected errors by which the two ranges must differ for the puck to be off the ice


class Located(NamedTuple):
    camera: np.ndarray  # x + iz, like `position`
    position: np.ndarray
    range_spread: np.ndarray  # m, the standard deviation along the line of sight
    side_spread: np.ndarray  # m, across it


def locate(detections: Detections, cameras: Camera, poses: np.ndarray, calibration: Sequence[float]) -> Located:
    """Blend two ranges: where the ray meets the ice, and how far off the puck looks.

    `poses` holds each kart's position and heading, from which a pointer head's vector starts.
    """
    origin, ray = cameras.position, cameras.ray(detections.centre)
    x_spread, y_spread, looks_spread = detections.spread.T
    descent = np.maximum(-ray[:, 1], 2e-3)
    drop = np.maximum(origin[:, 1] - PUCK_REST_Y, 0.05)
    ice_spread = y_spread / FOCAL_PIXELS / descent + 0.01 / drop
    difference = np.log(drop / descent / detections.depth)
    on_ice = abs(difference) < _AIRBORNE * np.hypot(ice_spread, looks_spread)
    trust = on_ice * looks_spread**2 / (looks_spread**2 + ice_spread**2)
    offset = (ray[:, 0] + 1j * ray[:, 2]) * detections.depth * np.exp(trust * difference)
    range_share = np.sqrt((1 - trust) ** 2 * looks_spread**2 + trust**2 * ice_spread**2)
    camera = origin[:, 0] + 1j * origin[:, 2]
    if detections.pointers.size:
        offset = poses[:, 0] + poses[:, 1] * (detections.pointers[:, 0] @ [1, 1j]) - camera
    side_spread = abs(offset) * x_spread / FOCAL_PIXELS / (ray**2).sum(1)
    return Located(camera, camera + offset, calibration[0] * abs(offset) * range_share, calibration[1] * side_spread)
