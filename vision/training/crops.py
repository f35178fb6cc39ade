"""Cuts crops out of a batch of frames. Most of a frame is ice and sky, so crops teach as much for far less work."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np
import torch

from data.camera import HEIGHT, HORIZON_ROW, WIDTH
from vision.contract import Target
from vision.windows import SIZES, Size

FULL = (WIDTH, HEIGHT)
_HALF_PUCK = np.array([170, 90])  # pixels across and down, from 1 m away
_ROUND_PUCK, _THROUGH_PUCK, _NEAR_HORIZON = 0.7, 0.1, 0.7  # shares of the crops; the last is of those elsewhere
_OVERSHOOT = 30  # pixels beyond the frame from which corners are drawn, so that its edges get their share
_WHOLE, _LEAST_SHARE, _LEAST_AREA = 0.9, 0.25, 60  # of the puck's box that a crop keeps: shares, and pixels


class Cut(NamedTuple):
    """How a batch's frames are cut."""

    size: Size
    crops: int  # from each frame


WHOLE_FRAMES = (Cut(FULL, 1),)
SMALL_CROPS = (Cut(SIZES[0], 2),)
# Each batch draws one of these. A network that has seen only whole frames misses far pucks in a window of one.
EVERY_SIZE = (*WHOLE_FRAMES * 3, *SMALL_CROPS * 2, Cut(SIZES[1], 2), Cut(SIZES[2], 1))


def _puck_boxes(target: Any) -> np.ndarray:
    """(2, N, 2): the top left and bottom right corners, within the frame."""
    margin = np.where(target.has_extremes[:, None], 0.5, _HALF_PUCK * np.exp(-target.log_depth.clip(min=0))[:, None])
    return np.clip([target.extremes.min(1) - margin, target.extremes.max(1) + margin], 0, FULL)


def _corners(boxes: np.ndarray, present: np.ndarray, size: Size, rng: np.random.Generator) -> np.ndarray:
    """Mostly round the puck. Otherwise mostly near the horizon, where the karts that resemble it are."""
    count, room = len(present), np.subtract(FULL, size)

    def between(first: Any, last: Any) -> np.ndarray:
        return first + rng.random((count, 2)) * (last - first)

    def some(share: float) -> np.ndarray:
        return rng.random(count) < share

    anywhere, round_puck = between(-_OVERSHOOT, room + _OVERSHOOT), between(boxes[1] - size, boxes[0])
    on_horizon, cut = some(_NEAR_HORIZON), some(_THROUGH_PUCK)
    anywhere[on_horizon, 1] = HORIZON_ROW - rng.uniform(0, 0.7 * size[1], on_horizon.sum())
    round_puck[cut, 0] = between(*boxes)[cut, 0] - size[0] * some(0.5)[cut]  # as a frame's edge does
    corners = np.where((some(_ROUND_PUCK) & (present > 0))[:, None], round_puck, anywhere)
    return np.clip(corners, 0, room).astype(int)


def _area(boxes: np.ndarray) -> np.ndarray:
    return (boxes[1] - boxes[0]).prod(1)


def _cropped_target(target: Any, boxes: np.ndarray, corners: np.ndarray, size: Size) -> Any:
    area = _area(np.clip(boxes - corners, 0, size))
    share = area / (_area(boxes) + 1e-6)
    is_whole = share > _WHOLE
    is_plain = (share > _LEAST_SHARE) & (area > _LEAST_AREA) & (target.has_extremes > 0)
    present = (target.present > 0) & (is_whole | is_plain)
    was_empty = (target.certain > 0) & (target.present == 0)
    return target._replace(
        present=present,
        certain=present | was_empty | (area == 0),
        centre=target.centre - corners,
        extremes=np.clip(target.extremes - corners[:, None], 0, size),
        has_extremes=target.has_extremes * is_whole,
        goals=0 * target.goals,
        landmarks=0 * target.landmarks,
    )


def crop(images: torch.Tensor, target: Target, cut: Cut, rng: np.random.Generator) -> tuple[torch.Tensor, Target]:
    """Each frame's crops follow each other."""
    if cut.size == FULL:
        return images, target
    frames, (width, height) = np.arange(len(images)).repeat(cut.crops), cut.size
    labels: Any = Target._make(column.cpu().numpy()[frames] for column in target)
    boxes = _puck_boxes(labels)
    corners = _corners(boxes, labels.present, cut.size, rng)
    crops = [images[frame, top : top + height, left : left + width] for frame, (left, top) in zip(frames, corners)]
    columns = _cropped_target(labels, boxes, corners, cut.size)
    return torch.stack(crops), Target._make(torch.tensor(column).to(target.centre) for column in columns)
