"""PuckNet's own heads: pooled presence and a soft-argmax centre."""

from __future__ import annotations

import torch
from torch import nn

from data.camera import FOCAL_PIXELS
from data.rink import PUCK_RADIUS
from vision.heads.output import Output, by_cell, near_peak

_PEAK_REACH = 2  # cells


class PaperHead(nn.Module):
    def __init__(self, width: int, stride: int) -> None:
        super().__init__()
        self.maps, self.classifier = nn.Conv2d(width, 1, 1), nn.Linear(width, 1)

    def forward(self, features: torch.Tensor, cells: torch.Tensor) -> Output:
        maps, presence = by_cell(self.maps(features)), self.classifier(features.mean((2, 3)))[:, 0]
        centre, no_range_cue = maps[..., 0].softmax(1) @ cells, torch.full_like(presence, 3)
        return Output.plain(presence, centre, no_range_cue, (2.7, 2.7, 150.0), maps, cells)


class RefinedHead(nn.Module):
    """Adds an offset from the cell, the range, the extreme points, and the errors that it expects."""

    def __init__(self, width: int, stride: int) -> None:
        super().__init__()
        self.maps, self._stride = nn.Conv2d(width, 15, 1), stride

    def forward(self, features: torch.Tensor, cells: torch.Tensor) -> Output:
        maps = by_cell(self.maps(features))
        heat = maps[..., 0].contiguous()
        weights = (heat if self.training else near_peak(heat, cells, _PEAK_REACH * self._stride)).softmax(1)
        values = (weights[:, None] @ maps)[:, 0]
        log_depth = 2.5 + values[:, 3]
        size = self._stride / 2 + FOCAL_PIXELS * PUCK_RADIUS * (-log_depth.detach().clamp(min=0.7)).exp()[:, None] / 2
        centre = weights @ cells + size * values[:, 1:3]
        return Output.plain(heat.logsumexp(1) - 6, centre, log_depth, (1, 1, 1), maps, cells)._replace(
            log_spread=values[:, 4:7] - values.new_tensor([0.0, 0.0, 2.0]),
            extremes=centre.detach()[:, None] + 2 * size[:, None] * values[:, 7:].view(-1, 4, 2),
        )
