"""PuckNet as a `Trainee`: fresh, or starting from weights that are already there."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

import torch

from data.frames.splits import merge_spent
from data.storage.weights import load_weights, save_weights, weights_file
from data.support.errors import UserError
from vision import detector
from vision.contract import Findings, Output, Trainee
from vision.learning.checkpoints import arrays_of
from vision.learning.hardware import autocast
from vision.network import HEADS, PRESETS, PuckNet

ENCODER = "encoder"  # the kind of weights that pre-training writes


def pucknet_trainee(preset: str, head: str, start_from: str | None = None) -> Trainee:
    if head not in HEADS:
        raise UserError(f"There is no head {head!r}. Choose one of: {', '.join(HEADS)}.")
    network = PuckNet(PRESETS[preset], head)
    spent_before = _load_start(network, start_from, preset, head) if start_from else {}

    def predict(frames: torch.Tensor) -> Output:
        with autocast(frames.device) if network.training else nullcontext():
            features = network.features(frames)
        return network.read(features, frames)

    def save(run: Path, findings: Findings) -> None:
        caution = findings.caution if network.head.is_local else 0.0  # the other heads' presence is no true logit
        spent = merge_spent([spent_before, findings.spent])
        metadata = detector.Metadata(preset, head, findings.calibration, caution, spent, network.head.is_local)
        save_weights(weights_file(run, detector.KIND), detector.KIND, metadata._asdict(), arrays_of(network))

    matrices = _inner_convolutions(network) if network.preset.refined else []
    return Trainee(network, predict, network.head.loss, save, matrices, network.head.is_local, network.head.needs_world)


def _inner_convolutions(network: PuckNet) -> Sequence[torch.Tensor]:
    """Checkpoints of release 0.1.0 gave Muon only those of the first two parts, so these stay first."""
    parts = (network.downs, network.ups, network.context)
    weights = [weight for part in parts for weight in part.parameters() if weight.ndim == 4]
    return weights + [weight for weight in network.head.parameters() if weight.ndim == 4 and weight.shape[-1] > 1]


def _load_start(network: PuckNet, source: str, preset: str, head: str) -> Mapping[str, int]:
    """Load what fits, which of another head is only the puck's map. Returns the frames that it has learned from."""
    path = detector.SHIPPED if source == "shipped" else Path(source)
    encoder = weights_file(path, ENCODER)
    about, arrays = load_weights(path, ENCODER if encoder.stem == ENCODER and encoder.exists() else detector.KIND)
    if about["preset"] != preset:
        raise UserError(f"{source} is a {about['preset']} network, so it cannot start a {preset} one.")
    kept = {name: array for name, array in arrays.items() if about.get("head") == head or not name.startswith("head.")}
    network.load_state_dict(detector.as_tensors(kept), strict=False)
    for name, parameter in network.head.named_parameters():
        if name.startswith("maps.") and f"head.{name}" in arrays:  # a head's first map looks for the puck
            parameter.data[0] = torch.as_tensor(arrays[f"head.{name}"][0])
    return about["spent"]
