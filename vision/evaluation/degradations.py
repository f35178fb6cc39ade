"""What happens to other people's frames before we get them."""

from __future__ import annotations

import io
from collections.abc import Callable

from PIL import Image


def scaled_down(image: Image.Image, width: int = 128, how: Image.Resampling = Image.Resampling.BILINEAR) -> Image.Image:
    return image.resize((width, width * 3 // 4), how).resize(image.size, Image.Resampling.BILINEAR)


def compressed(image: Image.Image, quality: int = 50) -> Image.Image:
    buffer = io.BytesIO()
    image.save(buffer, "JPEG", quality=quality)
    return Image.open(buffer)


DEGRADATIONS: dict[str, Callable[[Image.Image], Image.Image]] = {"small": scaled_down, "jpeg": compressed}
