"""A trained PuckNet, from uint8 frames to detections."""

from __future__ import annotations

import math
import warnings
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch

from data.camera import HEIGHT, WIDTH
from data.storage.weights import load_weights
from data.support.errors import MALFORMED, UserError
from data.support.memory import reuse_freed_memory
from vision.contract import Output
from vision.heads.refined import RefinedHead
from vision.network import PRESETS, PuckNet
from vision.windows import Window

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

    @classmethod
    def nothing(cls, count: int) -> Detections:
        """For frames that were not searched."""
        points = np.zeros((count, 4, 2))
        return cls(
            np.zeros(count), points[:, 0].copy(), np.ones(count), np.ones((count, 3)), points, *np.zeros((2, count, 0))
        )

    @property
    def found(self) -> np.ndarray:
        return self.confidence > THRESHOLD

    @property
    def on_screen(self) -> np.ndarray:
        return np.clip(self.centre, 0, (WIDTH, HEIGHT))


class Metadata(NamedTuple):
    """What a detector's file says about its weights. `vision.contract.Findings` explains the middle three."""

    preset: str
    head: str
    calibration: Sequence[float]
    caution: float
    spent: Mapping[str, int]
    knows_windows: bool = False  # it learned from crops until the end, so it is as good in a window of a frame

    @classmethod
    def from_stored(cls, about: Mapping[str, Any]) -> Metadata:
        along, across = map(float, about["calibration"])
        findings = (along, across), float(about["caution"]), dict(about.get("spent", {}))
        return cls(about["preset"], about["head"], *findings, bool(about.get("knows_windows")))


def as_tensors(arrays: Mapping[str, np.ndarray]) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(array) for name, array in arrays.items()}


def _newer_layers(network: PuckNet) -> dict[str, torch.Tensor]:
    """What release 0.1.0's heads lack, with values that leave their answers as they were."""
    fresh = network.state_dict()
    blank_compass = {name: torch.zeros_like(tensor) for name, tensor in fresh.items() if ".compass." in name}
    return blank_compass | {name: tensor for name, tensor in fresh.items() if ".standardise." in name}


def _without_python(network: PuckNet) -> Callable[[torch.Tensor], Sequence[Any]]:
    """The same sums as one TorchScript graph. In a small window, Python's part of the work is a third of the time."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # recent versions of torch would rather compile, which needs a C++ compiler
        example = torch.zeros(1, 64, 64, 3, dtype=torch.uint8)
        return torch.jit.freeze(torch.jit.trace(network, example, check_trace=False))


class Detector:
    """`model` is a training run's folder or its `detector.npz`; by default, the shipped one."""

    def __init__(self, model: str | Path | None = None) -> None:
        about, arrays = load_weights(model or SHIPPED, KIND)
        try:
            self.metadata = Metadata.from_stored(about)
            network = PuckNet(PRESETS[self.metadata.preset], self.metadata.head)
            network.load_state_dict(_newer_layers(network) | as_tensors(arrays))
        except (*MALFORMED, RuntimeError) as error:
            raise UserError(f"{model} does not fit a known PuckNet: {error}") from None
        self._network: Callable[[torch.Tensor], Sequence[Any]] = network.freeze()
        if self.metadata.knows_windows and isinstance(network.head, RefinedHead):
            self._network = _without_python(network)
            self(np.zeros((1, HEIGHT, WIDTH, 3), np.uint8))  # its first call is slow, and a step has a time limit
        reuse_freed_memory()

    def __call__(self, frames: np.ndarray) -> Detections:
        """`frames` has the shape (N, 300, 400, 3), or is that many windows of one size."""
        # A tenth of a frame has a tenth of its false alarms, so it needs less caution.
        caution = max(self.metadata.caution + math.log(frames.shape[1] * frames.shape[2] / (HEIGHT * WIDTH)), 0)
        with torch.inference_mode(), torch.jit.optimized_execution(False):  # which would stall the first calls
            output = Output._make(self._network(torch.from_numpy(frames)))
            return Detections.from_output(output._replace(presence=output.presence - caution))

    def search(self, frames: Sequence[np.ndarray], windows: Sequence[Window | None], into: Detections) -> None:
        """Search each frame's window, if it has one, and write the answer in its row, in the whole frame's pixels."""
        by_size: dict[tuple[int, int], dict[int, Window]] = {}
        for row, window in enumerate(windows):
            if window:
                by_size.setdefault((window.width, window.height), {})[row] = window
        for batch in by_size.values():
            seen = self(np.stack([window.of(frames[row]) for row, window in batch.items()]))
            rows, corners = list(batch), np.array([(window.left, window.top) for window in batch.values()])
            into.confidence[rows], into.depth[rows], into.spread[rows] = seen.confidence, seen.depth, seen.spread
            into.centre[rows], into.extremes[rows] = seen.centre + corners, seen.extremes + corners[:, None]
