"""Draw a scene: the cameras beside a map of the rink, or the map alone."""

from __future__ import annotations

from functools import cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from data import rink
from data.camera import HEIGHT, WIDTH
from data.frames import sheets
from tournament.replay.scenes import TEAM_COLOURS, Scene

_MAP_SIZE = (WIDTH, 2 * HEIGHT)
_PIXELS_A_METRE = 3.9
_font = cache(ImageFont.load_default)


def _pixel(point: complex) -> tuple[float, float]:
    return _MAP_SIZE[0] / 2 + point.real * _PIXELS_A_METRE, _MAP_SIZE[1] / 2 + 8 - point.imag * _PIXELS_A_METRE


@cache
def _empty_rink() -> Image.Image:
    image = Image.new("RGB", _MAP_SIZE, "#1d2530")
    draw = ImageDraw.Draw(image)
    draw.polygon([_pixel(point) for point in rink.outline()], fill="#e6f3f7")
    draw.line([_pixel(-46), _pixel(46)], fill="#c3d6de")
    for colour, end in zip(TEAM_COLOURS, (-1j, 1j)):
        posts = [_pixel(end * (rink.GOAL_Z + 0.8) + side * rink.GOAL_HALF_WIDTH) for side in (-1, 1)]
        draw.line(posts, fill=colour, width=6)
    return image


def draw_map(scene: Scene) -> Image.Image:
    image = _empty_rink().copy()
    draw = ImageDraw.Draw(image)
    draw.circle(_pixel(scene.puck), 4, fill="black")
    for colour, belief in zip(TEAM_COLOURS, scene.beliefs):
        if belief:
            draw.circle(_pixel(complex(*belief[:2])), 7 + abs(belief[2]) * _PIXELS_A_METRE, outline=colour)
    for kart in scene.karts:
        corners = [_pixel(kart.position + kart.heading * corner) for corner in (1.8, -1.4 + 1.2j, -1.4 - 1.2j)]
        draw.polygon(corners, fill=TEAM_COLOURS[kart.team])
        draw.text(_pixel(kart.position + 2.5), kart.state, TEAM_COLOURS[kart.team], _font(12), "lm")
    draw.text((WIDTH / 2, 20), "red {} : {} blue".format(*scene.score), "white", _font(20), "mm")
    return image


def draw_cameras(scene: Scene) -> Image.Image | None:
    """Red's cameras above blue's."""
    views = []
    for kart in scene.karts:
        if kart.image is not None:
            view = Image.fromarray(np.asarray(kart.image)).convert("RGB").resize((WIDTH, HEIGHT))
            if kart.detection:
                sheets.mark(view, kart.detection, "yellow", 12)
            sheets.caption(view, f"{('red', 'blue')[kart.team]} {kart.state}")
            views.append(view)
    return sheets.contact_sheet(views, columns=(len(views) + 1) // 2) if views else None


def draw_scene(scene: Scene) -> Image.Image:
    cameras, rink_map = draw_cameras(scene), draw_map(scene)
    if cameras is None:
        return rink_map
    image = Image.new("RGB", (cameras.width + rink_map.width, rink_map.height))
    image.paste(cameras)
    image.paste(rink_map, (cameras.width, 0))
    return image
