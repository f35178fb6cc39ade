"""A self-play run: its schedules, curves and checkpoints."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch
from torch.utils.tensorboard import SummaryWriter

from data.support.memory import reuse_freed_memory
from tournament.environment.arena import Arena
from tournament.environment.engine_arena import EngineArena
from tournament.environment.rewards import GoalReward
from tournament.own.package import OwnAgent
from tournament.selfplay import ppo
from tournament.selfplay.coach import Coach
from tournament.selfplay.eyes import Eyes
from tournament.selfplay.learner import Learner
from tournament.selfplay.opponents import Opponents
from tournament.selfplay.own import OwnLearner
from tournament.selfplay.player import STEPS, Player
from tournament.selfplay.settings import Settings
from tournament.surrogate.arena import SurrogateArena
from vision.learning.checkpoints import load_checkpoint, save_checkpoint
from vision.learning.hardware import best_device

_SAVE_SECONDS = 30
_PAST_SELVES = 60  # taken over a run, more often early on
_CANDIDATES = 10  # policies kept over a run, for the private league
_RESTYLE_ROUNDS = 8
_LAST_ENTROPY_SHARE = 0.1
Figures = dict[str, float]


class Trainer:
    def __init__(
        self, settings: Settings, run: Path, ray_address: str | None = None, agent: OwnAgent | None = None
    ) -> None:
        """With `agent` it trains a student's network, on the CPU, which is where their features are written for."""
        self.settings, self.run, device = settings, run, torch.device("cpu") if agent else best_device()
        torch.manual_seed(settings.seed)
        reuse_freed_memory()
        saved = load_checkpoint(run)
        self.learner = learner = OwnLearner(agent, settings, saved) if agent else Learner(settings, saved, device)
        self.round: int = saved["round"] if saved else 0
        difficulty = saved["difficulty"] if saved else settings.difficulty
        rng = np.random.default_rng([settings.seed, self.round])
        self.arena: Arena = (
            EngineArena(settings.games, settings.hosted_teams(), rng, ray_address, learner.karts)
            if settings.rink == "engine"
            else SurrogateArena(
                settings.matches,
                rng,
                difficulty,
                settings.mate_strength,
                learner.is_helped,
                learner.karts,
                settings.rival_matches(settings.matches),
            )
        )
        self._samples_a_round = 2 * STEPS * self.arena.matches
        self.rounds = math.ceil(settings.samples * 1e6 / self._samples_a_round)
        self.opponents = Opponents(
            settings, learner.driver, self.arena.driven, rng, learner.past_selves, learner.rivals
        )
        eyes = Eyes(self.arena.matches, rng) if settings.sight == "camera" else None
        coach = Coach(learner.driver, settings.cover_steps, self.arena.matches, device)
        self._player = Player(learner.driver, self.arena, self.opponents, eyes, coach, device)

    def _export(self, name: str) -> None:
        self.learner.export(self.run / f"{name}{self.learner.suffix}")

    def save(self) -> None:
        self._export("policy")
        state = self.learner.state([member.network for member in self.opponents.past_selves])
        save_checkpoint(self.run, {"round": self.round, "difficulty": self.arena.difficulty, **state})

    def train_round(self) -> Figures:
        settings, learner, started = self.settings, self.learner, time.perf_counter()
        before, after = self.round / self.rounds, (self.round + 1) / self.rounds
        decay = max(0, 1 - before / settings.reward_decay) if settings.reward_decay else 1
        reward = GoalReward(settings.conceding, settings.checkpoint_reward * decay)
        rollout = self._player.play(
            learner.actor, learner.critic, reward, settings.discount, settings.advantages == "levelled"
        )
        entropy_bonus = settings.entropy * (1 - (1 - _LAST_ENTROPY_SHARE) * before)
        rate = settings.rate * (1 - before)
        step = ppo.Step(settings.batch, settings.epochs, rate, entropy_bonus, trains_actor=before >= settings.warm_up)
        figures = ppo.update(learner.driver, learner.actor, learner.critic, learner.optimiser, rollout, step)
        figures |= self._player.results() | {"mean_return": float(rollout.returns.mean())}
        if figures["goal_difference"] >= settings.threshold:
            self.arena.difficulty = min(1.0, self.arena.difficulty + settings.epsilon)
        if int(after**0.5 * _PAST_SELVES) > int(before**0.5 * _PAST_SELVES) or settings.swapper == "none":
            self.opponents.remember(learner.actor)
        if int(after * _CANDIDATES) > int(before * _CANDIDATES):
            self._export(f"candidates/{round(100 * after):03}")
        self.round += 1
        if self.round % _RESTYLE_ROUNDS == 0:
            self.opponents.restyle()
        speed = self._samples_a_round / (time.perf_counter() - started)
        return figures | {
            "difficulty": self.arena.difficulty,
            "checkpoint_reward": reward.shaping,
            "samples_per_second": speed,
        }

    def train(self, advance: Callable[[float], None], report: Callable[[Figures], None]) -> None:
        """`advance` is called after each round, and `report` at each checkpoint, with the rounds' mean figures."""
        saved_at, recent = time.monotonic(), []
        with SummaryWriter(self.run / "curves") as curves:
            while self.round < self.rounds:
                recent.append(self.train_round())
                for name, value in recent[-1].items():
                    curves.add_scalar(name, value, self.round * self._samples_a_round)
                advance(1)
                if time.monotonic() - saved_at > _SAVE_SECONDS or self.round == self.rounds:
                    self.save()
                    report({name: float(np.mean([figures[name] for figures in recent])) for name in recent[0]})
                    saved_at, recent = time.monotonic(), []

    def close(self) -> None:
        self.arena.close()
