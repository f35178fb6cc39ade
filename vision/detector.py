"""A trained PuckNet, from uint8 frames to detections."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from data.camera import HEIGHT, WIDTH
from data.storage.weights import load_weights
from data.support.errors import MALFORMED, UserError
from data.support.memory import reuse_freed_memory
from vision.contract import Output
from vision.network import PRESETS, PuckNet

KIND = "detector"
SHIPPED = Path(__file__).with_name("detector.npz")
THRESHOLD = 0.5


class Detections(NamedTuple):
    """One row a frame. The other fields mean something only where `found`."""

    confidence: np.ndarray
    centre: np.ndarray  # (x, y) pixels; outside the frame for a puck that is partly so
    depth: np.ndarray  # m, judged by its looks
    spread: np.ndarray  # expected errors of x and y in pixels, and of the depth as a share
    extremes: np.ndarray  # left, top, right and bottom points
    goals: np.ndarray  # these two are empty unless the head gives them; see `Output`
    pointers: np.ndarray

    @classmethod
    def from_output(cls, output: Output) -> Detections:
        fields = (
            output.presence.double().sigmoid(),
            output.centre,
            output.log_depth.exp(),
            output.log_spread.exp(),
            output.extremes,
            output.goals,
            output.pointers,
        )
        return cls(*(field.cpu().numpy() for field in fields))

    @property
    def found(self) -> np.ndarray:
        return self.confidence > THRESHOLD

    @property
    def on_screen(self) -> np.ndarray:
        return np.clip(self.centre, 0, (WIDTH, HEIGHT))


class Metadata(NamedTuple):
    """What a detector's file says about its weights. The last three are `vision.contract.Findings`."""

    preset: str
    head: str
    calibration: Sequence[float]
    caution: float
    spent: Mapping[str, int]

    @classmethod
    def from_stored(cls, about: Mapping[str, Any]) -> Metadata:
        along, across = map(float, about["calibration"])
        return cls(
            about["preset"], about["head"], (along, across), float(about["caution"]), dict(about.get("spent", {}))
        )


def as_tensors(arrays: Mapping[str, np.ndarray]) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def _blank_compass(network: PuckNet) -> dict[str, torch.Tensor]:
    """Release 0.1.0's pointer heads have no compass. One of zeros leaves their answers as they were."""
    return {name: torch.zeros_like(tensor) for name, tensor in network.state_dict().items() if ".compass." in name}


class Detector:
    """`model` is a training run's folder or its `detector.npz`; by default, the shipped one."""

    def __init__(self, model: str | Path | None = None) -> None:
        about, arrays = load_weights(model or SHIPPED, KIND)
        try:
            self.metadata = Metadata.from_stored(about)
            network = PuckNet(PRESETS[self.metadata.preset], self.metadata.head)
            network.load_state_dict(_blank_compass(network) | as_tensors(arrays))
        except (*MALFORMED, RuntimeError) as error:
            raise UserError(f"{model} does not fit a known PuckNet: {error}") from None
        self._network = network.freeze()
        reuse_freed_memory()

    def __call__(self, frames: np.ndarray) -> Detections:
        """`frames` has the shape (N, 300, 400, 3)."""
        with torch.inference_mode():
            output = self._network(torch.from_numpy(frames))
            return Detections.from_output(output._replace(presence=output.presence - self.metadata.caution))
