"""The paper's head: pooled presence and a soft-argmax centre."""

from __future__ import annotations

import torch
from torch import nn

from vision.contract import Output, Target, Terms, huber_and_bce
from vision.heads.base import Head, by_cell

# The paper adds its two losses as they are. But the centre's is in pixels, and for thousands of steps its gradient
# drowns that of presence in the features which they share.
_CENTRE_WEIGHT = 1 / 30


class PaperHead(Head):
    def __init__(self, channels: int, stride: int) -> None:
        super().__init__()
        self.maps = nn.Conv2d(channels, 1, 1)
        # A puck is about a thousandth of a frame, so it barely moves the pooled features. The linear unit would need
        # many thousands of steps to grow weights that large. After training, this is only a scale and a shift of them.
        self.standardise = nn.BatchNorm1d(channels, eps=1e-8, affine=False)
        self.classifier = nn.Linear(channels, 1)

    def forward(self, features: torch.Tensor, cells: torch.Tensor, frames: torch.Tensor) -> Output:
        heat = by_cell(self.maps(features))[..., 0]
        presence = self.classifier(self.standardise(features.mean((2, 3))))[:, 0]
        return Output.of(presence, centre=heat.softmax(1) @ cells)

    def loss(self, output: Output, target: Target) -> Terms:
        return huber_and_bce(output, target, centre_weight=_CENTRE_WEIGHT)
