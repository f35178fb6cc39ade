"""Each head's loss, as named terms that add up."""

from __future__ import annotations

from collections.abc import Callable

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, mse_loss, smooth_l1_loss

from data.camera import FOCAL_PIXELS
from data.rink import PUCK_HEIGHT, PUCK_RADIUS
from vision.heads.heatmap import OBJECTS, HeatmapHead
from vision.heads.output import Output
from vision.heads.pointer import PointerHead, compress
from vision.heads.pucknet import PaperHead, RefinedHead
from vision.training.samples import FULL, Sample

Terms = dict[str, torch.Tensor]
_SIZE_WEIGHT = 3.0
_UNSEEN = (-6.0, 0.0)  # m; where a pointer is taught to put a puck that it cannot see


def _where_present(errors: torch.Tensor, target: Sample) -> torch.Tensor:
    return (errors.reshape(len(errors), -1).mean(1) * target.present).mean()


def _paper(output: Output, target: Sample) -> Terms:
    return {
        "presence": binary_cross_entropy_with_logits(output.presence, target.present, target.certain),
        "centre": _where_present(smooth_l1_loss(output.centre, target.centre, reduction="none"), target),
    }


def _refined(output: Output, target: Sample) -> Terms:
    size = 4 + 80 * (-target.log_depth).exp()[:, None]  # pixels, about half the puck's radius
    # Aim the heat at the part that shows, since the centre may be hidden or outside the frame.
    shown = target.extremes.mean(1)
    wanted_heat = (-0.5 * torch.cdist(shown, output.cells).square() / (0.5 * size + 1).square()).softmax(1)
    errors = torch.cat([output.centre - target.centre, (output.log_depth - target.log_depth)[:, None]], 1).abs()
    log_spread = output.log_spread.clamp(min=-6)
    extremes = (output.extremes - target.extremes).abs() / size[..., None] * target.has_extremes[:, None, None]
    paper = _paper(output, target)
    return {
        "presence": 6 * paper["presence"],
        "centre": 0.3 * paper["centre"],
        "heat": _where_present(-(wanted_heat * output.maps[..., 0].log_softmax(1)).sum(1), target),
        "uncertainty": _where_present(errors * (-log_spread).exp() + log_spread, target),  # Laplace likelihood
        "extremes": _where_present(extremes, target),
    }


def _heatmap(output: Output, target: Sample) -> Terms:
    centre = target.centre.clamp(min=0).minimum(target.centre.new_tensor(FULL))
    size = FOCAL_PIXELS * (-target.log_depth).exp()[:, None] * centre.new_tensor([2 * PUCK_RADIUS, PUCK_HEIGHT])
    boxes = torch.cat([torch.cat([target.present[:, None], centre, size], 1)[:, None], target.goals], 1)
    radius = 4 + 0.06 * boxes[..., 3:4].clamp(max=200)  # pixels
    falloff = -0.5 * (torch.cdist(boxes[..., 1:3], output.cells[None]) / radius).square()
    wanted = boxes[..., :1] * (falloff - falloff.amax(2, keepdim=True)).clamp(min=-30).exp()
    maps = output.maps.transpose(1, 2)
    heat = binary_cross_entropy_with_logits(maps[:, :OBJECTS], wanted, reduction="none").sum(2)
    size_errors = (maps[:, None, OBJECTS:] - boxes[..., 3:, None].clamp(min=1).log()).square().mean(2)
    return {
        "puck": (heat[:, 0] * target.certain).mean(),
        "goals": 0.3 * heat[:, 1:].mean(),
        "size": _SIZE_WEIGHT * ((size_errors * wanted).sum(2) / (wanted.sum(2) + 1e-3)).sum(1).mean(),
    }


def _pointer(output: Output, target: Sample) -> Terms:
    """Nothing in a frame says where an unseen puck is, and the mean of all such places is under the kart's nose."""
    puck, goal = target.pointers.unbind(1)
    puck = torch.where(target.present[:, None] > 0, puck, puck.new_tensor(_UNSEEN))
    errors = mse_loss(compress(output.pointers), compress(torch.stack([puck, goal], 1)), reduction="none").sum(2)
    return {"puck": 10 * (errors[:, 0] * target.certain).mean(), "goal": 0.3 * errors[:, 1].mean()}


LOSSES: dict[type, Callable[[Output, Sample], Terms]] = {
    PaperHead: _paper,
    RefinedHead: _refined,
    HeatmapHead: _heatmap,
    PointerHead: _pointer,
}


@torch.no_grad()
def badness(output: Output, target: Sample) -> torch.Tensor:
    """For each sample, its error in pixels, where a wrong answer on presence counts as 15."""
    pixels = (output.centre - target.centre).norm(dim=1) * target.present
    return pixels + 15 * (output.presence.sigmoid() - target.present).abs() * target.certain
