"""A right hand as 21 joints, for many hands at once.

At rest the wrist is at the origin, the fingers point up and the palm faces the camera. As in a picture, x runs to the
right, y downwards and z away from the camera. Lengths are in palms, from the wrist to the middle knuckle.
"""

from __future__ import annotations

import numpy as np
from scipy.spatial.transform import Rotation

from vision.gestures.hands.joints import DIGITS

# From the thumb to the little finger.
_ROOTS = np.array([(0.29, -0.2, -0.1), (0.26, -0.97, 0), (0.02, -1, 0), (-0.19, -0.93, 0), (-0.38, -0.8, -0.03)])
_BONE_LENGTHS = np.array(
    [(0.42, 0.34, 0.27), (0.41, 0.25, 0.21), (0.45, 0.28, 0.23), (0.42, 0.26, 0.22), (0.33, 0.21, 0.19)]
)
FANNED_DEGREES = np.array([16, 0, -13, -30])  # each finger's lean when the hand is wide open
# Each joint's bend in a fist. MediaPipe sees too little depth, so it often reports a finger folded flat and short.
_CURL_DEGREES, _FLAT_CURL_DEGREES = np.array([72, 100, 52]), np.array([18, 148, 18])
_FLAT_SHORTENING = 0.4

# The directions of the thumb's three bones, as it sweeps from sticking out to lying in the palm.
THUMB_OUT, THUMB_ALONGSIDE, THUMB_OVER_FINGERS, THUMB_IN_PALM = range(4)
_THUMB_SWEEP = np.array(
    [
        [(0.78, -0.6, -0.2), (0.85, -0.5, -0.1), (0.95, -0.25, 0)],
        [(0.55, -0.8, -0.25), (0.15, -0.95, -0.2), (0, -1, -0.1)],
        [(0.45, -0.75, -0.5), (-0.35, -0.8, -0.5), (-0.9, -0.35, -0.15)],
        [(0.25, -0.8, -0.5), (-0.7, -0.6, -0.35), (-0.95, -0.15, 0)],
    ]
)


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-6)


def pose(
    curls: np.ndarray, leans: np.ndarray, thumb: np.ndarray, random: np.random.Generator, variety: float = 1.0
) -> np.ndarray:
    """Joints of shape (hands, 21, 3).

    `curls` has a column for each finger, from 0 for straight to 1 for closed, and so has `leans`, in degrees towards
    the thumb. `thumb` is a place along the thumb's sweep. `variety` scales how much hands differ from each other.
    """
    count = len(curls)

    def vary(deviation: float, *shape: int) -> np.ndarray:
        return random.normal(0, deviation * variety, (count, *shape))

    flatness = random.uniform(0, variety, (count, 1, 1))
    full_curl = _CURL_DEGREES + flatness * (_FLAT_CURL_DEGREES - _CURL_DEGREES) + vary(9, 1, 3)
    bends = np.radians(curls[..., None] * full_curl + vary(5, 4, 3)).cumsum(axis=-1)
    leans = np.radians(leans * (1 - curls) + vary(3, 4))[..., None]
    fingers = np.stack([np.sin(leans) * np.cos(bends), -np.cos(leans) * np.cos(bends), -np.sin(bends)], axis=-1)

    nearness = np.maximum(0, 1 - abs(thumb[:, None] - np.arange(len(_THUMB_SWEEP))))
    thumbs = unit(np.tensordot(nearness, _THUMB_SWEEP, 1) + vary(0.12, 3, 3))

    lengths = _BONE_LENGTHS * (1 + vary(0.08, 1, 1) + vary(0.05, 5, 3))
    lengths[:, 0] *= 1 + vary(0.1, 1)
    lengths[:, 1:] *= 1 - _FLAT_SHORTENING * flatness * curls[..., None] * random.random((count, 1, 3))
    bones = np.concatenate([thumbs[:, None], fingers], axis=1) * lengths[..., None]
    roots = _ROOTS * (1 + vary(0.1, 1, 3) * (1, 0, 1))
    joints = np.zeros((count, 21, 3))
    joints[:, DIGITS] = np.concatenate([roots[:, :, None], bones], axis=2).cumsum(axis=2)
    return joints


def turn(joints: np.ndarray, degrees: np.ndarray) -> np.ndarray:
    """A row of `degrees` twists the forearm, then tips the hand towards the camera, then tilts it clockwise."""
    return joints @ Rotation.from_euler("yxz", degrees, degrees=True).as_matrix().transpose(0, 2, 1)
