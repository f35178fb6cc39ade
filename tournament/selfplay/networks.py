"""The actor and the critic, and the actor's way to and from a policy file."""

from __future__ import annotations

from itertools import pairwise
from pathlib import Path

import numpy as np
import torch
from torch import nn

from agents.driver.driver import Driver
from agents.driver.policy import Policy, save_policy
from data.support.errors import UserError
from vision.learning.hardware import autocast

_HIDDEN_LAYERS = 3
_NEW_MOVE_LOGIT, _NEW_FIRE_LOGIT = -3.0, -2.0  # so that a grown network tries them now and then


class Network(nn.Module):
    """A ReLU stack that ignores the input columns which are not `visible`."""

    visible: torch.Tensor

    def __init__(self, inputs: int, width: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("visible", torch.ones(inputs))
        self.linears = [nn.Linear(*sizes) for sizes in pairwise((inputs, *[width] * _HIDDEN_LAYERS, outputs))]
        self._registered = nn.ModuleList(self.linears)  # checkpoints know the layers by this name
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


def new_actor(driver: Driver, width: int) -> Network:
    return Network(driver.input_size, width, driver.output_size)


@torch.no_grad()
def grown_actor(path: str | Path, driver: Driver, width: int) -> Network:
    """An actor that plays as the policy file does, though it may be wider and have more inputs and moves."""
    policy, actor = Policy(path), new_actor(driver, width)
    old, old_width = policy.driver, len(policy.layers[0].bias)
    shapes_fit = [len(layer.bias) for layer in policy.layers[:-1]] == [
        old_width
    ] * _HIDDEN_LAYERS and old_width <= width
    names_fit = {*old.inputs} <= {*driver.inputs} and {*old.moves} <= {*driver.moves} and old.fires <= driver.fires
    if not (shapes_fit and names_fit and policy.activation == "relu"):
        raise UserError(
            f"{path} does not fit this run. It must be three ReLU layers of one width, at most {width}, "
            "with no inputs or moves that this run's --driver lacks."
        )
    inputs = [2 * driver.inputs.index(name) + part for name in old.inputs for part in (0, 1)]
    outputs = [driver.moves.index(name) for name in old.moves] + [len(driver.moves)] * old.fires
    last, hidden = actor.linears[-1], list(range(old_width))
    last.weight.zero_()
    last.weight[: len(driver.moves), :old_width] = torch.from_numpy(
        policy.layers[-1].weight[:, : len(old.moves)].mean(1)
    )
    last.bias[: len(driver.moves)] = float(policy.layers[-1].bias[: len(old.moves)].mean()) + _NEW_MOVE_LOGIT
    last.bias[len(driver.moves) :] = _NEW_FIRE_LOGIT
    places = pairwise([inputs, *[hidden] * _HIDDEN_LAYERS, outputs])
    for layer, (weight, bias), (columns, rows) in zip(actor.linears, policy.layers, places):
        layer.weight[rows] = 0  # the old units hear nothing from the new ones yet
        layer.weight[np.ix_(rows, columns)] = torch.from_numpy(weight.T)
        layer.bias[rows] = torch.from_numpy(bias)
    return actor


@torch.no_grad()
def export(actor: Network, driver: Driver, path: Path, sight: str) -> None:
    """The file names only the inputs that the actor sees, so that play need not work out the others."""
    visible = actor.visible.cpu() > 0
    layers = [(layer.weight.half().cpu(), layer.bias.detach().cpu()) for layer in actor.linears]
    layers[0] = layers[0][0][:, visible], layers[0][1]
    inputs = tuple(name for name, is_seen in zip(driver.inputs, visible[::2]) if is_seen)
    save_policy(path, layers, "relu", sight, Driver(inputs, driver.moves, driver.fires))
