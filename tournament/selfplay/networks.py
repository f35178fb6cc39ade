"""The actor and the critic, and the actor's export for play."""

from __future__ import annotations

from itertools import pairwise
from pathlib import Path

import torch
from torch import nn

from agents.driver.features import SIZE
from agents.driver.moves import MOVES
from agents.driver.policy import save_policy
from vision.learning.hardware import autocast


class Network(nn.Module):
    """A ReLU stack that ignores the input columns which are not `visible`."""

    visible: torch.Tensor

    def __init__(self, width: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("visible", torch.ones(SIZE))
        self.linears = [nn.Linear(*sizes) for sizes in pairwise((SIZE, width, width, width, outputs))]
        self._registered = nn.ModuleList(self.linears)
        for layer in self.linears:
            nn.init.orthogonal_(layer.weight, 0.01 if layer is self.linears[-1] else 1.0)
            nn.init.zeros_(layer.bias)

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        first, *rest = self.linears
        with autocast(inputs.device):
            hidden = nn.functional.linear(inputs, first.weight * self.visible, first.bias)
            for layer in rest:
                hidden = layer(hidden.relu_())
        return hidden.float()


def new_actor(width: int) -> Network:
    return Network(width, len(MOVES))


def sample(logits: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Draw outputs, and give their log-probabilities."""
    # With the few choices in the first dimension, the CPU works across the batch: several times faster.
    log_chances = logits.movedim(-1, 0).contiguous().log_softmax(0)
    below = log_chances.exp().cumsum(0)[:-1] < torch.rand(logits.shape[:-1], device=logits.device)
    outputs = below.sum(0)
    return outputs, log_chances.gather(0, outputs[None])[0]


@torch.no_grad()
def export(actor: Network, path: Path, sight: str) -> None:
    weights, biases = [layer.weight for layer in actor.linears], [layer.bias for layer in actor.linears]
    weights[0] = weights[0] * actor.visible
    layers = [(weight.half().cpu(), bias.detach().cpu()) for weight, bias in zip(weights, biases)]
    save_policy(path, layers, "relu", sight)
