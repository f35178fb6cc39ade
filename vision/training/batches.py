"""Delivers an epoch's augmented batches to the device, from the disk or from the device's own memory."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from data.camera import HEIGHT, WIDTH
from data.frames.datasets import Frames
from vision.contract import Target
from vision.learning.hardware import loader_options
from vision.training.augment import augment
from vision.training.crops import FULL, Cut, crop
from vision.training.samples import sample_of, stack

Batch = tuple[torch.Tensor, Target]
Seed = tuple[int, ...]
_MEMORY_SHARE = 0.6  # of a GPU's free memory that frames may take
_LOADED_AT_ONCE = 64  # frames


def _step_rng(seed: Seed, step: int) -> np.random.Generator:
    return np.random.default_rng([*seed, step, 1])  # the 1 sets it apart from the generator of the frame at `step`


def _cut_at(cuts: Sequence[Cut], seed: Seed, step: int) -> Cut:
    return cuts[int(np.random.default_rng([*seed, step, 2]).integers(len(cuts)))]


def _vary(batch: Batch, cut: Cut, seed: Seed, step: int) -> Batch:
    rng = _step_rng(seed, step)
    return augment(*crop(*batch, cut, rng), rng)


class _Loading(Dataset[list[np.ndarray]]):
    """Each item is a batch, as NumPy arrays: tensors would leave their process by shared memory, which is scarce.

    Without `cuts`, the frames are neither cropped nor augmented.
    """

    def __init__(
        self, frames: Frames, order: np.ndarray, batch_size: int, seed: Seed, cuts: Sequence[Cut] = ()
    ) -> None:
        self._frames, self._order, self._batch_size, self._seed, self._cuts = frames, order, batch_size, seed, cuts

    def __len__(self) -> int:
        return -(-len(self._order) // self._batch_size)

    def __getitem__(self, step: int) -> list[np.ndarray]:
        rows = range(len(self._order))[step * self._batch_size : (step + 1) * self._batch_size]
        cut = _cut_at(self._cuts, self._seed, step) if self._cuts else None
        with_rink = cut is None or cut.size == FULL
        generators = (np.random.default_rng([*self._seed, row]) for row in rows)
        batch = stack([sample_of(self._frames[self._order[row]], rng, with_rink) for row, rng in zip(rows, generators)])
        images, target = _vary(batch, cut, self._seed, step) if cut else batch
        return [tensor.numpy() for tensor in (images, *target)]


def _load(batches: _Loading, device: torch.device) -> Iterator[Batch]:
    for arrays in DataLoader(batches, None, collate_fn=list, **loader_options(device)):
        images, *target = map(partial(torch.as_tensor, device=device), arrays)
        yield images, Target(*target)


def _fits_on_gpu(frames: Frames, device: torch.device) -> bool:
    needed_bytes = len(frames) * HEIGHT * WIDTH * 3
    return device.type == "cuda" and needed_bytes < _MEMORY_SHARE * torch.cuda.mem_get_info()[0]


class Batches:
    """A GPU learns from frames far faster than a few cores decode them, so it keeps them if they fit."""

    def __init__(self, frames: Frames, batch_size: int, device: torch.device) -> None:
        self._frames, self._batch_size, self._device = frames, batch_size, device
        self._keeps_frames = _fits_on_gpu(frames, device)
        self._kept: Batch | None = None

    def epoch(self, order: np.ndarray, cuts: Sequence[Cut], seed: Seed) -> Iterator[Batch]:
        """Each batch is cut in one of the ways in `cuts`."""
        if self._keeps_frames:
            plain = self._from_memory(order, seed)
        elif self._device.type == "cuda":
            plain = _load(_Loading(self._frames, order, self._batch_size, seed), self._device)
        else:  # the loading processes have time to spare, so they crop and augment too
            return _load(_Loading(self._frames, order, self._batch_size, seed, cuts), self._device)
        return (_vary(batch, _cut_at(cuts, seed, step), seed, step) for step, batch in enumerate(plain))

    def _from_memory(self, order: np.ndarray, seed: Seed) -> Iterator[Batch]:
        self._kept = self._kept or self._load_all(seed)
        images, target = self._kept
        for rows in torch.as_tensor(order, device=self._device).split(self._batch_size):
            yield images[rows], Target(*(column[rows] for column in target))

    def _load_all(self, seed: Seed) -> Batch:
        count, parts = len(self._frames), []
        images = torch.empty((count, HEIGHT, WIDTH, 3), dtype=torch.uint8, device=self._device)
        loaded = _load(_Loading(self._frames, np.arange(count), _LOADED_AT_ONCE, seed), self._device)
        for room, (some_images, target) in zip(images.split(_LOADED_AT_ONCE), loaded):
            room.copy_(some_images)
            parts.append(target)
        return images, Target(*map(torch.cat, zip(*parts)))
