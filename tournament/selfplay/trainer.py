"""A self-play run: its schedules, curves and checkpoints."""

from __future__ import annotations

import copy
import math
import time
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.utils.tensorboard import SummaryWriter

from agents.driver.features import OBSERVATIONS, OPPONENT_COLUMNS
from data.support import commands
from data.support.errors import UserError
from tournament.selfplay import ppo
from tournament.selfplay.arena import Arena
from tournament.selfplay.networks import Network, export, new_actor
from tournament.selfplay.opponents import Opponents
from tournament.selfplay.rollouts import STEPS, Player
from tournament.selfplay.settings import Settings
from vision.learning.checkpoints import load_checkpoint, save_checkpoint
from vision.learning.hardware import best_device
from vision.learning.optimiser import Optimiser

_SAVE_SECONDS = 30
_PAST_SELVES = 60  # taken over a run, more often early on
_CANDIDATES = 10  # policies kept over a run, for the private league


class Trainer:
    def __init__(self, settings: Settings, run: Path) -> None:
        self.settings, self.run, self._device = settings, run, best_device()
        torch.manual_seed(settings.seed)
        self.actor, self.critic = new_actor(settings.width), Network(settings.width, 1)
        self._both = torch.nn.ModuleList([self.actor, self.critic]).to(self._device)
        self._optimiser = Optimiser(
            self._both, [layer.weight for net in (self.actor, self.critic) for layer in net.linears[:-1]], decay=0.01
        )
        self.rounds = math.ceil(settings.samples * 1e6 / (2 * STEPS * settings.matches))
        self.round, difficulty, past_selves = 0, settings.difficulty, [copy.deepcopy(self.actor)]
        if saved := load_checkpoint(run):
            past_selves = self._restore(saved)
            self._optimiser.load_state_dict(saved["optimiser"])
            self.round, difficulty = saved["round"], saved["difficulty"]
        elif settings.start_from:
            past_selves = self._restore(load_checkpoint(Path(settings.start_from)))
        visible = OBSERVATIONS[settings.observation] & ~(OPPONENT_COLUMNS & (settings.sight == "camera"))
        self.actor.visible.copy_(torch.from_numpy(visible))
        rng = np.random.default_rng([settings.seed, self.round])
        self.arena = Arena(settings.matches, rng, difficulty, settings.mate_strength)
        self.opponents = Opponents(settings, rng, past_selves)
        self._player = Player(settings, rng, self.arena, self.opponents)

    def _restore(self, saved: dict[str, Any] | None) -> list[Network]:
        if saved is None or saved.get("width") != self.settings.width:
            raise UserError(f"{self.settings.start_from} is not a self-play run of width {self.settings.width}.")
        self._both.load_state_dict(saved["networks"])
        past_selves = [copy.deepcopy(self.actor) for _ in saved["past_selves"]]
        for network, weights in zip(past_selves, saved["past_selves"]):
            network.load_state_dict(weights)
        return past_selves

    def _save(self) -> None:
        export(self.actor, self.run / "policy.npz", self.settings.sight)
        state = {"round": self.round, "width": self.settings.width, "difficulty": self.arena.difficulty}
        networks = {
            "networks": self._both.state_dict(),
            "past_selves": [net.state_dict() for net in self.opponents.past_selves],
        }
        save_checkpoint(self.run, {**state, **networks, "optimiser": self._optimiser.state_dict()})

    def train_round(self) -> dict[str, float]:
        settings, started = self.settings, time.perf_counter()
        before, after = self.round / self.rounds, (self.round + 1) / self.rounds
        shaping = settings.checkpoint_reward * (
            max(0, 1 - before / settings.reward_decay) if settings.reward_decay else 1
        )
        rollout = self._player.play(self.actor, self.critic, shaping)
        rate, entropy = settings.rate * (1 - before), settings.entropy * (1 - 0.9 * before)
        figures = ppo.update(self.actor, self.critic, self._optimiser, rollout, settings.batch, rate, entropy)
        figures |= self._player.take_results()
        if figures["goal_difference"] >= settings.threshold:
            self.arena.difficulty = min(1.0, self.arena.difficulty + settings.epsilon)
        if int(after**0.5 * _PAST_SELVES) > int(before**0.5 * _PAST_SELVES) or settings.swapper == "none":
            self.opponents.remember(self.actor)
        if int(after * _CANDIDATES) > int(before * _CANDIDATES):
            export(self.actor, self.run / "candidates" / f"{round(100 * after):03}.npz", settings.sight)
        self.round += 1
        speed = 2 * len(rollout.returns) / (time.perf_counter() - started)
        return figures | {
            "difficulty": self.arena.difficulty,
            "checkpoint_reward": shaping,
            "samples_per_second": speed,
        }

    def train(self) -> None:
        saved_at = time.monotonic()
        with (
            SummaryWriter(self.run / "curves") as curves,
            commands.progress("rounds", self.rounds, self.round) as advance,
        ):
            while self.round < self.rounds:
                figures = self.train_round()
                for name, value in figures.items():
                    curves.add_scalar(name, value, self.round * 2 * STEPS * self.settings.matches)
                advance(1)
                if time.monotonic() - saved_at > _SAVE_SECONDS or self.round == self.rounds:
                    self._save()
                    saved_at = time.monotonic()
                    print(
                        f"{self.round / self.rounds:4.0%}  goal difference {figures['goal_difference']:+.2f}  "
                        f"difficulty {figures['difficulty']:.2f}  {figures['samples_per_second']:,.0f} samples/s",
                        flush=True,
                    )
