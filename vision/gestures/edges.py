"""The paper's preprocessing: a small grey picture, a Gaussian blur, Sobel edges, and nothing but the hand.

The paper centres the picture on the mean of all its edges, which finds a hand only before a bare wall. Here the hand's
joints give the centre, the size and what to blank out, so that it works in a furnished room.
"""

from __future__ import annotations

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage

from vision.gestures.hands.joints import BONES, KNUCKLES, WRIST, Hand
from vision.gestures.hands.squares import UP, Square

EDGE_PIXELS = 48
_BLUR_PIXELS = 0.6
_KEPT_PIXELS = 8  # the width of what is kept along each bone
_FULL_STRENGTH_PERCENTILE = 90


def edge_map(picture: Image.Image, hand: Hand) -> np.ndarray:
    """Edge strengths from 0 to 1, of shape (EDGE_PIXELS, EDGE_PIXELS). A left hand is mirrored into a right one."""
    centre = Square.around(hand.points, UP).centre
    square = Square(centre, UP * hand.square.side, mirrored=hand.right_handed < 0.5)
    colours = np.asarray(square.cut(picture, 2 * EDGE_PIXELS).reduce(2), np.float32)
    grey = ndimage.gaussian_filter(np.linalg.norm(colours, axis=-1), _BLUR_PIXELS)
    edges = np.hypot(ndimage.sobel(grey, axis=0), ndimage.sobel(grey, axis=1))
    kept = _near_the_hand(square.from_picture(hand.points) * EDGE_PIXELS)
    # The paper's fixed threshold loses a hand in a dim room, so edges are measured against the hand's strong ones.
    full_strength = np.percentile(edges[kept], _FULL_STRENGTH_PERCENTILE) + 1
    return (np.minimum(edges / full_strength, 1) * kept).astype(np.float32)


def _near_the_hand(points: np.ndarray) -> np.ndarray:
    mask = Image.new("1", (EDGE_PIXELS, EDGE_PIXELS))
    pen = ImageDraw.Draw(mask)
    places = [(point.real, point.imag) for point in points]
    pen.polygon([places[joint] for joint in (WRIST, *KNUCKLES)], fill=1)
    for start, end in BONES:
        pen.line([places[start], places[end]], fill=1)
    return ndimage.distance_transform_edt(~np.asarray(mask)) <= _KEPT_PIXELS / 2
