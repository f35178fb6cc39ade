"""A student's features and moves in the place of our tables, so that self-play trains their network as it does ours."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch import nn

from agents.driver.driver import Choice, Decision, Driver, Observation
from agents.driver.memory import Memory, after_seeing
from agents.world import Scene
from data.support.errors import UserError
from tournament.own.package import OwnAgent
from tournament.own.states import State, state_of
from vision.learning.hardware import autocast


def features_of(agent: OwnAgent, state: State) -> torch.Tensor:
    with agent.blaming(), torch.no_grad():
        features = agent.policy.observe(state)
    if not features.sum().isfinite():  # one NaN would ruin every weight
        row, column = (~features.isfinite()).nonzero()[0].tolist()
        places = f"the kart is at {state['position'][row, 0].tolist()} and the puck at {state['puck'][row].tolist()}"
        raise UserError(f"{agent.folder / 'features.py'}: feature {column} is NaN or infinite when {places}.")
    return features


def controls_of(agent: OwnAgent, state: State, moves: torch.Tensor) -> torch.Tensor:
    with agent.blaming():
        return agent.policy.controls(state, moves)


class _OwnObservation(Observation):
    state: State  # kept for `decide`


@dataclass(frozen=True)
class OwnDriver(Driver):
    agent: Any = None

    @classmethod
    def of(cls, agent: OwnAgent) -> OwnDriver:
        return cls((), tuple(map(str, range(agent.move_count))), fires=False, agent=agent)

    @property
    def input_size(self) -> int:
        return self.agent.feature_count

    def observe(self, scene: Scene, memory: Memory | None) -> Observation:
        """The memory is only for the critic, which looks through the eyes of the kart that is best placed."""
        state, shape = state_of(scene), scene.own.position.shape
        inputs = features_of(self.agent, state).numpy().reshape(*shape, -1)
        memory = after_seeing(memory or Memory.blank(scene.own), scene)
        observation = _OwnObservation(inputs, np.zeros(shape, bool), scene, memory)
        observation.state = state
        return observation

    def decide(self, observation: Observation, choice: Choice) -> Decision:
        assert isinstance(observation, _OwnObservation)
        controls = controls_of(self.agent, observation.state, torch.from_numpy(choice.move).flatten())
        return Decision(controls.numpy().reshape(*choice.move.shape, -1), observation.memory)


class OwnActor(nn.Module):
    """The student's network, for inputs with any leading dimensions, in the fastest precision."""

    def __init__(self, network: nn.Module) -> None:
        super().__init__()
        self.network = network

    def inner_matrices(self) -> list[torch.Tensor]:
        """The weights that Muon suits: those of every linear layer but the last."""
        return [layer.weight for layer in self.modules() if isinstance(layer, nn.Linear)][:-1]

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        with autocast(inputs.device):
            scores = self.network(inputs.flatten(0, -2))
        return scores.float().unflatten(0, inputs.shape[:-1])
