"""Pictures in the form that a video encoder takes: brightness, then two planes of colour at half the size."""

from __future__ import annotations

import numpy as np
from PIL import Image

PIXEL_FORMAT = "yuv420p"  # ffmpeg's name for it
_BAND_ROWS = 4
# Video keeps its brightness from 16 to 235, and its colours from 16 to 240.
_VIDEO_LEVELS = [round(16 + level * span / 255) for span in (219, 224, 224) for level in range(256)]


class Planes:
    """Converts only the bands of rows that differ from the picture before. On a map, that is a fifth of them."""

    def __init__(self, size: tuple[int, int]) -> None:
        self._width, height = size
        self._bands, pixels = height // _BAND_ROWS, self._width * height
        self._previous: np.ndarray | None = None
        self._content = np.empty(pixels * 3 // 2, np.uint8)
        self._planes = [plane.reshape(self._bands, -1) for plane in np.split(self._content, [pixels, pixels * 5 // 4])]

    def of(self, picture: Image.Image) -> memoryview:
        """The result is overwritten by the next call."""
        bands = np.frombuffer(picture.tobytes("raw", "RGBX"), np.uint64).reshape(self._bands, -1)
        changed = np.full(self._bands, True) if self._previous is None else (bands != self._previous).any(1)
        self._previous = bands
        if count := int(changed.sum()):
            rows = Image.frombytes("RGB", (self._width, count * _BAND_ROWS), bands[changed], "raw", "RGBX")
            brightness, *colours = rows.convert("YCbCr").point(_VIDEO_LEVELS).split()
            for plane, part in zip(self._planes, (brightness, *(colour.reduce(2) for colour in colours))):
                plane[changed] = np.frombuffer(part.tobytes(), np.uint8).reshape(count, -1)
        return self._content.data
