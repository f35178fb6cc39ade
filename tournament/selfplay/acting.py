"""Where the learner's arrays meet its networks."""

from __future__ import annotations

import torch

from agents.driver.driver import Choice, Observation
from agents.world import NO_ITEM, map_arrays
from data.support.arrays import as_numpy, as_tensor


def inputs_of(observation: Observation, device: torch.device) -> tuple[torch.Tensor, torch.Tensor]:
    """The network's inputs, and which karts hold an item."""
    return as_tensor(observation.inputs, device), as_tensor(observation.scene.own_condition.item != NO_ITEM, device)


def for_driver(choice: Choice, observation: Observation) -> Choice:
    """As the kind of array that the observation was made of."""
    return choice if torch.is_tensor(observation.inputs) else map_arrays(as_numpy, choice)
