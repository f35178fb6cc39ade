"""Batches of positive pairs."""

from __future__ import annotations

from typing import Any

import numpy as np
from PIL import Image
from torch.utils.data import Dataset

from data.camera import HORIZON_ROW, WIDTH
from data.frames.datasets import Frames
from data.frames.groups import VARIANTS
from data.shards import decode_image
from vision.training.augment import colour_changes, recolour_picture

PAIRS = 32  # in a batch
_SIZE, _SHIFT = (WIDTH - 16, 96), 8  # the band that holds the karts and the puck, and how far it wanders


def view(image: Image.Image, rng: np.random.Generator | None = None) -> np.ndarray:
    """With `rng`, shifted and recoloured. A flip would teach it that left and right are the same."""
    corner = np.array([_SHIFT, HORIZON_ROW - 24]) + (rng.integers(-_SHIFT, _SHIFT + 1, 2) if rng else 0)
    band = image.crop((*corner.tolist(), *(corner + _SIZE).tolist()))
    return recolour_picture(band, colour_changes(1, rng)[0]) if rng else np.asarray(band)


class Pairs(Dataset[np.ndarray]):
    """An item is a batch: PAIRS anchors, then their positives. Both methods get as many images from the same frames.

    SimCLR's positive is its anchor again. GameCLR's is the other look, and whole groups go in together, so that an
    anchor's variants are among its negatives.
    """

    def __init__(self, looks: tuple[Frames, Frames], method: str, seed: tuple[int, ...]) -> None:
        self._looks, self._seed = looks, seed
        rng, count = np.random.default_rng(seed), len(looks[0])
        if method == "gameclr":
            self._scenes = (VARIANTS * rng.permutation(count // VARIANTS)[:, None] + np.arange(VARIANTS)).ravel()
            self._sides: Any = np.tile([0, 1], (count, 1))
        else:
            self._scenes, self._sides = rng.permutation(count), rng.integers(2, size=(count, 1)).repeat(2, 1)

    def __len__(self) -> int:
        return max(1, len(self._scenes) // PAIRS)

    def __getitem__(self, index: int) -> np.ndarray:
        rng, rows = np.random.default_rng([*self._seed, index]), slice(index * PAIRS, (index + 1) * PAIRS)
        pairs = []
        for scene, sides in zip(self._scenes[rows], self._sides[rows]):
            images = {side: decode_image(self._looks[side][scene]) for side in set(sides)}
            pairs.append([view(images[side], rng) for side in sides])
        return np.concatenate(np.swapaxes(pairs, 0, 1))
