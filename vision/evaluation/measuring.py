"""Runs a detector over frames, and sets its answers beside their labels."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from data.frames import targets
from data.frames.datasets import Frames
from data.frames.labels import NO_WORLD
from data.frames.progress import Progress
from data.shards import decode_image
from vision.detector import Detections

Detect = Callable[[np.ndarray], Detections]
HARD_PUCKS = ("wall", "half_hidden", "airborne")
DECOYS = ("kart", "projectile", "goal")
TAGS = (*HARD_PUCKS, *DECOYS, NO_WORLD)
_BATCH = 8  # frames


class Truth(NamedTuple):
    """The labels of some frames, one row each. See `data.frames.labels` and `data.frames.targets`."""

    puck_pixels: np.ndarray
    centre: np.ndarray
    puck: np.ndarray
    view: np.ndarray
    projection: np.ndarray
    pose: np.ndarray
    goals: np.ndarray
    pointers: np.ndarray
    tags: np.ndarray  # whether it has each of TAGS


def _truth_of(frames: list[dict[str, Any]]) -> Truth:
    stored = ("puck_pixels", "centre", "puck", "view", "projection")
    return Truth(
        **{key: np.array([frame[key] for frame in frames], float) for key in stored},
        pose=np.array([targets.pose_of(frame) for frame in frames]),
        goals=np.array([targets.goal_boxes(frame) for frame in frames]),
        pointers=np.array([targets.pointers(frame) for frame in frames]),
        tags=np.array([[tag in frame["tags"] for tag in TAGS] for frame in frames]),
    )


def measure(detect: Detect, frames: Frames, progress: Progress) -> tuple[Detections, Truth]:
    """The rows go straight into whole columns. Small arrays kept from each batch would pin megabytes of heap apiece."""
    columns: list[np.ndarray] = []
    with progress("evaluating", len(frames)) as advance:
        for number, batch in enumerate(frames.batches(_BATCH)):
            parts = [*detect(np.stack([np.asarray(decode_image(frame)) for frame in batch])), *_truth_of(batch)]
            columns = columns or [np.empty((len(frames), *part.shape[1:]), part.dtype) for part in parts]
            for column, part in zip(columns, parts):
                column[number * _BATCH : (number + 1) * _BATCH] = part
            advance(len(batch))
    detected = len(Detections._fields)
    return Detections(*columns[:detected]), Truth(*columns[detected:])
