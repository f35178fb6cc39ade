"""The training loop of both readers, and their weights' files."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from torch import nn

from data.storage.weights import load_weights, save_weights
from data.support.errors import UserError
from vision.gestures import CLASSES, Gesture

Progress = Callable[[float], object]  # is told the share of the work that is done, from 0 to 1
Batch = tuple[torch.Tensor, torch.Tensor]  # inputs, and their places in CLASSES


def class_numbers(gestures: Sequence[Gesture | None]) -> torch.Tensor:
    return torch.tensor([CLASSES.index(gesture) for gesture in gestures])


def fit(network: nn.Module, next_batch: Callable[[], Batch], steps: int, rate: float, progress: Progress) -> None:
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, rate, total_steps=steps, pct_start=0.15)
    network.train()
    for step in range(steps):
        inputs, classes = next_batch()
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(inputs), classes).backward()
        optimiser.step()
        schedule.step()
        progress((step + 1) / steps)
    network.eval()


def save_network(network: nn.Module, path: Path, kind: str) -> None:
    save_weights(path, kind, {}, {name: value.numpy() for name, value in network.state_dict().items()})


def load_network(network: nn.Module, path: str | Path, kind: str) -> None:
    _, arrays = load_weights(path, kind)
    try:
        network.load_state_dict({name: torch.from_numpy(array) for name, array in arrays.items()})
    except (RuntimeError, TypeError):
        raise UserError(f"{path} does not fit this release's {kind}. Train it again.") from None
    network.eval()
