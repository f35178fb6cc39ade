"""Begin training from weights that are already there."""

from __future__ import annotations

from pathlib import Path

import torch

from data.storage.weights import load_weights, weights_file
from data.support.errors import UserError
from vision import detector
from vision.network import PuckNet

ENCODER = "encoder"  # the kind of weights that pre-training writes


def start_from(network: PuckNet, source: str, preset: str, head: str) -> dict[str, int]:
    """Load what fits, which of another head is only the puck's map. Returns the frames that it has learned from."""
    path = detector.SHIPPED if source == "shipped" else Path(source)
    encoder = weights_file(path, ENCODER)
    about, arrays = load_weights(path, ENCODER if encoder.stem == ENCODER and encoder.exists() else detector.KIND)
    if about["preset"] != preset:
        raise UserError(f"{source} is a {about['preset']} network, so it cannot start a {preset} one.")
    kept = {name: array for name, array in arrays.items() if about.get("head") == head or not name.startswith("head.")}
    network.load_state_dict({name: torch.from_numpy(array) for name, array in kept.items()}, strict=False)
    if "head.maps.weight" in arrays:  # in every head, the first map looks for the puck
        for name, parameter in network.head.get_submodule("maps").named_parameters():
            parameter.data[0] = torch.as_tensor(arrays[f"head.maps.{name}"][0])
    return about["spent"]
