"""Muon: momentum whose update is made nearly orthogonal, so that every direction of a weight matrix learns alike.

The method and its coefficients are Keller Jordan's. torch has it too, but always iterates in bfloat16, which a
processor without that type emulates many times more slowly than it multiplies in float32.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import torch

from vision.learning.hardware import fastest_float

_MOMENTUM = 0.95
_NEWTON_SCHULZ_STEPS = 5
_LINEAR, _CUBIC, _QUINTIC = 3.4445, -4.7750, 2.0315  # of a polynomial that pushes singular values towards 1
_ADAM_RMS = 0.2  # the usual size of Adam's updates; matching it lets both optimisers share one rate


def orthogonalise(matrix: torch.Tensor) -> torch.Tensor:
    """The matrix with the same singular vectors, and singular values near 1."""
    if matrix.shape[0] > matrix.shape[1]:  # a wide matrix has the smaller Gram matrix
        return orthogonalise(matrix.T).T
    matrix = matrix.to(fastest_float(matrix.device.type))
    matrix = matrix / matrix.norm().clamp(min=1e-7)
    for _ in range(_NEWTON_SCHULZ_STEPS):
        gram = matrix @ matrix.T
        higher_terms = torch.addmm(gram, gram, gram, beta=_CUBIC, alpha=_QUINTIC)
        matrix = torch.addmm(matrix, higher_terms, matrix, beta=_LINEAR)
    return matrix


class Muon(torch.optim.Optimizer):
    def __init__(self, matrices: Sequence[torch.Tensor], weight_decay: float) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self) -> None:  # type: ignore[override]
        (group,) = self.param_groups
        for matrix in group["params"]:
            if matrix.grad is None:
                continue
            if not self.state[matrix]:
                self.state[matrix]["momentum_buffer"] = torch.zeros_like(matrix)
            momentum = self.state[matrix]["momentum_buffer"].lerp_(matrix.grad, 1 - _MOMENTUM)
            update = orthogonalise(matrix.grad.lerp(momentum, _MOMENTUM))  # Nesterov's look ahead
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.add_(update, alpha=-group["lr"] * _ADAM_RMS * math.sqrt(max(matrix.shape)))
