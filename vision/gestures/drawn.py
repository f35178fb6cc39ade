"""Pictures of a hand that is drawn, not photographed, so that the readers can be tried and tested with no camera."""

from __future__ import annotations

import numpy as np
from PIL import Image
from scipy.ndimage import gaussian_filter

from vision.gestures import Gesture
from vision.gestures.hands.joints import BONES, DIGITS, KNUCKLES, WRIST
from vision.gestures.hands.squares import as_points
from vision.gestures.synthetic.skeleton import (
    FANNED_DEGREES,
    THUMB_IN_PALM,
    THUMB_OUT,
    THUMB_OVER_FINGERS,
    pose,
    turn,
    unit,
)

# Each finger's curl, the thumb's place, and the hand's twist, tip and tilt in degrees. None shows three fingers.
_POSES = {
    None: ((0, 0, 0, 1), THUMB_IN_PALM, (0, 0, 0)),
    Gesture.ONE: ((0, 1, 1, 1), THUMB_OVER_FINGERS, (0, 0, 0)),
    Gesture.TWO: ((0, 0, 1, 1), THUMB_OVER_FINGERS, (0, 0, 0)),
    Gesture.THUMB: ((1, 1, 1, 1), THUMB_OUT, (0, 10, -65)),
    Gesture.PALM: ((0, 0, 0, 0), THUMB_OUT, (0, 0, 0)),
    Gesture.FIST: ((1, 1, 1, 1), THUMB_OVER_FINGERS, (0, 0, 0)),
}
_WALL, _SKIN = np.array([95, 110, 125]), np.array([225, 165, 135])
_TOWARDS_THE_LIGHT = unit(np.array([-0.3, -0.4, -1]))
_PIXELS, _PALM_PIXELS = 240, 56
# In palms.
_FINGER_RADIUS, _PALM_RADIUS, _ARM_RADIUS, _FAR_AWAY = 0.12, 0.15, 0.27, 1.5


def draw_hand(gesture: Gesture | None, seed: int = 0, size: tuple[int, int] = (640, 480)) -> np.ndarray:
    """An RGB frame of a hand before a wall. The seed moves and turns it a little."""
    random = np.random.default_rng(seed)
    curls, thumb, degrees = _POSES[gesture]
    joints = pose(np.array([curls]), FANNED_DEGREES[None], np.array([thumb]), random, variety=0.2)
    joints = turn(joints, degrees + random.uniform(-8, 8, (1, 3)))[0]
    joints[:, :2] += random.uniform(-0.2, 0.2, 2) - joints[:, :2].mean(axis=0)

    width, height = round(_PIXELS * size[0] / size[1]), _PIXELS
    rows, columns = np.indices((height, width))
    grid = ((columns - width / 2 + 1j * (rows - height / 2)) / _PALM_PIXELS).astype(np.complex64)
    depth = np.min([_rod_depth(grid, *rod) for rod in _rods(joints)], axis=0)
    return np.array(Image.fromarray(_shaded(depth)).resize(size, Image.Resampling.BILINEAR))


def _rods(joints: np.ndarray) -> list[tuple[np.ndarray, np.ndarray, float]]:
    """The hand's flesh, as rounded rods with two ends and a radius."""
    wrist, across = joints[WRIST], joints[KNUCKLES[0]] - joints[KNUCKLES[-1]]
    behind_the_wrist = wrist - joints[KNUCKLES[1]] + (0, 0, 0.3)
    rods = [(joints[start], joints[end], _FINGER_RADIUS) for start, end in BONES]
    for share in np.linspace(0, 1, 7):
        knuckle = joints[KNUCKLES[-1]] + share * across
        rods.append((wrist + (share - 0.5) * across / 2, knuckle, _PALM_RADIUS))
        rods.append((joints[DIGITS[0, 0]], joints[DIGITS[0, 1]] * share + knuckle * (1 - share), _PALM_RADIUS))
    return [*rods, (wrist + 0.2 * behind_the_wrist + (0, 0, 0.1), wrist + 3 * behind_the_wrist, _ARM_RADIUS)]


def _rod_depth(grid: np.ndarray, start: np.ndarray, end: np.ndarray, radius: float) -> np.ndarray:
    origin, axis = complex(as_points(start)), complex(as_points(end - start))
    along = ((grid - origin) / axis).real.clip(0, 1)
    bulge_squared = radius**2 - abs(grid - origin - along * axis) ** 2
    surface = start[2] + along * (end[2] - start[2]) - np.sqrt(bulge_squared.clip(0))
    return np.where(bulge_squared > 0, surface, _FAR_AWAY)


def _shaded(depth: np.ndarray) -> np.ndarray:
    slope_y, slope_x = np.gradient(gaussian_filter(depth, 1) * _PALM_PIXELS)
    normals = unit(np.stack([slope_x, slope_y, -np.ones_like(depth)], axis=-1))
    light = 0.55 + 0.45 * (normals @ _TOWARDS_THE_LIGHT).clip(0)
    # Creases lie deeper than what is round them, and catch less light.
    light *= 1 - (3 * (depth - gaussian_filter(depth, 4))).clip(0, 0.4)
    return np.where((depth < _FAR_AWAY)[..., None], _SKIN * light[..., None], _WALL).astype(np.uint8)
