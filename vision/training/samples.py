"""Turns a stored frame into training samples. `augment` then varies whole batches of them."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from PIL import Image, ImageFilter
from torch.utils.data import Dataset

from data.camera import HEIGHT, HORIZON_ROW, WIDTH
from data.frames import targets
from data.frames.datasets import Frames
from data.frames.labels import NO_WORLD, VISIBLE_PIXELS
from data.shards import decode_image
from vision.contract import Target
from vision.evaluation.degradations import compressed

Size = tuple[int, int]
Sample = tuple[np.ndarray, Target]  # an image, and a target that holds NumPy values
CROP, FULL = (192, 128), (WIDTH, HEIGHT)
CROPS_A_FRAME = 3  # decoding a frame costs as much as learning from one crop
_FAR_PIXELS = 5  # a whole puck this small is still worth finding
_FARTHEST_OFF_SCREEN = 100  # pixels; the centre of a puck beside the camera projects much further
_HALF_PUCK = np.array([170, 90])  # pixels across and down, from 1 m away
_SHARPENED, _COMPRESSED = 0.04, 0.1  # shares of the frames


def roughen(image: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Imitate other people's frames, which may be sharper than the software renderer's, or compressed."""
    if rng.random() < _SHARPENED:
        image = image.filter(ImageFilter.SHARPEN)
    if rng.random() < _COMPRESSED:
        image = compressed(image, quality=int(rng.integers(30, 85)))
    return image


def target_of(frame: dict[str, Any], with_rink: bool = True) -> Any:
    """A whole frame's `Target`, in NumPy values. The goals and landmarks take most of the time."""
    pixels = frame["puck_pixels"]
    centre = np.clip(frame["centre"], -_FARTHEST_OFF_SCREEN, np.add(FULL, _FARTHEST_OFF_SCREEN))
    present = pixels > VISIBLE_PIXELS or (pixels >= _FAR_PIXELS and "half_hidden" not in frame["tags"])
    values = {
        "present": present,
        "certain": present or pixels == 0,
        "centre": centre,
        "log_depth": np.log(max(frame["depth"], 0.5)),
        "has_depth": NO_WORLD not in frame["tags"],
        "extremes": frame["extremes"] or [centre] * 4,
        "has_extremes": frame["extremes"] is not None,
        "goals": targets.goal_boxes(frame) if with_rink else np.zeros((2, 5)),
        "landmarks": targets.landmarks(frame) if with_rink else np.zeros((3, 2)),
        "team": frame["team"],
    }
    return Target._make(np.asarray(values[name], np.float32) for name in Target._fields)


def _crop_corner(puck_box: np.ndarray | None, rng: np.random.Generator) -> np.ndarray:
    """Mostly round the puck. Otherwise mostly near the horizon, where the karts that resemble it are."""
    crop_width, crop_height = CROP
    if puck_box is not None and rng.random() < 0.7:
        first, last = puck_box[1] - CROP + 4, puck_box[0] - 4
        corner = first + rng.random(2) * (last - first)
        if rng.random() < 0.15:  # cut through it, as a frame's edge does
            corner[0] = rng.uniform(*puck_box[:, 0]) - crop_width * rng.integers(2)
    elif rng.random() < 0.7:  # these ranges overshoot the frame, so that its edges get their share
        corner = rng.uniform((-60, HORIZON_ROW - crop_height + 20), (WIDTH - crop_width + 60, HORIZON_ROW))
    else:
        corner = rng.uniform(-30, np.subtract(FULL, CROP) + 30)
    return np.clip(corner, 0, np.subtract(FULL, CROP)).astype(int)


def _area(box: np.ndarray) -> float:
    return float(np.prod(box[1] - box[0]))


def random_crop(image: np.ndarray, frame: dict[str, Any], rng: np.random.Generator) -> Sample:
    target = target_of(frame, with_rink=False)
    margin = 0.5 if target.has_extremes else _HALF_PUCK / max(frame["depth"], 1)
    box = np.clip([target.extremes.min(0) - margin, target.extremes.max(0) + margin], 0, FULL)
    corner = _crop_corner(box if target.present else None, rng)
    target = target._replace(centre=target.centre - corner, extremes=target.extremes - corner)
    share_kept = _area(np.clip(box - corner, 0, CROP)) / (_area(box) + 1e-6)
    if frame["puck_pixels"] and share_kept < 0.9:  # the crop cuts the puck
        is_plain = target.has_extremes and "half_hidden" not in frame["tags"]
        present = is_plain and share_kept * frame["puck_pixels"] > 1.5 * VISIBLE_PIXELS
        target = target._replace(
            present=present,
            certain=present or share_kept == 0,
            extremes=np.clip(target.extremes, 0, CROP),
            has_extremes=False,
        )
    (left, top), (right, bottom) = corner, corner + CROP
    return image[top:bottom, left:right], target


class Samples(Dataset[list[Sample]]):
    """Each item is one frame's samples: the whole of it, or some crops."""

    def __init__(self, frames: Frames, order: np.ndarray, size: Size, seed: tuple[int, ...]) -> None:
        self._frames, self._order, self._size, self._seed = frames, order, size, seed

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, index: int) -> list[Sample]:
        rng, frame = np.random.default_rng([*self._seed, index]), self._frames[self._order[index]]
        image = np.asarray(roughen(decode_image(frame), rng))
        if self._size == FULL:
            return [(image, target_of(frame))]
        return [random_crop(image, frame, rng) for _ in range(CROPS_A_FRAME)]


def stack(samples: list[Sample]) -> tuple[torch.Tensor, Target]:
    images, labels = zip(*samples)
    columns = (torch.from_numpy(np.array(column, np.float32)) for column in zip(*labels))
    return torch.from_numpy(np.stack(images)), Target(*columns)
