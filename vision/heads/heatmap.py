"""Heat maps of the puck and of each goal, and two maps of size, read at their peaks."""

from __future__ import annotations

import math

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, logsigmoid

from data.camera import FOCAL_PIXELS, HEIGHT, WIDTH
from data.rink import PUCK_HEIGHT, PUCK_RADIUS
from vision.contract import Output, Target, Terms
from vision.heads.base import Head, by_cell, near_peak

_OBJECTS = 3  # the puck, red's goal and blue's; the maps after these are the logarithms of width and height
_FIRST_GUESS = [-6.0] * _OBJECTS + [3.0] * 2  # added to the maps: cells are mostly empty, and things 20 pixels wide
_LARGEST_LOG_SIZE = 7
_PEAK_REACH = 8  # pixels
_SPREAD = (1.0, 1.0, 0.1)  # pixels, pixels, and a share of the depth
_SHOWN, _MIDDLE, _WIDTH, _SIZE = 0, slice(1, 3), 3, slice(3, 5)  # the parts of a box


class HeatmapHead(Head):
    needs_world = True

    def __init__(self, channels: int, stride: int) -> None:
        super().__init__()
        self.maps = nn.Conv2d(channels, len(_FIRST_GUESS), 1)

    def forward(self, features: torch.Tensor, cells: torch.Tensor, frames: torch.Tensor) -> Output:
        maps = by_cell(self.maps(features)) + features.new_tensor(_FIRST_GUESS)
        heats, log_sizes = maps[..., :_OBJECTS], maps[..., _OBJECTS:]
        puck, *goals = (_box_at_peak(heat, log_sizes, cells) for heat in heats.unbind(-1))
        log_depth = math.log(2 * PUCK_RADIUS * FOCAL_PIXELS) - puck[:, _WIDTH].log()
        output = Output.of(puck[:, _SHOWN], puck[:, _MIDDLE], log_depth, _SPREAD, workings=(heats, log_sizes, cells))
        return output._replace(goals=torch.stack(goals, 1))

    def loss(self, output: Output, target: Target) -> Terms:
        heats, log_sizes, cells = output.workings
        boxes = torch.cat([_puck_box(target)[:, None], target.goals], 1)
        wanted = _blobs(boxes, cells)
        heat_errors = binary_cross_entropy_with_logits(heats.transpose(1, 2), wanted, reduction="none").sum(2)
        size_errors = (log_sizes[:, None] - boxes[:, :, None, _SIZE].clamp(min=1).log()).square().mean(3)
        return {
            "puck": (heat_errors[:, 0] * target.certain).mean(),
            "goals": 0.3 * heat_errors[:, 1:].mean(),
            "size": 3 * ((size_errors * wanted).sum(2) / (wanted.sum(2) + 1e-3)).sum(1).mean(),
        }


def _box_at_peak(heat: torch.Tensor, log_sizes: torch.Tensor, cells: torch.Tensor) -> torch.Tensor:
    weights = logsigmoid(near_peak(heat, cells, _PEAK_REACH)).softmax(1)
    size = (weights[:, None] @ log_sizes)[:, 0].clamp(0, _LARGEST_LOG_SIZE).exp()
    return torch.cat([heat.amax(1, keepdim=True), weights @ cells, size], 1)


def _puck_box(target: Target) -> torch.Tensor:
    middle = target.centre.clamp(min=0).minimum(target.centre.new_tensor([WIDTH, HEIGHT]))
    size = FOCAL_PIXELS * (-target.log_depth).exp()[:, None] * middle.new_tensor([2 * PUCK_RADIUS, PUCK_HEIGHT])
    return torch.cat([target.present[:, None], middle, size], 1)


def _blobs(boxes: torch.Tensor, cells: torch.Tensor) -> torch.Tensor:
    """(N, objects, cells): for each shown box, a Gaussian that is 1 in the cell nearest to its middle."""
    radius = 4 + 0.06 * boxes[..., _WIDTH, None].clamp(max=200)  # pixels
    falloff = -0.5 * (torch.cdist(boxes[..., _MIDDLE], cells[None]) / radius).square()
    return boxes[..., _SHOWN, None] * (falloff - falloff.amax(2, keepdim=True)).clamp(min=-30).exp()
