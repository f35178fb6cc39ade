"""Turn stored frames into augmented training samples."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageFilter
from torch.utils.data import Dataset

from data.camera import HEIGHT, HORIZON_ROW, WIDTH
from data.frames import targets
from data.frames.datasets import Frames
from data.frames.labels import VISIBLE_PIXELS
from data.shards import decode_image
from vision.evaluation.degradations import compressed, scaled_down

CROP, FULL = (192, 128), (WIDTH, HEIGHT)
_FAR_PIXELS = 5  # a whole puck this small is still worth finding
_TO_YIQ = np.array([[0.299, 0.587, 0.114], [0.596, -0.274, -0.322], [0.211, -0.523, 0.312]])
_FROM_YIQ = np.linalg.inv(_TO_YIQ)


class Sample(NamedTuple):
    image: Any
    present: Any
    certain: Any  # 0 where presence is neither true nor false
    centre: Any
    log_depth: Any
    extremes: Any
    has_extremes: Any
    goals: Any  # these two are as in `data.frames.targets`, and zero in crops
    pointers: Any


def degrade(image: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Imitate other people's frames: scaled down, compressed, or sharper than the software renderer's."""
    chance = rng.random()
    if chance < 0.14:
        width = 128 if chance < 0.1 else int(rng.integers(128, 320))
        shrink = rng.choice([Image.Resampling.BILINEAR, Image.Resampling.BICUBIC, Image.Resampling.NEAREST])
        image = scaled_down(image, width, shrink)
    elif chance < 0.18:
        image = image.filter(ImageFilter.SHARPEN)
    if rng.random() < 0.1:
        image = compressed(image, int(rng.integers(30, 85)))
    return image


def jitter_colour(image: Image.Image, rng: np.random.Generator) -> Image.Image:
    """Brightness, contrast, saturation and hue as one matrix, at a tenth of the cost of doing each in turn."""
    strength = rng.choice([0.3, 1.0])
    brightness, contrast, saturation = np.exp(strength * rng.uniform(-1, 1, 3) * (0.3, 0.3, 0.6))
    chroma = saturation * np.exp(1j * strength * rng.normal(0, 0.6)) * (rng.random() > 0.04)
    matrix = _FROM_YIQ @ [[1, 0, 0], [0, chroma.real, -chroma.imag], [0, chroma.imag, chroma.real]] @ _TO_YIQ
    offset = np.full((3, 1), 110 * (1 - contrast))
    return image.convert("RGB", tuple(brightness * np.hstack([contrast * matrix, offset]).ravel()))


def _crop_corner(box: np.ndarray | None, size: tuple[int, int], rng: np.random.Generator) -> np.ndarray:
    """Mostly round the puck. Otherwise mostly near the horizon, where the karts that resemble it are."""
    if box is not None and rng.random() < 0.7:
        first, last = box[1] - size + 4, box[0] - 4
        corner = first + rng.random(2) * (last - first)
        if rng.random() < 0.15:  # cut through it, as a frame's edge does
            corner[0] = rng.uniform(*box[:, 0]) - size[0] * rng.integers(2)
    elif rng.random() < 0.7:
        corner = rng.uniform((-60, HORIZON_ROW - size[1] + 20), (WIDTH - size[0] + 60, HORIZON_ROW))
    else:
        corner = rng.uniform(-30, np.subtract(FULL, size) + 30)
    return np.clip(corner, 0, np.subtract(FULL, size)).astype(int)


def make_sample(image: Image.Image, frame: dict[str, Any], size: tuple[int, int], rng: np.random.Generator) -> Sample:
    pixels, centre = frame["puck_pixels"], np.clip(frame["centre"], -100, np.add(FULL, 100))
    present = pixels > VISIBLE_PIXELS or (pixels >= _FAR_PIXELS and "half_hidden" not in frame["tags"])
    certain = present or pixels == 0
    has_extremes = frame["extremes"] is not None
    extremes = np.array(frame["extremes"]) if has_extremes else np.tile(centre, (4, 1))
    reach = 0.5 if has_extremes else np.array([170, 90]) / max(frame["depth"], 1)
    box = np.clip([extremes.min(0) - reach, extremes.max(0) + reach], 0, FULL)
    corner = _crop_corner(box if present else None, size, rng)
    kept = np.prod(np.diff(np.clip(box - corner, 0, size), axis=0)) / (np.prod(np.diff(box, axis=0)) + 1e-6)
    if pixels and kept < 0.9 and size != FULL:
        present = has_extremes and "half_hidden" not in frame["tags"] and kept * pixels > 1.5 * VISIBLE_PIXELS
        certain, has_extremes, extremes = present or kept == 0, False, np.clip(extremes, corner, corner + size)
    array = np.asarray(jitter_colour(image.crop((*corner.tolist(), *(corner + size).tolist())), rng))
    centre, extremes = centre - corner, extremes - corner
    goals, pointers = (
        (targets.goal_boxes(frame), targets.pointers(frame)) if size == FULL else (np.zeros((2, 5)), np.zeros((2, 2)))
    )
    if rng.random() < 0.5:
        array, extremes = (
            np.asarray(Image.fromarray(array).transpose(Image.Transpose.FLIP_LEFT_RIGHT)),
            extremes[[2, 1, 0, 3]],
        )
        centre[0], extremes[:, 0] = size[0] - centre[0], size[0] - extremes[:, 0]
        goals[:, 1], pointers[:, 1] = size[0] - goals[:, 1], -pointers[:, 1]
    labels = (present, certain, centre, np.log(max(frame["depth"], 0.5)), extremes, has_extremes, goals, pointers)
    return Sample(array, *(np.asarray(label, np.float32) for label in labels))


class Samples(Dataset[list[Sample]]):
    """Each item is a frame's samples. Crops come in threes, because decoding costs as much as learning from one."""

    def __init__(self, frames: Frames, order: np.ndarray, size: tuple[int, int], seed: tuple[int, ...]) -> None:
        self._frames, self._order, self._size, self._seed = frames, order, size, seed
        self.per_frame = 1 if size == FULL else 3

    def __len__(self) -> int:
        return len(self._order)

    def __getitem__(self, index: int) -> list[Sample]:
        rng, frame = np.random.default_rng([*self._seed, index]), self._frames[self._order[index]]
        image = degrade(decode_image(frame), rng)
        return [make_sample(image, frame, self._size, rng) for _ in range(self.per_frame)]


def stack(items: list[list[Sample]]) -> Sample:
    return Sample(*map(np.stack, zip(*(sample for item in items for sample in item))))
