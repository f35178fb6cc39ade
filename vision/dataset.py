"""Our frames, splits and augmentation as a torch `Dataset`, for people who write their own training loop."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch
from torch.utils.data import Dataset

from data.frames import splits
from data.frames.datasets import index_episodes
from data.frames.pictures import LabelMeaning
from data.shards import decode_image
from vision.own.trainee import as_images, on_screen
from vision.training.augment import augment
from vision.training.samples import roughen, stack, target_of

SPLITS = ("train", "validation", "test")
Item = tuple[torch.Tensor, torch.Tensor, torch.Tensor]


class PuckDataset(Dataset[Item]):
    """Each item is `(image, visible, centre)`.

    `image` is (3, 300, 400), from 0 to 1. `visible` is 1.0 or 0.0. `centre` is the puck's (x, y) in pixels, and means
    nothing where `visible` is 0. Frames in which the puck is neither clearly visible nor absent are left out.

    `sources` are as for `vision.train`, and are split as it splits them. Only the training split is augmented, unless
    `augmented` says otherwise. Recordings and pictures are converted once, into the folder `cache`.
    """

    def __init__(
        self,
        *sources: str | Path,
        split: str = "train",
        augmented: bool | None = None,
        meaning: LabelMeaning | None = None,
        cache: str | Path = "runs/.converted",
    ) -> None:
        if split not in SPLITS:
            raise ValueError(f"split must be one of {SPLITS}, not {split!r}")
        episodes = index_episodes([Path(source) for source in sources], Path(cache), meaning)
        parts = splits.split(episodes)
        self._frames = splits.unspent(episodes, parts.spent) if split == "test" else getattr(parts, split)
        self._rows = [row for row, frame in enumerate(self._frames) if target_of(frame, with_rink=False).certain]
        self._augmented = split == "train" if augmented is None else augmented

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, index: int) -> Item:
        frame = self._frames[self._rows[index]]
        image, target = decode_image(frame), target_of(frame, with_rink=False)
        if self._augmented:
            rng = np.random.default_rng(int(torch.randint(2**62, ())))  # torch seeds each loading process differently
            images, target = augment(*stack([(np.asarray(roughen(image, rng)), target)]), rng)
        else:
            images, target = stack([(np.asarray(image), target)])
        return as_images(images[0]), target.present[0], on_screen(target.centre[0])
