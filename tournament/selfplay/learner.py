"""A run's networks and optimiser, and where they come from: a checkpoint, an earlier run, a policy file or nothing."""

from __future__ import annotations

import copy
from dataclasses import asdict
from pathlib import Path
from typing import Any

import torch

from agents.driver.driver import DRIVERS, Driver
from agents.driver.features import Detail
from agents.driver.policy import Policy
from data.support.errors import UserError
from tournament.selfplay.networks import Network, export, grown_actor, new_actor
from tournament.selfplay.opponents import Rival
from tournament.selfplay.player import hint_size
from tournament.selfplay.settings import Settings
from vision.learning.checkpoints import load_checkpoint
from vision.learning.optimiser import Optimiser

_WEIGHT_DECAY = 0.01


def _driver_of(saved: dict[str, Any]) -> Driver:
    return Driver(**saved.get("driver", {}))


class Learner:
    suffix = ".npz"  # of the files that it exports
    karts = ("wilber", "wilber")
    actor: Any

    def __init__(self, settings: Settings, saved: dict[str, Any] | None, device: torch.device) -> None:
        self._settings, self.driver = settings, _driver_of(saved) if saved else DRIVERS[settings.driver]
        driver, width, start = self.driver, settings.width, Path(settings.start_from)
        grows = saved is None and start.is_file()
        self.actor = grown_actor(start, driver, width) if grows else new_actor(driver, width)
        self.is_helped = not driver.fires  # in play, rules rescue a basic driver and make it wait
        self._assemble([layer.weight for layer in self.actor.to(device).linears[:-1]], saved, device)
        if not saved and settings.start_from and not grows:
            self._restore(load_checkpoint(start))
        visible = driver.columns(Detail[settings.observation.upper()], opponents=settings.sight == "truth")
        self.actor.visible.copy_(torch.from_numpy(visible))
        self.rivals = [
            Rival(grown_actor(path, driver, width).to(device), Policy(path).driver.fires) for path in settings.rivals
        ]

    def _assemble(
        self, actors_matrices: list[torch.Tensor], saved: dict[str, Any] | None, device: torch.device
    ) -> None:
        """Give the actor a critic, an optimiser and a first past self."""
        self.critic = Network(self.driver.input_size + hint_size(self.driver), self._settings.width, 1)
        self._both = torch.nn.ModuleList([self.actor, self.critic]).to(device)
        inner = [*actors_matrices, *(layer.weight for layer in self.critic.linears[:-1])]
        self.optimiser = Optimiser(self._both, inner, decay=_WEIGHT_DECAY)
        self.past_selves = [copy.deepcopy(self.actor)]
        if saved:
            self._restore(saved)
            self.optimiser.load_state_dict(saved["optimiser"])

    def export(self, path: Path) -> None:
        export(self.actor, self.driver, path, self._settings.sight)

    def _restore(self, saved: dict[str, Any] | None) -> None:
        settings = self._settings
        if saved is None or (saved.get("width"), _driver_of(saved)) != (settings.width, self.driver):
            raise UserError(
                f"{settings.start_from} is not a self-play run of width {settings.width} with this driver. "
                "One that is narrower, or has fewer inputs or moves, can be started from by its policy.npz."
            )
        self._both.load_state_dict(saved["networks"])
        latest = saved["past_selves"][-self._settings.pool :]
        self.past_selves = [copy.deepcopy(self.actor) for _ in latest]
        for network, weights in zip(self.past_selves, latest):
            network.load_state_dict(weights)

    def state(self, past_selves: list[Network]) -> dict[str, Any]:
        return {
            "width": self._settings.width,
            "driver": asdict(self.driver),
            "networks": self._both.state_dict(),
            "past_selves": [network.state_dict() for network in past_selves],
            "optimiser": self.optimiser.state_dict(),
        }
