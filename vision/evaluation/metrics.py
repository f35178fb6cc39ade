"""Score detections against labels, on the paper's terms and on the ice."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from scipy.special import logit
from sklearn.metrics import average_precision_score, roc_auc_score

from data.camera import HEIGHT, WIDTH, Camera
from data.frames.datasets import Frames
from data.frames.labels import NO_WORLD, VISIBLE_PIXELS
from data.frames.progress import Progress, no_progress
from vision.evaluation.measuring import DECOYS, HARD_PUCKS, TAGS, Detect, measure
from vision.ground import Located, locate

_FALSE_ALARMS, _LOST = 0.001, 0.02  # shares of the frames without a puck, and of the pucks found
_BANDS = ((0, 5), (5, 10), (10, 20), (20, 35), (35, 50), (50, 150))  # m from the camera
_PIXELS_A_WRONG_ANSWER = 30  # in ranking the worst frames


def _summary(statistic: Callable[[np.ndarray], Any], values: np.ndarray) -> float | None:
    return float(statistic(values)) if len(values) else None


class Evaluation:
    """Frames with 1 to 20 puck pixels, or with an uncertain label, are neither `visible` nor `absent`."""

    def __init__(
        self, detect: Detect, frames: Frames, calibration: Sequence[float] = (1, 1), progress: Progress = no_progress
    ) -> None:
        self.detections, truth = measure(detect, frames, progress)
        self._truth, self.pixels = truth, truth.puck_pixels
        self.tags = dict(zip(TAGS, truth.tags.T))
        self.visible, self.absent = self.pixels > VISIBLE_PIXELS, self.pixels == 0
        self.has_world = ~self.tags[NO_WORLD]  # only these frames have errors in metres
        self.centre = np.clip(truth.centre, 0, (WIDTH, HEIGHT))
        self.pixel_error = np.linalg.norm(self.detections.on_screen - self.centre, axis=1)
        self.located: Located = locate(self.detections, Camera(truth.view, truth.projection), truth.pose, calibration)
        line = truth.puck[:, 0] + 1j * truth.puck[:, 2] - self.located.camera
        self.distance = abs(line)
        # Along the line of sight + i * across it.
        self.ice_error = (self.located.position - self.located.camera - line) * line.conj() / (self.distance + 1e-9)

    def standard_errors(self) -> np.ndarray:
        """For found pucks, the errors along and across the line of sight over their stated spreads."""
        rows = (self.pixels > 0) & self.detections.found & self.has_world
        errors, located = self.ice_error[rows], self.located
        return abs(np.stack([errors.real / located.range_spread[rows], errors.imag / located.side_spread[rows]]))

    def caution(self) -> float:
        """What to take off the presence logit so that false alarms are rare, as long as few pucks are lost by it."""
        logits, kept = logit(self.detections.confidence.clip(1e-9, 1 - 1e-9)), self.visible & self.detections.found
        if not (kept.any() and self.absent.any()):
            return 0.0
        wanted = np.quantile(logits[self.absent], 1 - _FALSE_ALARMS, method="higher")  # few frames prove little
        affordable = np.quantile(logits[kept], _LOST)
        return float(max(0, min(wanted, affordable)))

    def _group(self, chosen: np.ndarray) -> dict[str, Any]:
        return {
            "frames": int(chosen.sum()),
            "found": _summary(np.mean, self.detections.found[chosen]),
            "mae_px": _summary(np.mean, self.pixel_error[chosen]),
            "median_m": _summary(np.median, abs(self.ice_error[chosen & self.has_world])),
        }

    def report(self) -> dict[str, Any]:
        """The figures, as they go into JSON. One that no frame bears on is None."""
        counted = self.visible | self.absent
        truth, confidence, found = self.visible[counted], self.detections.confidence[counted], self.detections.found
        both_classes = self.visible.any() and self.absent.any()
        decoys = {tag: self.absent & self.tags[tag] for tag in DECOYS}
        negatives = {"all": self.absent, "hard": np.any(list(decoys.values()), 0), **decoys}
        bands = {f"{near}-{far} m": (near <= self.distance) & (self.distance < far) for near, far in _BANDS}
        return {
            "frames": len(self.pixels),
            "visible": int(self.visible.sum()),
            "absent": int(self.absent.sum()),
            "roc_auc": float(roc_auc_score(truth, confidence)) if both_classes else None,
            "pr_auc": float(average_precision_score(truth, confidence)) if both_classes else None,
            "found": _summary(np.mean, found[self.visible]),
            "mae_px": _summary(np.mean, self.pixel_error[self.visible]),
            "median_px": _summary(np.median, self.pixel_error[self.visible]),
            **{
                f"median_m_within_{far}": self._group(self.visible & (self.distance < far))["median_m"]
                for far in (20, 50)
            },
            **{f"within_{n}_sigma": _summary(np.mean, self.standard_errors().ravel() < n) for n in (1, 2)},
            "false_alarms": {
                name: {"frames": int(rows.sum()), "rate": _summary(np.mean, found[rows])}
                for name, rows in negatives.items()
            },
            "by_distance": {name: self._group(self.visible & self.has_world & rows) for name, rows in bands.items()},
            "by_case": {tag: self._group(self.visible & self.tags[tag]) for tag in HARD_PUCKS}
            | {"1-20 pixels": self._group((self.pixels > 0) & ~self.visible)},
            **self._further_outputs(),
        }

    def _further_outputs(self) -> dict[str, Any]:
        goals, pointers = self.detections.goals, self.detections.pointers
        if not self.has_world.all():
            return {}
        if goals.size:
            shown, errors = self._truth.goals[..., 0] > 0, goals[..., 1:] - self._truth.goals[..., 1:]
            return {
                "goal_found": _summary(np.mean, goals[shown, 0] > 0),
                "goal_false_alarms": _summary(np.mean, goals[~shown, 0] > 0),
                "goal_mae_px": _summary(np.mean, np.linalg.norm(errors[shown, :2], axis=1)),
                "goal_size_mae_px": _summary(np.mean, abs(errors[shown, 2:])),
            }
        if pointers.size:
            errors = np.linalg.norm(pointers - self._truth.pointers, axis=2)
            return {"goal_pointer_median_m": _summary(np.median, errors[:, 1])}
        return {}

    def worst(self, count: int) -> np.ndarray:
        confidence = self.detections.confidence
        wrongness = self.visible * (1 - confidence) + self.absent * confidence
        badness = self.visible * self.pixel_error + _PIXELS_A_WRONG_ANSWER * wrongness
        return np.argsort(-badness)[:count]
