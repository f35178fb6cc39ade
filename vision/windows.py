"""Parts of a frame. A network that judges each spot by its surroundings can search one for a share of the cost."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from data.camera import HEIGHT, WIDTH

Size = tuple[int, int]  # width and height in pixels
# Cheapest first. There are few, because torch prepares its kernels afresh for each.
SIZES = ((128, 96), (192, 128), (WIDTH, 96), (WIDTH, 160), (WIDTH, HEIGHT))
_NEAR_EDGE = 6  # pixels


class Window(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @classmethod
    def around(cls, pixels: np.ndarray) -> Window:
        """The cheapest one that holds these (N, 2) pixels, or as much of their box as is in the frame."""
        xs, ys = pixels.T.tolist()
        left, top, right, bottom = max(min(xs), 0), max(min(ys), 0), min(max(xs), WIDTH), min(max(ys), HEIGHT)
        width, height = next(size for size in SIZES if size[0] >= right - left and size[1] >= bottom - top)
        return cls(_centred(left, right, width, WIDTH), _centred(top, bottom, height, HEIGHT), width, height)

    def of(self, frame: np.ndarray) -> np.ndarray:
        return frame[self.top : self.top + self.height, self.left : self.left + self.width]

    def cuts(self, extremes: np.ndarray) -> bool:
        """Whether a thing with these left, top, right and bottom points may go on in the rest of the frame."""
        (left, _), (_, top), (right, _), (_, bottom) = extremes.tolist()
        return (
            max(left - _NEAR_EDGE, 0) < self.left
            or max(top - _NEAR_EDGE, 0) < self.top
            or min(right + _NEAR_EDGE, WIDTH) > self.left + self.width
            or min(bottom + _NEAR_EDGE, HEIGHT) > self.top + self.height
        )


WHOLE_FRAME = Window(0, 0, WIDTH, HEIGHT)


def _centred(first: float, last: float, length: int, room: int) -> int:
    return min(max(round((first + last - length) / 2), 0), room - length)
