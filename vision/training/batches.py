"""Delivers an epoch's augmented batches to the device, from the disk or from the device's own memory."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import chain

import numpy as np
import torch
from torch.utils.data import DataLoader, Dataset

from data.camera import HEIGHT, WIDTH
from data.frames.datasets import Frames
from vision.contract import Target
from vision.learning.hardware import share_cores
from vision.training.augment import augment
from vision.training.samples import FULL, Samples, Size, stack

Batch = tuple[torch.Tensor, Target]
Seed = tuple[int, ...]
_MEMORY_SHARE = 0.6  # of a GPU's free memory that frames may take
_LOADED_AT_ONCE = 64  # frames


class _Loading(Dataset[list[np.ndarray]]):
    """Each item is a batch, as NumPy arrays: tensors would leave their process by shared memory, which is scarce."""

    def __init__(self, samples: Samples, batch_size: int, augment_seed: Seed | None) -> None:
        self._samples, self._batch_size, self._augment_seed = samples, batch_size, augment_seed

    def __len__(self) -> int:
        return -(-len(self._samples) // self._batch_size)

    def __getitem__(self, step: int) -> list[np.ndarray]:
        rows = range(len(self._samples))[step * self._batch_size : (step + 1) * self._batch_size]
        images, target = stack(list(chain.from_iterable(self._samples[row] for row in rows)))
        if self._augment_seed is not None:
            images, target = augment(images, target, _step_rng(self._augment_seed, step))
        return [tensor.numpy() for tensor in (images, *target)]


def _step_rng(seed: Seed, step: int) -> np.random.Generator:
    return np.random.default_rng([*seed, step, 1])  # the 1 sets it apart from the generator of the frame at `step`


def _load(samples: Samples, batch_size: int, device: torch.device, augment_seed: Seed | None) -> Iterator[Batch]:
    batches = _Loading(samples, batch_size, augment_seed)
    for arrays in DataLoader(batches, None, num_workers=share_cores(device), collate_fn=list):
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

    def epoch(self, order: np.ndarray, size: Size, seed: Seed) -> Iterator[Batch]:
        samples = Samples(self._frames, order, size, seed)
        if size == FULL and self._keeps_frames:
            plain = self._from_memory(order, seed)
        elif self._device.type == "cuda":
            plain = _load(samples, self._batch_size, self._device, augment_seed=None)
        else:  # the loading processes have time to spare, so they augment too
            return _load(samples, self._batch_size, self._device, augment_seed=seed)
        return (augment(*batch, _step_rng(seed, step)) for step, batch in enumerate(plain))

    def _from_memory(self, order: np.ndarray, seed: Seed) -> Iterator[Batch]:
        self._kept = self._kept or self._load_all(seed)
        images, target = self._kept
        for rows in torch.as_tensor(order, device=self._device).split(self._batch_size):
            yield images[rows], Target(*(column[rows] for column in target))

    def _load_all(self, seed: Seed) -> Batch:
        count, parts = len(self._frames), []
        images = torch.empty((count, HEIGHT, WIDTH, 3), dtype=torch.uint8, device=self._device)
        loaded = _load(Samples(self._frames, np.arange(count), FULL, seed), _LOADED_AT_ONCE, self._device, None)
        for room, (some_images, target) in zip(images.split(_LOADED_AT_ONCE), loaded):
            room.copy_(some_images)
            parts.append(target)
        return images, Target(*map(torch.cat, zip(*parts)))
