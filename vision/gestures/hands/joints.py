"""The second network, which places the 21 joints of the hand in a square."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from PIL import Image

from vision.gestures.hands.models import ModelFile, Network
from vision.gestures.hands.squares import Square, as_points

WRIST = 0
# A row for each digit, from the thumb to the little finger, and from its root to its tip.
DIGITS = np.arange(1, 21).reshape(5, 4)
KNUCKLES = DIGITS[1:, 0]
BONES = np.array([bone for digit in DIGITS for bone in zip([WRIST, *digit], digit)])

# MediaPipe's step from the joints that move least to the square in which the network expects a hand.
_STEADY_JOINTS = [WRIST, *DIGITS[0, :3], *DIGITS[1:, :2].flat]
_HAND_GROWTH, _HAND_LIFT = 2.0, 0.1


class Hand(NamedTuple):
    joints: np.ndarray  # (21, 3) pixels: to the right, downwards, and away from the camera
    presence: float  # the probability that this is a hand at all
    right_handed: float  # the probability that it looks like a right hand in this picture

    @property
    def points(self) -> np.ndarray:
        return as_points(self.joints)

    @property
    def direction(self) -> complex:
        """From the wrist to the knuckles."""
        return complex(self.points[KNUCKLES[:3]].mean() - self.points[WRIST])

    @property
    def square(self) -> Square:
        """Where to look at this hand again."""
        return Square.around(self.points[_STEADY_JOINTS], self.direction).grown(_HAND_GROWTH, _HAND_LIFT)


class JointPlacer:
    def __init__(self, model: ModelFile) -> None:
        self._network = Network(model)

    def __call__(self, picture: Image.Image, square: Square) -> Hand:
        pixels = self._network.pixels
        coordinates, (presence,), (right_handed,), _ = self._network(square.cut(picture, pixels))
        in_square = coordinates.reshape(-1, 3) / pixels
        points = square.to_picture(as_points(in_square))
        joints = np.stack([points.real, points.imag, in_square[:, 2] * square.side], axis=1)
        return Hand(joints, float(presence), float(1 - right_handed if square.mirrored else right_handed))
