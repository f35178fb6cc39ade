"""Turned squares of a picture, which is how the networks are shown a hand.

A point is the complex number x + iy in pixels, with y downwards. Multiplying by 1j turns it a quarter clockwise.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from PIL import Image

UP = -1j
_BEYOND_THE_PICTURE = (128, 128, 128)


def as_points(coordinates: np.ndarray) -> np.ndarray:
    return coordinates[..., 0] + 1j * coordinates[..., 1]


class Square(NamedTuple):
    centre: complex
    up: complex  # from the middle of its bottom side to the middle of its top side
    mirrored: bool = False

    @classmethod
    def around(cls, points: np.ndarray, direction: complex) -> Square:
        """The smallest square that holds `points` and whose top faces `direction`."""
        direction /= abs(direction)
        turned = points / direction
        low, high = complex(turned.real.min(), turned.imag.min()), complex(turned.real.max(), turned.imag.max())
        return cls((low + high) / 2 * direction, max((high - low).real, (high - low).imag) * direction)

    @property
    def side(self) -> float:
        return abs(self.up)

    @property
    def right(self) -> complex:
        return self.up * (-1j if self.mirrored else 1j)

    def grown(self, factor: float, lift: float = 0.0) -> Square:
        """Larger by `factor`, and moved towards its top by `lift` of its old side."""
        return Square(self.centre + lift * self.up, self.up * factor, self.mirrored)

    def to_picture(self, points: np.ndarray) -> np.ndarray:
        """From the square's own coordinates, which run from 0 to 1, to the picture's pixels."""
        return self.centre + (points.real - 0.5) * self.right - (points.imag - 0.5) * self.up

    def from_picture(self, points: np.ndarray) -> np.ndarray:
        offsets = points - self.centre
        return 0.5 + (offsets / self.right).real + 1j * (0.5 - (offsets / self.up).real)

    def cut(self, picture: Image.Image, pixels: int) -> Image.Image:
        # Sampling skips pixels when it shrinks a picture much, so those are averaged first.
        shrink = max(1, int(self.side / pixels))
        corner = (self.centre - self.right / 2 + self.up / 2) / shrink
        across, down = self.right / pixels / shrink, -self.up / pixels / shrink
        return (picture.reduce(shrink) if shrink > 1 else picture).transform(
            (pixels, pixels),
            Image.Transform.AFFINE,
            (across.real, down.real, corner.real, across.imag, down.imag, corner.imag),
            Image.Resampling.BILINEAR,
            fillcolor=_BEYOND_THE_PICTURE,
        )
