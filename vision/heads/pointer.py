"""Regress the vectors from the kart to the puck and to the goal."""

from __future__ import annotations

import torch
from torch import nn

from data.camera import FOCAL_PIXELS, HORIZON_ROW, WIDTH
from vision.heads.output import Output, by_cell

_GLANCES = 3  # places in the frame that it can attend to
_KNEE = 4.0  # m; longer vectors are learned on a logarithmic scale, or far pucks would swamp the loss
_CAMERA_BEHIND, _CAMERA_ABOVE = 2.8, 1.2  # m, typically


def compress(vectors: torch.Tensor) -> torch.Tensor:
    length = vectors.norm(dim=-1, keepdim=True) + 1e-6
    return vectors * (length / _KNEE).log1p() / length


def _expand(vectors: torch.Tensor) -> torch.Tensor:
    length = vectors.norm(dim=-1, keepdim=True) + 1e-6
    return vectors * _KNEE * length.clamp(max=10).expm1() / length


class PointerHead(nn.Module):
    """It has no output for presence, so the puck counts as seen when its vector points into the camera's view."""

    def __init__(self, width: int, stride: int) -> None:
        super().__init__()
        self.maps = nn.Conv2d(width, _GLANCES, 1)
        self.vectors = nn.Sequential(
            nn.Linear(_GLANCES * (width + 3), 128), nn.ReLU(), nn.Linear(128, 128), nn.ReLU(), nn.Linear(128, 4)
        )

    def forward(self, features: torch.Tensor, cells: torch.Tensor) -> Output:
        maps = by_cell(self.maps(features))
        glances = maps.transpose(1, 2).softmax(2)
        where = (glances @ cells - cells.new_tensor([WIDTH / 2, HORIZON_ROW])) / 40
        strength = (maps.logsumexp(1)[..., None] / 3 - 2).tanh()
        seen = torch.cat([glances @ by_cell(features), where, strength], 2)
        pointers = _expand(self.vectors(seen.flatten(1)).view(-1, 2, 2))
        forward, left = pointers[:, 0].detach().unbind(1)
        presence = torch.min(forward - 0.5, (forward + _CAMERA_BEHIND) * WIDTH / 2 / FOCAL_PIXELS - left.abs())
        depth = (forward + _CAMERA_BEHIND).clamp(min=1)
        centre = torch.stack(
            [WIDTH / 2 - FOCAL_PIXELS * left / depth, HORIZON_ROW + FOCAL_PIXELS * _CAMERA_ABOVE / depth], 1
        )
        return Output.plain(presence, centre, depth.log(), (8.0, 1e3, 0.15), maps, cells)._replace(pointers=pointers)
