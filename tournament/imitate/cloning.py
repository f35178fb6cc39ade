"""Supervised learning: from the features of each step to the move that is nearest to what the expert did."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import cross_entropy

from agents.world import ACCELERATION, BRAKE, CONTROLS
from tournament.imitate.demonstrations import Demonstration
from tournament.own.driver import OwnActor, controls_of, features_of
from tournament.own.package import OwnAgent
from tournament.own.states import state_of
from vision.learning.optimiser import Optimiser

# How much a difference in each control counts. The brake counts as negative acceleration.
_IMPORTANCE = {"steer": 1.0, "acceleration": 2.0, "brake": 0.0, "nitro": 0.02, "drift": 0.3, "rescue": 8.0, "fire": 0.1}
_BATCH, _WEIGHT_DECAY = 512, 0.01
_FEWEST_UPDATES = 40  # an epoch, so that a few minutes of a person's play are still learned well
# A clone that is sure of every move tries nothing else, and self-play cannot improve it. So moves that are like the
# expert's get some of the credit, and every move gets a little.
_LIKENESS, _SMOOTHING = 0.3, 0.05
_HELD_OUT_SHARE = 0.1  # at the end of each match: steps drawn at random would have near twins in the rest


class Examples(NamedTuple):
    features: Tensor
    targets: Tensor  # the odds to learn for each move, of which the nearest to the expert's has the highest

    @classmethod
    def joined(cls, parts: Sequence[Examples]) -> Examples:
        return cls(*map(torch.cat, zip(*parts)))


def _effect(controls: Tensor) -> Tensor:
    """In the engine, any acceleration overrides the brake."""
    effect, acceleration = controls.clone(), controls[:, ACCELERATION]
    effect[:, ACCELERATION] = torch.where(acceleration > 0, acceleration, -controls[:, BRAKE])
    return effect


def examples_of(agent: OwnAgent, demonstration: Demonstration) -> tuple[Examples, Examples]:
    """Those to learn from, and those that are held out."""
    usable = torch.from_numpy(demonstration.is_usable()).flatten()
    state = {name: values[usable] for name, values in state_of(demonstration.scene()).items()}
    wanted = _effect(torch.from_numpy(demonstration.controls).flatten(0, 1)[usable])
    importance = torch.tensor([_IMPORTANCE[control] for control in CONTROLS])
    offered = (controls_of(agent, state, torch.full((len(wanted),), move)) for move in range(agent.move_count))
    distances = torch.stack([(_effect(controls) - wanted).square() @ importance for controls in offered], 1)
    features, targets = features_of(agent, state), (-distances / _LIKENESS).softmax(1)
    split = math.ceil((1 - _HELD_OUT_SHARE) * len(targets))
    return Examples(features[:split], targets[:split]), Examples(features[split:], targets[split:])


class Cloner:
    def __init__(self, agent: OwnAgent) -> None:
        self._actor = OwnActor(agent.policy.network)
        self._optimiser = Optimiser(self._actor, self._actor.inner_matrices(), decay=_WEIGHT_DECAY)

    def train_epoch(self, examples: Examples, rate: float) -> float:
        """Returns the mean loss."""
        self._actor.train()
        updates = max(len(examples.targets) // _BATCH, _FEWEST_UPDATES)
        losses = []
        for rows in torch.randint(len(examples.targets), (updates, _BATCH)):
            loss = cross_entropy(
                self._actor(examples.features[rows]), examples.targets[rows], label_smoothing=_SMOOTHING
            )
            self._optimiser.step(loss, rate, largest_gradient=1.0)
            losses.append(loss.item())
        return sum(losses) / updates

    @torch.no_grad()
    def agreement(self, examples: Examples) -> float:
        """The share of the examples in which it picks the expert's move."""
        picked = self._actor.eval()(examples.features).argmax(1)
        return float((picked == examples.targets.argmax(1)).float().mean())
