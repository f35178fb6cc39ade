"""An encoder with a projection head, and the contrastive loss."""

from __future__ import annotations

import torch
from torch import nn

from vision.layers import normalise
from vision.learning.hardware import autocast
from vision.network import PRESETS, Encoder

_FEATURES = 512


class Embedder(nn.Module):
    def __init__(self, encoder: str) -> None:
        super().__init__()
        if encoder in PRESETS:
            self.encoder: nn.Module = Encoder(PRESETS[encoder])
        else:
            from torchvision.models import resnet18

            self.encoder = resnet18()
            self.encoder.fc = nn.Identity()
        self.projection = nn.Sequential(
            nn.BatchNorm1d(_FEATURES), nn.Linear(_FEATURES, 256), nn.ReLU(), nn.Linear(256, 64)
        )

    def forward(self, frames: torch.Tensor) -> torch.Tensor:
        """The representation that is probed."""
        with autocast(frames.device):
            if not isinstance(self.encoder, Encoder):
                return self.encoder(normalise(frames)).float()
            deepest = self.encoder.levels(frames)[-1].float()
        # Ours sees too little of the frame to know where it is, so it is pooled in columns.
        return nn.functional.adaptive_avg_pool2d(deepest, (1, _FEATURES // deepest.shape[1])).flatten(1)

    def embed(self, frames: torch.Tensor) -> torch.Tensor:
        return nn.functional.normalize(self.projection(self(frames)))


def contrastive_loss(embeddings: torch.Tensor, temperature: float) -> torch.Tensor:
    """The first half's positives are the second half, and the reverse. Every other row is a negative."""
    rows = torch.arange(len(embeddings), device=embeddings.device)
    similarity = (embeddings @ embeddings.T / temperature).masked_fill(rows[:, None] == rows, -torch.inf)
    return nn.functional.cross_entropy(similarity, rows.roll(len(rows) // 2))
