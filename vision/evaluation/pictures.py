"""Pictures of an evaluation."""

from __future__ import annotations

from pathlib import Path

from matplotlib.figure import Figure
from PIL import Image
from sklearn.metrics import PrecisionRecallDisplay, RocCurveDisplay

from data.frames import sheets
from data.frames.datasets import Frames
from data.shards import decode_image
from vision.evaluation.metrics import Evaluation


def worst_frames(evaluation: Evaluation, frames: Frames, count: int = 16) -> Image.Image:
    """Labels are green and detections red."""
    images = []
    for index in evaluation.worst(count):
        image, detections = decode_image(frames[index]), evaluation.detections
        if evaluation.pixels[index] > 0:
            sheets.mark(image, evaluation.centre[index], sheets.LABEL_COLOUR, 10)
        if detections.found[index]:
            sheets.mark(image, detections.on_screen[index], sheets.DETECTION_COLOUR, 6)
        sheets.caption(
            image, f"{evaluation.pixels[index]:.0f} puck pixels, confidence {detections.confidence[index]:.2f}"
        )
        images.append(image)
    return sheets.contact_sheet(images)


def save_curves(evaluation: Evaluation, path: Path) -> None:
    figure = Figure(figsize=(14, 4.5), layout="constrained")
    roc, precision, error = figure.subplots(1, 3)
    if evaluation.visible.any() and evaluation.absent.any():
        counted = evaluation.visible | evaluation.absent
        truth, confidence = evaluation.visible[counted], evaluation.detections.confidence[counted]
        RocCurveDisplay.from_predictions(truth, confidence, ax=roc, name="Detector")
        PrecisionRecallDisplay.from_predictions(truth, confidence, ax=precision, name="Detector")
    placed = evaluation.visible & evaluation.has_world
    error.scatter(evaluation.distance[placed], abs(evaluation.ice_error[placed]), s=3)
    error.set(
        xlabel="Distance from the camera (m)", ylabel="Error on the ice (m)", yscale="log" if placed.any() else "linear"
    )
    figure.savefig(path)
