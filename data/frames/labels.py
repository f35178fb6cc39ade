"""A frame's puck label: from the engine's mask, or worked out from the cameras where there is none."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, TypedDict

import numpy as np

from data import rink
from data.camera import HEIGHT, NEAR_PLANE, WIDTH, Camera

VISIBLE_PIXELS = 20  # the puck counts as visible above this many mask pixels
UNKNOWN = -1  # `puck_pixels` where neither presence nor absence is certain
NO_WORLD = "no_world"  # the tag of a label from a plain picture, whose depth, camera and positions are only guesses
_TYPE_SHIFT, _KART, _PROJECTILE = 24, 1, 8  # a mask value is its object's type << 24, plus its number
_MOSTLY_SHOWN = 0.6  # of the puck's outline
_RIM = rink.PUCK_RADIUS * np.exp(2j * np.pi * np.arange(16) / 16)
_PUCK_HULL = np.array([(p.real, y, p.imag) for y in (-rink.PUCK_HEIGHT / 2, rink.PUCK_HEIGHT / 2) for p in _RIM])
_POSTS = np.array([(x * rink.GOAL_HALF_WIDTH, 1.0, z * rink.GOAL_Z) for x in (-1, 1) for z in (-1, 1)])


class Label(TypedDict):
    puck_pixels: int
    centre: list[float]  # the puck's centre projected to (x, y), which may lie outside the frame
    depth: float  # m along the camera's axis
    extremes: list[list[float]] | None  # the mask's left, top, right and bottom points
    puck: list[float]  # world position
    view: list[list[float]]
    projection: list[list[float]]
    tags: list[str]
    pose: list[float]  # the camera's kart: x and z, then those of its heading
    team: int


def check_numbers(value: Any, *shape: int) -> None:
    numbers = np.array(value)
    if numbers.shape != shape or numbers.dtype.kind not in "iuf" or not (abs(numbers) < 1e9).all():
        raise ValueError(f"{value!r:.60} in place of {' x '.join(map(str, shape)) or 'one of the'} finite numbers")


def check_label(label: Any) -> None:
    """Raises one of `MALFORMED`."""
    check_numbers([label["puck_pixels"], label["depth"], label["team"]], 3)
    check_numbers([label["view"], label["projection"]], 2, 4, 4)
    for key, size in (("centre", 2), ("puck", 3), ("pose", 4)):
        check_numbers(label[key], size)
    if label["extremes"] is not None:
        check_numbers(label["extremes"], 4, 2)
    if not isinstance(label["tags"], list):
        raise TypeError("tags that are not a list")


def extreme_points(is_puck: np.ndarray) -> list[list[float]]:
    """The left, top, right and bottom points of a mask that is not empty."""
    rows, columns = np.divmod(np.flatnonzero(is_puck), is_puck.shape[1])  # much quicker than np.nonzero
    points = np.stack([columns, rows], -1) + 0.5
    sides = (columns == columns.min(), rows == rows.min(), columns == columns.max(), rows == rows.max())
    return [points[side].mean(0).tolist() for side in sides]


def label_from_mask(mask: np.ndarray, player: dict[str, Any], ball: dict[str, Any]) -> Label:
    camera = Camera.from_state(player["camera"])
    is_puck = mask == ball["id"]
    label = _geometry(player, ball["location"], int(np.count_nonzero(is_puck)))
    if label["puck_pixels"]:
        label["extremes"] = extreme_points(is_puck)
        if label["puck_pixels"] < _MOSTLY_SHOWN * _silhouette(camera, ball["location"])[1]:
            label["tags"].append("half_hidden")
    types = mask >> _TYPE_SHIFT
    own_kart = (_KART << _TYPE_SHIFT) + player["kart"]["id"]
    for tag, pixels in (
        ("kart", (types == _KART) & (mask != own_kart)),
        ("projectile", (types == _PROJECTILE) & ~is_puck),
    ):
        if np.count_nonzero(pixels) > VISIBLE_PIXELS:
            label["tags"].append(tag)
    return label


def label_from_geometry(
    player: dict[str, Any], ball: dict[str, Any], karts: Sequence[dict[str, Any]], hidden: bool
) -> Label:
    """Estimate the label. It is UNKNOWN where a kart or the frame's edge may cover much of the puck."""
    camera = Camera.from_state(player["camera"])
    (low, high), area = _silhouette(camera, ball["location"])
    label = _geometry(player, ball["location"], 0)
    if hidden or label["depth"] < NEAR_PLANE - rink.PUCK_RADIUS or _overlap(low, high, (0, 0), (WIDTH, HEIGHT)) == 0:
        return label
    shown = _overlap(low, high, (0, 0), (WIDTH, HEIGHT))
    for kart in karts:
        centre, depth = camera.project(np.array(kart["location"], float))
        if NEAR_PLANE / 2 < depth < label["depth"] + rink.PUCK_RADIUS:
            width, height, length = kart["size"]
            pixels_per_metre = camera.projection[1, 1] * HEIGHT / 2 / depth
            half_width = (width if kart is player["kart"] else max(width, length)) * 0.6
            corners = centre + pixels_per_metre * np.array([(-half_width, 0.3 - height), (half_width, 0.4)])
            shown -= _overlap(low, high, *corners)
    label["puck_pixels"] = round(area * shown) if shown > _MOSTLY_SHOWN and label["depth"] > 2 * NEAR_PLANE else UNKNOWN
    return label


def _geometry(player: dict[str, Any], puck: Sequence[float], puck_pixels: int) -> Label:
    camera, kart = Camera.from_state(player["camera"]), player["kart"]
    position, front = np.array([kart["location"], kart["front"]], float)[:, ::2]
    heading = (front - position) / (np.linalg.norm(front - position) + 1e-9)
    centre, depth = camera.project(np.array(puck, float))
    posts, post_depths = camera.project(_POSTS)
    conditions = {
        "wall": rink.nearest_wall(np.array(complex(puck[0], puck[2])))[0] < rink.PUCK_RADIUS + 1,
        "airborne": puck[1] > rink.PUCK_REST_Y + 0.3,
        "goal": ((post_depths > 0) & (post_depths < 50) & (abs(posts[:, 0] - WIDTH / 2) < WIDTH / 2)).any(),
    }
    return Label(
        puck_pixels=puck_pixels,
        centre=centre.tolist(),
        depth=float(depth),
        extremes=None,
        puck=[float(value) for value in puck],
        view=camera.view.tolist(),
        projection=camera.projection.tolist(),
        tags=[tag for tag, holds in conditions.items() if holds],
        pose=[*position.tolist(), *heading.tolist()],
        team=int(kart["player_id"]) % 2,
    )


def _silhouette(camera: Camera, puck: Sequence[float]) -> tuple[np.ndarray, float]:
    """The unobstructed puck's bounding box, and about how many pixels it covers."""
    points, _ = camera.project(_PUCK_HULL + puck)
    box = np.array([points.min(0), points.max(0)])
    return box, 0.88 * float(np.prod(box[1] - box[0]))


def _overlap(low: np.ndarray, high: np.ndarray, other_low: Any, other_high: Any) -> float:
    """The share of the first box that lies in the second."""
    return float(np.prod(np.maximum(np.minimum(high, other_high) - np.maximum(low, other_low), 0) / (high - low)))
