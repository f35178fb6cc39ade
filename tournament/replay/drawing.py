"""Draw a video's picture: the cameras beside a map of the rink, or the map alone."""

from __future__ import annotations

import io
from collections.abc import Sequence
from functools import cache

import numpy as np
from PIL import Image, ImageDraw

from data import rink
from data.camera import HEIGHT, WIDTH
from data.frames import sheets
from tournament.replay.lettering import Style, font, width_of, write, write_centred
from tournament.replay.scenes import TEAM_COLOURS, Scene, kart_label

_MAP_SIZE = (WIDTH, 2 * HEIGHT)
_CENTRE = complex(WIDTH / 2, HEIGHT + 27)  # the scoreboard is above the rink
_PIXELS_A_METRE = 3.9
_NAME_WIDTH = 145  # pixels
_NAME_COLOURS = ("#ff8a80", "#8ab8ff")  # the teams' colours, light enough to read on the background
_KART_CORNERS = (2.6, -1.8 + 1.6j, -1.8 - 1.6j)  # m, ahead + i * left
_LABEL_HEIGHT = 13  # pixels
_LABEL_STYLES = [Style(colour, 12, outline=1) for colour in TEAM_COLOURS]
_GOAL_STYLE, _SCORE_STYLE, _CLOCK_STYLE = Style("#1d2530", 36), Style("white", 22), Style("#aab6c4", 13)


def _pixel(point: complex) -> tuple[float, float]:
    return _CENTRE.real + point.real * _PIXELS_A_METRE, _CENTRE.imag - point.imag * _PIXELS_A_METRE


def clock(step: int) -> str:
    minutes, seconds = divmod(round(step * rink.STEP_SECONDS, 1), 60)
    return f"{minutes:.0f}:{seconds:04.1f}"


def _shortened(name: str) -> str:
    text = " ".join(name.encode(errors="replace").decode().split())
    while font(16).getlength(text) > _NAME_WIDTH:
        text = text.removesuffix("...")[:-1] + "..."
    return text


@cache
def _empty_rink(names: tuple[str, str]) -> Image.Image:
    image = Image.new("RGB", _MAP_SIZE, "#1d2530")
    draw = ImageDraw.Draw(image)
    draw.polygon([_pixel(point) for point in rink.outline()], fill="#e6f3f7")
    half_width = rink.CORNER[0].real
    draw.line([_pixel(-half_width), _pixel(half_width)], fill="#c3d6de")
    for colour, end in zip(TEAM_COLOURS, (-1j, 1j)):
        posts = [_pixel(end * (rink.GOAL_Z + 0.8) + side * rink.GOAL_HALF_WIDTH) for side in (-1, 1)]
        draw.line(posts, fill=colour, width=6)
    draw.text((WIDTH / 2 - 46, 22), _shortened(names[0]), _NAME_COLOURS[0], font(16), "rm")
    draw.text((WIDTH / 2 + 46, 22), _shortened(names[1]), _NAME_COLOURS[1], font(16), "lm")
    return image


def _label(scene: Scene, player: int) -> str:
    notes = scene.notes[player % 2]
    return notes.states[player // 2].encode(errors="replace").decode() if notes else ""


def _draw_labels(image: Image.Image, scene: Scene) -> None:
    """From the top down, each inside the picture and below the one before."""
    free_from = 0.0
    for player in sorted(range(len(scene.karts)), key=lambda player: -scene.karts[player].position.imag):
        text, style = f"{player // 2 + 1} {_label(scene, player)}", _LABEL_STYLES[player % 2]
        x, y = _pixel(scene.karts[player].position)
        x = x + 12 if x < WIDTH / 2 else x - 12 - width_of(text, style)
        y = max(y, free_from)
        write(image, max(x, 0), y, text, style)
        free_from = y + _LABEL_HEIGHT


def draw_map(scene: Scene, step: int) -> Image.Image:
    image = _empty_rink(scene.names).copy()
    draw = ImageDraw.Draw(image)
    for colour, notes in zip(TEAM_COLOURS, scene.notes):
        if notes and notes.belief:
            x, z, spread = notes.belief
            draw.circle(_pixel(complex(x, z)), 7 + abs(spread) * _PIXELS_A_METRE, outline=colour)
    for player, kart in enumerate(scene.karts):
        corners = [_pixel(kart.position + kart.heading * corner) for corner in _KART_CORNERS]
        draw.polygon(corners, fill=TEAM_COLOURS[player % 2])
    _draw_labels(image, scene)
    if scene.puck_hidden:
        write_centred(image, *_pixel(0), ["Goal"], _GOAL_STYLE)
    else:
        draw.circle(_pixel(scene.puck), 4, fill="black")
    write_centred(image, WIDTH / 2, 22, ["{} : {}".format(*scene.score)], _SCORE_STYLE)
    write_centred(image, WIDTH / 2, 48, [*clock(step), "   step ", *str(step)], _CLOCK_STYLE)
    return image


def _camera_picture(image: np.ndarray) -> Image.Image:
    """Recordings from elsewhere may hold grey frames, or frames of another size."""
    return Image.fromarray(np.asarray(image)).convert("RGB").resize((WIDTH, HEIGHT))


def camera_strip(images: Sequence[np.ndarray | None], quality: int) -> bytes:
    """Cameras side by side in one JPEG, as the pages take them."""
    strip, encoded = Image.new("RGB", (len(images) * WIDTH, HEIGHT)), io.BytesIO()
    for place, image in enumerate(images):
        if image is not None:
            strip.paste(_camera_picture(image), (place * WIDTH, 0))
    strip.save(encoded, "JPEG", quality=quality, optimize=True)
    return encoded.getvalue()


def _draw_cameras(scene: Scene, images: dict[int, np.ndarray]) -> Image.Image:
    """Red's cameras above blue's."""
    views = []
    for player in sorted(images, key=lambda player: (player % 2, player)):
        view, notes = _camera_picture(images[player]), scene.notes[player % 2]
        if notes and (detection := notes.detections[player // 2]):
            sheets.mark(view, detection, "yellow", 12)
        sheets.caption(view, f"{kart_label(player)} {_label(scene, player)}")
        views.append(view)
    return sheets.contact_sheet(views, columns=(len(views) + 1) // 2)


def draw_scene(scene: Scene, images: dict[int, np.ndarray] | None = None, step: int = 0) -> Image.Image:
    rink_map = draw_map(scene, step)
    if not images:
        return rink_map
    cameras = _draw_cameras(scene, images)
    picture = Image.new("RGB", (cameras.width + rink_map.width, rink_map.height))
    picture.paste(cameras)
    picture.paste(rink_map, (cameras.width, 0))
    return picture
