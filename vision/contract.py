"""The contract between a network and the trainer. PuckNet's heads and a student's own module all meet it.

A network turns frames into an `Output`. Its loss compares that with a `Target`. A `Trainee` hands both to the trainer.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, smooth_l1_loss

Terms = dict[str, torch.Tensor]  # the named parts of a loss, which are added up and each get a curve

# With so vague a depth, the puck is placed where its ray meets the ice.
_UNKNOWN_LOG_DEPTH, _SPREAD_WITHOUT_DEPTH = 3.0, (2.7, 2.7, 150.0)


class Output(NamedTuple):
    """What a network says about N frames. `Output.of` fills in whatever it does not predict."""

    presence: torch.Tensor  # (N,) logits; above 0 means that the puck is visible
    centre: torch.Tensor  # (N, 2) pixels
    log_depth: torch.Tensor  # (N,) of metres
    log_spread: torch.Tensor  # (N, 3): the expected errors of x, y and log_depth
    extremes: torch.Tensor  # (N, 4, 2) pixels: left, top, right, bottom
    goals: torch.Tensor  # (N, 2, 5): logit, x, y, width and height of red's and blue's; or (N, 0, 5)
    pointers: torch.Tensor  # (N, 2, 2): metres (forward, left) to the puck and to the goal attacked; or (N, 0, 2)
    workings: tuple[torch.Tensor, ...]  # anything else that the network's own loss needs

    @classmethod
    def of(
        cls,
        presence: torch.Tensor,
        centre: torch.Tensor,
        log_depth: torch.Tensor | None = None,
        spread: tuple[float, float, float] = _SPREAD_WITHOUT_DEPTH,
        workings: tuple[torch.Tensor, ...] = (),
    ) -> Output:
        count = centre.shape[0]  # `len` would fix it in a traced network
        return cls(
            presence=presence,
            centre=centre,
            log_depth=torch.full_like(presence, _UNKNOWN_LOG_DEPTH) if log_depth is None else log_depth,
            log_spread=centre.new_tensor(spread).log().expand(count, 3),
            extremes=centre[:, None].expand(-1, 4, -1),
            goals=centre.new_zeros(count, 0, 5),
            pointers=centre.new_zeros(count, 0, 2),
            workings=workings,
        )


class Target(NamedTuple):
    """The truth about N frames, all as floats. A flag is 1 or 0."""

    present: torch.Tensor  # (N,) flags
    certain: torch.Tensor  # (N,) flags; 0 where presence is neither true nor false
    centre: torch.Tensor  # (N, 2) pixels, which may lie outside the frame
    log_depth: torch.Tensor  # (N,)
    has_depth: torch.Tensor  # (N,) flags; 0 where the depth is only a guess
    extremes: torch.Tensor  # (N, 4, 2)
    has_extremes: torch.Tensor  # (N,) flags
    goals: torch.Tensor  # (N, 2, 5), as `data.frames.targets.goal_boxes`; zero in crops
    landmarks: torch.Tensor  # (N, 3, 2), as `data.frames.targets.landmarks`; zero in crops
    team: torch.Tensor  # (N,): 0 for red, 1 for blue


class Findings(NamedTuple):
    """What training and validation have found out about a network. It is saved beside the weights."""

    calibration: Sequence[float]  # scales the stated errors along and across the line of sight to the real ones
    caution: float  # to take off the presence logit, so that false alarms are rare
    spent: Mapping[str, int]  # the frames that it has learned from; see `data.frames.splits`


class Trainee(NamedTuple):
    """All that the trainer knows about what it trains."""

    network: nn.Module
    predict: Callable[[torch.Tensor], Output]  # from (N, height, width, 3) uint8 frames
    loss: Callable[[Output, Target], Terms]
    save: Callable[[Path, Findings], None]  # writes the weights into a run's folder
    matrices: Sequence[torch.Tensor] = ()  # the weights that Muon trains; Adam takes the rest
    is_local: bool = False  # it judges each spot by its surroundings alone, so it can learn from crops
    needs_world: bool = False  # its loss uses labels that plain pictures lack, such as the goals


def mean_where_present(errors: torch.Tensor, target: Target) -> torch.Tensor:
    """The mean of (N, ...) errors, in which frames without a puck count as zero."""
    return (errors.reshape(len(errors), -1).mean(1) * target.present).mean()


def huber_and_bce(output: Output, target: Target, presence_weight: float = 1.0, centre_weight: float = 1.0) -> Terms:
    """The paper's loss: cross-entropy for presence, and Huber's loss for the centre where there is a puck."""
    presence = binary_cross_entropy_with_logits(output.presence, target.present, weight=target.certain)
    centre = mean_where_present(smooth_l1_loss(output.centre, target.centre, reduction="none"), target)
    return {"presence": presence_weight * presence, "centre": centre_weight * centre}
