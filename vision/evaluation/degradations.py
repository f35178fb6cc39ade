"""What happens to other people's frames before we get them."""

from __future__ import annotations

import io
from collections.abc import Callable

from PIL import Image

SMALL_WIDTH, SMALL_HEIGHT = 128, 96  # the size that the course's homework uses


def scaled_down(image: Image.Image) -> Image.Image:
    small = image.resize((SMALL_WIDTH, SMALL_HEIGHT), Image.Resampling.BILINEAR)
    return small.resize(image.size, Image.Resampling.BILINEAR)


def compressed(image: Image.Image, quality: int = 50) -> Image.Image:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return Image.open(buffer)


DEGRADATIONS: dict[str, Callable[[Image.Image], Image.Image]] = {"small": scaled_down, "jpeg": compressed}
