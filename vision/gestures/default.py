"""The reader for a stranger: MediaPipe's joints, then a small network."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch
from torch import nn

from vision.gestures import CLASSES, NO_HAND, Reading
from vision.gestures.features import FEATURE_COUNT, features, right_hands
from vision.gestures.fitting import load_network
from vision.gestures.frames import as_picture
from vision.gestures.hands.finder import HandFinder
from vision.gestures.hands.joints import Hand

KIND = "default_reader"
SHIPPED = Path(__file__).with_name(f"{KIND}.npz")
_WIDTH = 128


class JointClassifier(nn.Sequential):
    def __init__(self) -> None:
        super().__init__(
            nn.BatchNorm1d(FEATURE_COUNT),
            nn.Linear(FEATURE_COUNT, _WIDTH),
            nn.SiLU(),
            nn.Linear(_WIDTH, _WIDTH),
            nn.SiLU(),
            nn.Linear(_WIDTH, len(CLASSES)),
        )

    @torch.no_grad()
    def judge(self, views: list[Hand]) -> Reading:
        """Probabilities are averaged, so an order needs every view to be sure."""
        if not views:
            return NO_HAND
        logits = self(torch.from_numpy(features(right_hands(views))))
        return Reading.likeliest(logits.softmax(dim=1).mean(dim=0).numpy())


class DefaultReader:
    def __init__(self, weights: str | Path = SHIPPED) -> None:
        self._classifier = JointClassifier()
        load_network(self._classifier, weights, KIND)
        self._finder = HandFinder()

    def read(self, frame: np.ndarray) -> Reading:
        return self._classifier.judge(self._finder.find(as_picture(frame)))

    def forget(self) -> None:
        self._finder.forget()
