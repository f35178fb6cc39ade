"""What counts as each gesture and what does not, as ranges of the skeleton's angles.

The photographs show few people, and most of them hold each sign in one way. These skeletons fill in the other ways.
Gaps are left between a gesture and its neighbours, where the photographs decide.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from vision.gestures import Gesture
from vision.gestures.synthetic.skeleton import (
    FANNED_DEGREES,
    THUMB_ALONGSIDE,
    THUMB_IN_PALM,
    THUMB_OUT,
    THUMB_OVER_FINGERS,
    pose,
    turn,
)

Range = tuple[float, float]

# How far a finger is curled.
STRAIGHT, SLACK, CLOSED = (-0.05, 0.12), (0.25, 0.55), (0.78, 1.1)
# Where the thumb is.
OUT = (THUMB_OUT, THUMB_OUT + 0.4)
OPEN = (THUMB_OUT, THUMB_ALONGSIDE)
FOLDED = (THUMB_ALONGSIDE + 0.2, THUMB_IN_PALM)
TUCKED = (THUMB_OVER_FINGERS, THUMB_IN_PALM)
ANYWHERE = (THUMB_OUT, THUMB_IN_PALM)
# Degrees.
ANY_WAY, DOWNWARDS = (-180, 180), (115, 245)


class Sign(NamedTuple):
    gesture: Gesture | None
    fingers: tuple[Range, ...]  # from the index to the little finger
    thumb: Range
    twist: Range = ANY_WAY  # at 0 the palm faces the camera
    tip: Range = (-35, 45)  # towards the camera
    tilt: Range = (-60, 60)  # clockwise
    leans: tuple[Range, Range] | None = None  # of the first two fingers and the last two; else they fan out
    share: float = 1.0

    def skeletons(self, count: int, random: np.random.Generator) -> np.ndarray:
        def draw(*ranges: Range) -> np.ndarray:
            lows, highs = np.transpose(ranges)
            return random.uniform(lows, highs, (count, len(ranges)))

        leans = draw(*self.leans).repeat(2, axis=1) if self.leans else draw((0, 1)) * FANNED_DEGREES
        joints = pose(draw(*self.fingers), leans, draw(self.thumb)[:, 0], random)
        return turn(joints, draw(self.twist, self.tip, self.tilt))


_ONE = (STRAIGHT, CLOSED, CLOSED, CLOSED)
_TWO = (STRAIGHT, STRAIGHT, CLOSED, CLOSED)
_FLAT = (STRAIGHT,) * 4
_FIST = (CLOSED,) * 4
_OTHER_FINGERS = sorted(set(product((STRAIGHT, CLOSED), repeat=4)) - {_ONE, _TWO, _FLAT, _FIST})

# A thumb points up when the hand lies on its side. Tipping then swings the knuckles round, from left to right.
_THUMBS_UP = (
    Sign(Gesture.THUMB, _FIST, OUT, twist=(-25, 25), tip=(-20, 90), tilt=(-105, -55), share=1.5),
    Sign(Gesture.THUMB, _FIST, OUT, twist=(-25, 25), tip=(90, 200), tilt=(-125, -75), share=2),
)
_GESTURES = (
    Sign(Gesture.ONE, _ONE, FOLDED, share=3),
    Sign(Gesture.TWO, _TWO, FOLDED, share=3),
    *_THUMBS_UP,
    Sign(Gesture.PALM, _FLAT, OPEN, twist=(-50, 50), tilt=(-50, 50), share=3),
    Sign(Gesture.FIST, _FIST, (THUMB_ALONGSIDE, THUMB_OVER_FINGERS + 0.5), tip=(-30, 80), tilt=(-45, 45), share=4),
)


def _near_misses(sign: Sign) -> Iterator[Sign]:
    """Signs that are held like this one, and differ in one finger."""
    for index, finger in enumerate(sign.fingers):
        fingers = (*sign.fingers[:index], CLOSED if finger == STRAIGHT else STRAIGHT, *sign.fingers[index + 1 :])
        if fingers in _OTHER_FINGERS or sign in _THUMBS_UP:
            yield sign._replace(gesture=None, fingers=fingers, share=sign.share / 8)


SIGNS = (
    *_GESTURES,
    *(near_miss for sign in _GESTURES for near_miss in _near_misses(sign)),
    *(Sign(None, fingers, ANYWHERE, tilt=ANY_WAY, share=0.2) for fingers in _OTHER_FINGERS),
    # Our signs, held the wrong way.
    Sign(None, _ONE, ANYWHERE, tilt=DOWNWARDS, share=0.4),
    Sign(None, _TWO, ANYWHERE, tilt=DOWNWARDS, share=0.4),
    Sign(None, _FLAT, ANYWHERE, tilt=(85, 275)),
    Sign(None, _FLAT, ANYWHERE, twist=(85, 275), share=1.5),
    Sign(None, _FIST, ANYWHERE, tilt=DOWNWARDS, share=0.6),
    Sign(None, _FIST, OUT, tip=(-30, 30), tilt=(-25, 25), share=1.5),
    Sign(None, _FIST, OUT, twist=(-25, 25), tip=(-20, 200), tilt=(30, 150)),
    # Our fingers with another thumb or another gap: an L, a three, a four and a Vulcan salute.
    Sign(None, _ONE, OUT, tilt=ANY_WAY, share=0.6),
    Sign(None, _TWO, OUT),
    Sign(None, _FLAT, TUCKED),
    Sign(None, _FLAT, OPEN, twist=(-50, 50), leans=((6, 20), (-30, -14)), share=0.7),
    # Hands at rest, and signs half made.
    Sign(None, (SLACK,) * 4, ANYWHERE, tip=(-60, 90), tilt=ANY_WAY, share=3),
    Sign(None, (SLACK, STRAIGHT, STRAIGHT, STRAIGHT), ANYWHERE, share=0.5),
    Sign(None, (SLACK, CLOSED, CLOSED, CLOSED), ANYWHERE, tilt=ANY_WAY, share=0.3),
)


def skeletons(count: int, random: np.random.Generator) -> tuple[np.ndarray, list[Gesture | None]]:
    """About `count` hands making all the signs, and the gesture of each."""
    total = sum(sign.share for sign in SIGNS)
    counts = [round(count * sign.share / total) for sign in SIGNS]
    joints = np.concatenate([sign.skeletons(number, random) for sign, number in zip(SIGNS, counts)])
    return joints, [sign.gesture for sign, number in zip(SIGNS, counts) for _ in range(number)]
