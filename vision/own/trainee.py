"""A student's network as a `Trainee`, and as a detector to evaluate."""

from __future__ import annotations

from pathlib import Path

import numpy as np
import torch

from data.camera import HEIGHT, WIDTH
from data.frames.splits import merge_spent
from vision.contract import Findings, Output, Target, Terms, Trainee, huber_and_bce
from vision.detector import Detections
from vision.own import weights
from vision.own.package import OwnNetwork, blaming_lines_in

_CENTRE_WEIGHT = 0.1  # errors in pixels are large numbers, and would drown the presence term
_NARROWEST_FOR_MUON = 8  # channels; the first layer and the heads are narrower, and learn better with Adam


def as_images(frames: torch.Tensor) -> torch.Tensor:
    """From (..., height, width, 3) uint8 to what a student's network takes: (..., 3, height, width), from 0 to 1."""
    return frames.movedim(-1, -3).float().div_(255)


def on_screen(centre: torch.Tensor) -> torch.Tensor:
    """A student's network is taught the nearest point in the frame, since a soft-argmax cannot point outside it."""
    return centre.clamp(min=0).minimum(centre.new_tensor([WIDTH, HEIGHT]))


def _predict(own: OwnNetwork, frames: torch.Tensor) -> Output:
    with blaming_lines_in(own.folder):
        presence, centre, *further = own.module(as_images(frames))
    return Output.of(presence, centre, workings=tuple(further))


def _loss(own: OwnNetwork, output: Output, target: Target) -> Terms:
    target = target._replace(centre=on_screen(target.centre))
    certain = target.certain > 0
    if own.loss is None or not certain.any():
        return huber_and_bce(output, target, centre_weight=_CENTRE_WEIGHT)
    outputs = tuple(part[certain] for part in (output.presence, output.centre, *output.workings))
    with blaming_lines_in(own.folder):
        loss = own.loss(outputs, target.present[certain], target.centre[certain])
    return loss if isinstance(loss, dict) else {"own": loss}


def own_trainee(own: OwnNetwork, start_from: str | None = None) -> Trainee:
    spent_before = weights.load(Path(start_from), own.module) if start_from else {}

    def save(run: Path, findings: Findings) -> None:
        weights.save(run, own.module, merge_spent([spent_before, findings.spent]))

    learned = [weight for weight in own.module.parameters() if weight.requires_grad]
    return Trainee(
        network=own.module,
        predict=lambda frames: _predict(own, frames),
        loss=lambda output, target: _loss(own, output, target),
        save=save,
        matrices=[weight for weight in learned if weight.ndim == 4 and min(weight.shape[:2]) >= _NARROWEST_FOR_MUON],
    )


class OwnDetector:
    """Called as `vision.detector.Detector` is, with the weights in the student's package."""

    def __init__(self, own: OwnNetwork) -> None:
        self._own, self.spent = own, weights.load(own.folder, own.module)
        own.module.eval()

    @torch.inference_mode()
    def __call__(self, frames: np.ndarray) -> Detections:
        return Detections.from_output(_predict(self._own, torch.from_numpy(frames)))
