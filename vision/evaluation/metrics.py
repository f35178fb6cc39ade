"""Score detections against labels, on the paper's terms and on the ice."""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.metrics import average_precision_score, roc_auc_score

from data.camera import HEIGHT, WIDTH, Camera
from data.frames import targets
from data.frames.datasets import Frames
from data.frames.labels import VISIBLE_PIXELS
from data.shards import decode_image
from data.support import commands
from vision.detector import Detections
from vision.ground import Located, locate

_BATCH = 8
_FALSE_ALARMS, _LOST = 0.001, 0.02  # shares of the frames without a puck, and of the pucks found
_BANDS = ((0, 5), (5, 10), (10, 20), (20, 35), (35, 50), (50, 150))  # m from the camera
_HARD_PUCKS, _DECOYS = ("wall", "half_hidden", "airborne"), ("kart", "projectile", "goal")
_COLUMNS: tuple[Callable[[dict[str, Any]], Any], ...] = (
    *map(itemgetter, ("puck_pixels", "centre", "puck", "view", "projection")),
    targets.pose_of,
    targets.goal_boxes,
    targets.pointers,
    lambda frame: [tag in frame["tags"] for tag in _HARD_PUCKS + _DECOYS],
)


def _summary(statistic: Callable[[np.ndarray], Any], values: np.ndarray) -> float | None:
    return float(statistic(values)) if len(values) else None


def _measure(detect: Callable[[np.ndarray], Detections], frames: Frames) -> list[np.ndarray]:
    """The detections' fields, then `_COLUMNS`. Small arrays kept from each batch would pin megabytes of heap apiece."""
    columns: list[np.ndarray] = []
    with commands.progress("evaluating", len(frames)) as advance:
        for number, batch in enumerate(frames.batches(_BATCH)):
            detections = detect(np.stack([np.asarray(decode_image(frame)) for frame in batch]))
            parts = [*detections, *(np.array([read(frame) for frame in batch]) for read in _COLUMNS)]
            columns = columns or [
                np.empty((len(frames), *part.shape[1:]), float if part.dtype.kind in "iu" else part.dtype)
                for part in parts
            ]
            for column, part in zip(columns, parts):
                column[number * _BATCH : (number + 1) * _BATCH] = part
            advance(len(batch))
    return columns


class Evaluation:
    """Frames with 1 to 20 puck pixels, or with an uncertain label, are neither `visible` nor `absent`."""

    def __init__(
        self, detect: Callable[[np.ndarray], Detections], frames: Frames, calibration: tuple[float, float] = (1.0, 1.0)
    ) -> None:
        columns, detected = _measure(detect, frames), len(Detections._fields)
        self.detections = Detections(*columns[:detected])
        self.pixels, centre, puck, view, projection, poses, self._goals, self._pointers, tags = columns[detected:]
        self.tags = dict(zip(_HARD_PUCKS + _DECOYS, tags.T))
        self.visible, self.absent = self.pixels > VISIBLE_PIXELS, self.pixels == 0
        self.centre = np.clip(centre, 0, (WIDTH, HEIGHT))
        self.pixel_error = np.linalg.norm(self.detections.on_screen - self.centre, axis=1)
        self.located: Located = locate(self.detections, Camera(view, projection), poses, calibration)
        line = puck[:, 0] + 1j * puck[:, 2] - self.located.camera
        self.distance = abs(line)
        # Along the line of sight + i * across it.
        self.ice_error = (self.located.position - self.located.camera - line) * line.conj() / (self.distance + 1e-9)

    def standard_errors(self) -> np.ndarray:
        """For found pucks, the errors along and across the line of sight over their stated spreads."""
        errors = np.stack(
            [self.ice_error.real / self.located.range_spread, self.ice_error.imag / self.located.side_spread]
        )
        return abs(errors[:, (self.pixels > 0) & self.detections.found])

    def caution(self) -> float:
        """What to take off the presence logit so that false alarms are rare, as long as few pucks are lost by it."""
        logits, kept = logit(self.detections.confidence.clip(1e-9, 1 - 1e-9)), self.visible & self.detections.found
        if not (kept.any() and self.absent.any()):
            return 0.0
        wanted, affordable = np.quantile(logits[self.absent], 1 - _FALSE_ALARMS), np.quantile(logits[kept], _LOST)
        return float(max(0, min(wanted, affordable)))

    def _group(self, chosen: np.ndarray) -> dict[str, Any]:
        return {
            "frames": int(chosen.sum()),
            "found": _summary(np.mean, self.detections.found[chosen]),
            "mae_px": _summary(np.mean, self.pixel_error[chosen]),
            "median_m": _summary(np.median, abs(self.ice_error[chosen])),
        }

    def report(self) -> dict[str, Any]:
        counted = self.visible | self.absent
        truth, confidence, found = self.visible[counted], self.detections.confidence[counted], self.detections.found
        both_classes = self.visible.any() and self.absent.any()
        decoys = {tag: self.absent & self.tags[tag] for tag in _DECOYS}
        negatives = {"all": self.absent, "hard": np.any(list(decoys.values()), 0), **decoys}
        bands = {f"{near}-{far} m": (near <= self.distance) & (self.distance < far) for near, far in _BANDS}
        return {
            "frames": len(self.pixels),
            "visible": int(self.visible.sum()),
            "absent": int(self.absent.sum()),
            "roc_auc": float(roc_auc_score(truth, confidence)) if both_classes else None,
            "pr_auc": float(average_precision_score(truth, confidence)) if both_classes else None,
            "mae_px": _summary(np.mean, self.pixel_error[self.visible]),
            **{
                f"median_m_within_{far}": self._group(self.visible & (self.distance < far))["median_m"]
                for far in (20, 50)
            },
            **{f"within_{n}_sigma": _summary(np.mean, self.standard_errors().ravel() < n) for n in (1, 2)},
            "false_alarms": {
                name: {"frames": int(rows.sum()), "rate": _summary(np.mean, found[rows])}
                for name, rows in negatives.items()
            },
            "by_distance": {name: self._group(self.visible & rows) for name, rows in bands.items()},
            "by_case": {tag: self._group(self.visible & self.tags[tag]) for tag in _HARD_PUCKS}
            | {"1-20 pixels": self._group((self.pixels > 0) & ~self.visible)},
            **self._further_outputs(),
        }

    def _further_outputs(self) -> dict[str, Any]:
        goals, pointers = self.detections.goals, self.detections.pointers
        if goals.size:
            shown, errors = self._goals[..., 0] > 0, goals[..., 1:] - self._goals[..., 1:]
            return {
                "goal_found": _summary(np.mean, goals[shown, 0] > 0),
                "goal_false_alarms": _summary(np.mean, goals[~shown, 0] > 0),
                "goal_mae_px": _summary(np.mean, np.linalg.norm(errors[shown, :2], axis=1)),
                "goal_size_mae_px": _summary(np.mean, abs(errors[shown, 2:])),
            }
        if pointers.size:
            errors = np.linalg.norm(pointers - self._pointers, axis=2)
            return {"goal_pointer_median_m": _summary(np.median, errors[:, 1])}
        return {}

    def worst(self, count: int) -> np.ndarray:
        confidence = self.detections.confidence
        badness = self.visible * (self.pixel_error + 30 * (1 - confidence)) + self.absent * 30 * confidence
        return np.argsort(-badness)[:count]
