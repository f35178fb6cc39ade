"""The paper's loss, BCE plus Huber masked by presence, and the terms for a refined network's extra outputs."""

from __future__ import annotations

import torch
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss

from vision.network import Output
from vision.training.samples import Sample


def loss_terms(output: Output, target: Sample, refined: bool) -> dict[str, torch.Tensor]:
    def masked(errors: torch.Tensor) -> torch.Tensor:
        return (errors.reshape(len(errors), -1).mean(1) * target.present).mean()

    presence = binary_cross_entropy_with_logits(output.presence, target.present, target.certain)
    centre = masked(smooth_l1_loss(output.centre, target.centre, reduction="none"))
    if not refined:
        return {"presence": presence, "centre": centre}
    size = 4 + 80 * (-target.log_depth).exp()[:, None]  # pixels, about half the puck's radius
    # Aim the heat at the part that shows, since the centre may be hidden or outside the frame.
    shown = target.extremes.mean(1)
    wanted_heat = (-0.5 * torch.cdist(shown, output.cells).square() / (0.5 * size + 1).square()).softmax(1)
    errors = torch.cat([output.centre - target.centre, (output.log_depth - target.log_depth)[:, None]], 1).abs()
    log_spread = output.log_spread.clamp(min=-6)
    extremes = (output.extremes - target.extremes).abs() / size[..., None] * target.has_extremes[:, None, None]
    return {
        "presence": 6 * presence,
        "centre": 0.3 * centre,
        "heat": masked(-(wanted_heat * output.heat.log_softmax(1)).sum(1)),
        "uncertainty": masked(errors * (-log_spread).exp() + log_spread),  # Laplace likelihood
        "extremes": masked(extremes),
    }


@torch.no_grad()
def badness(output: Output, target: Sample) -> torch.Tensor:
    """For each sample, its error in pixels, where a wrong answer on presence counts as 15."""
    pixels = (output.centre - target.centre).norm(dim=1) * target.present
    return pixels + 15 * (output.presence.sigmoid() - target.present).abs() * target.certain
