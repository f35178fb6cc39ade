"""The paper's classifier, taught a person's own hand. Nothing here touches the disk until `save` is called."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from platformdirs import user_data_path
from torch import nn

from data.support.errors import UserError
from vision.gestures import CLASSES, Gesture, Reading
from vision.gestures.edges import edge_map
from vision.gestures.fitting import Batch, Progress, class_numbers, fit, load_network, save_network
from vision.gestures.fourier import FourierClassifier
from vision.gestures.frames import as_picture
from vision.gestures.hands.finder import HandFinder

KIND = "personal_reader"
# Every lesson starts from these weights, which have seen other people's hands.
PRETRAINED = Path(__file__).with_name("pretrained_reader.npz")
STEPS = 1200
_BATCH, _RATE = 48, 2e-3
# Deviations of the random changes to each edge map. Shifts are a share of half its side.
_TILT_RADIANS, _ZOOM, _WARP, _SHIFT, _CONTRAST = 0.25, 0.1, 0.08, 0.06, 0.3


def saved_path() -> Path:
    return user_data_path("stk-hockey") / f"{KIND}.npz"


def _varied(edge_maps: torch.Tensor) -> torch.Tensor:
    """The same signs, held at other angles and in other light."""
    count, side, _ = edge_maps.shape
    tilt = torch.randn(count) * _TILT_RADIANS
    turn = torch.stack([tilt.cos(), -tilt.sin(), tilt.sin(), tilt.cos()], dim=1).view(count, 2, 2)
    warp = turn * (torch.randn(count, 1, 1) * _ZOOM).exp() + torch.randn(count, 2, 2) * _WARP
    placing = torch.cat([warp, torch.randn(count, 2, 1) * _SHIFT], dim=2)
    grid = nn.functional.affine_grid(placing, [count, 1, side, side], align_corners=False)
    moved = nn.functional.grid_sample(edge_maps[:, None], grid, align_corners=False)[:, 0]
    return moved ** (torch.randn(count, 1, 1) * _CONTRAST).exp()


def teach(
    classifier: FourierClassifier,
    edge_maps: Sequence[np.ndarray],
    gestures: Sequence[Gesture | None],
    steps: int,
    progress: Progress,
    rate: float = _RATE,
) -> None:
    inputs, classes = torch.from_numpy(np.stack(edge_maps)), class_numbers(gestures)
    chances = classes.bincount()[classes] ** -0.5  # so that a class with few frames is still heard

    def next_batch() -> Batch:
        chosen = torch.multinomial(chances, _BATCH, replacement=True)
        return _varied(inputs[chosen]), classes[chosen]

    fit(classifier, next_batch, steps, rate, progress)


def _edge_maps(finder: HandFinder, frame: np.ndarray) -> list[np.ndarray]:
    picture = as_picture(frame)
    return [edge_map(picture, view) for view in finder.find(picture)]


class PersonalReader:
    def __init__(self, classifier: FourierClassifier) -> None:
        self._classifier = classifier
        self._finder = HandFinder()

    @classmethod
    def load(cls, path: str | Path) -> PersonalReader:
        classifier = FourierClassifier()
        load_network(classifier, path, KIND)
        return cls(classifier)

    def save(self, path: str | Path) -> None:
        """Write the weights. They hold no frame."""
        save_network(self._classifier, Path(path), KIND)

    def read(self, frame: np.ndarray) -> Reading:
        return self._classifier.judge(_edge_maps(self._finder, frame))

    def forget(self) -> None:
        self._finder.forget()


class Lesson:
    """Examples of one person's signs. It keeps the edges of the hand, and drops each frame at once."""

    FEWEST, ENOUGH, MOST = 10, 60, 1000  # frames of each class; past MOST, they are not kept

    def __init__(self) -> None:
        self._finder = HandFinder()
        self._frames: dict[Gesture | None, list[list[np.ndarray]]] = {gesture: [] for gesture in CLASSES}

    def add(self, frame: np.ndarray, gesture: Gesture | None) -> bool:
        """Say whether the frame was kept, which needs a hand in it. None stands for idle hands and other signs."""
        views = _edge_maps(self._finder, frame)
        if kept := bool(views) and len(self._frames[gesture]) < self.MOST:
            self._frames[gesture].append(views)
        return kept

    def counts(self) -> dict[Gesture | None, int]:
        return {gesture: len(frames) for gesture, frames in self._frames.items()}

    def train(self, progress: Progress = lambda share: None, seed: int = 0, steps: int = STEPS) -> PersonalReader:
        """An exception from `progress` stops the training, and leaves the lesson as it was."""
        for gesture, count in self.counts().items():
            if count < self.FEWEST:
                sign = f'the sign "{gesture.value}"' if gesture else "an idle hand or other signs"
                raise UserError(f"Training needs {self.FEWEST} frames that show {sign}, and has {count}.")
        edge_maps, gestures = zip(
            *((view, gesture) for gesture, frames in self._frames.items() for views in frames for view in views)
        )
        torch.manual_seed(seed)
        classifier = FourierClassifier()
        load_network(classifier, PRETRAINED, KIND)
        teach(classifier, edge_maps, gestures, steps, progress)
        return PersonalReader(classifier)
