"""Turn a policy into one TorchScript network, by tracing the very code that it was trained with."""

from __future__ import annotations

import warnings
from pathlib import Path

import torch
from torch import Tensor, nn

from agents.driver.memory import Memory
from agents.driver.policy import Policy
from agents.sight.rows import ROW_SIZE, scene_from_rows
from agents.sight.truth import NOT_YET_SEEN
from data.storage.files import atomic_write
from data.support.arrays import unpair

_MEMORY_PAIRS = len(Memory._fields) + 1  # and the puck's last position
_VECTORS = ("position", "heading")


class _OneStep(nn.Module):
    def __init__(self, policy: Policy) -> None:
        super().__init__()
        self._policy = policy
        self.register_buffer("blank_memory", torch.zeros(1, 1, 2 * _MEMORY_PAIRS))

    def forward(
        self, own: Tensor, opponents: Tensor, puck: Tensor, team: Tensor, kept: Tensor
    ) -> tuple[Tensor, Tensor]:
        *fields, last_puck = torch.complex(kept[..., 0::2], kept[..., 1::2]).unbind(-1)
        memory = Memory(*(field if name in _VECTORS else field.real for name, field in zip(Memory._fields, fields)))
        # A memory of zeros stands for the start of a match, when there is no last position.
        has_begun = memory.heading[:, 0].abs() > 0
        scene = scene_from_rows(own, opponents, puck, 1 - 2 * team, last_puck[:, 0] + NOT_YET_SEEN * ~has_begun)
        driver = self._policy.driver
        observation = driver.observe(scene, memory)
        controls, memory = driver.decide(observation, driver.best(self._policy(observation.inputs)))
        return controls, unpair([*memory, scene.puck.position[:, None]], memory.position)


def export_network(policy: Policy, path: Path) -> None:
    """`agents.teams.one_network.Team` plays the result, with any number of karts."""
    karts, memory = torch.rand(2, 1, 2, ROW_SIZE), torch.zeros(1, 2, 2 * _MEMORY_PAIRS)
    example = (karts[0], karts[1], torch.zeros(1, 3), torch.zeros(1), memory)
    with warnings.catch_warnings(), atomic_write(path) as file:
        warnings.simplefilter("ignore")  # that the tables become constants, which is the point
        traced = torch.jit.trace(_OneStep(policy).eval(), example, check_trace=False)
        torch.jit.save(torch.jit.freeze(traced, ["blank_memory"], optimize_numerics=False), file)
