"""Scores a network during its training."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
import torch
from torch.utils.tensorboard import SummaryWriter

from data.frames.datasets import Frames
from vision.contract import Findings, Trainee
from vision.detector import Detections
from vision.evaluation import pictures
from vision.evaluation.metrics import Evaluation

_ONE_SIGMA = 68.27  # percent
_PIXELS_A_WRONG_ANSWER = 100  # so a pixel of mean error weighs as much as 1% of wrong answers
_WORST_SHOWN = 8


class Validation:
    def __init__(self, trainee: Trainee, frames: Frames, device: torch.device) -> None:
        @torch.no_grad()
        def detect(images: np.ndarray) -> Detections:
            return Detections.from_output(trainee.predict(torch.from_numpy(images).to(device)))

        trainee.network.eval()
        self._frames, self._evaluation = frames, Evaluation(detect, frames)
        evaluation, report = self._evaluation, self._evaluation.report()
        wrong = np.where(evaluation.detections.found, evaluation.absent, evaluation.visible)
        self.figures = {name: report[name] for name in ("mae_px", "roc_auc", "pr_auc") if report[name] is not None}
        self.figures["wrong"] = float(wrong.mean())

    @property
    def score(self) -> float:
        """Lower is better."""
        return self.figures.get("mae_px", 0) + _PIXELS_A_WRONG_ANSWER * self.figures["wrong"]

    def findings(self, spent: Mapping[str, int]) -> Findings:
        errors = self._evaluation.standard_errors()
        calibration = np.percentile(errors, _ONE_SIGMA, axis=1).tolist() if errors.size else [1.0, 1.0]
        return Findings(calibration, self._evaluation.caution(), spent)

    def draw(self, curves: SummaryWriter, epoch: int) -> None:
        for name, value in self.figures.items():
            curves.add_scalar(f"validation/{name}", value, epoch)
        sheet = pictures.worst_frames(self._evaluation, self._frames, _WORST_SHOWN)
        curves.add_image("validation/worst", np.array(sheet), epoch, dataformats="HWC")
