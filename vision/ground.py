"""From a detection to a position on the ice, with its uncertainty."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from data.camera import FOCAL_PIXELS, Camera
from data.rink import PUCK_REST_Y
from vision.detector import Detections

_AIRBORNE = 4.0  # expected errors by which the two ranges must differ for the puck to be off the ice
_LEAST_DESCENT = 2e-3  # m down for each metre ahead; a level ray would never meet the ice
_LEAST_DROP = 0.05  # m from the camera down to the puck
_HEIGHT_SPREAD = 0.01  # m by which a sliding puck's height varies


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
    descent = np.maximum(-ray[:, 1], _LEAST_DESCENT)
    drop = np.maximum(origin[:, 1] - PUCK_REST_Y, _LEAST_DROP)
    # The two ranges are compared as logarithms, so their spreads are shares of the range.
    ice_spread = y_spread / FOCAL_PIXELS / descent + _HEIGHT_SPREAD / drop
    difference = np.log(drop / descent / detections.depth)
    on_ice = abs(difference) < _AIRBORNE * np.hypot(ice_spread, looks_spread)
    # Each range is weighted by the inverse of its variance. `trust` is the weight of the one from the ice.
    trust = on_ice * looks_spread**2 / (looks_spread**2 + ice_spread**2)
    offset = (ray[:, 0] + 1j * ray[:, 2]) * detections.depth * np.exp(trust * difference)
    range_share = np.sqrt((1 - trust) ** 2 * looks_spread**2 + trust**2 * ice_spread**2)
    camera = origin[:, 0] + 1j * origin[:, 2]
    if detections.pointers.size:
        offset = poses[:, 0] + poses[:, 1] * (detections.pointers[:, 0] @ [1, 1j]) - camera
    side_spread = abs(offset) * x_spread / FOCAL_PIXELS / (ray**2).sum(1)
    return Located(camera, camera + offset, calibration[0] * abs(offset) * range_share, calibration[1] * side_spread)
