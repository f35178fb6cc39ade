"""The first network, which says where in a picture there may be hands."""

from __future__ import annotations

import numpy as np
from PIL import Image
from scipy.special import expit

from vision.gestures.hands.models import ModelFile, Network
from vision.gestures.hands.squares import Square, as_points

# Cells a side and guesses a cell, for each of the network's two grids.
_GRIDS = ((24, 2), (12, 6))
# A guess is a row of points: the palm's centre, its width and height, the wrist and then the knuckles.
_CENTRE, _SIZE, _WRIST, _MIDDLE_KNUCKLE = 0, 1, 2, 4
# Low, because the second network has the last word on whether there is a hand.
_LEAST_SCORE = 0.2
# MediaPipe's step from a palm to the whole hand.
_HAND_GROWTH, _HAND_LIFT = 2.6, 0.5


def _anchors() -> np.ndarray:
    """The point that each guess is measured from."""
    anchors = []
    for cells, guesses in _GRIDS:
        steps = (np.arange(cells) + 0.5) / cells
        anchors.append(np.repeat(steps[None, :] + 1j * steps[:, None], guesses))
    return np.concatenate(anchors)


class PalmDetector:
    def __init__(self, model: ModelFile) -> None:
        self._network = Network(model)
        self._anchors = _anchors()

    def __call__(self, picture: Image.Image, within: Square, most: int) -> list[Square]:
        """Squares that may hold a whole hand, the likeliest first."""
        rows, logits = self._network(within.cut(picture, self._network.pixels))
        scores = expit(logits[:, 0])
        likely = scores > _LEAST_SCORE
        guesses = as_points(rows[likely].reshape(-1, rows.shape[1] // 2, 2)) / self._network.pixels
        widths = guesses[:, _SIZE].real * within.side
        guesses = within.to_picture(guesses + self._anchors[likely, None])
        scores = scores[likely]

        hands: list[Square] = []
        while scores.any() and len(hands) < most:
            best = scores.argmax()
            same_palm = abs(guesses[:, _CENTRE] - guesses[best, _CENTRE]) <= abs(widths[best]) / 2
            palm = np.average(guesses, axis=0, weights=scores * same_palm)
            width = np.average(widths, weights=scores * same_palm)
            direction = np.exp(1j * np.angle(palm[_MIDDLE_KNUCKLE] - palm[_WRIST]))
            hands.append(Square(palm[_CENTRE], width * direction).grown(_HAND_GROWTH, _HAND_LIFT))
            scores[same_palm] = 0
        return hands
