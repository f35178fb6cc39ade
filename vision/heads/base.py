"""What a head is. To add one, subclass `Head` in a new file here, and name it in `vision.network.HEADS`."""

from __future__ import annotations

import torch
from torch import nn

from vision.contract import Output, Target, Terms, huber_and_bce

_SHUT_OFF = -1e4  # a logit that softmax gives no weight


class Head(nn.Module):
    """A subclass's `__init__` takes the features' channels and the pixels between cells, and makes its layers."""

    is_local = False  # these two are as in `vision.contract.Trainee`
    needs_world = False

    def forward(self, features: torch.Tensor, cells: torch.Tensor, frames: torch.Tensor) -> Output:
        """`features` is (N, channels, rows, columns). `cells` is (rows * columns, 2): each one's centre in pixels.

        `frames` are the uint8 frames themselves, for a head that needs what the features have learned to ignore.
        """
        raise NotImplementedError

    def loss(self, output: Output, target: Target) -> Terms:
        return huber_and_bce(output, target)


def by_cell(maps: torch.Tensor) -> torch.Tensor:
    """From (N, channels, rows, columns) to (N, cells, channels)."""
    return maps.permute(0, 2, 3, 1).flatten(1, 2)


def near_peak(heat: torch.Tensor, cells: torch.Tensor, reach: float) -> torch.Tensor:
    """`heat`, shut off beyond `reach` pixels of its peak, so that a second candidate cannot drag the answer."""
    from_peak = (cells - cells[heat.argmax(1)][:, None]).abs()
    return heat.masked_fill(torch.max(from_peak[..., 0], from_peak[..., 1]) > reach, _SHUT_OFF)
