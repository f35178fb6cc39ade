"""Reads people's own pictures, at any size, with labels in CSV files or in masks."""

from __future__ import annotations

import math
import re
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from data import rink
from data.camera import FOCAL_PIXELS, HEIGHT, HORIZON_ROW, WIDTH
from data.frames.labels import NO_WORLD, UNKNOWN, VISIBLE_PIXELS, Label, extreme_points
from data.frames.layouts import LabelledPicture, to_rgb
from data.support.errors import UserError

COORDINATES = {
    "centred": "-1 to 1, with y down",
    "fractions": "0 to 1",
    "pixels": "the picture's own",
    "game_pixels": f"those of a {WIDTH}x{HEIGHT} frame",
}
OFF_SCREEN = ("absent", "unknown")
_PUCK_TYPE = 8  # among the engine's object types
_WHITE = 255
_CAMERA_HEIGHT = 1.2  # m above the puck, typically
_NEAREST, _FARTHEST = 2.0, 60.0  # m; the limits of a guessed depth
_SKY_ROW = HORIZON_ROW - 20  # a puck behind the camera projects above the horizon
_LARGEST_CSV = 10_000  # bytes
_HEADING = re.compile(
    r"""[\s"'#]*(?!nan\b|true\b|false\b|tensor)[a-z][^.]*$""", re.IGNORECASE
)  # words, and no decimals
_WORD = re.compile(r"""[^\s,;"'\[\]()]+""")


class LabelMeaning(NamedTuple):
    """What the files cannot say for themselves. Each field is a flag of `vision.train`; None means not given."""

    coordinates: str | None = None  # one of COORDINATES
    columns: Sequence[int] | None = None  # of x and y, counted from 1, and perhaps of a flag that the puck is visible
    off_screen: str | None = None  # what a label on or beyond the picture's edge means
    puck_value: int | None = None  # in a mask


@contextmanager
def _open(path: Path) -> Iterator[Image.Image]:
    try:
        with Image.open(path) as image:
            yield image
    except (OSError, SyntaxError, Image.DecompressionBombError) as error:  # Pillow's names for a damaged file
        raise UserError(f"{path} cannot be read as a picture: {error}") from None


def _read_mask(path: Path) -> np.ndarray:
    with _open(path) as image:
        return np.asarray(image) if len(image.getbands()) == 1 else np.asarray(image.convert("RGB")).max(2)


def _read_point(path: Path, columns: Sequence[int] | None) -> tuple[float, float]:
    """The x and y in a CSV file, or NaNs if it says that there is no puck."""
    if path.stat().st_size > _LARGEST_CSV:
        raise UserError(f"{path} is too long for a label, which is one line: x,y.")
    lines = path.read_text("utf-8-sig", "replace").splitlines()
    text = " ".join(line for line in lines if not _HEADING.match(line))
    if ";" in text and re.search(r"\d,\d", text):
        raise UserError(f"{path} holds {text[:60]!r}. Save it with decimal points in place of decimal commas.")
    try:
        numbers = [float(word) for word in _WORD.findall(text)]
    except ValueError:
        raise UserError(f"{path} should hold only numbers, as x,y, but it holds {text[:60]!r}.") from None
    if not numbers:
        return math.nan, math.nan
    if (len(numbers) < max(columns)) if columns else (len(numbers) != 2):
        raise UserError(
            f"{path} holds {len(numbers)} numbers, so it is not clear which are the puck's x and y. "
            "Say so with `--columns X Y`, counted from 1. A third column can name a flag that is 0 for a hidden puck."
        )
    has_y_first = any(_WORD.findall(line.lower()) == ["y", "x"] for line in lines)
    x, y, *flag = (numbers[column - 1] for column in columns or ((2, 1) if has_y_first else (1, 2)))
    return (math.nan, math.nan) if flag == [0] else (x, y)


def _settle_coordinates(points: np.ndarray, example: Path) -> str:
    """Only the course's own convention, from -1 to 1, can be told from the numbers."""
    numbers = points[np.isfinite(points)]
    if not numbers.size or -1 <= numbers.min() < 0 and numbers.max() <= 1:
        return "centred"
    choices = "; ".join(f"`--coordinates {name}` ({meaning})" for name, meaning in COORDINATES.items())
    raise UserError(
        f"The labels beside {example} run from {numbers.min():g} to {numbers.max():g}, which can mean several things. "
        f"Say which: {choices}. Positions in the world cannot be used, because the camera's is not known."
    )


def _settle_puck_value(masks: Sequence[Path], notify: Callable[[str], object]) -> int:
    values = sorted({int(value) for mask in masks for value in np.unique(_read_mask(mask))} - {0})
    if len(values) <= 1:
        return values[0] if values else _WHITE
    if _PUCK_TYPE in values and values[-1] < 2 * _PUCK_TYPE:
        notify(
            f"The masks beside {masks[0]} are read as the engine's object types, in which the puck is {_PUCK_TYPE}. "
            "`--puck_value N` settles this."
        )
        return _PUCK_TYPE
    raise UserError(
        f"The masks beside {masks[0]} hold {len(values)} values from {values[0]} to {values[-1]}, so it is not clear "
        f"which is the puck. Say so with `--puck_value N`. For a white puck with soft edges, that is {_WHITE}."
    )


def _label(centre: Sequence[float], puck_pixels: int | None, extremes: list[list[float]] | None = None) -> Label:
    """Without `puck_pixels`, the puck counts as visible. Its depth is guessed from how far below the horizon it is."""
    rows_below = max(centre[1] - HORIZON_ROW, 1e-3)
    depth = min(max(FOCAL_PIXELS * _CAMERA_HEIGHT / rows_below, _NEAREST), _FARTHEST)
    if puck_pixels is None:
        area = 2 * rink.PUCK_RADIUS * rink.PUCK_HEIGHT * (FOCAL_PIXELS / depth) ** 2
        puck_pixels = max(round(area), VISIBLE_PIXELS + 1)
    return Label(
        puck_pixels=puck_pixels,
        centre=[float(centre[0]), float(centre[1])],
        depth=float(depth),
        extremes=extremes,
        puck=[0.0, 0.0, 0.0],
        view=np.eye(4).tolist(),
        projection=np.eye(4).tolist(),
        tags=[NO_WORLD],
        pose=[0.0, 0.0, 0.0, 1.0],
        team=0,
    )


class PictureReader:
    """Looks at all of a folder's labels first, and refuses them if their meaning is in doubt."""

    def __init__(
        self, pictures: Sequence[LabelledPicture], meaning: LabelMeaning, notify: Callable[[str], object]
    ) -> None:
        masks = [picture.label for picture in pictures if picture.has_mask]
        if masks and meaning.puck_value is None:
            meaning = meaning._replace(puck_value=_settle_puck_value(masks, notify))
        pointed = [picture for picture in pictures if not picture.has_mask]
        points = np.array([_read_point(picture.label, meaning.columns) for picture in pointed])
        if pointed and meaning.coordinates is None:
            meaning = meaning._replace(coordinates=_settle_coordinates(points, pointed[0].label))
        self._meaning = meaning
        self._fractions = {picture: self._as_fractions(point, picture) for picture, point in zip(pointed, points)}
        self.fingerprint = f"{zlib.crc32(repr(meaning).encode()):08x}"
        at_edge = sum(map(_is_off_screen, self._fractions.values()))
        if at_edge and meaning.off_screen is None:
            notify(
                f"{at_edge} of the {len(pointed)} labels beside {pointed[0].label} reach the picture's edge. "
                "They are read as 'no puck'. `--off_screen absent` confirms that; `--off_screen unknown` ignores them."
            )

    def _as_fractions(self, point: np.ndarray, picture: LabelledPicture) -> np.ndarray:
        if self._meaning.coordinates == "pixels":
            with _open(picture.image) as image:
                return point / image.size
        scales = {"centred": (point + 1) / 2, "fractions": point, "game_pixels": point / (WIDTH, HEIGHT)}
        return scales[str(self._meaning.coordinates)]

    def read(self, picture: LabelledPicture) -> tuple[np.ndarray, Label]:
        """The picture at the game's size, and its label."""
        with _open(picture.image) as stored:
            image = to_rgb(stored).resize((WIDTH, HEIGHT), Image.Resampling.BILINEAR)
        return np.asarray(image), self._from_mask(picture.label) if picture.has_mask else self._from_point(picture)

    def _from_point(self, picture: LabelledPicture) -> Label:
        fractions = self._fractions[picture]
        if np.isnan(fractions).any():
            return _label((0, 0), 0)
        centre = (fractions.clip(0, 1) * (WIDTH, HEIGHT)).tolist()
        if _is_off_screen(fractions):
            return _label(centre, UNKNOWN if self._meaning.off_screen == "unknown" else 0)
        return _label(centre, UNKNOWN if centre[1] < _SKY_ROW else None)

    def _from_mask(self, path: Path) -> Label:
        mask, value = _read_mask(path), self._meaning.puck_value
        is_puck = Image.fromarray(mask > _WHITE // 2 if value == _WHITE else mask == value)
        is_puck_at_size = np.asarray(is_puck.resize((WIDTH, HEIGHT), Image.Resampling.NEAREST))
        if not is_puck_at_size.any():
            return _label((0, 0), 0)
        extremes = extreme_points(is_puck_at_size)
        middle = (np.min(extremes, 0) + np.max(extremes, 0)) / 2
        return _label(middle.tolist(), int(is_puck_at_size.sum()), extremes)


def _is_off_screen(fractions: np.ndarray) -> bool:
    return bool(((fractions <= 0) | (fractions >= 1)).any())
