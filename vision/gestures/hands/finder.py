"""Picks the hand that a person is holding up, and follows it from frame to frame."""

from __future__ import annotations

from collections.abc import Iterator

from PIL import Image

from vision.gestures.hands.joints import Hand, JointPlacer
from vision.gestures.hands.models import JOINTS, PALMS, QUICK_JOINTS, QUICK_PALMS
from vision.gestures.hands.palms import PalmDetector
from vision.gestures.hands.squares import UP, Square

_MOST_HANDS = 2
_LEAST_PRESENCE = 0.5
# Below this, a followed hand may have moved half out of its square, so it is searched for again.
_SURE_PRESENCE = 0.95
# While one hand is followed, the other may be raised in its place.
_FRAMES_BETWEEN_SEARCHES = 4
# A hand this much smaller than the largest belongs to someone in the background.
_LEAST_RELATIVE_SIZE = 0.6
# The squares of the later tries, against the picture's longer side.
_CLOSE_UP_GROWTH, _MIDDLE_GROWTH = 1.15, 0.75


class HandFinder:
    def __init__(self) -> None:
        self._palms = PalmDetector(PALMS)
        self._other_palms = PalmDetector(QUICK_PALMS)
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
        if self._followed and self._frames % _FRAMES_BETWEEN_SEARCHES:
            views = self._first_hand(picture, self._raised_hand(picture, [self._followed]), _SURE_PRESENCE)
        views = views or self._first_hand(picture, self._search(picture), _LEAST_PRESENCE)
        self._followed = views[-1].square if views else None
        return views

    def _first_hand(self, picture: Image.Image, squares: Iterator[Square], least_presence: float) -> list[Hand]:
        for square in squares:
            first = self._look(picture, square)
            second = self._look(picture, first.square._replace(mirrored=True))
            if (first.presence + second.presence) / 2 >= least_presence:
                return [first, second]
        return []

    def _search(self, picture: Image.Image) -> Iterator[Square]:
        """Squares that may hold the hand. Each is worked out only if those before it did not."""
        followed = [self._followed] if self._followed else []
        whole = Square(complex(*picture.size) / 2, UP * max(picture.size))
        yield from self._raised_hand(picture, followed + self._palms(picture, whole, _MOST_HANDS))
        # In poor light, a look still finds the hand that a glance has lost.
        yield from followed
        # The palm detector misses a hand that fills the picture.
        yield from self._raised_hand(picture, [whole.grown(_CLOSE_UP_GROWTH)])
        # It also misses hands that are far away or ill lit, most of which the other detector sees from nearer.
        yield from self._raised_hand(picture, self._other_palms(picture, whole.grown(_MIDDLE_GROWTH), _MOST_HANDS))

    def _raised_hand(self, picture: Image.Image, squares: list[Square]) -> Iterator[Square]:
        """Glance into the squares, and yield the square of the highest hand, if there is any."""
        glimpses = (self._glance(picture, square) for square in squares)
        if hands := [hand.square for hand in glimpses if hand.presence >= _LEAST_PRESENCE]:
            least_side = _LEAST_RELATIVE_SIZE * max(hand.side for hand in hands)
            yield min((hand for hand in hands if hand.side >= least_side), key=lambda hand: hand.centre.imag)
