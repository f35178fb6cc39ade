"""Regress the vectors from the kart to the puck and to the goal that it attacks."""

from __future__ import annotations

import math

import torch
from torch import nn
from torch.nn.functional import binary_cross_entropy_with_logits, mse_loss

from data.camera import FOCAL_PIXELS, HORIZON_ROW, WIDTH
from vision.contract import Output, Target, Terms
from vision.heads.base import Head, by_cell
from vision.layers import convolution, normalise

_GLANCES = 3  # places in the frame that it can attend to
_KNEE = 4.0  # m; longer vectors are learned on a logarithmic scale, or far pucks would swamp the loss
_CAMERA_BEHIND, _CAMERA_ABOVE = 2.8, 1.2  # m, typically
_UNSEEN = (-6.0, 0.0)  # m; where it is taught to put a puck that it cannot see
_SPREAD = (8.0, 1e3, 0.15)  # pixels, pixels, and a share of the depth; the row is only derived, so it says nothing
_GOAL_UNIT = 50.0  # m; keeps the numbers inside the network near 1
_PLACE_UNIT = 40  # pixels; likewise
_COMPASS_GRID = (5, 7)  # rows and columns
_KART_ROWS, _KART_COLUMNS = slice(120, 248), slice(156, 244)  # where the camera shows its own kart


def _compress(vectors: torch.Tensor) -> torch.Tensor:
    length = vectors.norm(dim=-1, keepdim=True) + 1e-6
    return vectors * (length / _KNEE).log1p() / length


def _expand(vectors: torch.Tensor) -> torch.Tensor:
    length = vectors.norm(dim=-1, keepdim=True) + 1e-6
    return vectors * _KNEE * length.clamp(max=10).expm1() / length


class Compass(nn.Module):
    """Finds the vectors to both goals, and the kart's team.

    A goal is mostly out of view, so only the whole frame's scenery shows where it is. Which one the kart attacks shows
    only in its paint, which a puck detector's features have learned to ignore, so that is read from the pixels.
    Without the team, the best guess at the goal is the middle of the rink.
    """

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.scenery = nn.Sequential(
            *(convolution(inputs, outputs, stride=2) for inputs, outputs in ((channels, 48), (48, 64), (64, 32))),
            nn.AdaptiveAvgPool2d(_COMPASS_GRID),
            nn.Flatten(),
            nn.Linear(32 * math.prod(_COMPASS_GRID), 128),
            nn.ReLU(),
            nn.Linear(128, 4),
        )
        self.paint = nn.Sequential(
            convolution(3, 16, size=4, stride=4),
            convolution(16, 16, stride=2),
            nn.AdaptiveAvgPool2d(1),
            nn.Flatten(),
            nn.Linear(16, 1),
        )

    def forward(self, features: torch.Tensor, frames: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """(N, 2, 2) metres to red's goal and to blue's, and (N,) logits that the kart is blue."""
        own_kart = normalise(frames[:, _KART_ROWS, _KART_COLUMNS])
        return _GOAL_UNIT * self.scenery(features).view(-1, 2, 2), self.paint(own_kart)[:, 0]


def _attacked(goals: torch.Tensor, is_blue: torch.Tensor) -> torch.Tensor:
    return torch.where(is_blue[:, None], goals[:, 0], goals[:, 1])


class PointerHead(Head):
    """It has no output for presence, so the puck counts as seen when its vector points into the camera's view."""

    needs_world = True

    def __init__(self, channels: int, stride: int) -> None:
        super().__init__()
        self.maps = nn.Conv2d(channels, _GLANCES, 1)
        self.vectors = nn.Sequential(
            nn.Linear(_GLANCES * (channels + 3), 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, 4)
        )
        self.compass = Compass(channels)

    def _glance(self, features: torch.Tensor, cells: torch.Tensor) -> torch.Tensor:
        """For each glance: the features where it falls, that place, and how strongly it was drawn there."""
        maps = by_cell(self.maps(features))
        glances = maps.transpose(1, 2).softmax(2)
        place = (glances @ cells - cells.new_tensor([WIDTH / 2, HORIZON_ROW])) / _PLACE_UNIT
        strength = (maps.logsumexp(1)[..., None] / 3 - 2).tanh()
        return torch.cat([glances @ by_cell(features), place, strength], 2).flatten(1)

    def forward(self, features: torch.Tensor, cells: torch.Tensor, frames: torch.Tensor) -> Output:
        puck, goal_correction = _expand(self.vectors(self._glance(features, cells)).view(-1, 2, 2)).unbind(1)
        goals, blueness = self.compass(features, frames)
        goals = goals + goal_correction[:, None]
        forward, left = puck.detach().unbind(1)
        presence = torch.min(forward - 0.5, (forward + _CAMERA_BEHIND) * WIDTH / 2 / FOCAL_PIXELS - left.abs())
        depth = (forward + _CAMERA_BEHIND).clamp(min=1)
        x, y = WIDTH / 2 - FOCAL_PIXELS * left / depth, HORIZON_ROW + FOCAL_PIXELS * _CAMERA_ABOVE / depth
        output = Output.of(presence, torch.stack([x, y], 1), depth.log(), _SPREAD, workings=(goals, blueness))
        return output._replace(pointers=torch.stack([puck, _attacked(goals, blueness > 0)], 1))

    def loss(self, output: Output, target: Target) -> Terms:
        """Nothing in a frame says where an unseen puck is, and the mean of all such places is under the kart's nose."""
        goals, blueness = output.workings
        puck = torch.where(target.present[:, None] > 0, target.landmarks[:, 0], goals.new_tensor(_UNSEEN))
        puck_errors = mse_loss(_compress(output.pointers[:, 0]), _compress(puck), reduction="none").sum(1)
        return {
            "puck": 10 * (puck_errors * target.certain).mean(),
            "goals": 2 * (goals - target.landmarks[:, 1:]).abs().mean() / _GOAL_UNIT,
            "team": 0.5 * binary_cross_entropy_with_logits(blueness, target.team),
        }
