"""Your network, which finds the puck in a frame. Change anything, as long as `forward` takes and returns the same.

`python -m vision.train DATA --agent FOLDER` trains it, and saves its weights beside this file.
"""

from __future__ import annotations

import torch
from torch import nn
from torch.nn import functional

TOP, BOTTOM = 88, 248  # the rows that it looks at; above them is sky, and below them the kart's own wheels
CELL = 8  # pixels between the cells of the heat map
PEAK_REACH = 2 * CELL  # pixels
EMPTY_FRAME_HEAT = 9.0  # the pooled heat above which the puck counts as visible


def block(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, padding=1 if size == 3 else 0, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def cell_centres(like: torch.Tensor) -> torch.Tensor:
    """The (x, y) of each cell in the frame's pixels, row by row, on the same device as `like`."""
    rows, columns = torch.arange(TOP, BOTTOM, CELL), torch.arange(0, 400, CELL)
    return torch.cartesian_prod(rows, columns).flip(1).to(like) + CELL / 2


class Network(nn.Module):
    """A small U-Net. It draws a heat map of where the puck may be, and each cell says how far off its centre is."""

    def __init__(self) -> None:
        super().__init__()
        self.fine = nn.Sequential(block(3, 16, size=4, stride=4), block(16, 32, stride=2), block(32, 32))
        self.coarse = nn.Sequential(
            block(32, 48, stride=2), block(48, 48), block(48, 48), nn.ConvTranspose2d(48, 32, 2, stride=2)
        )
        self.maps = nn.Sequential(block(32, 32, size=1), nn.Conv2d(32, 3, 1))

    def forward(self, images: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
        """From (N, 3, 300, 400) images between 0 and 1, to presence logits (N,) and centres (N, 2) in pixels.

        Whatever it returns after those two is only for `loss`.
        """
        fine = self.fine(images[:, :, TOP:BOTTOM] - 0.5)
        maps = self.maps(fine + self.coarse(fine)).flatten(2)
        heat, offsets = maps[:, 0], maps[:, 1:].transpose(1, 2)
        cells = cell_centres(heat)
        # The centre is a mean of the cells' answers. Only those near the peak count, or a dark kart would drag it.
        from_peak = (cells - cells[heat.argmax(1), None]).abs().amax(2)
        weights = heat.masked_fill(from_peak > PEAK_REACH, -1e4).softmax(1)
        centre = (weights[..., None] * (cells + CELL * offsets)).sum(1)
        return heat.logsumexp(1) - EMPTY_FRAME_HEAT, centre, heat


def loss(outputs: tuple[torch.Tensor, ...], visible: torch.Tensor, centre: torch.Tensor) -> dict[str, torch.Tensor]:
    """The terms are added up. Without this function, the trainer uses the first two of them."""
    presence, found_centre, heat = outputs
    centre_errors = functional.smooth_l1_loss(found_centre, centre, reduction="none").mean(1)
    wanted_heat = (-2 * (torch.cdist(centre, cell_centres(heat)) / CELL).square()).softmax(1)
    heat_errors = -(wanted_heat * heat.log_softmax(1)).sum(1)
    return {
        "presence": 3 * functional.binary_cross_entropy_with_logits(presence, visible),
        "centre": 0.3 * (visible * centre_errors).mean(),  # only frames that show the puck say where it is
        "heat": (visible * heat_errors).mean(),
    }
