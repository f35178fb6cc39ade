"""Adam, with Muon for the inner weight matrices where it is asked for."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn

from vision.learning.muon import Muon


class Optimiser:
    def __init__(
        self, module: nn.Module, matrices: Sequence[torch.Tensor], l2: float = 0.0, decay: float = 0.0
    ) -> None:
        self._parameters = list(module.parameters())
        rest = [parameter for parameter in self._parameters if not any(parameter is matrix for matrix in matrices)]
        # CUDA's fused kernel is fussy about how convolutions are laid out in memory.
        fused = all(parameter.is_cpu or parameter.ndim < 4 for parameter in rest) or None
        self._parts: list[torch.optim.Optimizer] = [torch.optim.Adam(rest, weight_decay=l2, fused=fused)]
        # Muon takes only matrices, so it steps flat views of the weights, which share their memory.
        self._views = [(matrix, _flat(matrix.detach())) for matrix in matrices]
        if matrices:
            views = [view for _, view in self._views]
            self._parts.append(Muon(views, decay))

    def step(self, loss: torch.Tensor, rate: float, largest_gradient: float) -> None:
        for parameter in self._parameters:
            parameter.grad = None
        loss.backward()
        nn.utils.clip_grad_norm_(self._parameters, largest_gradient, foreach=True)
        for matrix, view in self._views:
            view.grad = None if matrix.grad is None else _flat(matrix.grad)
        for part in self._parts:
            part.param_groups[0]["lr"] = rate
            part.step()

    @staticmethod
    def matrices_in(states: list[dict[str, Any]]) -> int:
        """How many matrices Muon had in a saved state."""
        return sum(len(muon["param_groups"][0]["params"]) for muon in states[1:])

    def state_dict(self) -> list[dict[str, Any]]:
        return [part.state_dict() for part in self._parts]

    def load_state_dict(self, states: list[dict[str, Any]]) -> None:
        """Takes only what was learned, and no settings, so that a run can go on with another device."""
        for part, saved in zip(self._parts, states):
            part.load_state_dict(part.state_dict() | {"state": saved["state"]})


def _flat(weight: torch.Tensor) -> torch.Tensor:
    """Convolutions must be stored channels-last."""
    return weight.movedim(1, -1).view(len(weight), -1)
