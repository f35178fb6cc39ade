"""The shipped head. To the paper's it adds an offset from the cell, the depth, the extreme points and its own error."""

from __future__ import annotations

import torch
from torch import nn

from data.camera import FOCAL_PIXELS
from data.rink import PUCK_RADIUS
from vision.contract import Output, Target, Terms, huber_and_bce, mean_where_present
from vision.heads.base import Head, by_cell, near_peak

# What each of the maps holds.
_HEAT, _OFFSET, _LOG_DEPTH, _LOG_SPREAD, _EXTREMES = 0, slice(1, 3), 3, slice(4, 7), slice(7, 15)
_PEAK_REACH = 2  # cells
# These are added to the maps' values, so that an untrained network's zeros are a fair first guess.
_USUAL_LOG_DEPTH, _USUAL_LOG_SPREAD, _EMPTY_FRAME_HEAT = 2.5, (0.0, 0.0, -2.0), 6
_NEAREST_LOG_DEPTH = 0.7  # 2 m; a nearer puck is no larger on the screen, which cuts it off
_LEAST_LOG_SPREAD = -6  # or the likelihood could grow without end


class RefinedHead(Head):
    is_local = True

    def __init__(self, channels: int, stride: int) -> None:
        super().__init__()
        self.maps = nn.Conv2d(channels, _EXTREMES.stop, 1)
        self._stride = stride

    def forward(self, features: torch.Tensor, cells: torch.Tensor, frames: torch.Tensor) -> Output:
        maps = by_cell(self.maps(features))
        heat = maps[..., _HEAT].contiguous()
        weights = (heat if self.training else near_peak(heat, cells, _PEAK_REACH * self._stride)).softmax(1)
        values = (weights[:, None] @ maps)[:, 0]  # every map, read where the heat is
        log_depth = _USUAL_LOG_DEPTH + values[:, _LOG_DEPTH]
        nearness = (-log_depth.detach().clamp(min=_NEAREST_LOG_DEPTH)).exp()[:, None]
        unit = self._stride / 2 + FOCAL_PIXELS * PUCK_RADIUS * nearness / 2  # pixels; offsets grow with the puck
        centre = weights @ cells + unit * values[:, _OFFSET]
        presence = heat.logsumexp(1) - _EMPTY_FRAME_HEAT
        return Output.of(presence, centre, log_depth, workings=(heat, cells))._replace(
            log_spread=values[:, _LOG_SPREAD] + values.new_tensor(_USUAL_LOG_SPREAD),
            extremes=centre.detach()[:, None] + 2 * unit[:, None] * values[:, _EXTREMES].view(-1, 4, 2),
        )

    def loss(self, output: Output, target: Target) -> Terms:
        unit = 4 + 80 * (-target.log_depth).exp()[:, None]  # pixels, about half the puck's radius
        extremes = (output.extremes - target.extremes).abs() / unit[..., None] * target.has_extremes[:, None, None]
        return {
            **huber_and_bce(output, target, presence_weight=6, centre_weight=0.3),
            "heat": mean_where_present(_heat_cross_entropy(output, target, blur=0.5 * unit + 1), target),
            "uncertainty": mean_where_present(_laplace_surprise(output, target), target),
            "extremes": mean_where_present(extremes, target),
        }


def _heat_cross_entropy(output: Output, target: Target, blur: torch.Tensor) -> torch.Tensor:
    """The heat belongs on the part that shows, since the centre may be hidden or outside the frame."""
    heat, cells = output.workings
    wanted = (-0.5 * (torch.cdist(target.extremes.mean(1), cells) / blur).square()).softmax(1)
    return -(wanted * heat.log_softmax(1)).sum(1)


def _laplace_surprise(output: Output, target: Target) -> torch.Tensor:
    """The negative log-likelihood of the errors in x, y and depth. It is least when the stated spreads are honest."""
    errors = torch.cat([output.centre - target.centre, (output.log_depth - target.log_depth)[:, None]], 1).abs()
    log_spread = output.log_spread.clamp(min=_LEAST_LOG_SPREAD)
    known = torch.cat([torch.ones_like(target.centre), target.has_depth[:, None]], 1)
    return known * (errors * (-log_spread).exp() + log_spread)
