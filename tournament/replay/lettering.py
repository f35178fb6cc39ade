"""Text for a video's frames. Rendering it costs more than the rest of a frame, so each piece is rendered once."""

from __future__ import annotations

from functools import cache, lru_cache
from typing import NamedTuple

from PIL import Image, ImageDraw, ImageFont

font = cache(ImageFont.load_default)


class Style(NamedTuple):
    colour: str
    size: int  # pixels
    outline: int = 0  # pixels of white around each letter


class _Stamp(NamedTuple):
    picture: Image.Image
    left: int  # of the picture, from the start of the text's middle line
    top: int


@lru_cache(maxsize=1024)
def width_of(text: str, style: Style) -> float:
    return font(style.size).getlength(text)


@lru_cache(maxsize=1024)
def _stamp(text: str, style: Style) -> _Stamp:
    left, top, right, bottom = map(int, font(style.size).getbbox(text, anchor="lm", stroke_width=style.outline))
    picture = Image.new("RGBA", (right - left, bottom - top), "white" if style.outline else style.colour)
    picture.putalpha(0)
    ImageDraw.Draw(picture).text(
        (-left, -top), text, style.colour, font(style.size), "lm", stroke_width=style.outline, stroke_fill="white"
    )
    return _Stamp(picture, left, top)


def write(image: Image.Image, x: float, y: float, text: str, style: Style) -> None:
    """(x, y) is the left end of the text's middle line."""
    picture, left, top = _stamp(text, style)
    image.paste(picture, (round(x) + left, round(y) + top), picture)


def write_centred(image: Image.Image, x: float, y: float, pieces: list[str], style: Style) -> None:
    """Text that changes at every step should come in pieces that repeat, such as digits."""
    widths = [width_of(piece, style) for piece in pieces]
    x -= sum(widths) / 2
    for piece, width in zip(pieces, widths):
        write(image, x, y, piece, style)
        x += width
