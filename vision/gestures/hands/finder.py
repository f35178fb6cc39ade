"""Picks the hand that a person is holding up, and follows it from frame to frame."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from PIL import Image

from data.support.errors import UserError
from vision.gestures.hands.joints import Hand, JointPlacer
from vision.gestures.hands.models import JOINTS, QUICK_JOINTS
from vision.gestures.hands.palms import PalmDetector
from vision.gestures.hands.squares import UP, Square

_LONGEST_SIDE_PIXELS = 1280
_MOST_HANDS = 2
_LEAST_PRESENCE = 0.5
# While one hand is followed, the other may be raised in its place.
_FRAMES_BETWEEN_SEARCHES = 4
# A hand this much smaller than the largest belongs to someone in the background.
_LEAST_RELATIVE_SIZE = 0.6
# The squares of the later tries, against the picture's longer side.
_CLOSE_UP_GROWTH, _MIDDLE_GROWTH = 1.15, 0.65


def as_picture(frame: np.ndarray) -> Image.Image:
    if frame.dtype != np.uint8 or frame.ndim != 3 or frame.shape[2] != 3 or not frame.size:
        raise UserError(f"A frame must be RGB bytes of shape (height, width, 3), not {frame.dtype} of {frame.shape}.")
    picture = Image.fromarray(frame)
    picture.thumbnail((_LONGEST_SIDE_PIXELS, _LONGEST_SIDE_PIXELS))
    return picture


class HandFinder:
    def __init__(self) -> None:
        self._palms = PalmDetector()
        self._glance = JointPlacer(QUICK_JOINTS)
        self._look = JointPlacer(JOINTS)
        self._followed: Square | None = None
        self._frames = 0

    def forget(self) -> None:
        self._followed = None

    def find(self, picture: Image.Image) -> list[Hand]:
        """Two views of one hand, or none. The second is taken through a mirror, so that its errors are its own."""
        self._frames += 1
        views = []
        if glimpse := self._raised_hand(picture):
            first = self._look(picture, glimpse.square)
            second = self._look(picture, first.square._replace(mirrored=True))
            if (first.presence + second.presence) / 2 >= _LEAST_PRESENCE:
                views = [first, second]
        self._followed = views[-1].square if views else None
        return views

    def _raised_hand(self, picture: Image.Image) -> Hand | None:
        for squares in self._places_to_try(picture):
            glimpses = (self._glance(picture, square) for square in squares)
            if hands := [hand for hand in glimpses if hand.presence >= _LEAST_PRESENCE]:
                largest = max(hand.square.side for hand in hands)
                near = [hand for hand in hands if hand.square.side >= _LEAST_RELATIVE_SIZE * largest]
                return min(near, key=lambda hand: hand.square.centre.imag)
        return None

    def _places_to_try(self, picture: Image.Image) -> Iterator[list[Square]]:
        """Each try is worked out only if those before it found nothing."""
        followed = [self._followed] if self._followed else []
        if self._frames % _FRAMES_BETWEEN_SEARCHES:
            yield followed
        whole = Square(complex(*picture.size) / 2, UP * max(picture.size))
        yield followed + self._palms(picture, whole, _MOST_HANDS)
        # The palm detector misses a hand that fills the picture, and one that is far away.
        yield [whole.grown(_CLOSE_UP_GROWTH)]
        yield self._palms(picture, whole.grown(_MIDDLE_GROWTH), most=1)
