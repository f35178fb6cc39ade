"""Reads the hand signs that command the sidekick. This module holds what every reader shares, and loads no network."""

from __future__ import annotations

from enum import Enum
from typing import NamedTuple, Protocol

import numpy as np

ORDER_CONFIDENCE = 0.98


class Gesture(str, Enum):
    ONE = "one"
    TWO = "two"
    THUMB = "thumb"
    PALM = "palm"
    FIST = "fist"


# The networks' outputs, in order. None is an idle hand, or a sign that is not ours.
CLASSES: tuple[Gesture | None, ...] = (None, *Gesture)


class Reading(NamedTuple):
    """The likeliest answer for a frame and its probability, also when that answer is None."""

    gesture: Gesture | None
    confidence: float

    @classmethod
    def likeliest(cls, probabilities: np.ndarray) -> Reading:
        return cls(CLASSES[int(probabilities.argmax())], float(probabilities.max()))

    @property
    def order(self) -> Gesture | None:
        """The gesture, if it is sure enough to act on."""
        return self.gesture if self.confidence >= ORDER_CONFIDENCE else None


NO_HAND = Reading(None, 1.0)


class Reader(Protocol):
    def read(self, frame: np.ndarray) -> Reading:
        """`frame` is the next picture of one camera: RGB bytes of shape (height, width, 3)."""

    def forget(self) -> None:
        """Stop following the last frame's hand, before a picture that has nothing to do with it."""
