"""Contact sheets, for checking labels and detections by eye."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from data.camera import HEIGHT, WIDTH

LABEL_COLOUR, DETECTION_COLOUR = "lime", "red"
_font = cache(ImageFont.load_default)


def mark(image: Image.Image, point: Sequence[float], colour: str, radius: float = 8) -> None:
    x, y = point
    ImageDraw.Draw(image).ellipse((x - radius, y - radius, x + radius, y + radius), outline=colour, width=2)


def caption(image: Image.Image, text: str) -> None:
    ImageDraw.Draw(image).text((4, 2), text, fill="white", stroke_width=2, stroke_fill="black", font=_font(14))


def contact_sheet(images: Sequence[Image.Image], columns: int = 4) -> Image.Image:
    sheet = Image.new("RGB", (columns * WIDTH, max(1, -(-len(images) // columns)) * HEIGHT))
    for index, image in enumerate(images):
        sheet.paste(image, (index % columns * WIDTH, index // columns * HEIGHT))
    return sheet
