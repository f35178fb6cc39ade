"""Frames, as readers are given them and as their networks want them."""

from __future__ import annotations

from pathlib import Path

import numpy as np
from PIL import Image

from data.frames.layouts import to_rgb
from data.support.errors import UserError

_LONGEST_SIDE_PIXELS = 1280


def read_frame(path: str | Path) -> np.ndarray:
    with Image.open(path) as stored:
        return np.asarray(to_rgb(stored))


def as_picture(frame: np.ndarray) -> Image.Image:
    if frame.dtype != np.uint8 or frame.ndim != 3 or frame.shape[2] != 3 or not frame.size:
        raise UserError(f"A frame must be RGB bytes of shape (height, width, 3), not {frame.dtype} of {frame.shape}.")
    picture = Image.fromarray(frame)
    picture.thumbnail((_LONGEST_SIDE_PIXELS, _LONGEST_SIDE_PIXELS))
    return picture
