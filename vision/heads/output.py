"""What every head answers."""

from __future__ import annotations

from typing import NamedTuple

import torch


class Output(NamedTuple):
    presence: torch.Tensor  # (N,) logits
    centre: torch.Tensor  # (N, 2) pixels
    log_depth: torch.Tensor  # (N,) of metres
    log_spread: torch.Tensor  # (N, 3): the expected error of x, y and log_depth
    extremes: torch.Tensor  # (N, 4, 2) pixels: left, top, right, bottom
    maps: torch.Tensor  # (N, cells, channels), for the loss
    cells: torch.Tensor  # (cells, 2) their centres in pixels
    goals: torch.Tensor  # (N, 2, 5) from the heatmap head: logit, x, y, width, height; else (N, 0, 5)
    pointers: torch.Tensor  # (N, 2, 2) from the pointer head, as in `data.frames.targets`; else (N, 0, 2)

    @classmethod
    def plain(
        cls,
        presence: torch.Tensor,
        centre: torch.Tensor,
        log_depth: torch.Tensor,
        spread: tuple[float, float, float],
        maps: torch.Tensor,
        cells: torch.Tensor,
    ) -> Output:
        """With a fixed uncertainty and nothing further."""
        log_spread, extremes = centre.new_tensor(spread).log().expand(len(centre), 3), centre[:, None].expand(-1, 4, -1)
        goals, pointers = centre.new_zeros(len(centre), 0, 5), centre.new_zeros(len(centre), 0, 2)
        return cls(presence, centre, log_depth, log_spread, extremes, maps, cells, goals, pointers)


def by_cell(maps: torch.Tensor) -> torch.Tensor:
    return maps.permute(0, 2, 3, 1).flatten(1, 2)


def near_peak(heat: torch.Tensor, cells: torch.Tensor, reach: float) -> torch.Tensor:
    """`heat`, shut off beyond `reach` pixels of its peak, so that a second candidate cannot drag the answer."""
    from_peak = (cells - cells[heat.argmax(1)][:, None]).abs()
    return heat.masked_fill(torch.max(from_peak[..., 0], from_peak[..., 1]) > reach, -1e4)
