"""Heat maps of the puck and of each goal, and two maps of size, read at their peaks."""

from __future__ import annotations

import math

import torch
from torch import nn

from data.camera import FOCAL_PIXELS
from data.rink import PUCK_RADIUS
from vision.heads.output import Output, by_cell, near_peak

OBJECTS = 3  # the puck, red's goal and blue's; the maps after these are the logarithms of width and height
_PEAK_REACH = 8  # pixels


class HeatmapHead(nn.Module):
    def __init__(self, width: int, stride: int) -> None:
        super().__init__()
        self.maps = nn.Conv2d(width, OBJECTS + 2, 1)

    def forward(self, features: torch.Tensor, cells: torch.Tensor) -> Output:
        maps = by_cell(self.maps(features)) + features.new_tensor([-6.0] * OBJECTS + [3.0] * 2)  # mostly empty; 20 px
        peaks = []
        for heat in maps[..., :OBJECTS].unbind(-1):
            weights = nn.functional.logsigmoid(near_peak(heat, cells, _PEAK_REACH)).softmax(1)
            size = (weights[:, None] @ maps[..., OBJECTS:])[:, 0].clamp(0, 7).exp()
            peaks.append(torch.cat([heat.amax(1, keepdim=True), weights @ cells, size], 1))
        puck, *goals = peaks
        log_depth = math.log(2 * PUCK_RADIUS * FOCAL_PIXELS) - puck[:, 3].log()
        output = Output.plain(puck[:, 0], puck[:, 1:3], log_depth, (1.0, 1.0, 0.1), maps, cells)
        return output._replace(goals=torch.stack(goals, 1))
